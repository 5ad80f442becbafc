package lsp

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// A desk is an editor on a small tree. Its one document starts as wren 1, which lark needs.
type desk struct {
	*editor
	src    string
	cursor protocol.Position
}

const replacesAhead = `{"textDocument": {"completion": {"completionItem": {"insertReplaceSupport": true}}}}`

// sitDown opens a document that ends with more, in which | marks the cursor.
func sitDown(t *testing.T, capabilities, more string) desk {
	e := start(t, capabilities)
	for name, rest := range map[string]string{
		"knot-1":       "description = 'A wader.'",
		"knot-2":       `description = "%(name)s is\n  a \x1b[1mwader."`,
		"lark-1":       "dependencies = [\n    ('knot', '1'),\n    ('wren', '1'),\n]",
		"lark-2":       "dependencies = [('wren', '2')]",
		"GCCcore-13.3": "",
	} {
		software, version, _ := strings.Cut(name, "-")
		e.write(name+".eb", fmt.Sprintf("name = '%s'\nversion = '%s'\ntoolchain = SYSTEM\n%s\n", software, version, rest))
	}
	e.write("wren-1_fix.patch", "Mends it.\n")
	before, after, _ := strings.Cut(more, "|")
	e.open(before + after)
	src := documentHead + before + after
	return desk{e, src, inUTF16.ruler(src).position(len(documentHead + before))}
}

func ask[T any](d desk, method string) T {
	d.t.Helper()
	at, _ := json.Marshal(d.cursor)
	d.send(`"id": "asked", "method": "textDocument/%s", "params": {"textDocument": {"uri": %q}, "position": %s, "range": {"start": %[3]s, "end": %[3]s}}`,
		method, d.uri, at)
	var reply struct {
		Result T
		Error  json.RawMessage
	}
	if err := json.Unmarshal([]byte(d.await(`"id":"asked"`)), &reply); err != nil || reply.Error != nil {
		d.t.Fatalf("%s: %v %s", method, err, reply.Error)
	}
	return reply.Result
}

// after returns what follows the document's head once an edit is made.
func (d desk) after(edit protocol.TextEdit) string {
	span := inUTF16.ruler(d.src).spanOf(edit.Range)
	return strings.TrimPrefix(d.src[:span.Start]+edit.NewText+d.src[span.End:], documentHead)
}

func TestHover(t *testing.T) {
	for more, want := range map[string]struct{ over, says string }{
		"dependencies = [('kn|ot', '2')]":                 {"('knot', '2')", "knot-2.eb\n\nknot is a \\x1b[1mwader.\n\nother versions: 1"},
		"dependencies = [('knot', '|3')]":                 {"('knot', '3')", "no easyconfig provides knot 3\n\nother versions: 2, 1"},
		"configopts = '🐦 --id=%(ver|sion)s'":              {"%(version)s", "%(version)s = 1"},
		"configopts = '%(install|dir)s'":                  {"%(installdir)s", "%(installdir)s has no value until the software is built"},
		"exts_list = [('a', '7', {'x': '%(|version)s'})]": {"%(version)s", "%(version)s = 7"},
		"sources = [SOURCE_|ZIP]":                         {"SOURCE_ZIP", "SOURCE_ZIP = '%(name)s-%(version)s.zip'\nwhich is 'wren-1.zip'"},
		"max|parallel = 2 * 2":                            {"maxparallel", "maxparallel = 4\n\na parameter of every easyblock; default: None"},
		"# the ver|sion":                                  {},
	} {
		d := sitDown(t, "{}", more)
		hover := ask[*struct {
			Contents protocol.MarkupContent
			Range    protocol.Range
		}](d, "hover")
		var got struct{ over, says string }
		if hover != nil {
			got.over, got.says = inUTF16.ruler(d.src).spanOf(hover.Range).Of(d.src), hover.Contents.Value
		}
		if got != want || hover != nil && hover.Contents.Kind != protocol.MarkupKindPlainText {
			t.Errorf("%s: got %q, want %q as plain text", more, got, want)
		}
	}
}

func places(locations []protocol.Location) string {
	var words []string
	for _, l := range locations {
		words = append(words, fmt.Sprintf("%s:%d:%d-%d", path.Base(l.URI), l.Range.Start.Line, l.Range.Start.Character, l.Range.End.Character))
	}
	return strings.Join(words, " ")
}

