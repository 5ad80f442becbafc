package lint

import (
	"fmt"
	"path"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Pass is what a check sees of one file. A check changes none of it, and learns nothing from the checks before it.
// Passes over different files run at the same time.
type Pass struct {
	Options *Options
	// Tree is that of the options, with the targets in place of files of the same name. It and Graph are nil if none is known.
	Tree  *tree.Tree
	Graph *graph.Graph

	Path     string // where the file lies in Options.FS: slash-separated, without a leading slash
	Source   string // the text; of a patch, only its start
	Proposed bool   // the file is held to the rules of ScopePR too
	Site     bool   // the site preset holds: report only what breaks a build or is style
	// File is nil for a patch. If Err tells why it does not evaluate, it has no parameters.
	// Its memory serves again for other software, so neither it nor its values may be kept in [Shared].
	File *easyconfig.File
	Err  error

	linter *Linter
	batch  batch
	name   string // for findings
	rules  ruleSet
	node   *graph.Node
	asked  map[string][]*Finding // see FindingsOf

	findings []*Finding
	partial  []string // see Incomplete
	current  progress
}

// progress is that of the check that is running.
type progress struct {
	rule            *Rule
	reports, offers int
}

// FileName returns the last part of Path.
func (p *Pass) FileName() string { return path.Base(p.Path) }

// Facts returns what is known of EasyBuild and of the site.
func (p *Pass) Facts() *facts.Set { return p.Options.Parse.Facts }

// Added reports whether the file is proposed and new, not an older one that was altered.
func (p *Pass) Added() bool {
	return p.Proposed && (p.Options.Existed == nil || !p.Options.Existed(p.Path))
}

// Node returns the file's place in Graph.
func (p *Pass) Node() *graph.Node {
	if p.node == nil {
		p.node = p.Graph.NodeOf(p.File)
	}
	return p.node
}

// Peek is [tree.Entry.Peek], but does not evaluate a file again that is being checked with this one. What holds for File holds for the result.
func (p *Pass) Peek(entry *tree.Entry) (*easyconfig.File, error) {
	if u, ok := p.batch[entry].(*unit); ok {
		return u.file, u.loadErr
	}
	return entry.Peek()
}

// Patch tells of the patch at a path in Options.FS.
func (p *Pass) Patch(name string) Patch { return p.linter.patchAt(name) }

// Report records a finding of the rule being checked. The message names the value, the fault and the
// way out; it starts in lower case and has no final full stop.
func (p *Pass) Report(span text.Span, format string, args ...any) *Finding {
	return p.ReportAs(p.current.rule.ID, span, format, args...)
}

// ReportAs records a finding of one of the rules that were declared [Together]. It is dropped if that rule is off.
func (p *Pass) ReportAs(id string, span text.Span, format string, args ...any) *Finding {
	p.current.reports++
	i := p.Options.Catalogue.position(id)
	f := &Finding{Rule: id, Span: span, rule: &p.Options.Catalogue.rules[i]}
	if p.rules[i] == on {
		f.Severity, f.Message = f.rule.Severity, fmt.Sprintf(format, args...)
		if f.rule.Harm == Stops && p.Added() && (p.Options.LacksHistory == nil || !p.Options.LacksHistory()) {
			f.Severity = Error
		}
		p.findings = append(p.findings, f)
	}
	return f
}

// Incomplete tells that a check of rules declared [Together] could not see all, so that a comment which silences one of them may yet be needed.
func (p *Pass) Incomplete() { p.partial = append(p.partial, p.current.rule.checkedWith) }

// FindingsOf returns what another rule finds, so that a check can leave a fault to the rule that says it better.
// That rule is checked for the purpose, even if Selection.Select has left it out. One that is off finds nothing.
func (p *Pass) FindingsOf(id string) []*Finding {
	if findings, known := p.asked[id]; known {
		return findings
	}
	i, alone := p.Options.Catalogue.position(id), *p
	alone.rules, alone.findings = make(ruleSet, len(p.rules)), nil
	if p.rules[i] != off {
		alone.rules[i] = on
		alone.runChecks()
	}
	if p.asked == nil {
		p.asked = map[string][]*Finding{}
	}
	p.asked[id] = alone.findings
	return alone.findings
}

// These bounds on one check of one file keep the time for very many faults in step with the file's size.
const (
	// costlyFindings get a suggestion or a fix that takes a search of its own.
	costlyFindings = 50
	// maxOffers bounds the fixes that Offer works out. The others get theirs in a later round.
	maxOffers = 200
)

// CanAffordMore reports whether the check has so few findings that the next may take a search of its own.
func (p *Pass) CanAffordMore() bool { return p.current.reports < costlyFindings }

// Offer attaches the fix that edit works out, unless the file is written in a way that cannot be edited.
func (p *Pass) Offer(f *Finding, title string, edit func() ([]text.Edit, error)) *Finding {
	p.current.offers++
	if p.current.offers <= maxOffers {
		if edits, err := edit(); err == nil {
			f.WithFix(title, edits...)
		}
	}
	return f
}

// Shared builds the value of a key once for all passes of a Linter. Like that of a context, the key is of a type of the caller's own.
func Shared[K comparable, V any](p *Pass, key K, build func() V) V {
	return p.linter.shared.Get(key, func() any { return build() }).(V)
}

// SharedNearby is like [Shared], but the value lasts only while the files of one software are checked. It may hold on to them.
func SharedNearby[K comparable, V any](p *Pass, key K, build func() V) V {
	value, known := p.batch[key].(V)
	if !known {
		value = build()
		p.batch[key] = value
	}
	return value
}
