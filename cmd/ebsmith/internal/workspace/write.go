package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// File is a text at a full path.
type File struct{ Path, Text string }

// Change is one file to be written. Before is the file that it was made from, and zero if there is none.
type Change struct {
	Before, After File
	// Removes tells that Before goes once After is in place.
	Removes bool
	// Mode, unless 0, and MoveTo, unless empty, are given to After once it is in place.
	Mode   fs.FileMode
	MoveTo string
}

// Written is what came of writing.
type Written struct {
	// Any tells that the disk has changed.
	Any bool
	// Unsettled holds, by index of the change, why a text that is in place could not get its mode or its path.
	Unsettled map[int]error
}

// Write puts all texts in place, or none: each is complete beside its target before the first is renamed.
// It goes through symbolic links, and a file that exists keeps its mode.
func (d Dir) Write(ctx context.Context, changes []Change) (Written, error) {
	written := Written{Unsettled: map[int]error{}}
	var all staging
	defer all.discard()
	for _, change := range changes {
		if err := d.stage(ctx, &all, change); err != nil {
			return written, err
		}
	}
	if err := ctx.Err(); err != nil {
		return written, err
	}
	for _, file := range all.files {
		if err := os.Rename(file.temporary, file.target); err != nil {
			return written, IOError("write", file.target, err)
		}
		written.Any = true
	}
	all = staging{}
	for i, change := range changes {
		if change.Removes && !SameFile(change.Before.Path, change.After.Path) {
			if err := os.Remove(change.Before.Path); err != nil {
				return written, IOError("remove", change.Before.Path, err)
			}
		}
		if err := d.settle(change); err != nil {
			written.Unsettled[i] = err
		} else {
			written.Any = true
		}
	}
	return written, nil
}

func (d Dir) stage(ctx context.Context, all *staging, change Change) error {
	if change.Before == change.After {
		return nil
	}
	if change.Before.Path == change.After.Path {
		// Downloads can take long enough for somebody to save the file again.
		if now, err := ReadText(change.Before.Path); err != nil || now != change.Before.Text {
			return fmt.Errorf("%s changed in the meantime; downloads are stored, so run the command again", d.Short(change.Before.Path))
		}
	}
	return IOError("write", change.After.Path, cmp.Or(ctx.Err(), all.add(change.After)))
}

// settle gives a file its mode and its place.
func (d Dir) settle(change Change) error {
	from, to := change.After.Path, change.MoveTo
	if change.Mode != 0 {
		if err := os.Chmod(from, change.Mode); err != nil {
			return IOError("change", "its mode", err)
		}
	}
	if to == "" || to == from {
		return nil
	}
	if _, err := os.Lstat(to); err == nil { // another file of this run has moved there
		return fmt.Errorf("not moved, as %s exists", d.Short(to))
	}
	if info, err := os.Lstat(from); err == nil && info.Mode().Type() == fs.ModeSymlink && filepath.Dir(from) != filepath.Dir(to) {
		return fmt.Errorf("not moved to %s, as it is a link", d.Short(to))
	}
	err := os.MkdirAll(filepath.Dir(to), 0o777)
	if err == nil {
		err = os.Rename(from, to)
	}
	return IOError("move it to", d.Short(to), err)
}

// staging is what has been made on disk for files that are not in place yet.
type staging struct {
	files   []stagedFile
	folders []string // each after the one that holds it
}

type stagedFile struct{ temporary, target string }

func (st *staging) add(out File) error {
	target := out.Path
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		if target = resolved; !IsFile(target) {
			return errors.New("it exists, and is not a plain file")
		}
	}
	dir := filepath.Dir(target)
	if err := st.makeFolder(dir); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(dir), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	st.files = append(st.files, stagedFile{file.Name(), target})
	_, err = file.WriteString(out.Text)
	// A quota may show only at these steps, and a whole tree has more files than can be open at once.
	return cmp.Or(err, file.Sync(), file.Close())
}

func (st *staging) makeFolder(dir string) error {
	if _, err := os.Lstat(dir); err == nil || dir == filepath.Dir(dir) {
		return nil
	}
	if err := st.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	st.folders = append(st.folders, dir)
	return os.MkdirAll(dir, 0o777) // unlike Mkdir, it does not mind that another run was quicker
}

// discard removes what it can. A folder that has got other contents stays.
func (st *staging) discard() {
	for _, file := range st.files {
		_ = os.Remove(file.temporary)
	}
	for _, dir := range slices.Backward(st.folders) {
		_ = os.Remove(dir)
	}
}
