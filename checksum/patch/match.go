package patch

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxFuzz  = 2           // GNU patch's default: context lines that may differ at either end of a hunk
	maxSteps = 200_000_000 // line comparisons for one series; searching is quadratic on repetitive files
)

// A budget counts down the steps that a series may take.
type budget int

func (b *budget) spend(steps int) { *b -= budget(steps) }
func (b *budget) spent() bool     { return *b < 0 }

// An editor applies the hunks for one file, top to bottom. Line numbers count from 1.
type editor struct {
	lines  []string
	out    []string
	done   int // lines that are already copied to out, or deleted
	offset int // how far the last hunk was from its stated place
	budget *budget
}

// A pattern is what a hunk expects to find.
type pattern struct {
	lines             []string
	start             int
	leading, trailing int
}

func (h hunk) pattern() pattern {
	leading, trailing := h.context()
	return pattern{h.texts(" -"), h.oldLine, leading, trailing}
}

// A placement is where a hunk fits, and how much context had to be ignored.
type placement struct{ line, fuzz int }

// place looks for the best fit: the least fuzz first, then the least distance.
func (e *editor) place(h hunk) (at placement, found bool) {
	p := h.pattern()
	for fuzz := range min(maxFuzz, max(p.leading, p.trailing)) + 1 {
		if line, found := e.search(p, fuzz); found {
			return placement{line, fuzz}, true
		}
	}
	return placement{}, false
}

func (e *editor) search(p pattern, fuzz int) (line int, found bool) {
	expected := p.start + e.offset
	if len(p.lines) == 0 {
		return expected, true
	}
	// A hunk with less context on one end was made at the edge of its file. It stays there until the fuzz has
	// taken the difference from the other end.
	kept := max(p.leading, p.trailing) - fuzz
	skipHead, skipTail := p.leading-kept, p.trailing-kept
	lowest, highest := e.done+1, len(e.lines)-len(p.lines)+max(skipTail, 0)+1
	fits := func(line int) bool {
		return e.matches(p.lines[max(skipHead, 0):len(p.lines)-max(skipTail, 0)], line+max(skipHead, 0))
	}
	switch {
	case skipHead < 0 && p.start <= 1:
		return 1, e.done <= p.leading && fits(1)
	case skipTail < 0:
		return highest, highest >= lowest && fits(highest)
	}
	for distance := max(0, expected-highest); !e.budget.spent(); distance++ {
		below, above := expected+distance, expected-distance
		switch {
		case below > highest && above < lowest:
			return 0, false
		case below <= highest && fits(below):
			return below, true
		case above >= lowest && fits(above):
			return above, true
		}
	}
	return 0, false
}

func (e *editor) matches(want []string, line int) bool {
	e.budget.spend(1)
	if line < 1 || line-1+len(want) > len(e.lines) {
		return false
	}
	for i, text := range want {
		if e.lines[line-1+i] != text {
			return false
		}
		e.budget.spend(1 + len(text)/64)
	}
	return true
}

// apply makes the changes of a hunk. Context comes from the file, as it may differ from the hunk's.
func (e *editor) apply(h hunk, line int) bool {
	if leading, _ := h.context(); line-1+leading < e.done {
		return false
	}
	e.offset = line - h.oldLine
	for _, l := range h.lines {
		if l.op != ' ' {
			e.copyThrough(line - 1)
		}
		switch l.op {
		case '+':
			e.out = append(e.out, l.text)
			continue
		case '-':
			e.done = line
		}
		line++
	}
	return true
}

func (e *editor) copyThrough(line int) {
	if line = min(line, len(e.lines)); line > e.done {
		e.out = append(e.out, e.lines[e.done:line]...)
		e.done = line
	}
}

func (e *editor) result() string {
	e.copyThrough(len(e.lines))
	var b strings.Builder
	for i, line := range e.out {
		b.WriteString(line)
		if i < len(e.out)-1 && !strings.HasSuffix(line, "\n") {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// provesMerged reports whether a reversed hunk that fits shows that its change was made. A patch is dropped on this
// evidence, so a few brackets that match with fuzz are not enough, nor is it if the old lines are still around.
func (e *editor) provesMerged(reversed hunk, at placement) bool {
	p := reversed.pattern()
	if at.fuzz == 0 && len(p.lines) > 0 {
		return true
	}
	compared := p.lines[min(at.fuzz, p.leading) : len(p.lines)-min(at.fuzz, p.trailing)]
	if slices.ContainsFunc(reversed.texts("-"), hasWords) {
		return true
	}
	return slices.ContainsFunc(compared, hasWords) && !e.contains(reversed.texts("+"))
}

func (e *editor) contains(run []string) bool {
	for line := 1; line <= len(e.lines); line++ {
		if e.budget.spent() || e.matches(run, line) {
			return true
		}
	}
	return false
}

func hasWords(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
