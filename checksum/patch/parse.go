package patch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/checksum/archive"
)

const maxName = 4096 // length of a file name in a patch

// A fileDiff is the part of a patch that changes one file.
type fileDiff struct {
	old, new     side
	index        string // from an "Index:" line; used if neither side has a name
	probe        string // what EasyBuild takes from the "+++" line to guess the level
	git          bool
	renames      bool
	copies       bool
	makesProgram bool   // it sets the execute bit of an existing file
	opaque       string // why the change cannot be tried, if so
	hunks        []hunk
}

// A side is the file before or after a change.
type side struct {
	name   string
	absent bool // the header says that there is no such file
}

func (d fileDiff) reversed() fileDiff {
	d.old, d.new = d.new, d.old
	d.hunks = slices.Clone(d.hunks)
	for i, h := range d.hunks {
		d.hunks[i] = h.reversed()
	}
	return d
}

func readPatch(file string, binary bool) ([]fileDiff, error) {
	text, err := archive.ReadText(file)
	if err != nil {
		return nil, err
	}
	return parse(text, binary)
}

// A parser reads unified, git and context diffs, and passes over any text around them as GNU patch does.
type parser struct {
	rest    string
	number  int  // of the line last taken
	binary  bool // carriage returns are always content
	stripCR bool // the present file's header ends in CRLF, so the patch itself was saved that way
	header  fileDiff
	named   bool // header holds something
	diffs   []fileDiff
}

func parse(src string, binary bool) ([]fileDiff, error) {
	p := &parser{rest: strings.TrimPrefix(src, "\ufeff"), binary: binary}
	for p.rest != "" {
		var err error
		switch line := p.peek(); {
		case p.named && strings.HasPrefix(line, unifiedMark):
			err = p.readHunks(unifiedMark, p.unifiedHunk)
		case p.named && strings.HasPrefix(line, contextMark) && strings.HasPrefix(p.rest[len(line):], "*** "):
			err = p.readHunks(contextMark, p.contextHunk)
		default:
			err = p.readHeaderLine(p.take())
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", p.number, err)
		}
	}
	p.endHeader()
	if len(p.diffs) == 0 {
		return nil, errors.New("it holds no unified, git or context diff")
	}
	return p.diffs, nil
}

func (p *parser) peek() string {
	if end := strings.IndexByte(p.rest, '\n'); end >= 0 {
		return p.rest[:end+1]
	}
	return p.rest
}

func (p *parser) take() string {
	line := p.peek()
	p.rest = p.rest[len(line):]
	p.number++
	return line
}

func (p *parser) readHunks(mark string, read func() (hunk, error)) error {
	for ; strings.HasPrefix(p.rest, mark); p.skipComments() {
		h, err := read()
		if err != nil {
			return err
		}
		p.header.hunks = append(p.header.hunks, h)
	}
	p.endHeader()
	return nil
}

// endHeader closes the present file. Only git has changes without hunks: renames, modes and empty files.
func (p *parser) endHeader() {
	if p.header.git || len(p.header.hunks) > 0 {
		p.diffs = append(p.diffs, p.header)
	}
	p.header, p.named, p.stripCR = fileDiff{}, false, false
}

func (p *parser) readHeaderLine(line string) error {
	mark, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	if len(rest) > maxName {
		return nil
	}
	switch d := &p.header; {
	case mark == "diff" && strings.HasPrefix(rest, "--git "):
		p.endHeader()
		d.git = true
		d.old.name, d.new.name = gitNames(rest[len("--git "):])
	case mark == "***" && !strings.HasSuffix(rest, "**"):
		d.old = parseSide(rest)
	case mark == "---" && strings.HasPrefix(p.rest, contextMark):
		d.new = parseSide(rest)
	case mark == "---":
		d.old = parseSide(rest)
	case mark == "+++":
		d.new, d.probe = parseSide(rest), firstWord(rest)
	case mark == "Index:":
		d.index = strings.TrimSpace(rest)
	case p.named && strings.HasPrefix(strings.TrimLeft(line, " \t"), unifiedMark):
		return errors.New("the diff is indented")
	default:
		if d.git {
			d.readGitLine(line)
		}
		return nil
	}
	p.named, p.stripCR = true, !p.binary && strings.HasSuffix(line, "\r\n")
	return nil
}

func (d *fileDiff) readGitLine(line string) {
	has := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	d.old.absent = d.old.absent || has("new file mode ")
	d.new.absent = d.new.absent || has("deleted file mode ")
	d.renames = d.renames || has("rename from ")
	d.copies = d.copies || has("copy from ")
	d.makesProgram = d.makesProgram || has("new mode 1007")
	switch {
	case has("GIT binary patch"):
		d.opaque = "is a binary change"
	case (has("new ") || has("deleted ") || has("index ")) && strings.HasSuffix(strings.TrimSpace(line), " 120000"):
		d.opaque = "is a symbolic link"
	}
}

func firstWord(s string) string {
	s = strings.TrimLeft(s, " \t")
	if end := strings.IndexAny(s, " \t"); end >= 0 {
		return s[:end]
	}
	return s
}

// cutName splits off a file name that is quoted as in C, or else ends at the first blank.
func cutName(s string) (name, rest string) {
	if quoted, err := strconv.QuotedPrefix(s); err == nil && s[0] == '"' {
		name, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		return name, s[len(quoted):]
	}
	name = firstWord(s)
	return name, s[len(name):]
}

func gitNames(s string) (before, after string) {
	before, rest := cutName(strings.TrimSpace(s))
	after, rest = cutName(strings.TrimSpace(rest))
	if rest != "" {
		return "", "" // blanks in the names: only the "---" and "+++" lines tell where they end
	}
	return before, after
}

// parseSide reads a name and the time after it. A name may hold blanks if a tab ends it.
func parseSide(s string) side {
	s = strings.TrimLeft(s, " \t")
	name, stamp := cutName(s)
	if before, after, hasTab := strings.Cut(s, "\t"); hasTab && s[0] != '"' {
		name, stamp = strings.TrimRight(before, " "), after
	}
	if name == "/dev/null" {
		return side{absent: true}
	}
	return side{name: name, absent: isEpoch(strings.TrimSpace(stamp))}
}

// isEpoch recognises the time that "diff -N" gives a missing file, in any time zone.
func isEpoch(stamp string) bool {
	for _, layout := range []string{"2006-01-02 15:04:05 -0700", time.DateTime, time.ANSIC} {
		if t, err := time.Parse(layout, stamp); err == nil {
			return t.Sub(time.Unix(0, 0)).Abs() < 25*time.Hour
		}
	}
	return false
}
