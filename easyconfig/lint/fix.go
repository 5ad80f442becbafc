package lint

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	// maxRounds bounds the rounds of fixing. Fixes that touch wait for the next one.
	maxRounds = 64
	// maxTrials bounds the evaluations that one round spends on telling sound fixes from unsound ones.
	maxTrials = 32
)

// A Repair is an easyconfig as its fixes leave it. Nothing has been written.
type Repair struct {
	Target        Target
	Before, After string      // the text
	Moved         Target      // where the file belongs; equal to Target unless it is to move
	Mode          fs.FileMode // the permissions that it should have; 0 if they stay
	Fixed         []Finding   // each with its place in the text of its round
}

// Fix mends the findings for which want reports true, again and again until none is left, and returns
// the files that change. Each round is evaluated, and a fix that changes a value other than those it is
// about is dropped. A file whose fixes keep undoing each other is left as it is.
func (l *Linter) Fix(want func(Finding) bool) []Repair {
	repairs := make([]Repair, len(l.units))
	l.inBatches(true, func(i int, u *unit, b batch) {
		if u.file == nil {
			return
		}
		if r := l.newPass(u, b).repair(u, want); len(r.Fixed) > 0 {
			repairs[i] = r
		}
	})
	return slices.DeleteFunc(repairs, func(r Repair) bool { return len(r.Fixed) == 0 })
}

func (p *Pass) repair(u *unit, want func(Finding) bool) Repair {
	for i := range p.rules {
		if r := &p.Options.Catalogue.rules[i]; r.Needs == NeedsTree && r.Fix == "" {
			p.rules[i] = min(p.rules[i], unselected) // the costliest checks, and of no use here
		}
	}
	p.check()
	repair := Repair{Target: u.Target, Moved: u.Target, Before: p.Source}
	for range maxRounds {
		fixable := slices.DeleteFunc(p.located(), func(f Finding) bool { return f.Fix == nil || !want(f) })
		if i := slices.IndexFunc(fixable, func(f Finding) bool { return f.Fix.Mode != 0 }); i >= 0 && repair.Mode == 0 {
			repair.Mode, repair.Fixed = fixable[i].Fix.Mode, append(repair.Fixed, fixable[i])
		}
		next, fixed := p.round(fixable)
		if next == nil {
			repair.After = p.Source
			if p.Path != u.Path {
				moved := u.neighbour(p.Path)
				repair.Moved.Path, repair.Moved.Name = moved.Path, moved.Name
			}
			return repair
		}
		p, repair.Fixed = next, append(repair.Fixed, fixed...)
	}
	return Repair{}
}

// round applies one batch of fixes and checks the result; next is nil if none could be applied.
// Fixes of layout get rounds of their own, so that one which changes a value by mistake is noticed.
func (p *Pass) round(fixable []Finding) (next *Pass, fixed []Finding) {
	for _, changing := range []bool{true, false} {
		batch := slices.DeleteFunc(slices.Clone(fixable), func(f Finding) bool {
			return len(f.Fix.Edits) == 0 || len(f.Fix.changes) > 0 != changing
		})
		t := trial{base: p, taken: make([]bool, len(p.Source)+1)}
		if t.add(batch); t.result != nil {
			t.result.check()
			return t.result, t.accepted
		}
	}
	for _, f := range fixable {
		if moved := p.moved(f.Fix.Path); moved != nil {
			return moved, []Finding{f}
		}
	}
	return nil, nil
}

