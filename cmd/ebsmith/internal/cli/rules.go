package cli

import (
	"io"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

type rulesCmd struct {
	Rule   string `arg:"" optional:"" help:"The rule to explain."`
	Preset string `enum:"upstream,site" default:"upstream" help:"List only the rules of a preset: upstream or site."`
	Format string `enum:"text,json" default:"text" help:"Output format: text or json."`
}

func (c *rulesCmd) Run(s *session) error {
	shown := slices.DeleteFunc(release.Catalogue().Rules(), func(r lint.Rule) bool { return c.Preset == "site" && !r.Site })
	if c.Rule != "" {
		rule, err := release.Catalogue().Lookup(c.Rule)
		if err != nil {
			return err
		}
		shown = []lint.Rule{rule}
	}
	switch {
	case c.Format == "json":
		return report.RulesJSON(s.stdout, shown)
	case c.Rule == "":
		return report.RuleList(s.stdout, shown)
	}
	_, err := io.WriteString(s.stdout, report.RulePage(shown[0]))
	return err
}
