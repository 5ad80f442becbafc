package checksum

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// staleEntry is an entry of the result together with the files that it serves, on all CPU families.
type staleEntry struct {
	// byArch has a file for each family, since the keys and sums in one entry may be computed from ARCH.
	byArch map[string]easyconfig.Source
	// renames maps the base's keys to the result's, and kept holds the keys of files that have not changed.
	renames map[string]string
	kept    map[string]bool
	// oldVersion and newVersion are those of the software, the extension or the component.
	oldVersion, newVersion string
	oldKeys                map[string]bool
}

// dropStale blanks the sums of changed files and renames their keys and labels.
func (r *renewal) dropStale(file *easyconfig.File, after filesByArch) (*easyconfig.File, error) {
	if r.before == nil {
		return file, nil
	}
	entries := map[text.Span]*staleEntry{}
	for _, arch := range slices.Sorted(maps.Keys(after)) {
		for place, source := range after[arch] {
			site := source.Checksum.Span()
			if !source.Checksum.Exists() || !r.touched[ownerOf(source)] {
				continue
			}
			if entries[site] == nil {
				entries[site] = &staleEntry{byArch: map[string]easyconfig.Source{}, renames: map[string]string{}, kept: map[string]bool{}}
			}
			entries[site].byArch[arch] = source
			entries[site].addFile(source, r.before[arch][place], r.changed[fileOf(source)])
		}
	}
	var edits []text.Edit
	for _, stale := range entries {
		for _, source := range stale.byArch {
			more, err := stale.blank(file, source)
			if err != nil {
				return nil, err
			}
			edits = append(edits, more...)
		}
	}
	blanked, err := file.Apply(text.Distinct(edits)...)
	if err == nil && !onlySumsChanged(file, blanked) {
		err = errors.New("other parameters use them too")
	}
	return blanked, err
}

// addFile notes a file that the entry serves, with the one that the base has in the same slot.
func (s *staleEntry) addFile(source, old easyconfig.Source, changed bool) {
	if !changed {
		s.kept[source.Key()] = true
		return
	}
	s.renames[source.Key()] = source.Key()
	if old.List == nil {
		return
	}
	if _, taken := s.renames[old.Key()]; !taken {
		s.renames[old.Key()] = source.Key()
	}
	if s.oldKeys == nil {
		s.oldKeys = map[string]bool{}
	}
	s.oldVersion, s.newVersion = old.List.Resolve("%(version)s"), source.List.Resolve("%(version)s")
	if !s.oldKeys[old.Key()] { // or else the entry has been read already
		for key := range old.Checksum.Entries() {
			s.oldKeys[old.List.Resolve(key.Text())] = true
		}
	}
}

// successor returns the name that a key must have now, or "" if its file has not changed.
func (s *staleEntry) successor(name string, source easyconfig.Source) string {
	switch {
	case s.kept[name]:
		return ""
	case s.renames[name] != "":
		return s.renames[name]
	case source.Checksum.Len() == 1 && len(s.byArch) == 1:
		return source.Key()
	case !s.oldKeys[name]:
		return name // the key follows the version by itself
	case s.oldVersion != s.newVersion && strings.Contains(name, s.oldVersion):
		return strings.ReplaceAll(name, s.oldVersion, s.newVersion)
	}
	return ""
}

func (s *staleEntry) blank(file *easyconfig.File, source easyconfig.Source) ([]text.Edit, error) {
	if len(s.renames) == 0 {
		return nil, nil
	}
	edits := s.renameLabels(file.Source(), source.Checksum.Site())
	if source.Checksum.Kind() != easyconfig.Dict {
		more, err := blankSum(file, source.Checksum)
		return append(edits, more...), err
	}
	for key, sum := range source.Checksum.Entries() {
		name := source.List.Resolve(key.Text())
		successor := s.successor(name, source)
		if successor == "" {
			continue
		}
		more, err := blankSum(file, sum)
		edits = append(edits, more...)
		if err == nil && successor != name {
			more, err = s.renameKey(file, key, name, successor)
			edits = append(edits, more...)
		}
		if err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// renameKey changes only the version if that is the difference, so that templates and variables in the key stay.
func (s *staleEntry) renameKey(file *easyconfig.File, key easyconfig.Value, name, successor string) ([]text.Edit, error) {
	code, plain := key.Site().Of(file.Source()), file.Quote(s.newVersion)
	isEscaped := plain[1:len(plain)-1] != s.newVersion || strings.ContainsAny(s.newVersion, `%{}'"`)
	if count := strings.Count(name, s.oldVersion); s.oldVersion == "" || isEscaped || count != strings.Count(code, s.oldVersion) ||
		strings.ReplaceAll(name, s.oldVersion, s.newVersion) != successor {
		return file.Replace(key, file.Quote(successor))
	}
	return []text.Edit{{Span: key.Site(), New: strings.ReplaceAll(code, s.oldVersion, s.newVersion)}}, nil
}

func blankSum(file *easyconfig.File, sum easyconfig.Value) ([]text.Edit, error) {
	if sum = bare(sum); !sum.Truth() {
		return nil, nil
	}
	return setSum(file, sum, "")
}

// renameLabels follows a file's name in a comment that says only that, after its entry or on the line above.
func (s *staleEntry) renameLabels(src string, site text.Span) []text.Edit {
	start, alone := text.LineStart(src, site.Start), text.FollowsLineEnd(src, site.Start)
	var edits []text.Edit
	if above := text.LineStart(src, max(start-1, 0)); alone {
		if label, name := s.label(src, above); name != "" {
			edits = append(edits, text.Edit{Span: label, New: name})
		}
	}
	label, name := s.label(src, site.End)
	indent := text.Indent(src, start)
	switch {
	case name == "":
	case alone && len(indent+"'',  # "+name)+sha256Length > maxWidth:
		label.Start = len(strings.TrimRight(src[:label.Start], "# "))
		edits = append(edits, text.Edit{Span: label}, text.Edit{Span: text.At(start), New: indent + "# " + name + text.Newline(src)})
	default:
		edits = append(edits, text.Edit{Span: label, New: name})
	}
	return edits
}

// label finds a comment from an offset on that is the old name of a file, and returns the new one.
func (s *staleEntry) label(src string, offset int) (span text.Span, name string) {
	end := text.LineEnd(src, offset)
	code, label, _ := strings.Cut(src[offset:end], "# ")
	if s.renames[label] == label || strings.Trim(code, " \t,])}") != "" {
		return span, ""
	}
	return text.Span{Start: end - len(label), End: end}, text.Printable(s.renames[label])
}
