package patch

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/archive"
)

// A buildFolder is the unpacked archive with the changes that patches have made to it.
type buildFolder struct {
	archive *archive.Archive
	changed map[string]*archive.Node // nil for a deleted file
	budget  budget
}

// An attempt applies one patch, forwards or backwards. Its changes reach the build folder only through commit.
type attempt struct {
	*buildFolder
	dir      string
	level    int
	backward bool
	pending  map[string]*archive.Node

	fuzz, offset int // the largest that a hunk needed
	problems     []problem
}

// A problem is why a part of a patch did not apply.
type problem struct {
	text    string
	hunk    *hunk
	missing bool // a file is not there, so an archive that was not read may hold it
	unsure  bool // the fault may be ours
}

func (t *attempt) commit() { maps.Copy(t.changed, t.pending) }

func (t *attempt) fail(p problem, format string, args ...any) {
	p.text = fmt.Sprintf(format, args...)
	t.problems = append(t.problems, p)
}

// locate turns a name in the patch's folder into a path from the build folder. A link in the last place is kept.
func (t *attempt) locate(name string) string {
	t.budget.spend(len(name) * strings.Count(name, "/") / 64) // each folder on the way is looked up
	dir := t.archive.Resolve(path.Join(t.dir, path.Dir(name)))
	if dir == "" {
		return ""
	}
	return path.Join(dir, path.Base(name))
}

func (t *attempt) lookup(place string) (n archive.Node, exists bool) {
	for _, layer := range []map[string]*archive.Node{t.pending, t.changed} {
		if n, touched := layer[place]; touched {
			return *cmp.Or(n, &archive.Node{}), n != nil
		}
	}
	return t.archive.At(place)
}

// guessLevel does as EasyBuild: the first "+++" path that names a file once some folders are stripped decides.
func (t *attempt) guessLevel(diffs []fileDiff) bool {
	for _, d := range diffs {
		rest, more := d.probe, d.probe != "" && d.probe != "/dev/null"
		for level := 0; more && !t.budget.spent(); level++ {
			t.budget.spend(len(rest))
			if n, exists := t.lookup(t.archive.Resolve(path.Join(t.dir, rest))); exists && n.Kind == archive.Regular {
				t.level = level
				return true
			}
			_, rest, more = strings.Cut(rest, "/")
		}
	}
	return false
}

// names gives the usable names among those of a header, best first: as for GNU patch, that is the shortest.
func (t *attempt) names(stated ...string) []string {
	var names []string
	for _, name := range stated {
		if name, ok := archive.StripFolders(name, t.level); ok && !path.IsAbs(name) && !archive.LeadsUp(name) && t.locate(name) != "" {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), len(path.Base(a))-len(path.Base(b)), len(a)-len(b))
	})
	return names
}

// choose picks the file that a diff reads and the one that it writes.
func (t *attempt) choose(d fileDiff) (from, to string) {
	before, after := t.names(d.old.name), t.names(d.new.name)
	if (d.renames || d.copies) && len(before) > 0 && len(after) > 0 {
		return before[0], after[0]
	}
	names := t.names(d.old.name, d.new.name)
	if len(names) == 0 {
		names = t.names(d.index)
	}
	if len(names) == 0 {
		return "", ""
	}
	for _, name := range names {
		if _, exists := t.lookup(t.locate(name)); exists {
			return name, name
		}
	}
	// A new file goes where its folder is already there.
	for _, name := range names {
		if _, exists := t.lookup(path.Dir(t.locate(name))); exists {
			return name, name
		}
	}
	return names[0], names[0]
}

// copyIn puts a file into the attempt's folder, or under the folder's name if there is no such folder.
func (t *attempt) copyIn(file string) {
	n := &archive.Node{}
	if text, err := archive.ReadText(file); err == nil { // else a patch to this file finds its text not kept
		n.Text, n.Kept = text, true
	}
	place := t.archive.Resolve(t.dir)
	if there, _ := t.archive.At(place); place == "." || there.Kind == archive.Folder {
		place = path.Join(place, filepath.Base(file))
	}
	t.pending[place] = n
}

// startsEmpty reports whether the diff expects no file, or an empty one.
func (d fileDiff) startsEmpty() bool {
	return d.old.absent || len(d.hunks) > 0 && d.hunks[0].oldLine == 1 && len(d.hunks[0].texts(" -")) == 0
}

func (t *attempt) applyAll(diffs []fileDiff) {
	for i := range diffs {
		switch {
		case t.budget.spent():
			return
		case t.backward:
			t.applyFile(diffs[len(diffs)-1-i].reversed())
		default:
			t.applyFile(diffs[i])
		}
	}
}

func (t *attempt) applyFile(d fileDiff) {
	from, to := t.choose(d)
	n, exists := t.lookup(t.locate(from))
	switch {
	case from == "":
		t.fail(problem{}, "level %d leaves no usable name of %s", t.level, cmp.Or(d.new.name, d.old.name, d.index))
	case d.opaque != "":
		t.fail(problem{unsure: true}, "%s %s", from, d.opaque)
	case !exists && !d.startsEmpty():
		t.fail(problem{missing: true}, "%s is not in the source", from)
	case exists && n.Kind != archive.Regular:
		t.fail(problem{}, "%s is not a regular file", from)
	case exists && !n.Kept:
		t.fail(problem{unsure: true}, "%s is too large to try, or is a hard link", from)
	case n.Text != "" && (d.old.absent || d.startsEmpty() && strings.Join(d.hunks[0].texts("+"), "") == n.Text):
		t.fail(problem{}, "%s, which it creates, is in the source already", from)
	case t.backward && d.makesProgram && !n.Executable:
		t.fail(problem{}, "%s is not executable", from)
	default:
		t.write(d, from, to, t.applyHunks(d, from, n.Text))
	}
}

func (t *attempt) write(d fileDiff, from, to, text string) {
	if d.renames {
		t.pending[t.locate(from)] = nil
	}
	switch {
	case d.copies && t.backward:
		t.pending[t.locate(from)] = nil
	case d.new.absent && text == "":
		t.pending[t.locate(to)] = nil
	case d.new.absent:
		t.fail(problem{}, "%s, which it deletes, has other content now", from)
	default:
		t.pending[t.locate(to)] = &archive.Node{Kept: true, Text: text}
	}
}

func (t *attempt) applyHunks(d fileDiff, name, text string) string {
	t.budget.spend(len(text))
	e := &editor{lines: slices.Collect(strings.Lines(text)), budget: &t.budget}
	for i, h := range d.hunks {
		at, found := e.place(h)
		why := "does not fit"
		switch {
		case t.backward:
			found = found && (d.old.absent || e.provesMerged(h, at))
		case !found || i == 0 && at.fuzz > 0:
			// GNU patch gives up on a file whose first hunk fits better backwards.
			if back, made := e.place(h.reversed()); made && (!found || back.fuzz < at.fuzz) {
				found, why = false, "seems to be applied already"
			} else if !found && endsInCR(e.lines) != endsInCR(h.texts(" -")) {
				why = "has other line ends than the file"
			}
		}
		if !found || !e.apply(h, at.line) {
			t.fail(problem{hunk: &d.hunks[i]}, "hunk %d for %s (line %d of the patch) %s", i+1, name, h.line, why)
			continue
		}
		t.fuzz, t.offset = max(t.fuzz, at.fuzz), max(t.offset, e.offset, -e.offset)
	}
	return e.result()
}

func endsInCR(lines []string) bool { return len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") }
