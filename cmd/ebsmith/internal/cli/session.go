package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// session is one run of the program. An error that a command returns gives status 2, unless it has written files.
type session struct {
	workspace.Call
	ctx            context.Context
	stdout, stderr *stream
	progress       *progressLine

	open  atomic.Bool // the status is 1
	wrote bool        // a file is in place, so the status can no longer be 2
}

func newSession(ctx context.Context, stdout, stderr io.Writer) *session {
	cwd, _ := os.Getwd() // without one, relative paths fail with their own message
	if resolved, err := filepath.EvalSymlinks(cwd); err == nil {
		cwd = resolved
	}
	s := &session{ctx: ctx, stdout: &stream{raw: stdout}, stderr: &stream{raw: stderr}}
	s.Dir, s.progress = workspace.Dir(cwd), newProgressLine(s.stderr)
	var said sync.Map
	s.Note = func(note string) {
		if _, repeated := said.LoadOrStore(note, true); !repeated {
			s.note("note: %s", note)
		}
	}
	if s.progress != nil {
		s.Progress = workspace.Progress{Download: s.progress.update, Count: s.progress.count}
	}
	return s
}

// leaveOpen makes the status 1: there is an error finding, or work for a person.
func (s *session) leaveOpen() { s.open.Store(true) }

// note writes one line to standard error. Text from an easyconfig cannot break out of it.
func (s *session) note(format string, args ...any) {
	fmt.Fprintln(s.stderr, text.Printable(fmt.Sprintf(format, args...)))
}

func (s *session) noteAll(lines []string) {
	for _, line := range lines {
		s.note("%s", line)
	}
}

func (s *session) printDiff(diff report.ExactDiff) error {
	return report.Diff(s.stdout.forDiffs(), string(diff), s.stdout.screen())
}

// report writes an error to standard error, with the snippet of an unreadable easyconfig.
func (s *session) report(err error) {
	var unreadable *easyconfig.Error
	if !errors.As(err, &unreadable) {
		s.note("%s", strings.ReplaceAll("ebsmith: "+err.Error(), " "+string(s.Dir)+"/", " "))
		return
	}
	s.note("%s", strings.Replace(err.Error(), unreadable.Path, s.Short(unreadable.Path), 1))
	if unreadable.Snippet != "" {
		fmt.Fprintln(s.stderr, unreadable.Snippet)
	}
}

// skip deals with a file that could not be loaded. An unreadable easyconfig is reported and
// leaves the status at 1, so that the other files are still handled. Any other failure is returned.
func (s *session) skip(err error) error {
	if !workspace.IsUnreadable(err) {
		return err
	}
	s.report(err)
	s.leaveOpen()
	return nil
}

// write hands changes to the one writer.
func (s *session) write(changes []write.Change) (unsettled map[int]error, err error) {
	written, err := write.All(s.ctx, s.Dir, changes)
	s.wrote = s.wrote || written.Any
	return written.Unsettled, err
}

// parallel calls work for each index below count, with the waits for files overlapping, until the run is interrupted.
func (s *session) parallel(count int, work func(i int)) error {
	tree.Overlap(count, func(i int) {
		if s.ctx.Err() == nil {
			work(i)
		}
	})
	return s.ctx.Err()
}
