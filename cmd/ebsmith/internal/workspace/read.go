package workspace

import (
	"errors"
	"io/fs"
	"os"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Load evaluates the file at a full path, through the tree if it lies in one. The results are
// those of easyconfig.Parse, except that the File is nil after an I/O failure.
func (w *Workspace) Load(path string) (*easyconfig.File, error) {
	entry := w.Tree.At(path)
	if entry == nil {
		return w.Read(path)
	}
	file, err := entry.Load()
	if file == nil {
		err = readError(path, err)
	}
	return file, err
}

// LoadNamed is Load for a path as the caller gives it, which may be the bare name of a file in the trees.
func (w *Workspace) LoadNamed(name string) (*easyconfig.File, error) {
	path, err := w.Locate(name)
	if err != nil {
		return nil, err
	}
	return w.Load(w.Full(path))
}

// Read is Load for a file that is needed once: nothing keeps the result.
func (w *Workspace) Read(path string) (*easyconfig.File, error) {
	src, err := ReadText(path)
	if err != nil {
		return nil, readError(path, err)
	}
	return easyconfig.Parse(path, src, w.Parse)
}

// ReadText reads a file, but no further than one byte past the limit for an easyconfig.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", IOError("read", path, err)
	}
	defer func() { _ = file.Close() }()
	src, err := easyconfig.ReadSource(file)
	return src, IOError("read", path, err)
}

// errDenied is the one I/O failure that is a matter of a single easyconfig.
var errDenied = errors.New("permission denied")

func readError(path string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		err = errDenied
	}
	return IOError("read", path, err)
}

// IsUnreadable tells an error that concerns one easyconfig, after which the others are still handled.
func IsUnreadable(err error) bool {
	var unreadable *easyconfig.Error
	return errors.As(err, &unreadable) || errors.Is(err, errDenied)
}
