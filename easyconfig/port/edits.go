package port

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// identity holds the parameters that name a build, which no edit carries over.
var identity = []string{"name", "version", "versionsuffix", "toolchain"}

// edits is what a site has changed in an original, and what comes of that in a file of the target.
type edits struct {
	merge.Change
	original Original
	onto     *easyconfig.File
	merged   merge.Result
}

// editsOf returns nil if there is no original, or if the edits leave the target's file as it is.
func (m *migrator) editsOf(base *graph.Node, original Original, onto *easyconfig.File) *edits {
	if original.File == nil {
		return nil
	}
	ours, _ := base.Entry().Load() // it has been read for the graph
	old := m.inStepWith(base, ours, original.File)
	if isUnlike(ours, old) {
		old, original.MayBeLater = withCommentsOf(ours, old), true
	}
	e := &edits{Change: merge.Change{Old: old, New: ours, Except: identity}, original: original, onto: onto}
	e.merged = e.Onto(onto)
	e.merged.Conflicts = slices.DeleteFunc(e.merged.Conflicts, func(c merge.Conflict) bool { return e.isOvertaken(c) || e.isOfSumsAlone(c) })
	if e.merged.File == onto && len(e.merged.Conflicts) == 0 {
		return nil
	}
	return e
}

// isUnlike reports whether two files share less than half of their lines. The site has then hardly made one from the other,
// so what it lacks was never taken out.
func isUnlike(ours, original *easyconfig.File) bool {
	a, b := slices.DeleteFunc(linesOf(ours), isBlank), slices.DeleteFunc(linesOf(original), isBlank)
	return 2*textdiff.Distance(strings.Join(a, ""), strings.Join(b, "")) > len(a)+len(b)
}

// withCommentsOf drops an original's lines of comment that the site's file lacks, so that the target keeps them. They may name its authors.
func withCommentsOf(ours, original *easyconfig.File) *easyconfig.File {
	kept := slices.DeleteFunc(linesOf(original), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(ours.Source(), strings.TrimSpace(line))
	})
	if file, err := easyconfig.Parse(original.Path(), strings.Join(kept, ""), original.Options()); err == nil && len(easyconfig.Changed(original, file)) == 0 {
		return file
	}
	return original
}

func linesOf(file *easyconfig.File) []string {
	return slices.Collect(strings.Lines(strings.ReplaceAll(file.Source(), "\r\n", "\n")))
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// inStepWith gives an original the versions that are no edits of the site. Those are all, if it is another build than the site's.
// In a copy they are those of the site's own dependencies, which have successors of their own.
func (m *migrator) inStepWith(base *graph.Node, ours, original *easyconfig.File) *easyconfig.File {
	isCopy := ours.FileName() == original.FileName()
	request := bump.Request{Toolchain: ours.Toolchain().String()}
	for _, e := range base.Edges() {
		old, had := original.Dependency(e.Spec().Name)
		isOwn := e.To != nil && m.isSites(e.To) && !e.To.Spec().Toolchain.IsSystem()
		if had && old.Version != e.Spec().Version && e.Kind != graph.Toolchain && (!isCopy || isOwn) {
			request.Deps = append(request.Deps, bump.Dep{Name: old.Name, Version: e.Spec().Version})
		}
	}
	if isCopy && request.Deps == nil {
		return original
	}
	request.Pins = map[string]string{}
	for _, dep := range original.Dependencies() {
		request.Pins[dep.Name] = dep.Version
		if now, kept := ours.Dependency(dep.Name); kept && dep.External && !isCopy {
			request.Pins[dep.Name] = now.Version
		}
	}
	if result, err := bump.File(m.solver, original, request); err == nil && result.File != nil {
		return result.File
	}
	return original
}

// isOvertaken tells a conflict about an extension or a component that the site has only added or updated, and that the
// target has in that release or a later one. The software's own entry has whatever release the file has.
func (e *edits) isOvertaken(conflict merge.Conflict) bool {
	if conflict.Param != "exts_list" && conflict.Param != "components" || len(conflict.Path) == 0 {
		return false
	}
	old, inOld := partOf(e.Old, conflict.Path[0])
	now, inNew := partOf(e.New, conflict.Path[0])
	has, inTarget := partOf(e.onto, conflict.Path[0])
	switch {
	case !inNew || !inTarget:
		return false
	case !inOld:
		return version.Compare(now.Version, has.Version) <= 0 && (optionsOf(now) == nil || slices.Equal(optionsOf(now), optionsOf(has)))
	case !slices.Equal(optionsOf(old), optionsOf(now)) || old.Version == now.Version:
		return false
	}
	return old.Version == e.Old.Version() && now.Version == e.New.Version() ||
		version.Compare(old.Version, now.Version) < 0 && version.Compare(now.Version, has.Version) <= 0
}

// isOfSumsAlone tells a conflict that comes of a site's doing without sums. The target keeps its files, and so its sums.
func (e *edits) isOfSumsAlone(conflict merge.Conflict) bool {
	return conflict.Param == "checksums" && conflict.Kind == merge.Unfit && e.Old.Param("patches").Equal(e.New.Param("patches")) &&
		!slices.Contains(e.merged.Carried, "sources")
}

func partOf(file *easyconfig.File, name string) (easyconfig.Extension, bool) {
	for _, part := range file.Parts() {
		if merge.PartKey(part.Name) == merge.PartKey(name) {
			return part, true
		}
	}
	return easyconfig.Extension{}, false
}

// optionsOf leaves out the sums, which go with the release.
func optionsOf(part easyconfig.Extension) (codes []string) {
	for key, value := range part.Options.Entries() {
		if key.Text() != "checksums" {
			codes = append(codes, key.Text(), value.String())
		}
	}
	return codes
}

// changedIn names the parameters that the edits would give another meaning in a file.
func (e *edits) changedIn(file *easyconfig.File) []string {
	return changedInMeaning(file, e.Onto(file))
}

// changedInMeaning leaves out the parameters that a merge has only spelt in another way, as with a template.
func changedInMeaning(target *easyconfig.File, merged merge.Result) (params []string) {
	for _, param := range merged.Carried {
		if !slices.Equal(wordsOf(target, param), wordsOf(merged.File, param)) || target.Param(param).Kind() != merged.File.Param(param).Kind() {
			params = append(params, param)
		}
	}
	return params
}

// wordsOf returns those of a parameter's value, with templates resolved.
func wordsOf(file *easyconfig.File, param string) []string {
	if !file.Param(param).Exists() {
		return nil
	}
	return split(strings.ReplaceAll(file.Resolve(file.Param(param).String()), `\n`, " "))
}

func split(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`'"[]{},`, r) })
}

