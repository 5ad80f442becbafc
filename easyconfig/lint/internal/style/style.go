// Package style finds what pycodestyle, pyflakes and flake8-comprehensions would report in an
// easyconfig under the settings of upstream's CI, and works out the edits that mend it.
//
// Upstream runs pycodestyle 2.10 and the latest release, so a fault of either is a fault here. Their
// oddities are kept on purpose: the verdict has to be theirs.
package style

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	maxWidth = 120 // characters in a line
	step     = 4   // blanks in one level of indentation
)

// Fault is one finding, which starts where the Python tools would place it.
type Fault struct {
	Code    string // such as E501
	Span    text.Span
	Message string
	// Remedy says what Edits do. A fault that the edits of another one mend has none of its own.
	Remedy string
	Edits  []text.Edit
	// Prose names the parameter, such as description, in whose text the edits remove blanks.
	// No other edit changes a value.
	Prose string
}

// Check returns the faults of a module in source order. One that failed to parse is checked by its
// tokens, and gets no edits.
func Check(module *syntax.Module) []Fault {
	if len(module.Tokens) == 0 && strings.Contains(module.Source, "\x00") {
		return nil // not text at all
	}
	spare := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(spare)
	c := checker{buffers: spare, module: module, src: withoutLoneCR(module.Source), newline: text.Newline(module.Source)}
	c.hasTabs = strings.IndexByte(c.src, '\t') >= 0
	c.hasBackslashes = strings.IndexByte(c.src, '\\') >= 0
	c.checkLines()
	if isWhole(module) {
		c.checkStatements()
	} else {
		c.checkPastObstacles()
	}
	c.mendBlocks()
	c.checkNodes()
	slices.SortStableFunc(c.faults, func(a, b Fault) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return c.faults
}

// checker holds the state of one file.
type checker struct {
	*buffers
	module  *syntax.Module
	src     string
	newline string

	hasTabs, hasBackslashes bool // most files have neither, which saves work

	faults []Fault

	waivers  *waivers // read at the first fault
	long     []int    // the faults about overlong lines that no statement has reached yet
	tabFlips []int    // the lines at which the file goes over to indenting with tabs, or back
	outline  outline
}

// buffers is the memory that one file hands on to the next.
type buffers struct {
	tokens   []token // of the statement at hand
	heads    []head
	brackets bracketStack
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// report records a fault. The result is valid until the next report.
func (c *checker) report(code string, start, end int, format string, args ...any) *Fault {
	const maxFaults = 100_000 // one string can hold millions
	if len(c.faults) == maxFaults {
		return &Fault{}
	}
	c.faults = append(c.faults, Fault{Code: code, Span: text.Span{Start: start, End: end}, Message: fmt.Sprintf(format, args...)})
	return &c.faults[len(c.faults)-1]
}

// mend gives a fault its edits, if there is a program to check them against.
func (c *checker) mend(fault *Fault, remedy string, edits ...text.Edit) {
	if len(edits) > 0 && c.module.Body != nil {
		fault.Remedy, fault.Edits = remedy, edits
	}
}

func replace(start, end int, with string) text.Edit {
	return text.Edit{Span: text.Span{Start: start, End: end}, New: with}
}

func blanks(count int) string { return strings.Repeat(" ", count) }

// lineBreak is the file's line end, followed by an indentation.
func (c *checker) lineBreak(indent int) string { return c.newline + blanks(indent) }

// withoutLoneCR turns the line ends of old Macs into line feeds, which keeps every offset.
func withoutLoneCR(src string) string {
	if strings.IndexByte(src, '\r') < 0 {
		return src
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(src)
}

// quote shows a piece of the source in a message, cut short if it is long.
func quote(s string) string {
	const most = 40
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "..."
	}
	return "'" + text.Printable(s) + "'"
}
