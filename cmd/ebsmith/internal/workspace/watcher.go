package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Watcher remembers the state of each file and folder that a workspace has looked at, so that one which lives long can
// tell that it is out of date. A nil one remembers nothing.
type Watcher struct {
	seen sync.Map // from a path to its stamp

	lock    sync.Mutex
	stale   bool
	recheck time.Time
}

// stamp is zero for what is not there.
type stamp struct {
	modified time.Time
	size     int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime(), info.Size()}
}

// watch comes before the reading, so that a change in between shows.
func (w *Watcher) watch(path string) {
	if w == nil {
		return
	}
	if _, known := w.seen.Load(path); !known {
		w.seen.LoadOrStore(path, stampOf(path))
	}
}

func (w *Watcher) readFile(path string) ([]byte, error) {
	w.watch(path)
	return os.ReadFile(path)
}

// IsStale reports whether anything has changed. It spends at most a twentieth of the time on looking, which matters
// on a network's file system.
func (w *Watcher) IsStale() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	start := time.Now()
	if w.stale || start.Before(w.recheck) {
		return w.stale
	}
	for path, before := range w.seen.Range {
		if w.stale = stampOf(path.(string)) != before.(stamp); w.stale {
			break
		}
	}
	w.recheck = start.Add(20 * time.Since(start))
	return w.stale
}

// Expire makes the watcher stale, for a change that somebody has told of.
func (w *Watcher) Expire() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.stale = true
}

// watched is a folder whose files and listings a watcher remembers.
type watched struct {
	disk
	watcher *Watcher
}

func (w watched) Open(name string) (fs.File, error) {
	w.watcher.watch(filepath.Join(string(w.disk), name))
	return w.disk.Open(name)
}

func (w watched) ReadDir(name string) ([]fs.DirEntry, error) {
	w.watcher.watch(filepath.Join(string(w.disk), name))
	return w.disk.ReadDir(name)
}