// moved checks the file as if it lay at path. It returns nil if the place is taken, or if the file would
// have new faults there, as it does when its patches stay behind.
func (p *Pass) moved(path string) *Pass {
	if path == "" || path == p.Path {
		return nil
	}
	if _, err := fs.Lstat(p.Options.FS, path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	moved := p.with(path, p.Source)
	moved.check()
	for _, f := range moved.findings {
		if f.Severity == Error && f.Fix == nil && !slices.ContainsFunc(p.findings, func(had *Finding) bool { return had.Rule == f.Rule }) {
			return nil
		}
	}
	return moved
}

// A trial gathers fixes that leave a file sound when applied together.
type trial struct {
	base     *Pass
	taken    []bool // offsets that accepted edits cover or touch
	accepted []Finding
	result   *Pass // base with the accepted fixes; nil while there is none
	spent    int
}

// add accepts what it can of batch, halving it to single out the unsound fixes.
func (t *trial) add(batch []Finding) {
	if len(batch) == 0 || t.spent == maxTrials {
		return
	}
	t.spent++
	taken, accepted := slices.Clone(t.taken), slices.Clone(t.accepted)
	for _, f := range batch {
		if occupy(taken, f.Fix.Edits) {
			accepted = append(accepted, f)
		}
	}
	if len(accepted) == len(t.accepted) {
		return
	}
	if result := t.base.applied(accepted); result != nil {
		t.taken, t.accepted, t.result = taken, accepted, result
	} else if len(batch) > 1 {
		t.add(batch[:len(batch)/2])
		t.add(batch[len(batch)/2:])
	}
}

// occupy marks the offsets of edits, unless one of them is taken.
func occupy(taken []bool, edits []text.Edit) bool {
	for _, e := range edits {
		if e.Start < 0 || e.End < e.Start || e.End >= len(taken) || slices.Contains(taken[e.Start:e.End+1], true) {
			return false
		}
	}
	for _, e := range edits {
		for i := e.Start; i <= e.End; i++ {
			taken[i] = true
		}
	}
	return true
}

// applied returns the file with the fixes of these findings, or nil if that changes more than they declare.
func (p *Pass) applied(findings []Finding) *Pass {
	var edits []text.Edit
	declared := map[string]bool{}
	for _, f := range findings {
		edits = append(edits, f.Fix.Edits...)
		for _, name := range f.Fix.changes {
			declared[p.Facts().CanonicalParameter(name)] = true
		}
	}
	src, err := text.Apply(p.Source, edits)
	if err != nil || src == p.Source || p.atHand() < NeedsSyntax {
		return nil
	}
	next := p.with(p.Path, src)
	switch {
	case next.atHand() < NeedsSyntax:
		return nil
	case p.Err != nil:
		// Without values to compare, layout must leave the program itself as it is.
		if len(declared) == 0 && !sameProgram(p.module().Body, next.module().Body) {
			return nil
		}
	case next.Err != nil || !changesOnly(declared, p.File, next.File):
		return nil
	}
	return next
}

// changesOnly reports whether two files differ in none but the declared parameters, on any CPU family.
func changesOnly(declared map[string]bool, before, after *easyconfig.File) bool {
	for _, arch := range before.Arches() {
		old, err := before.ForArch(arch)
		if err != nil {
			continue // the file refuses that family
		}
		edited, err := after.ForArch(arch)
		if err != nil || slices.ContainsFunc(easyconfig.Changed(old, edited), func(name string) bool { return !declared[name] }) {
			return false
		}
	}
	return true
}

// sameProgram reports whether two parses differ in nothing but layout and spelling of literals.
func sameProgram(a, b []*syntax.Node) bool {
	return slices.EqualFunc(a, b, func(x, y *syntax.Node) bool {
		if x == nil || y == nil {
			return x == y
		}
		x, y = simplified(x), simplified(y)
		return x.Kind == y.Kind && x.Text == y.Text && sameProgram(x.Kids, y.Kids)
	})
}

// simplified looks through parentheses, and through the f of a string without fields.
func simplified(n *syntax.Node) *syntax.Node {
	n = n.Unwrapped()
	if n.Kind != syntax.FString {
		return n
	}
	var joined strings.Builder
	for _, part := range n.Kids {
		if part.Kind != syntax.String {
			return n
		}
		joined.WriteString(part.Text)
	}
	return &syntax.Node{Kind: syntax.String, Text: joined.String()}
}
