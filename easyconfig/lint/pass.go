package lint

import (
	"fmt"
	"path"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A pass is what a check sees of one file. Passes over different files run at the same time.
type pass struct {
	*Linter // opts; tree, nil if none is known

	name     string // for findings
	site     bool   // the site preset holds: report only what breaks a build or is style
	path     string // where the file lies in opts.FS: slash-separated, without a leading slash
	proposed bool   // the file is held to the rules of ScopePR too
	src      string // the text; of a patch, only its start

	module    *syntax.Module   // tokens as far as they go; nodes only if syntaxErr is nil
	syntaxErr error            // why the file does not parse
	file      *easyconfig.File // nil unless it evaluates
	loadErr   error            // why file is nil
	self      *graph.Node      // see node

	knownClaims []claim     // see claims
	postpones   *tree.Entry // see family
	digest      *member

	rule     *Rule
	enabled  ruleSet
	stopped  bool
	offers   int // see offer
	findings []*Finding
}

func (p *pass) fileName() string { return path.Base(p.path) }

// report records a finding of the rule being checked. The message names the value, the fault and the
// way out; it starts in lower case and has no final full stop.
func (p *pass) report(span text.Span, format string, args ...any) *Finding {
	return p.reportAs(p.rule.ID, span, format, args...)
}

// reportAs records a finding of any rule. It is dropped if that rule is off for this file.
func (p *pass) reportAs(id string, span text.Span, format string, args ...any) *Finding {
	f := &Finding{Rule: id, span: span}
	if p.wants(id) {
		c := catalogue()
		f.rule = &c.rules[c.index[id]]
		f.Severity = f.rule.Severity
		f.Message = fmt.Sprintf(format, args...)
		p.findings = append(p.findings, f)
	}
	return f
}

// wants reports whether a rule is on for this file, so that a check can spare itself the work.
func (p *pass) wants(id string) bool {
	i, ok := catalogue().index[id]
	if !ok {
		panic("lint: undeclared rule " + id)
	}
	return p.enabled[i]
}

// found reports whether an earlier check made a finding of one of these rules.
func (p *pass) found(ids ...string) bool {
	return slices.ContainsFunc(p.findings, func(f *Finding) bool { return slices.Contains(ids, f.Rule) })
}

// added reports whether the file is proposed and new, not an older one that was altered.
func (p *pass) added() bool { return p.proposed && (p.opts.Existed == nil || !p.opts.Existed(p.path)) }

// stop skips the later checks that need values, as this file's are too broken to judge.
func (p *pass) stop() { p.stopped = true }

// costlyFindings bounds the findings of a file that get a suggestion or a fix which takes a search of its own.
const costlyFindings = 50

// canAffordMore keeps the time for a file with very many faults in step with its size.
func (p *pass) canAffordMore() bool { return len(p.findings) < costlyFindings }

// facts returns what is known of EasyBuild and of the site.
func (p *pass) facts() *facts.Set { return p.opts.Parse.Facts }
