package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// stream is standard output or standard error. Whatever a command prints, the runner of a workflow
// finds no command in it, and nobody the credentials of an address. It passes on whole lines, and remembers the first failure.
type stream struct {
	raw io.Writer

	mu      sync.Mutex
	partial []byte
	err     error
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		s.pass(safe(append(s.partial, p[:end]...)))
		s.partial = s.partial[:0]
	}
	s.partial = append(s.partial, p[end:]...)
	return len(p), s.err
}

func safe(lines []byte) []byte {
	var redacted []byte
	for line := range strings.Lines(string(lines)) {
		redacted = append(redacted, text.Redact(line)...)
	}
	return defuse(redacted)
}

func (s *stream) pass(p []byte) {
	if s.err == nil && len(p) > 0 {
		_, s.err = s.raw.Write(p)
	}
}

// flush passes on a last line that has no end, and returns the first failure.
func (s *stream) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pass(safe(s.partial))
	s.partial = nil
	return s.err
}

// forDiffs returns where to print diffs. They must apply, so they keep their bytes unless a workflow's log may get them.
func (s *stream) forDiffs() io.Writer {
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		return s
	}
	return s.raw
}

// screen tells whether the stream is a terminal, and whether that wants colour.
func (s *stream) screen() report.Screen {
	file, ok := s.raw.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	return report.Screen{Terminal: terminal, Color: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// live matches what a runner obeys, which is "::" at the start of a line and "##[" anywhere,
// and the control characters that JSON leaves as they are.
var live = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\r)[\s\v\pZ]*::|##\[|[\x{80}-\x{9f}]`) })

// defuse escapes the last character of each such place, in a way that JSON reads as the same text.
func defuse(lines []byte) []byte {
	if !mayBeLive(lines) {
		return lines
	}
	var defused []byte
	for line := range bytes.Lines(lines) {
		if mayBeLive(line) {
			line = live().ReplaceAllFunc(line, func(match []byte) []byte {
				last, size := utf8.DecodeLastRune(match)
				return fmt.Appendf(nil, `%s\u%04x`, match[:len(match)-size], last)
			})
		}
		defused = append(defused, line...)
	}
	return defused
}

// mayBeLive spares nearly all output the regular expression.
func mayBeLive(p []byte) bool {
	const leadOfControls = 0xc2
	return bytes.Contains(p, []byte("##[")) || bytes.Contains(p, []byte("::")) || bytes.IndexByte(p, leadOfControls) >= 0
}
