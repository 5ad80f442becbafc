package rules

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

const exampleRoot = "easybuild/easyconfigs"

// completeExample adds to a snippet the parameters that every easyconfig needs; see Example.
func completeExample(snippet string) string {
	assigned := map[string]bool{}
	for line := range strings.Lines(snippet) {
		name, _, _ := strings.Cut(line, "=")
		assigned[strings.TrimRight(name, " \t")] = true
	}
	missing := func(lines ...string) (text string) {
		for _, line := range lines {
			name, _, _ := strings.Cut(line, " ")
			if !assigned[name] {
				text += line + "\n"
			}
		}
		return text
	}
	if snippet != "" && !strings.HasSuffix(snippet, "\n") {
		snippet += "\n"
	}
	return missing("easyblock = 'ConfigureMake'", "name = 'Demo'", "version = '1.0'",
		"homepage = 'https://example.org'", `description = "A demo."`, "toolchain = SYSTEM") +
		snippet + missing("moduleclass = 'tools'")
}

// exampleLinter lays an example out as a checkout, and lints its file as a proposed one.
func exampleLinter(e lint.Example, rules lint.Selection) *lint.Linter {
	return linterWith(Catalogue(), e, rules)
}

func linterWith(catalogue *lint.Catalogue, e lint.Example, rules lint.Selection) *lint.Linter {
	fsys := fstest.MapFS{}
	for name, content := range e.Files {
		if strings.HasSuffix(name, ".eb") {
			content = completeExample(content)
		}
		fsys[exampleRoot+"/"+name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
	}
	src, place := e.Text, "d/Demo/Demo-1.0.eb"
	if !e.Whole {
		src = completeExample(src)
	}
	if file, err := easyconfig.Parse("", src, easyconfig.Options{}); err == nil && file.Name() != "" {
		place = easyconfig.Folder(file.Name()) + "/" + file.FileName()
	}
	place = exampleRoot + "/" + cmp.Or(e.Path, place)
	fsys[place] = &fstest.MapFile{Data: []byte(src), Mode: fs.FileMode(cmp.Or(e.Mode, 0o644))}
	root, _ := fs.Sub(fsys, exampleRoot)
	return lint.New(lint.Options{
		Catalogue: catalogue,
		FS:        fsys,
		Tree:      tree.New(easyconfig.Options{}, tree.Root{FS: root, Path: exampleRoot}),
		Rules:     func(string) []lint.Selection { return []lint.Selection{rules} },
	}, lint.Target{Path: place, Proposed: true})
}

// exampleFindings returns what the given rules find in an example. All rules run, as they would for a user.
func exampleFindings(t *testing.T, e lint.Example, ids ...string) []lint.Finding {
	t.Helper()
	findings, err := exampleLinter(e, lint.Selection{Hints: true}).Check()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool { return !slices.Contains(ids, f.Rule) })
}

// exampleFixed returns a whole example as the fixes of the given rules leave it.
func exampleFixed(e lint.Example, ids ...string) (fixed lint.Example, changed bool) {
	l := exampleLinter(e, lint.Selection{Hints: true})
	repairs := l.Fix(func(f lint.Finding) bool { return slices.Contains(ids, f.Rule) })
	if len(repairs) == 0 {
		return e, false
	}
	r := repairs[0]
	return lint.Example{
		Text: r.After, Whole: true, Files: e.Files,
		Path: strings.TrimPrefix(r.Moved.Path, exampleRoot+"/"), Mode: cmp.Or(uint32(r.Mode), e.Mode),
	}, true
}

func TestExamples(t *testing.T) {
	for _, r := range Catalogue().Rules() {
		t.Run(r.ID, func(t *testing.T) {
			if len(exampleFindings(t, r.Bad, r.ID)) == 0 {
				t.Error("the bad example has no finding")
			}
			for _, f := range exampleFindings(t, r.Good, r.ID, "syntax", "eval-error", "undefined-name") {
				t.Errorf("the good example has, in line %d: %s [%s]", f.Start.Line, f.Message, f.Rule)
			}
			fixed, changed := exampleFixed(r.Bad, r.ID)
			if changed != (r.Fix != "") {
				t.Fatalf("the bad example was fixed: %t; the declared fix: %q", changed, r.Fix)
			}
			if left := exampleFindings(t, fixed, r.ID); changed && len(left) > 0 {
				t.Errorf("fixing leaves %q in\n%s", left[0].Message, fixed.Text)
			}
			if _, again := exampleFixed(fixed, r.ID); again {
				t.Error("a second fixing changes the file again")
			}
		})
	}
}

func TestDeclarations(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range Catalogue().Rules() {
		if seen[r.ID] || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(r.ID) {
			t.Errorf("the id %q is repeated or malformed", r.ID)
		}
		seen[r.ID] = true
		if !slices.Contains([]lint.Severity{lint.Error, lint.Warning, lint.Hint}, r.Severity) || r.Scope != lint.ScopeTree && r.Scope != lint.ScopePR {
			t.Errorf("%s has severity %q and scope %q", r.ID, r.Severity, r.Scope)
		}
		for _, prose := range []string{r.Finds, r.Why, cmp.Or(r.Fix, ".")} {
			if !strings.HasSuffix(prose, ".") {
				t.Errorf("%s: %q is not a whole sentence", r.ID, prose)
			}
		}
		if r.OnRequest && r.Fix == "" {
			t.Errorf("%s has no fix to request", r.ID)
		}
	}
}
