package lint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// patchHead is how many bytes of a patch its rules see. They are about how it begins.
const patchHead = 512

// A patchFile is what the rules need to know of a patch.
type patchFile struct {
	exists    bool   // as a regular file, readable or not
	head, sum string // the sum is SHA256
	err       error
}

// patchPlace returns where upstream's tests look for a patch of the easyconfig at a path.
func patchPlace(easyconfigPath string, patch easyconfig.Source) string {
	if software, elsewhere := patch.Location(); elsewhere {
		return beside(easyconfigPath, path.Join("../..", easyconfig.Folder(software), patch.Name))
	}
	return beside(easyconfigPath, patch.Name)
}

// patchAt reads each patch once, although many easyconfigs share one.
func (l *Linter) patchAt(name string) patchFile {
	return l.patches.Get(name, func() (patch patchFile) {
		// Opening a pipe would wait for ever, and a device may never end.
		info, err := fs.Stat(l.opts.FS, name)
		patch.exists = err == nil && info.Mode().IsRegular()
		if patch.exists {
			patch.head, patch.sum, err = digest(l.opts.FS, name, info.Size())
		} else if err == nil {
			err = errors.New("it is not a regular file")
		}
		patch.err = withoutPath(err)
		return patch
	})
}

var patchBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func digest(fsys fs.FS, name string, size int64) (head, sum string, err error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = file.Close() }()
	buffer := patchBuffers.Get().(*[32 << 10]byte)
	defer patchBuffers.Put(buffer)

	content, hash := io.LimitReader(file, size), sha256.New()
	n, err := io.ReadFull(content, buffer[:min(size, int64(len(buffer)))])
	if err != nil {
		return "", "", err
	}
	head = string(buffer[:min(n, patchHead)])
	hash.Write(buffer[:n])
	if _, err := io.CopyBuffer(hash, content, buffer[:]); err != nil {
		return "", "", err
	}
	return head, hex.EncodeToString(hash.Sum(nil)), nil
}

// namesIn returns the names in a folder that have an ending. An unreadable folder has none; it is reported with its patch.
func (l *Linter) namesIn(folder, ending string) []string {
	entries, _ := fs.ReadDir(l.opts.FS, folder)
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ending) {
			names = append(names, entry.Name())
		}
	}
	return names
}
