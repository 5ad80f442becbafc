// Package patch tells whether patches still apply to a source archive.
//
// [Apply] follows EasyBuild in where and at which level it applies a patch, and GNU patch in how it finds a hunk.
// Nothing is written to disk.
package patch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/archive"
)

// A Source describes what EasyBuild unpacks before it applies a series of patches.
type Source struct {
	// Archives are the files that are unpacked, in order. Patches apply where the first one unpacks.
	Archives []string
	// Strip is the number of leading folders that unpacking removes, as with tar's --strip-components.
	Strip int
	// Dir, if set, is where patches apply instead, relative to the build folder.
	Dir string
	// Doubt, if set, says why the real build folder may differ from the archives' content. A patch that does not
	// apply is then [Unknown], with this as the reason.
	Doubt string
	// Gap is like Doubt, but says only why files may be missing. A hunk that does not fit its file still [Fails].
	Gap string
}

// A Patch is one entry of an easyconfig's patches.
type Patch struct {
	File    string // where it lies on disk; it may be packed with gzip, bzip2 or xz
	Level   *int   // leading folders to strip from its paths; nil to guess as EasyBuild does
	Dir     string // the folder to apply it in, relative to the source's
	Copy    bool   // the file is copied to Dir, not applied
	Options string // further arguments for the patch program; only "--binary" is understood
}

// A Verdict is the answer for one patch.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota // it could not be tried
	Applies                // GNU patch would accept it
	Merged                 // all its changes are in the source already
	Fails                  // GNU patch would reject it
)

// A Result is a verdict with its grounds. Both texts quote the patch, so they are as untrusted as it is.
type Result struct {
	Verdict Verdict
	Reason  string // one line; empty if there is nothing to add
	Hunk    string // the first hunk that fails, in unified form
}

// Apply applies patches in order, each on top of those before, and changes no file. It returns a result for each, and the
// source as they leave it, with the text of the files that keep accepts. What cannot be read or passes a limit makes the
// verdict [Unknown]; the error says why the source cannot be read.
func Apply(ctx context.Context, source Source, patches []Patch, keep func(path string) bool) (*archive.Archive, []Result, error) {
	s := &series{source: source, added: map[string]string{}}
	for _, p := range patches {
		s.steps = append(s.steps, newStep(p))
	}
	if err := s.unpack(ctx, keep); err != nil {
		return nil, slices.Repeat([]Result{{Reason: err.Error()}}, len(patches)), err
	}
	results := make([]Result, len(patches))
	for i := range s.steps {
		s.steps[i].base = s.buildsOn(s.steps[i])
		results[i] = s.try(s.steps[i])
	}
	changed := s.changed
	s.findHiddenMerged(results)
	s.archive.Change(changed)
	return s.archive, results, nil
}

// A step is a patch that has been read.
type step struct {
	Patch
	diffs []fileDiff
	err   error  // why it cannot be tried
	base  string // an earlier patch that it builds on and that does not apply
}

func newStep(p Patch) step {
	st := step{Patch: p}
	options := strings.TrimSpace(p.Options)
	switch {
	case p.Copy:
	case p.File == "":
		st.err = errors.New("it is not at hand")
	case options != "" && options != "--binary":
		st.err = fmt.Errorf("it is applied with the options %q", options)
	default:
		if st.diffs, st.err = readPatch(p.File, options != ""); st.err != nil {
			st.err = fmt.Errorf("it cannot be read: %w", st.err)
		}
	}
	return st
}

type series struct {
	buildFolder
	source Source
	steps  []step
	added  map[string]string // lines that failing patches would add, and the name of the patch
}

func (s *series) unpack(ctx context.Context, also func(string) bool) error {
	if len(s.source.Archives) == 0 {
		return errors.New(cmp.Or(s.source.Doubt, "there is no source to try it on"))
	}
	// Which files a patch means is known only at the archive's end, so all with the right base name are kept.
	wanted := map[string]bool{}
	for _, st := range s.steps {
		for _, d := range st.diffs {
			for _, name := range []string{d.old.name, d.new.name, d.index} {
				wanted[path.Base(name)] = true
			}
		}
	}
	keep := func(name string) bool { return wanted[path.Base(name)] || also(name) }
	a, err := archive.Layout{Strip: s.source.Strip, Dir: s.source.Dir}.Read(ctx, s.source.Archives[0], keep)
	if err != nil {
		return err
	}
	for _, file := range s.source.Archives[1:] {
		if err := a.Unpack(ctx, file, keep); err != nil {
			s.source.Gap = err.Error()
		}
	}
	s.buildFolder = buildFolder{archive: a, changed: map[string]*archive.Node{}, budget: maxSteps}
	return nil
}

// joinOverlapping joins two paths as EasyBuild does: where the end of one is the start of the other, that counts once.
func joinOverlapping(base, sub string) string {
	for overlap := strings.TrimRight(sub, "/"); overlap != ""; {
		if strings.HasSuffix(base, overlap) {
			return path.Join(base, sub[len(overlap):])
		}
		overlap = overlap[:max(0, strings.LastIndexByte(overlap, '/'))]
	}
	return path.Join(base, sub)
}

