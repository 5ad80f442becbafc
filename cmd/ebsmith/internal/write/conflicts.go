package write

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// place is the same for all paths of one entry in a folder. If that entry is a link, it is not followed.
func place(path string) string {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// behind returns the place of the file that a path leads to.
func behind(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return place(path)
}

// samePlace compares the names first, since following a path takes a call of the file system for each folder in it.
func samePlace(a, b string) bool {
	return a == b || filepath.Base(a) == filepath.Base(b) && place(a) == place(b)
}

// LeadsTo reports whether a new file at target would take the place of the one that is read through path.
func LeadsTo(path, target string) bool {
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 && samePlace(behind(path), target) {
		return true
	}
	return samePlace(path, target)
}

func (c Change) isInPlace() bool {
	return c.Before.Path != "" && samePlace(c.Before.Path, c.After.Path)
}

// target returns where the text goes. An edit goes through a link, and a new file takes the link's place.
func (c Change) target() string {
	if c.isInPlace() {
		return behind(c.After.Path)
	}
	return place(c.After.Path)
}

// Check refuses changes of which one would undo another.
func Check(dir workspace.Dir, changes []Change) error {
	if len(changes) < 2 {
		return nil
	}
	targets, bases := make([]string, len(changes)), make([][]string, len(changes))
	tree.Overlap(len(changes), func(i int) {
		change := changes[i]
		if targets[i] = change.target(); change.Before.Path != "" && !change.isInPlace() {
			bases[i] = []string{place(change.Before.Path), behind(change.Before.Path)}
		}
	})
	writers := map[string]Change{}
	for i, change := range changes {
		if first, taken := writers[targets[i]]; taken && first.After.Text != change.After.Text {
			return fmt.Errorf("%s and %s would both become %s; take them one at a time", origin(dir, first), origin(dir, change), dir.Short(change.After.Path))
		}
		writers[targets[i]] = change
	}
	for i, change := range changes {
		for _, base := range bases[i] {
			other, written := writers[base]
			if written && other != change && (change.Removes || other.After.Text != change.Before.Text) {
				return fmt.Errorf("%s is an input, and would also be made from %s; take them one at a time", dir.Short(change.Before.Path), origin(dir, other))
			}
		}
	}
	return nil
}

func origin(dir workspace.Dir, change Change) string {
	return dir.Short(cmp.Or(change.Before.Path, "a template"))
}

// checkDisk refuses a change that rests on something which is no longer so. Downloads can take long enough for that.
func checkDisk(dir workspace.Dir, change Change) error {
	if change.Before == change.After {
		return nil
	}
	// A base that stays may have come through a pipe, which cannot be read again.
	if base := change.Before.Path; change.isInPlace() || change.Removes || filepath.IsAbs(base) && workspace.IsFile(base) {
		if now, err := os.ReadFile(base); err != nil || string(now) != change.Before.Text {
			return fmt.Errorf("%s changed in the meantime; downloads are stored, so run the command again", dir.Short(base))
		}
	}
	if _, err := os.Lstat(change.After.Path); err == nil && !change.Replaces && !change.isInPlace() && !LeadsTo(change.Before.Path, change.After.Path) {
		return fmt.Errorf("%s has appeared in the meantime; give --force to replace it", dir.Short(change.After.Path))
	}
	return nil
}
