package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Ledger remembers the state of each file and folder that a workspace has looked at, so that one which lives long can
// tell that it is out of date. A nil one remembers nothing.
type Ledger struct {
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

// enter comes before the reading, so that a change in between shows.
func (l *Ledger) enter(path string) {
	if l == nil {
		return
	}
	if _, known := l.seen.Load(path); !known {
		l.seen.LoadOrStore(path, stampOf(path))
	}
}

func (l *Ledger) readFile(path string) ([]byte, error) {
	l.enter(path)
	return os.ReadFile(path)
}

// IsStale reports whether anything has changed. It spends at most a twentieth of the time on looking, which matters
// on a network's file system.
func (l *Ledger) IsStale() bool {
	l.lock.Lock()
	defer l.lock.Unlock()
	start := time.Now()
	if l.stale || start.Before(l.recheck) {
		return l.stale
	}
	for path, before := range l.seen.Range {
		if l.stale = stampOf(path.(string)) != before.(stamp); l.stale {
			break
		}
	}
	l.recheck = start.Add(20 * time.Since(start))
	return l.stale
}

// Expire makes the ledger stale, for a change that somebody has told of.
func (l *Ledger) Expire() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.stale = true
}

// watched is a folder whose files and listings go into a ledger.
type watched struct {
	disk
	ledger *Ledger
}

func (w watched) Open(name string) (fs.File, error) {
	w.ledger.enter(filepath.Join(string(w.disk), name))
	return w.disk.Open(name)
}

func (w watched) ReadDir(name string) ([]fs.DirEntry, error) {
	w.ledger.enter(filepath.Join(string(w.disk), name))
	return w.disk.ReadDir(name)
}
