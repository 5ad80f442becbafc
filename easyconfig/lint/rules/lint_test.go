package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// placesOf lists findings as "line:column rule".
func placesOf(findings []lint.Finding) []string {
	var places []string
	for _, f := range findings {
		places = append(places, fmt.Sprintf("%d:%d %s", f.Start.Line, f.Start.Column, f.Rule))
	}
	return places
}

func TestSuppressions(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"after code":     {"local_a = 1  # ebsmith: ignore[unused-local] kept\nlocal_b = 1\n", []string{"8:1 unused-local"}},
		"above code":     {"# ebsmith: ignore[unused-local]\n# more prose\n\nlocal_a = 1\nlocal_b = 1\n", []string{"11:1 unused-local"}},
		"whole file":     {"local_a = 1\nlocal_b = 1\n# ebsmith: ignore-file[unused-local]\n", nil},
		"after a reason": {"local_a = 1  # for the hook # ebsmith: ignore[unused-local]\n", nil},
		"brackets": {
			"# ebsmith: ignore[plain-http]\nsource_urls = [\n    'http://a',\n    'http://b',\n]\nhomepage = 'http://c'\n",
			[]string{"11:12 plain-http"},
		},
		"one item": {
			"source_urls = [\n    # ebsmith: ignore[plain-http]\n    'http://a',\n    'http://b',\n]\n",
			[]string{"10:5 plain-http"},
		},
		"long string":  {"source_urls = ['''http://a\n''']  # ebsmith: ignore[plain-http]\n", nil},
		"one of two":   {"local_a = 1  # ebsmith: ignore[unused-local, plain-http]\n", []string{"7:46 unused-suppression"}},
		"unknown rule": {"local_a = 1  # ebsmith: ignore[unused-locals]\n", []string{"7:1 unused-local", "7:32 unused-suppression"}},
		"no rule":      {"local_a = 1  # ebsmith: ignore\n", []string{"7:1 unused-local", "7:25 unused-suppression"}},
		"in a string":  {"local_a = '# ebsmith: ignore[unused-local]'\n", []string{"7:1 unused-local"}},
		"prose":        {"# made by ebsmith: ignore the rest\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			got := placesOf(exampleFindings(t, lint.Example{Text: c.text}, "unused-local", "plain-http", "unused-suppression"))
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSuppressionOfRuleThatDidNotRun(t *testing.T) {
	e := lint.Example{Text: "local_a = 1  # ebsmith: ignore[plain-http]\n"}
	findings, _ := exampleLinter(e, lint.Selection{Select: []string{"unused-suppression"}}).Check()
	if len(findings) > 0 {
		t.Errorf("got %s", findings[0].Message)
	}
}

func TestSelections(t *testing.T) {
	ids := []string{"unused-local", "hardcoded-so", "plain-http"} // a warning for sites too, one for upstream, a hint
	for _, c := range []struct {
		layers []lint.Selection
		want   string
	}{
		{nil, "unused-local hardcoded-so"},
		{[]lint.Selection{{Hints: true}}, "unused-local hardcoded-so plain-http"},
		{[]lint.Selection{{Preset: "site", Hints: true}}, "unused-local"},
		{[]lint.Selection{{Preset: "site"}, {Preset: "upstream"}}, "unused-local hardcoded-so"},
		{[]lint.Selection{{Ignore: ids[:2]}, {Enable: ids[1:]}}, "hardcoded-so plain-http"},
		{[]lint.Selection{{Ignore: ids[2:]}, {Select: ids[2:]}}, "plain-http"},
	} {
		options := lint.Options{Catalogue: Catalogue(), Rules: func(string) []lint.Selection { return c.layers }}
		got := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !options.Runs(id, "a.eb") })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v selects %q, want %s", c.layers, got, c.want)
		}
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	src := text.BOM + "source_urls = ['é', 'http://a', 'ü', 'http://b']\r\n" + completeExample("")
	got := exampleFindings(t, lint.Example{Text: src, Whole: true}, "plain-http")
	if diff := cmp.Diff([]string{"1:21 plain-http", "1:38 plain-http"}, placesOf(got)); diff != "" {
		t.Fatal(diff)
	}
	if want := (text.Position{Line: 1, Column: 48}); got[1].End != want {
		t.Errorf("ends at %v, want %v", got[1].End, want)
	}
}

func TestPatchesAndTheirUsers(t *testing.T) {
	user := func(params string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(completeExample("local_a = 1\n" + params))}
	}
	fsys := fstest.MapFS{
		"d/Demo/fix.patch":   {Data: []byte("diff a b\n")},
		"d/Demo/Demo-1.0.eb": user("patches = ['fix.patch']\n"),
		"d/Demo/Demo-2.0.eb": user(""),
		"d/Demo/Demo-3.0.eb": user("patches = ['fix.patch']\nconfigopts = undefined\n"),
		"f/Far/Far-1.0.eb":   user("patches = [{'name': 'fix.patch', 'alt_location': 'Demo'}]\n"),
	}
	for name, c := range map[string]struct {
		target    lint.Target
		unchanged bool
		want      string
	}{
		"named patch":     {lint.Target{Path: "d/Demo/fix.patch", Proposed: true}, false, "d/Demo/Demo-1.0.eb d/Demo/fix.patch f/Far/Far-1.0.eb"},
		"named user":      {lint.Target{Path: "f/Far/Far-1.0.eb", Name: "Far-1.0.eb", Proposed: true}, false, "../../d/Demo/fix.patch Far-1.0.eb"},
		"broken user":     {lint.Target{Path: "d/Demo/Demo-3.0.eb", Proposed: true}, false, "d/Demo/fix.patch"},
		"unchanged patch": {lint.Target{Path: "d/Demo/Demo-1.0.eb", Proposed: true}, true, "d/Demo/Demo-1.0.eb"},
	} {
		findings, err := lint.New(lint.Options{
			Catalogue: Catalogue(),
			FS:        fsys,
			Rules: func(string) []lint.Selection {
				return []lint.Selection{{Select: []string{"unused-local", "patch-header"}}}
			},
			Unchanged: func(paths []string) map[string]bool { return map[string]bool{paths[0]: c.unchanged} },
		}, c.target).Check()
		var files []string
		for _, f := range findings {
			files = append(files, f.File)
		}
		if got := strings.Join(files, " "); err != nil || got != c.want {
			t.Errorf("%s: findings in %q and error %v, want %q", name, got, err, c.want)
		}
	}
}

func TestUnreadableFileSparesTheOthers(t *testing.T) {
	fsys := fstest.MapFS{"Demo-1.0.eb": {Data: []byte(completeExample("local_a = 1\n"))}}
	findings, err := lint.New(lint.Options{Catalogue: Catalogue(), FS: fsys}, lint.Target{Path: "gone.eb"}, lint.Target{Path: "Demo-1.0.eb"}).Check()
	if err == nil || !strings.HasPrefix(err.Error(), "gone.eb: ") || len(findings) == 0 {
		t.Errorf("got %d findings and the error %v", len(findings), err)
	}
}

func TestPatchesOfBrokenFile(t *testing.T) {
	e := lint.Example{
		Text:  "configopts = 'never closed\npatches = ['%(name)s-%(version)s_cc.patch']\n",
		Path:  "d/Demo/Demo-1.0.eb",
		Files: map[string]string{"d/Demo/Demo-1.0_cc.patch": "--- a/Makefile\n"},
	}
	if got := placesOf(exampleFindings(t, e, "patch-description")); !slices.Equal(got, []string{"1:1 patch-description"}) {
		t.Errorf("got %q", got)
	}
}