func TestDefinition(t *testing.T) {
	for more, want := range map[string]string{
		"dependencies = [('kn|ot', '2')]":                     "knot-2.eb:0:0-0",
		"dependencies = [('kn|ot', '3')]":                     "",
		"toolchain = {'name': 'GCC|core', 'version': '13.3'}": "GCCcore-13.3.eb:0:0-0",
		"patches = ['%(name)s-1_|fix.patch']":                 "wren-1_fix.patch:0:0-0",
		"patches = ['lo|st.patch']":                           "",
		"local_a = 'x'\nconfigopts = loc|al_a":                "wren-1.eb:4:0-7",
	} {
		got := ask[[]protocol.Location](sitDown(t, "{}", more), "definition")
		if places(got) != want || got == nil {
			t.Errorf("%s: got %#v, want %q", more, got, want)
		}
	}
}

func TestReferencesAreTheUsersOfThisVersion(t *testing.T) {
	if got := places(ask[[]protocol.Location](sitDown(t, "{}", "|"), "references")); got != "lark-1.eb:5:4-17" {
		t.Errorf("got %s", got)
	}
}

func TestCompletion(t *testing.T) {
	for more, want := range map[string]struct {
		labels, first string
		kind          protocol.CompletionItemKind
	}{
		"dependencies = [('k|":                            {"knot", "dependencies = [('knot", protocol.CompletionItemKindModule},
		"dependencies = [('knot', '|')]":                  {"2 1", "dependencies = [('knot', '2')]", protocol.CompletionItemKindValue},
		"moduleclass = 'ma|'":                             {"math", "moduleclass = 'math'", protocol.CompletionItemKindValue},
		"maxp|":                                           {"maxparallel", "maxparallel", protocol.CompletionItemKindProperty},
		"easyblock = 'MesonN|'":                           {"MesonNinja", "easyblock = 'MesonNinja'", protocol.CompletionItemKindClass},
		"sources = [SOURCE_ZI|]":                          {"SOURCE_ZIP", "sources = [SOURCE_ZIP]", protocol.CompletionItemKindConstant},
		"configopts = '🐦 %(namelower|)'":                  {"namelower", "configopts = '🐦 %(namelower)s'", protocol.CompletionItemKindVariable},
		"toolchain = {'name': 'GCCcore', 'version': '|'}": {"13.3", "toolchain = {'name': 'GCCcore', 'version': '13.3'}", protocol.CompletionItemKindValue},
		"# dependencies = [('k|":                          {},
	} {
		type item struct {
			Label, SortText string
			Kind            protocol.CompletionItemKind
			TextEdit        protocol.TextEdit
		}
		d := sitDown(t, replacesAhead, more)
		items := ask[struct{ Items []item }](d, "completion").Items
		slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.SortText, b.SortText) })
		var labels []string
		for _, offer := range items {
			labels = append(labels, offer.Label)
		}
		if strings.Join(labels, " ") != want.labels {
			t.Errorf("%s: offers %q, want %s", more, labels, want.labels)
		} else if len(items) > 0 && (d.after(items[0].TextEdit) != want.first || items[0].Kind != want.kind) {
			t.Errorf("%s: the first is of kind %d and gives %s", more, items[0].Kind, d.after(items[0].TextEdit))
		}
	}
}

func TestCodeActions(t *testing.T) {
	d := sitDown(t, "{}", "dependencies = [('knot', '|3')] \n")
	results := map[string]string{}
	for _, action := range ask[[]struct {
		Title string
		Edit  struct {
			Changes map[string][]protocol.TextEdit
		}
	}](d, "codeAction") {
		results[action.Title] = d.after(action.Edit.Changes[d.uri][0])
	}
	for title, want := range map[string]string{
		"Use knot 2":                      "dependencies = [('knot', '2')] \n",
		"Use knot 1":                      "dependencies = [('knot', '1')] \n",
		"Ignore dep-missing in this line": "# ebsmith: ignore[dep-missing]\ndependencies = [('knot', '3')] \n",
		"Apply all safe fixes":            "dependencies = [('knot', '3')]\n",
	} {
		if results[title] != want {
			t.Errorf("%s: want %q, in %q", title, want, results)
		}
	}
}