// openPoints returns those that hold for a file: each until a person gives the value another form.
func (e *edits) openPoints(file *easyconfig.File) (points remark.List) {
	from := filepath.Base(e.New.Path())
	remaining := e.merged.Conflicts
	if file != e.merged.File {
		remaining = e.Onto(file).Conflicts
	}
	for _, conflict := range e.merged.Conflicts {
		// The rest of the change may have gone into the value, so that the conflict reads otherwise now.
		isUntouched := slices.Equal(withoutSums(file, conflict.Param), withoutSums(e.merged.File, conflict.Param))
		if isUntouched || slices.ContainsFunc(remaining, func(still merge.Conflict) bool {
			return still.Param == conflict.Param && slices.Equal(still.Path, conflict.Path) && still.Target == conflict.Target
		}) {
			points.Open(remark.Carried, "an edit of %s does not fit: %s", from, conflict)
		}
	}
	for _, param := range e.merged.Carried {
		if param == "builddependencies" { // a move between the two is no loss
			param = "dependencies"
		}
		if lost := e.lostIn(file, param); len(lost) > 0 {
			points.Open(remark.Carried, "%s: %s is left out because %s lacks it, but upstream may have added it since; put it back, or name it in a comment",
				param, text.Printable(text.Some(lost, 4)), from)
		}
	}
	return text.Distinct(points)
}

// lostIn returns what a parameter had in upstream's file and a file lacks, where nothing proves that the site took it out.
// A comment that names it does. Prose does no harm, and sums go with their files.
func (e *edits) lostIn(file *easyconfig.File, param string) (lost []string) {
	isInDoubt := e.original.MayBeLater || e.original.Doubt != "" && param == "patches"
	if !isInDoubt || slices.Contains([]string{"description", "homepage", "checksums"}, param) {
		return nil
	}
	kept := slices.Concat(namesIn(e.merged.File, param), namesIn(file, param), commentedIn(file))
	return slices.DeleteFunc(text.Distinct(namesIn(e.onto, param)), func(word string) bool { return slices.Contains(kept, word) })
}

// namesIn returns the words of a parameter that mean something to a reader. A dependency counts by its name alone.
func namesIn(file *easyconfig.File, param string) (names []string) {
	if param == "dependencies" {
		for _, dep := range file.Dependencies() {
			names = append(names, dep.Name)
		}
		return names
	}
	return withoutSums(file, param)
}

// withoutSums returns the words of a parameter that no later step fills in.
func withoutSums(file *easyconfig.File, param string) []string {
	const sumLength = 64
	return slices.DeleteFunc(wordsOf(file, param), func(word string) bool {
		return len(word) == sumLength || !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	})
}

func commentedIn(file *easyconfig.File) (words []string) {
	for line := range strings.Lines(file.Source()) {
		_, comment, _ := strings.Cut(line, "#")
		for _, word := range split(file.Resolve(comment)) {
			words = append(words, word, strings.TrimRight(word, ".:;"))
		}
	}
	return words
}
