package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	kindFixAll    protocol.CodeActionKind = "source.fixAll.ebsmith"
	kindChecksums protocol.CodeActionKind = "refactor.rewrite"
	fillChecksums                         = "ebsmith.fillChecksums"
)

// actionsAsked leaves out the diagnostics that the editor sends back, as the server has its own.
type actionsAsked struct {
	TextDocument protocol.TextDocumentIdentifier
	Range        protocol.Range
	Context      struct{ Only []protocol.CodeActionKind }
}

func (a actionsAsked) wants(kind protocol.CodeActionKind) bool {
	return len(a.Context.Only) == 0 || slices.ContainsFunc(a.Context.Only, func(only protocol.CodeActionKind) bool { return strings.HasPrefix(kind+".", only+".") })
}

func (s *server) actions(ctx context.Context, params actionsAsked) ([]protocol.CodeAction, error) {
	d, err := documentIn(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	r, actions := s.client.ruler(d.text), []protocol.CodeAction{}
	if params.wants(protocol.CodeActionKindQuickFix) {
		start, end := r.cursor(params.Range.Start), r.cursor(params.Range.End)
		for _, a := range d.buffer.Actions(text.Span{Start: min(start, end), End: max(start, end)}) {
			actions = append(actions, protocol.CodeAction{
				Title: text.Printable(a.Title), Kind: to(protocol.CodeActionKindQuickFix), IsPreferred: to(a.Safe),
				Diagnostics: []protocol.Diagnostic{diagnosticOf(r, a.Mends)}, Edit: d.editTo(r, a.Result),
			})
		}
	}
	if params.wants(kindFixAll) && ctx.Err() == nil {
		if fixed := d.buffer.FixAll(); fixed != d.text {
			actions = append(actions, protocol.CodeAction{Title: "Apply all safe fixes", Kind: to(kindFixAll), Edit: d.editTo(r, fixed)})
		}
	}
	if params.wants(kindChecksums) && d.buffer.LacksChecksums() {
		command := protocol.Command{Title: "Fill in the missing checksums", Command: fillChecksums}
		command.Arguments = append(command.Arguments, d.uri)
		actions = append(actions, protocol.CodeAction{Title: command.Title, Kind: to(kindChecksums), Command: &command})
	}
	if !s.hasText(d) {
		return nil, errModified
	}
	return actions, nil
}

var errModified = &jsonrpc2.Error{Code: codeModified, Message: "the text has changed in the meantime"}

// hasText reports whether edits of a document still fit.
func (s *server) hasText(d *document) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.documents[d.uri] != nil && s.documents[d.uri].text == d.text
}

func (d *document) editTo(r ruler, result string) *protocol.WorkspaceEdit {
	return &protocol.WorkspaceEdit{Changes: map[protocol.DocumentUri][]protocol.TextEdit{d.uri: {r.editTo(result)}}}
}

type command struct {
	Command       string
	Arguments     []string
	WorkDoneToken json.RawMessage
}

func (s *server) execute(ctx context.Context, params command) (none, error) {
	if params.Command != fillChecksums || len(params.Arguments) != 1 {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the one command is " + fillChecksums + ", with the URI of a document"}
	}
	d, err := documentIn(ctx, protocol.TextDocumentIdentifier{URI: params.Arguments[0]})
	if err != nil {
		return nil, err
	}
	progress, end := s.beginProgress(ctx, params.WorkDoneToken)
	result, open, err := d.buffer.FillChecksums(ctx, progress)
	end()
	if err != nil {
		return nil, err
	}
	if !s.hasText(d) {
		open, result = []string{errModified.Message + "; the downloads are stored, so ask again"}, d.text
	}
	if open != nil {
		tell(s, "window/showMessage", protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: text.Printable(text.Redact(text.Some(open, 3)))})
	}
	if result == d.text {
		return nil, nil
	}
	return nil, s.conn.Call(ctx, "workspace/applyEdit", protocol.ApplyWorkspaceEditParams{Edit: *d.editTo(s.client.ruler(d.text), result)}, nil)
}

type progressOf[V any] struct {
	Token json.RawMessage `json:"token"`
	Value V               `json:"value,omitzero"`
}

// beginProgress uses the editor's token, or asks for one. If the editor shows no progress, both functions do nothing.
func (s *server) beginProgress(ctx context.Context, token json.RawMessage) (report func(fetch.Progress), end func()) {
	if token == nil {
		token = strconv.AppendInt(nil, int64(s.lastToken.Add(1)), 10)
		if !s.client.showsProgress || s.conn.Call(ctx, "window/workDoneProgress/create", progressOf[none]{Token: token}, nil) != nil {
			return nil, func() {}
		}
	}
	const method = "$/progress"
	tell(s, method, progressOf[protocol.WorkDoneProgressBegin]{token, protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Fetching sources"}})
	ticks := time.Tick(time.Second / 5)
	report = func(p fetch.Progress) {
		select {
		case <-ticks:
			message := text.Printable(fmt.Sprintf("%s: %.1f MiB", filepath.Base(p.Path), float64(p.Received)/(1<<20)))
			tell(s, method, progressOf[protocol.WorkDoneProgressReport]{token, protocol.WorkDoneProgressReport{Kind: "report", Message: &message}})
		default:
		}
	}
	return report, func() {
		tell(s, method, progressOf[protocol.WorkDoneProgressEnd]{token, protocol.WorkDoneProgressEnd{Kind: "end"}})
	}
}