func (s *series) attempt(st step, backward bool) *attempt {
	t := &attempt{buildFolder: &s.buildFolder, dir: joinOverlapping(s.archive.Folder(), st.Dir), backward: backward, pending: map[string]*archive.Node{}}
	switch {
	case path.IsAbs(st.Dir) || strings.Contains(st.Dir, "%(") || s.archive.Resolve(t.dir) == "":
		t.fail(problem{unsure: true}, "it goes to %s, outside the unpacked source", st.Dir)
	case st.Copy:
		t.copyIn(st.File)
	case st.Level != nil:
		t.level = *st.Level
		t.applyAll(st.diffs)
	case t.guessLevel(st.diffs):
		t.applyAll(st.diffs)
	case slices.ContainsFunc(st.diffs, func(d fileDiff) bool { return d.probe != "" }):
		t.fail(problem{missing: true}, "none of its files is in the source, such as %s", st.diffs[0].new.name)
	default:
		t.fail(problem{}, `it has no "+++" line from which EasyBuild could guess the level`)
	}
	return t
}

func (s *series) try(st step) Result {
	if st.err != nil {
		s.source.Doubt = cmp.Or(s.source.Doubt, filepath.Base(st.File)+" comes before it and could not be tried")
		return Result{Reason: st.err.Error()}
	}
	forward := s.attempt(st, false)
	if len(forward.problems) == 0 && !s.budget.spent() {
		forward.commit()
		return Result{Verdict: Applies, Reason: forward.offsetAndFuzz()}
	}
	merged := !st.Copy && len(s.attempt(st, true).problems) == 0
	switch {
	case s.budget.spent():
		return Result{Reason: "the search for its hunks was given up as too long"}
	case st.base != "":
		s.noteFailure(st)
		return Result{Reason: fmt.Sprintf("it builds on %s, which does not apply", st.base)}
	case merged:
		return Result{Verdict: Merged}
	}
	forward.commit() // the hunks that fit will still be there when the patch is mended
	s.noteFailure(st)
	return s.failure(forward.problems)
}

func (t *attempt) offsetAndFuzz() string {
	var parts []string
	if t.offset > 0 {
		parts = append(parts, fmt.Sprintf("offset %d", t.offset))
	}
	if t.fuzz > 0 {
		parts = append(parts, fmt.Sprintf("fuzz %d", t.fuzz))
	}
	return strings.Join(parts, ", ")
}

// failure reports the first problem that is certain, or else the first.
func (s *series) failure(problems []problem) Result {
	certain := slices.IndexFunc(problems, func(p problem) bool { return !p.unsure && (!p.missing || s.source.Gap == "") })
	first := problems[max(certain, 0)]
	r := Result{Verdict: Fails, Reason: first.text}
	if first.hunk != nil {
		r.Hunk = first.hunk.String()
	}
	if len(problems) > 1 {
		r.Reason += fmt.Sprintf(" (the first of %d problems)", len(problems))
	}
	switch {
	case first.unsure:
		r.Verdict = Unknown
	case certain < 0 || s.source.Doubt != "":
		r.Verdict, r.Reason = Unknown, r.Reason+", but "+cmp.Or(s.source.Doubt, s.source.Gap)
	}
	return r
}

// linesOf yields the lines of a patch that have one of the marks and hold a word, each with its file's base name.
func (st step) linesOf(ops string, yield func(key string)) {
	for _, d := range st.diffs {
		file := path.Base(cmp.Or(d.new.name, d.old.name))
		for _, h := range d.hunks {
			for _, text := range h.texts(ops) {
				if hasWords(text) {
					yield(file[:min(len(file), 64)] + "\n" + text)
				}
			}
		}
	}
}

func (s *series) noteFailure(st step) {
	st.linesOf("+", func(key string) { s.added[key] = filepath.Base(st.File) })
}

// buildsOn names an earlier patch that failed, and that would have added a line which this one expects.
func (s *series) buildsOn(st step) (name string) {
	st.linesOf(" -", func(key string) { name = cmp.Or(name, s.added[key]) })
	return name
}

// findHiddenMerged finds merged patches that a later merged patch hides by changing the same lines. It reverses the
// patches that do not apply on the untouched source, last first. A patch that can be reversed was in the source,
// provided that the patch that it builds on was too.
func (s *series) findHiddenMerged(results []Result) {
	s.changed = map[string]*archive.Node{}
	var undone []int
	for i, st := range slices.Backward(s.steps) {
		if st.err != nil || st.Copy || results[i].Verdict == Applies {
			continue
		}
		if undo := s.attempt(st, true); len(undo.problems) == 0 && !s.budget.spent() {
			undo.commit()
			undone = append(undone, i)
		}
	}
	merged := map[string]bool{"": true}
	for _, i := range slices.Backward(undone) {
		if st := s.steps[i]; merged[st.base] {
			results[i], merged[filepath.Base(st.File)] = Result{Verdict: Merged}, true
		}
	}
}
