package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// An editor sends raw messages, and answers each request of the server with null.
type editor struct {
	t        *testing.T
	dir, uri string
	in       io.Writer
	messages chan string
	orderly  chan bool
}

func start(t *testing.T, capabilities string) *editor {
	fromEditor, in := io.Pipe()
	out, toEditor := io.Pipe()
	e := &editor{t: t, dir: t.TempDir(), in: in, messages: make(chan string, 100), orderly: make(chan bool, 1)}
	e.uri = uriOf(filepath.Join(e.dir, "wren-1.eb"))
	call := workspace.Call{Dir: workspace.Dir(e.dir), Robot: []string{e.dir}, Note: func(note string) { t.Error(note) }}
	call.Fetch = workspace.Fetch{Sourcepath: []string{t.TempDir()}, NoMirror: to(true)}
	go func() { e.orderly <- Serve(t.Context(), call, "test", fromEditor, toEditor) }()
	go func() {
		for replies := (&stream{in: bufio.NewReader(out)}); ; {
			var message json.RawMessage
			if replies.ReadObject(&message) != nil {
				return
			}
			e.messages <- string(message)
		}
	}()
	t.Cleanup(func() { _, _ = in.Close(), out.Close() })
	e.send(`"id": 1, "method": "textDocument/hover"`)
	e.await(`"code":-32002`)
	e.send(`"id": 2, "method": "initialize", "params": {"capabilities": %s}`, capabilities)
	e.await(`"positionEncoding"`)
	return e
}

func (e *editor) send(fields string, args ...any) {
	body := `{"jsonrpc": "2.0", ` + fmt.Sprintf(fields, args...) + "}"
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) await(part string) string {
	for message := range e.messages {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal([]byte(message), &request) == nil && request.ID != nil && request.Method != "" {
			e.send(`"id": %s, "result": null`, request.ID)
		}
		if strings.Contains(message, part) {
			return message
		}
	}
	return ""
}

const documentHead = "easyblock = 'Tarball'\nname = 'wren'\nversion = '1'\ntoolchain = SYSTEM\n"

func (e *editor) open(more string) string {
	src, _ := json.Marshal(documentHead + more)
	e.send(`"method": "textDocument/didOpen", "params": {"textDocument": {"uri": %q, "version": 1, "text": %s}}`, e.uri, src)
	return e.await(`"version":1`)
}

func (e *editor) write(name, text string) {
	if err := os.WriteFile(filepath.Join(e.dir, name), []byte(text), 0o644); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) expect(message, part string, want bool) {
	e.t.Helper()
	if strings.Contains(message, part) != want {
		e.t.Errorf("has %s: %t, in %s", part, !want, message)
	}
}

func TestColumnsAndPartialChanges(t *testing.T) {
	for offered, column := range map[string]int{`[]`: 12, `["other", "utf-8"]`: 15, `["utf-32", "utf-16"]`: 11} {
		e := start(t, `{"general": {"positionEncodings": `+offered+`}}`)
		place := fmt.Sprintf(`{"start":{"line":4,"character":%d},"end":{"line":4,"character":%d}}`, column, column+4)
		e.expect(e.open("x = ['🐦é', oops]\r\n"), `"range":`+place+`,"severity":1,"code":"undefined-name"`, true)
		e.send(`"method": "textDocument/didChange", "params": {"textDocument": {"uri": %q, "version": 2}, "contentChanges": [{"range": %s, "text": "1"}]}`, e.uri, place)
		message := e.await(`"version":2`)
		e.expect(message, "undefined-name", false)
		e.expect(message, `"syntax"`, false)
	}
}

func TestEditsOverAByteOrderMark(t *testing.T) {
	for offered, width := range map[string]int{"utf-8": 3, "utf-16": 1, "utf-32": 1} {
		e := start(t, `{"general": {"positionEncodings": ["`+offered+`"]}}`)
		e.open("")
		for i, change := range []struct {
			end  int
			text string
		}{{0, `\ufeff`}, {width, `\ufeff`}, {width + len("easyblock"), "easyblock"}, {0, `\ufeff`}, {width, ""}} {
			e.send(`"method": "textDocument/didChange", "params": {"textDocument": {"uri": %q, "version": %d}, "contentChanges": [
				{"range": {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": %d}}, "text": "%s"}]}`, e.uri, i+2, change.end, change.text)
			message := e.await(fmt.Sprintf(`"version":%d`, i+2))
			e.expect(message, `"syntax"`, false)
			e.expect(message, fmt.Sprintf(`"end":{"line":0,"character":%d}`, width+len("easyblock")), change.text == `\ufeff`)
		}
	}
}

