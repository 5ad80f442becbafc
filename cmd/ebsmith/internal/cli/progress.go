package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

// progressLine shows the downloads or look-ups under way on one line of a terminal. Elsewhere it is nil.
type progressLine struct {
	out   io.Writer
	width func() int

	mu       sync.Mutex
	active   map[string]fetch.Progress
	finished int
	drawn    time.Time // zero while the line is empty
}

func newProgressLine(s *stream) *progressLine {
	if !s.screen().Terminal || os.Getenv("TERM") == "dumb" {
		return nil
	}
	out := s.raw
	width := func() int {
		if columns, _, err := term.GetSize(int(out.(*os.File).Fd())); err == nil && columns > 0 {
			return columns
		}
		return 80
	}
	return &progressLine{out: out, width: width, active: map[string]fetch.Progress{}}
}

func (p *progressLine) update(state fetch.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !state.Done {
		p.active[state.Path] = state
	} else if _, known := p.active[state.Path]; known {
		delete(p.active, state.Path)
		p.finished++
	}
	switch {
	case len(p.active) == 0 && !p.drawn.IsZero():
		fmt.Fprint(p.out, eraseLine)
		p.drawn = time.Time{}
	case len(p.active) > 0 && time.Since(p.drawn) >= redrawEvery:
		p.show(p.describe())
		p.drawn = time.Now()
	}
}

// show cuts a text to the width, as a line that wraps could not be erased.
func (p *progressLine) show(said string) {
	line := []rune(text.Printable(said))
	fmt.Fprint(p.out, eraseLine+string(line[:min(len(line), p.width()-1)]))
}

// describe names the download that has come furthest, which is the one that people wait for.
func (p *progressLine) describe() string {
	var furthest fetch.Progress
	for _, state := range p.active {
		if furthest.Path == "" || state.Received > furthest.Received || state.Received == furthest.Received && state.Path < furthest.Path {
			furthest = state
		}
	}
	line := "fetching " + filepath.Base(furthest.Path)
	switch {
	case furthest.Size > 0:
		line += fmt.Sprintf(": %d%% of %.1f MiB", 100*furthest.Received/furthest.Size, float64(furthest.Size)/(1<<20))
	case furthest.Received > 0:
		line += fmt.Sprintf(": %.1f MiB", float64(furthest.Received)/(1<<20))
	}
	if len(p.active) > 1 || p.finished > 0 {
		line += fmt.Sprintf(" (%d done, %d under way)", p.finished, len(p.active))
	}
	return line
}

// count gives way to downloads, which are what people wait for.
func (p *progressLine) count(work string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.active) == 0 && (done == total || time.Since(p.drawn) >= redrawEvery) {
		fmt.Fprintf(p.out, eraseLine+"%s: %d of %d", work, done, total)
		p.drawn = time.Now()
	}
}

// erase clears the line for what is printed next.
func (p *progressLine) erase() {
	if p != nil {
		fmt.Fprint(p.out, eraseLine)
	}
}
