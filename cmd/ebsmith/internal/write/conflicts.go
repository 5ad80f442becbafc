package write

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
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

// LeadsTo reports whether a new file at target would take the place of the one that is read through path.
func LeadsTo(path, target string) bool {
	return place(path) == place(target) || behind(path) == place(target)
}

func (c Change) isInPlace() bool {
	return c.Before.Path != "" && place(c.Before.Path) == place(c.After.Path)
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
	writers := map[string]Change{}
	for _, change := range changes {
		if first, taken := writers[change.target()]; taken && first.After.Text != change.After.Text {
			return fmt.Errorf("%s and %s would both become %s; take them one at a time", origin(dir, first), origin(dir, change), dir.Short(change.After.Path))
		}
		writers[change.target()] = change
	}
	for _, change := range changes {
		if change.Before.Path == "" || change.isInPlace() {
			continue
		}
		for _, base := range []string{place(change.Before.Path), behind(change.Before.Path)} {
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
