package lint

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// patchHead is how many bytes of a patch its rules see. They are about how it begins.
const patchHead = 512

// A Patch is what the rules need to know of a patch.
type Patch struct {
	// Sum is SHA256.
	Sum string
	// NamesOldFile tells that it changes a file that is there already, from which EasyBuild can guess its level.
	NamesOldFile bool
	Err          error

	exists bool // as a regular file, readable or not
	head   string
}

// PatchPlace returns where upstream's tests look for a patch of the easyconfig at a path.
func PatchPlace(easyconfigPath string, patch easyconfig.Source) string {
	if software, elsewhere := patch.Location(); elsewhere {
		return Beside(easyconfigPath, path.Join("../..", easyconfig.Folder(software), patch.Name))
	}
	return Beside(easyconfigPath, patch.Name)
}

// patchAt reads each patch once, although many easyconfigs share one.
func (l *Linter) patchAt(name string) Patch {
	return l.patches.Get(name, func() (patch Patch) {
		// Opening a pipe would wait for ever, and a device may never end.
		info, err := fs.Stat(l.opts.FS, name)
		patch.exists = err == nil && info.Mode().IsRegular()
		if patch.exists {
			err = patch.read(l.opts.FS, name, info.Size())
		} else if err == nil {
			err = errors.New("it is not a regular file")
		}
		patch.Err = withoutPath(err)
		return patch
	})
}

var patchReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

func (patch *Patch) read(fsys fs.FS, name string, size int64) error {
	file, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	content, hash := patchReaders.Get().(*bufio.Reader), sha256.New()
	defer patchReaders.Put(content)
	content.Reset(io.TeeReader(io.LimitReader(file, size), hash))
	head, _ := content.Peek(patchHead) // a failure shows again below
	patch.head, patch.NamesOldFile = string(head), namesOldFile(content)
	if _, err := content.Discard(math.MaxInt); !errors.Is(err, io.EOF) {
		return err
	}
	patch.Sum = hex.EncodeToString(hash.Sum(nil))
	return nil
}

// namesOldFile looks for a +++ line, which is all that EasyBuild goes by, of a file that is neither added nor deleted.
func namesOldFile(patch *bufio.Reader) bool {
	for afterName := false; ; {
		line, err := patch.ReadSlice('\n')
		line = bytes.TrimLeft(line, " \t")
		if afterName && !bytes.HasPrefix(line, []byte("@@ -0,0 ")) {
			return true
		}
		afterName = bytes.HasPrefix(line, []byte("+++")) && !bytes.Contains(line, []byte("/dev/null"))
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return false
		}
	}
}

// NamesIn returns the names in a folder that have an ending. An unreadable folder has none; it is reported with its patch.
func NamesIn(fsys fs.FS, folder, ending string) []string {
	entries, _ := fs.ReadDir(fsys, folder)
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ending) {
			names = append(names, entry.Name())
		}
	}
	return names
}
