package origin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// An Easystack is a list of easyconfigs among the inputs, which is written anew with the names of the results.
type Easystack struct {
	*easystack.File
	// Bases has the file of each entry, or nil.
	Bases []*easyconfig.File

	read  write.File
	shown string
}

// ReadEasystack loads an easystack and the files that it lists. An entry without a readable file goes into the plan as open.
func ReadEasystack(plan *draft.Plan, w *workspace.Workspace, path string) (*Easystack, error) {
	src, err := workspace.ReadText(w.Full(path))
	if err != nil {
		return nil, err
	}
	stack := &Easystack{read: write.File{Path: w.Full(path), Text: src}, shown: path}
	if stack.File, err = easystack.Parse(path, src); err != nil {
		return nil, err
	}
	if stack.SecondDocument > 0 {
		plan.Remarks.Open(remark.Value, "%s:%d: %s", path, stack.SecondDocument, easystack.SecondDocumentAdvice)
	}
	for _, fault := range stack.Faults {
		plan.Remarks.Open(remark.Value, "%s:%d: %s", path, fault.Line, fault.Message)
	}
	stack.Bases = make([]*easyconfig.File, len(stack.Entries))
	for i, entry := range stack.Entries {
		found, _ := w.LocateEntry(path, entry) // loading tells why there is none
		switch base, err := w.LoadNamed(cmp.Or(found, entry.FileName)); {
		case errors.Is(err, fs.ErrNotExist):
			plan.Remarks.Open(remark.Missing, "%s:%d: no tree has %s, so the entry stays as it is", path, entry.Line, entry.FileName)
		case workspace.IsUnreadable(err):
			plan.Unread = append(plan.Unread, err)
		case err != nil:
			return nil, err
		default:
			stack.Bases[i] = base
		}
	}
	return stack, nil
}

// Update is what an easystack is to become.
type Update struct {
	// Path is where it goes.
	Path string
	// ResultOf returns the file that takes the place of a base, or nil.
	ResultOf func(base *easyconfig.File) *easyconfig.File
	// DropsOrigins removes from-pr and from-commit from the entries that get another file.
	DropsOrigins bool
}

// AddTo adds the updated easystack to a plan.
func (s *Easystack) AddTo(plan *draft.Plan, update Update) error {
	changes := s.Changes(update)
	edited, after, err := s.Edit(changes)
	if err != nil {
		return fmt.Errorf("%s: %w", s.shown, err)
	}
	for i, change := range changes {
		plan.Remarks.Add(s.Explain(i, after.Entries[i], change)...)
	}
	plan.Easystacks = append(plan.Easystacks, write.Change{Before: s.read, After: write.File{Path: update.Path, Text: edited}, Removes: update.Path == s.read.Path})
	return nil
}

// Path returns the full path of the easystack.
func (s *Easystack) Path() string { return s.read.Path }

// Changes returns what becomes of each entry.
func (s *Easystack) Changes(update Update) []easystack.Change {
	changes := make([]easystack.Change, len(s.Entries))
	for i, base := range s.Bases {
		if base == nil || update.ResultOf(base) == nil {
			continue
		}
		result, entry := update.ResultOf(base), s.Entries[i]
		if result.FileName() == filepath.Base(entry.FileName) {
			continue
		}
		changes[i] = easystack.Change{FileName: result.FileName(), Drop: overtakenOptions(entry, base, result)}
		if update.DropsOrigins {
			changes[i].Drop = append(changes[i].Drop, "from-pr", "from-commit")
		}
	}
	return changes
}

// overtakenOptions names the options that only led from the base to another version of its own toolchain.
func overtakenOptions(entry easystack.Entry, base, result *easyconfig.File) []string {
	name, _, _ := strings.Cut(cmp.Or(entry.Options["try-toolchain"], entry.Options["try-toolchain-name"], base.Toolchain().Name), ",")
	if base.Toolchain() == result.Toolchain() || name != base.Toolchain().Name && name != result.Toolchain().Name {
		return nil
	}
	return []string{"try-toolchain", "try-toolchain-name", "try-toolchain-version", "try-update-deps"}
}

// Explain tells of the options that an entry has lost by a change, and of those that it should not have kept.
func (s *Easystack) Explain(entry int, after easystack.Entry, change easystack.Change) (remarks remark.List) {
	if change.FileName == "" {
		return nil
	}
	before := s.Entries[entry]
	for _, option := range slices.Sorted(maps.Keys(before.Options)) {
		place := fmt.Sprintf("%s:%d: %s", s.shown, before.Line, option)
		switch value, stays := after.Options[option]; {
		case !stays:
			remarks.Note(remark.Value, "%s is removed, as the entry is now %s", place, after.FileName)
		case value != before.Options[option]:
		case slices.Contains(change.Drop, option), strings.HasPrefix(option, "try-"):
			remarks.Open(remark.Value, "%s was meant for %s; change or remove it in the new easystack", place, before.FileName)
		case option == "from-pr" || option == "from-commit":
			remarks.Note(remark.Value, "%s was meant for %s; check it in the new easystack", place, before.FileName)
		}
	}
	return remarks
}

// Destination puts a label into the easystack's name, in place of the old generation if the name has that.
func (s *Easystack) Destination(w *workspace.Workspace, label string) string {
	ext := filepath.Ext(s.read.Path)
	stem := strings.TrimSuffix(filepath.Base(s.read.Path), ext)
	name := stem + "-" + label
	for _, old := range append(w.Tree.Generations(), w.Tree.Releases()...) {
		if old != label && strings.Contains(stem, old) {
			name = strings.Replace(stem, old, label, 1)
		}
	}
	return filepath.Join(w.Out(), name+ext)
}
