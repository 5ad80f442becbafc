// Package write is the one writer: every file that a command makes or changes goes through [All].
package write

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// File is a text at a full path.
type File struct{ Path, Text string }

// Change is one file to be written. Before is the file that it was made from, and zero if there is none.
type Change struct {
	Before, After File
	// Removes tells that Before goes once After is in place.
	Removes bool
	// Replaces lets After take the place of a file other than Before.
	Replaces bool
	// Mode, unless 0, and MoveTo, unless empty, are given to After once it is in place.
	Mode   fs.FileMode
	MoveTo string
}

// Result is what came of writing.
type Result struct {
	// Any tells that the disk has changed.
	Any bool
	// Unsettled holds, by index of the change, why a text that is in place could not get its mode or its path.
	Unsettled map[int]error
}

// All puts all texts in place, or none: each is complete beside its target before the first is renamed.
// It refuses changes that contradict each other, and those that the disk has overtaken since they were planned.
// Its messages name paths from dir.
func All(ctx context.Context, dir workspace.Dir, changes []Change) (Result, error) {
	written := Result{Unsettled: map[int]error{}}
	var all staging
	defer all.discard()
	if err := Check(dir, changes); err != nil {
		return written, err
	}
	for _, change := range changes {
		if change.Before == change.After {
			continue
		}
		if err := cmp.Or(ctx.Err(), all.add(change.target(), change.After.Text)); err != nil {
			return written, workspace.IOError("write", change.After.Path, err)
		}
	}
	for _, change := range changes {
		if err := cmp.Or(ctx.Err(), checkDisk(dir, change)); err != nil {
			return written, err
		}
	}
	for _, file := range all.files {
		if err := os.Rename(file.temporary, file.target); err != nil {
			return written, workspace.IOError("write", file.target, err)
		}
		written.Any = true
	}
	all = staging{}
	for i, change := range changes {
		if change.Removes && !change.isInPlace() {
			if err := os.Remove(change.Before.Path); err != nil {
				return written, workspace.IOError("remove", change.Before.Path, err)
			}
		}
		if err := settle(dir, change); err != nil {
			written.Unsettled[i] = err
		} else if change.Mode != 0 || change.MoveTo != "" {
			written.Any = true
		}
	}
	return written, nil
}

// settle gives a file its mode and its place.
func settle(dir workspace.Dir, change Change) error {
	from, to := change.After.Path, change.MoveTo
	if change.Mode != 0 {
		if err := os.Chmod(from, change.Mode); err != nil {
			return workspace.IOError("change", "its mode", err)
		}
	}
	if to == "" || to == from {
		return nil
	}
	if _, err := os.Lstat(to); err == nil { // another file of this run has moved there
		return fmt.Errorf("not moved, as %s exists", dir.Short(to))
	}
	if info, err := os.Lstat(from); err == nil && info.Mode().Type() == fs.ModeSymlink && filepath.Dir(from) != filepath.Dir(to) {
		return fmt.Errorf("not moved to %s, as it is a link", dir.Short(to))
	}
	err := os.MkdirAll(filepath.Dir(to), 0o777)
	if err == nil {
		err = os.Rename(from, to)
	}
	return workspace.IOError("move it to", dir.Short(to), err)
}
