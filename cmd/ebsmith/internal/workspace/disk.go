package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// disk is a folder as a file system, like os.DirFS, except that a named pipe in it cannot hold up a run.
type disk string

func (d disk) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := os.OpenFile(filepath.Join(string(d), name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	_ = file.SetReadDeadline(time.Now().Add(time.Second)) // only a pipe takes a deadline
	return file, nil
}

func (d disk) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(os.DirFS(string(d)), name)
}

func (d disk) Stat(name string) (fs.FileInfo, error) { return fs.Stat(os.DirFS(string(d)), name) }
