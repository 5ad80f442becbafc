package report

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

var updateRules = flag.Bool("update", false, "rewrite docs/rules.md")

const unusedLocal = "name = 'Demo'\nversion = '1.0'\nhomepage = 'http://example.org'\ndescription = 'A demo.'\n" +
	"easyblock = 'Bundle'\ntoolchain = SYSTEM\nlocal_é = 1\n"

// realFindings gives a hint without a fix, and a warning with one.
func realFindings(t *testing.T) []lint.Finding {
	t.Helper()
	findings, err := lint.New(lint.Options{
		Catalogue: release.Catalogue(),
		FS:        fstest.MapFS{"a b.eb": {Data: []byte(unusedLocal)}},
		Rules: func(string) []lint.Selection {
			return []lint.Selection{{Select: []string{"unused-local", "plain-http"}}}
		},
	}, lint.Target{Path: "a b.eb"}).Check()
	if err != nil || len(findings) != 2 {
		t.Fatalf("got %d findings and the error %v", len(findings), err)
	}
	return findings
}

func TestFindingsOnATerminal(t *testing.T) {
	var plain, colored strings.Builder
	_ = FindingsText(&plain, realFindings(t)[1:], Screen{Terminal: true})
	want := "a b.eb:7:1: warning: local_é is never read; use it or remove it [unused-local]\n" +
		"  7 | local_é = 1\n    | ^^^^^^^\n  --fix --all-fixes: remove local_é\n\n"
	if diff := cmp.Diff(want, plain.String()); diff != "" {
		t.Error(diff)
	}
	_ = FindingsText(&colored, realFindings(t)[1:], Screen{Terminal: true, Color: true})
	if !strings.Contains(colored.String(), "\x1b[1;33m^^^^^^^\x1b[0m") {
		t.Errorf("no colour in %q", colored.String())
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	many := func(rule, message string, n int) []lint.Finding {
		return slices.Repeat([]lint.Finding{{Rule: rule, Message: message}}, n)
	}
	findings := slices.Concat(many("unknown-toolchain", "cpe", 6), many("dep-missing", "zlib", 5), many("tabs", "tab", 7))
	var out strings.Builder
	_ = FindingsText(&out, findings, Screen{})
	if got := out.String(); strings.Count(got, "\n") != 1+5+7 || !strings.Contains(got, "cpe (and in 5 more files)") {
		t.Errorf("got\n%s", got)
	}
	if diff := cmp.Diff([]string{"      7  tabs", "      6  unknown-toolchain", "      5  dep-missing"}, RuleCounts(findings)); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsStayText(t *testing.T) {
	at := text.Position{Line: 2, Column: 3}
	hostile := lint.Finding{
		File: "::a,b%.eb", Rule: "syntax", Severity: lint.Error, Start: at, End: at,
		Message: "x\n::error::y\r%0A ##[error]z",
	}
	var out strings.Builder
	_ = FindingsGitHub(&out, append(realFindings(t), slices.Repeat([]lint.Finding{hostile}, annotationLimit+1)...))
	want := strings.Repeat("::error file=%3A%3Aa%2Cb%25.eb,line=2,col=3,endColumn=3,title=syntax::"+
		`x\n::error::y\r%250A ##[error]z`+"\n", annotationLimit) +
		"::warning file=a b.eb,line=7,col=1,endColumn=8,title=unused-local::local_é is never read; use it or remove it\n" +
		"::notice file=a b.eb,line=3,col=12,endColumn=32,title=plain-http::homepage uses http://; use https:// if the server answers there\n" +
		"GitHub shows 10 annotations of each kind; not annotated: 1 error\n" +
		`error: ::a,b%.eb:2:3: x\n::error::y\r%0A ## [error]z [syntax]` + "\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFResults(t *testing.T) {
	var out strings.Builder
	_ = FindingsSARIF(&out, realFindings(t), "v1")
	var log sarifLog
	if err := json.Unmarshal([]byte(out.String()), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	hint, warning := run.Results[0], run.Results[1]
	if hint.Level != "note" || run.Tool.Driver.Rules[hint.RuleIndex].ID != "plain-http" || hint.Fixes != nil {
		t.Errorf("the hint is %+v", hint)
	}
	const want = `{"artifactLocation":{"uri":"a%20b.eb"},"region":{"startLine":7,"startColumn":1,"endLine":7,"endColumn":8}}`
	if place, _ := json.Marshal(warning.Locations); !strings.Contains(string(place), want) {
		t.Errorf("the warning is at %s", place)
	}
	const line = "local_é = 1\n"
	cut := fmt.Sprintf(`"deletedRegion":{"byteOffset":%d,"byteLength":%d}`, strings.Index(unusedLocal, line), len(line))
	if fix, _ := json.Marshal(warning.Fixes); !strings.Contains(string(fix), cut) {
		t.Errorf("the fix is %s", fix)
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	const path = "../../../../docs/rules.md"
	want := rulesMarkdown(release.Catalogue().Rules())
	if *updateRules {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Error("docs/rules.md is stale; run go test ./cmd/ebsmith/internal/report -run RulesPage -update")
	}
}

// rulesMarkdown is the reference page of all rules.
func rulesMarkdown(rules []lint.Rule) string {
	var b strings.Builder
	b.WriteString("# Lint rules\n\n" +
		"This page is generated from the rules' declarations; `ebsmith rules RULE` prints one section of it.\n" +
		"[lint.md](lint.md) explains severities, scopes, presets and fixes. Examples show only the lines that matter,\n" +
		"of a file for `Demo` 1.0 unless they say otherwise.\n\n" +
		"| rule | severity | scope | site preset | fix | finds |\n|---|---|---|---|---|---|\n")
	for _, r := range rules {
		fmt.Fprintf(&b, "| [%s](#%[1]s) | %s | %s |\n",
			r.ID, strings.Join(ruleTraits(r), " | "), strings.ReplaceAll(ruleSummary(r), "|", `\|`))
	}
	for _, r := range rules {
		b.WriteString("\n" + RulePage(r))
	}
	return b.String()
}
