// Package assist answers an editor's questions about the text of an easyconfig, in offsets of bytes.
// It knows nothing of the protocol that carries them.
package assist

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Space is a workspace that lives until something on disk changes.
type Space struct {
	*workspace.Workspace
	options lint.Options
}

// OpenSpace finds the settings, facts and trees for a file as lint does. One of the known spaces serves if it has the same.
func OpenSpace(call workspace.Call, path string, known []*Space) (*Space, error) {
	call.Watcher = &workspace.Watcher{}
	isSaved := workspace.IsFile(path)
	if !isSaved {
		call.Robot, call.Dir = call.FullAll(call.Robot), workspace.Dir(filepath.Dir(path))
	}
	w, err := call.OpenAt(filepath.Dir(path), path)
	if err != nil {
		return nil, err
	}
	if !isSaved {
		w.WriteTo(filepath.Dir(path)) // so that the files beside it count all the same
	}
	for _, space := range known {
		if space.IsLike(w) && !space.Watcher.IsStale() {
			return space, nil
		}
	}
	options, err := w.LintOptions(lint.Selection{})
	return &Space{w, options}, err
}

// A Document is a file in a space, with what git has said of it. It lasts from one save to the next.
type Document struct {
	*Space
	Path string

	history   *history.Baseline
	unchanged cache.Map[string, map[string]bool] // git's answers, by the list of patches

	lock   sync.Mutex
	former map[string][]lint.Finding // the findings at HEAD, once they are known
}

// NewDocument asks git nothing yet.
func NewDocument(ctx context.Context, space *Space, path string) *Document {
	return &Document{Space: space, Path: path, history: history.At(ctx, filepath.Dir(path), "HEAD")}
}

func (d *Document) unchangedPatches(paths []string) map[string]bool {
	return d.unchanged.Get(strings.Join(paths, "\x00"), func() map[string]bool { return d.history.Unchanged(paths) })
}

func (d *Document) formerFindings(target lint.Target, now []lint.Finding) map[string][]lint.Finding {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.former == nil && len(now) > 0 {
		d.former = map[string][]lint.Finding{}
		former, _ := d.history.FormerFindings(d.Workspace, d.options, []lint.Target{target}, now) // where git fails, all is new
		maps.Copy(d.former, former)
	}
	return d.former
}

// A Buffer is one state of a document's text. It is safe for concurrent use.
type Buffer struct {
	*Document
	Text string

	parsed func() (*easyconfig.File, error)
	linted func() (*lint.Linter, []Problem)
}

// A Problem is a finding with its bytes.
type Problem struct {
	lint.Finding
	Span text.Span
}

// Buffer reads nothing yet.
func (d *Document) Buffer(src string) *Buffer {
	b := &Buffer{Document: d, Text: src}
	b.parsed = sync.OnceValues(func() (*easyconfig.File, error) { return easyconfig.Parse(d.Path, src, d.Parse) })
	b.linted = sync.OnceValues(b.lint)
	return b
}

// Problems returns what lint would find in the file if it were saved.
func (b *Buffer) Problems() []Problem {
	_, problems := b.linted()
	return problems
}

func (b *Buffer) lint() (linter *lint.Linter, problems []Problem) {
	// Without a text, the file on disk would count.
	target := lint.Target{Path: workspace.LintPath(b.Path), Name: b.Path, Text: cmp.Or(b.Text, "\n"), Proposed: true}
	options := b.options
	options.Unchanged, options.Existed, options.LacksHistory = b.unchangedPatches, b.history.Existed, b.history.LacksHistory
	var findings []lint.Finding
	if easystack.IsFileName(b.Path) {
		linter, findings = lint.New(options), b.LintEasystack(options, target, b.Text)
	} else {
		linter = lint.New(options, target)
		findings, _ = linter.Check() // the text is at hand, and a patch that cannot be read is no fault of it
	}
	if b.Settings.Lint.OnlyNew {
		linter.Compare(findings, b.formerFindings(target, findings))
	}
	lines := text.NewLines(b.Text)
	for _, f := range findings {
		if f.File == b.Path && !f.Old && len(problems) < maxProblems {
			problems = append(problems, Problem{f, text.Span{Start: b.offsetOf(lines, f.Start), End: b.offsetOf(lines, f.End)}})
		}
	}
	return linter, problems
}

// maxProblems is more than an editor can show, and keeps a huge text from holding it up.
const maxProblems = 2000

func (b *Buffer) offsetOf(lines *text.Lines, at text.Position) int {
	line, column := lines.Line(at.Line), 1
	for offset := range line.Of(b.Text) {
		if column == at.Column {
			return line.Start + offset
		}
		column++
	}
	return line.End
}

// evaluate returns as much of the file as evaluates, with its offsets unchanged. It blanks the line at an offset
// first, where somebody is typing, and then each statement that fails.
func (b *Buffer) evaluate(typing int) *easyconfig.File {
	file, err := b.parsed()
	if err != nil {
		file, err = easyconfig.Parse(b.Path, blanked(b.Text, text.Span{Start: text.LineStart(b.Text, typing), End: text.LineEnd(b.Text, typing)}), b.Parse)
	}
	const mostStatements = 20
	var fault *easyconfig.Error
	for round := 0; round < mostStatements && errors.As(err, &fault); round++ {
		src := file.Source()
		fewer := blanked(src, statementAround(src, min(fault.Span.Start, len(strings.TrimRight(src, " \r\n")))))
		if fewer == src {
			break
		}
		file, err = easyconfig.Parse(b.Path, fewer, b.Parse)
	}
	return file
}

func blanked(src string, span text.Span) string {
	blank := []byte(span.Of(src))
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	return src[:span.Start] + string(blank) + src[span.End:]
}

// statementAround goes by the lines that begin an assignment.
func statementAround(src string, offset int) text.Span {
	span := text.Span{Start: text.LineStart(src, 0), End: len(src)}
	for at := span.Start; at < len(src); at = text.NextLine(src, at) {
		if assignedAt(src, at) == "" {
			continue
		}
		if at > offset {
			span.End = at
			break
		}
		span.Start = at
	}
	return span
}
