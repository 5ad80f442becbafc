package write

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// staging is what has been made on disk for files that are not in place yet.
type staging struct {
	files   []stagedFile
	folders []string // each after the one that holds it
}

type stagedFile struct{ temporary, target string }

func (st *staging) add(target, text string) error {
	old, err := os.Lstat(target)
	if err == nil && !old.Mode().IsRegular() && old.Mode().Type() != fs.ModeSymlink {
		return errors.New("it exists, and is not a plain file")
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
	if old != nil && old.Mode().IsRegular() {
		err = keepAccess(file.File, target, old)
	}
	if err == nil {
		_, err = file.WriteString(text)
	}
	// A quota may show only at these steps, and a whole tree has more files than can be open at once.
	return cmp.Or(err, file.Sync(), file.Close())
}

// keepAccess gives a file the owner, the group and the access list of the one that it replaces. Only root can
// keep the owner, and a group that has no rights of its own is no loss.
func keepAccess(file *os.File, target string, old fs.FileInfo) error {
	const accessList = "system.posix_acl_access"
	list := make([]byte, 4096)
	if size, err := unix.Getxattr(target, accessList, list); err == nil {
		if err := unix.Fsetxattr(int(file.Fd()), accessList, list[:size], 0); err != nil {
			return errors.New("its access list would be lost")
		}
	}
	was, mode := old.Sys().(*syscall.Stat_t), old.Mode()
	if file.Chown(int(was.Uid), int(was.Gid)) == nil || file.Chown(-1, int(was.Gid)) == nil || mode>>3&0o7 == mode&0o7 {
		return nil
	}
	if now, err := file.Stat(); err == nil && now.Sys().(*syscall.Stat_t).Gid == was.Gid {
		return nil // some file systems refuse every change of owner
	}
	return fmt.Errorf("it would lose its group %d, of which you are no member", was.Gid)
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