func TestCompletionKeepsWhatFollowsUnlessTheEditorReplacesIt(t *testing.T) {
	for capabilities, want := range map[string]string{
		`{}`: `"end":{"line":4,"character":26}},"newText":"2"`,
		`{"textDocument": {"completion": {"completionItem": {"insertReplaceSupport": true}}}}`:                                   `"end":{"line":4,"character":36}},"newText":"2', '-serial')"`,
		`{"textDocument": {"completion": {"completionItem": {"insertReplaceSupport": true}}}}, "clientInfo": {"name": "Neovim"}`: `"newText":"2"`,
	} {
		e := start(t, capabilities)
		e.write("knot-2-serial.eb", "name = 'knot'\nversion = '2'\nversionsuffix = '-serial'\ntoolchain = SYSTEM\n")
		e.open("dependencies = [('knot', '', '-mpi')]\n")
		e.send(`"id": 3, "method": "textDocument/completion", "params": {"textDocument": {"uri": %q}, "position": {"line": 4, "character": 26}}`, e.uri)
		e.expect(e.await(`"id":3`), want, true)
	}
}

func TestChangesOnDiskShowUnannounced(t *testing.T) {
	t.Parallel()
	e := start(t, "{}")
	e.expect(e.open("dependencies = [('knot', '2')]\n"), "dep-missing", true)
	e.write("knot-2.eb", "name = 'knot'\nversion = '2'\ntoolchain = SYSTEM\n")
	e.expect(e.await("publishDiagnostics"), "dep-missing", false)
	e.write(".ebsmith.toml", "[lint]\nignor = []\n")
	e.send(`"method": "workspace/didChangeWatchedFiles", "params": {}`)
	e.expect(e.await(`"code":"setup"`), "unknown key lint.ignor", true)
}

func TestChecksumsComeOnRequest(t *testing.T) {
	asked := make(chan bool, 10)
	sources := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked <- true
		fmt.Fprint(w, "abc")
	}))
	defer sources.Close()
	e := start(t, `{"window": {"workDoneProgress": true}}`)
	e.open("source_urls = ['" + sources.URL + "']\nsources = ['wren.c']\n")
	e.send(`"id": 3, "method": "textDocument/codeAction", "params": {"textDocument": {"uri": %q}, "context": {"only": ["refactor"]}}`, e.uri)
	if e.expect(e.await(`"id":3`), fillChecksums, true); len(asked) > 0 {
		t.Error("the source was fetched unasked")
	}
	e.send(`"id": 4, "method": "workspace/executeCommand", "params": {"command": %q, "arguments": [%q]}`, fillChecksums, e.uri)
	e.await(`"kind":"begin"`)
	e.await(`"kind":"end"`)
	e.expect(e.await("workspace/applyEdit"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", true)
	e.expect(e.await(`"id":4`), `"result":null`, true)
}

func TestARequestCanBeCancelled(t *testing.T) {
	sources := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer sources.Close()
	e := start(t, "{}")
	e.open("source_urls = ['" + sources.URL + "']\nsources = ['wren.c']\n")
	e.send(`"id": "slow", "method": "workspace/executeCommand", "params": {"command": %q, "arguments": [%q]}`, fillChecksums, e.uri)
	e.send(`"method": "$/cancelRequest", "params": {"id": "slow"}`)
	e.expect(e.await(`"id":"slow"`), `"code":-32800`, true)
}

func TestBadMessagesEndNothing(t *testing.T) {
	e := start(t, "{}")
	fmt.Fprint(e.in, "noise\r\n\r\nContent-Length: 3\r\n\r\n{{{")
	e.await(`"code":-32700`)
	e.send(`"id": {}, "method": 5`)
	e.await(`"code":-32600`)
	e.send(`"id": 3, "method": "textDocument/hover", "params": {"position": "here"}`)
	e.expect(e.await(`"id":3`), `"code":-32602`, true)
	e.send(`"id": 4, "method": "textDocument/hover", "params": {"textDocument": {"uri": "file:///closed.eb"}}`)
	e.expect(e.await(`"id":4`), "is not open", true)
	e.send(`"id": 5, "method": "shutdown"`)
	e.await(`"id":5`)
	if e.send(`"method": "exit"`); !<-e.orderly {
		t.Error("the shutdown does not count")
	}
}
