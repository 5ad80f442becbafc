package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// RuleList writes one line a rule.
func RuleList(w io.Writer, rules []lint.Rule) error {
	rows := [][]string{{"RULE", "SEVERITY", "SCOPE", "SITE", "FIX", "FINDS"}}
	for _, r := range rules {
		rows = append(rows, slices.Concat([]string{r.ID}, ruleTraits(r), []string{ruleSummary(r)}))
	}
	return Table(w, rows)
}

// RulesJSON writes the declarations as one array.
func RulesJSON(w io.Writer, rules []lint.Rule) error {
	type record struct {
		ID       string        `json:"id"`
		Severity lint.Severity `json:"severity"`
		Scope    lint.Scope    `json:"scope"`
		Site     bool          `json:"site"`
		Finds    string        `json:"finds"`
		Why      string        `json:"why"`
		Fix      string        `json:"fix,omitempty"`
	}
	records := make([]record, len(rules))
	for i, r := range rules {
		records[i] = record{r.ID, r.Severity, r.Scope, r.Site, r.Finds, r.Why, r.Fix}
	}
	return JSON(w, records)
}

// ruleTraits gives a rule's severity and scope, whether the site preset keeps it, and whether it has a fix.
func ruleTraits(r lint.Rule) []string {
	site, fix := "-", "-"
	if r.Site {
		site = "yes"
	}
	switch {
	case r.OnRequest:
		fix = "on request"
	case r.Fix != "":
		fix = "yes"
	}
	return []string{string(r.Severity), string(r.Scope), site, fix}
}

// ruleSummary is the first sentence of what a rule finds.
func ruleSummary(r lint.Rule) string {
	inCode := false
	for i, c := range r.Finds {
		if c == '`' {
			inCode = !inCode
		}
		if !inCode && strings.HasPrefix(r.Finds[i:], ". ") {
			return r.Finds[:i+1]
		}
	}
	return r.Finds
}

// RulePage explains a rule in Markdown that also reads well as plain text.
func RulePage(r lint.Rule) string {
	parts := []string{"## " + r.ID, ruleStanding(r), r.Finds, "Why: " + r.Why}
	switch {
	case r.OnRequest:
		parts = append(parts, "Fix, on request: "+r.Fix)
	case r.Fix != "":
		parts = append(parts, "Fix: "+r.Fix)
	}
	parts = append(parts, exampleBlocks("Bad", r.Bad, lint.Example{})...)
	parts = append(parts, exampleBlocks("Good", r.Good, r.Bad)...)
	return strings.Join(parts, "\n\n") + "\n"
}

func ruleStanding(r lint.Rule) string {
	s := map[lint.Severity]string{lint.Error: "An error", lint.Warning: "A warning", lint.Hint: "A hint"}[r.Severity]
	if r.Scope == lint.ScopePR {
		s += " in new and changed files."
	} else {
		s += " in every file."
	}
	if r.Harm == lint.Stops {
		s += " In a new file, what will stop the build is an error."
	}
	if r.Needs == lint.NeedsTree {
		s += " It needs a tree."
	}
	if r.Needs == lint.NeedsSources {
		s += " It needs `--sources`."
	}
	if !r.Site {
		s += " The site preset drops it."
	}
	return s
}

// exampleBlocks shows an example and its other files, leaving out those that were shown before.
func exampleBlocks(title string, e, shown lint.Example) []string {
	if e.Path != "" {
		title += ", as `" + e.Path + "`"
	}
	if e.Mode != 0 {
		title += fmt.Sprintf(", with mode %o", e.Mode)
	}
	blocks := codeBlock(title, e.Text)
	for _, name := range slices.Sorted(maps.Keys(e.Files)) {
		if before, ok := shown.Files[name]; !ok || before != e.Files[name] {
			blocks = append(blocks, codeBlock("with `"+name+"`", e.Files[name])...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Release)) {
		if shown.Release[name] != e.Release[name] {
			blocks = append(blocks, codeBlock("with `"+name+"` in the archive", e.Release[name])...)
		}
	}
	return blocks
}

func codeBlock(title, code string) []string {
	if code == "" {
		return []string{title + "."}
	}
	return []string{title + ":", "    " + strings.ReplaceAll(strings.TrimSuffix(code, "\n"), "\n", "\n    ")}
}
