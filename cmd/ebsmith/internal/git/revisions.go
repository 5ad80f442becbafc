package git

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// A Log holds all that HEAD's history has done to the files with one extension. It is safe for concurrent use.
type Log struct {
	store   *objectStore
	shallow bool
	byName  map[string][]touch // by base name, the newest first
}

type logged struct {
	hash, date string
	order      int // 0 for the newest
	isFirst    bool
	deleted    []touch
}

// A touch is what one commit has done to one file. Its object is the new content, or the last of a deleted file.
type touch struct {
	commit       *logged
	path, object string
	added        bool
}

// A Revision is one content that a file has had.
type Revision struct {
	// Commit is the short hash of the last one that brought it, and Date is that commit's day.
	Commit, Date, Text string
}

// Log reads the whole history in one pass, with what merges have changed against all their parents. The caller must close it.
func (r *Repo) Log(ctx context.Context, extension string) (*Log, error) {
	// No path starts with a slash, so that marks the commits.
	records, err := r.records(ctx, "log", "-z", "--format=/%H %cs %P", "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--no-follow",
		"--no-show-signature", "--no-color", "--date-order", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	log := &Log{store: r.objectStore(ctx), shallow: r.Shallow(ctx), byName: map[string][]touch{}}
	commit := &logged{}
	for i := 0; i < len(records); i++ {
		record := strings.TrimPrefix(records[i], "\n")
		if header, isCommit := strings.CutPrefix(record, "/"); isCommit {
			fields := append(strings.Fields(header), "", "")
			commit = &logged{hash: fields[0], date: fields[1], isFirst: fields[2] == "", order: i}
		} else if i++; i < len(records) && path.Ext(records[i]) == extension {
			log.add(commit, records[i], strings.Fields(record))
		}
	}
	return log, nil
}

// add takes the fields of a raw diff: a mode for each parent and for the result, their objects, and a status for each parent.
func (l *Log) add(commit *logged, file string, fields []string) {
	sides := len(fields) / 2
	switch status := fields[2*sides]; {
	case status[0] == 'D':
		commit.deleted = append(commit.deleted, touch{commit: commit, path: file, object: fields[sides]})
	case regularMode(fields[sides-1]):
		name := path.Base(file)
		l.byName[name] = append(l.byName[name], touch{commit, file, fields[2*sides-1], strings.Trim(status, "A") == ""})
	}
}

// Close ends the processes that read contents.
func (l *Log) Close() { l.store.close() }

// Revisions returns each content of the files that have a base name and a wanted path, the newest first, with what they held
// before a move or a rename. isWhole is false if a shallow clone cuts them short.
func (l *Log) Revisions(name string, wanted func(path string) bool) (revisions []Revision, isWhole bool, err error) {
	touches := slices.DeleteFunc(slices.Clone(l.byName[name]), func(t touch) bool { return !wanted(t.path) })
	isWhole = true
	for i := 0; i < len(touches); i++ {
		if !touches[i].added {
			continue
		}
		isWhole = isWhole && (!l.shallow || !touches[i].commit.isFirst)
		former := l.formerPath(touches[i])
		for _, t := range l.byName[path.Base(former)] {
			if t.path == former && t.commit.order > touches[i].commit.order && !slices.Contains(touches, t) {
				touches = append(touches, t)
			}
		}
	}
	slices.SortStableFunc(touches, func(a, b touch) int { return a.commit.order - b.commit.order })
	seen := map[string]bool{}
	for _, t := range touches {
		if seen[t.object] {
			continue
		}
		seen[t.object] = true
		content, err := l.store.read(t.object)
		if err != nil {
			return nil, false, err
		}
		revisions = append(revisions, Revision{t.commit.hash[:10], t.commit.date, string(content)})
	}
	return revisions, isWhole, nil
}

// formerPath returns the file that a commit has deleted as it added another, or "". That one has the same base name or
// content, or lay in the same folder and has at least half of its lines.
func (l *Log) formerPath(added touch) (former string) {
	var beside []touch
	for _, gone := range added.commit.deleted {
		if gone.object == added.object || path.Base(gone.path) == path.Base(added.path) {
			return gone.path
		}
		if path.Dir(gone.path) == path.Dir(added.path) {
			beside = append(beside, gone)
		}
	}
	if beside == nil {
		return ""
	}
	content, _ := l.store.read(added.object) // Revisions tells of a failure
	nearest := strings.Count(string(content), "\n") + 1
	for _, gone := range beside {
		old, err := l.store.read(gone.object)
		if distance := textdiff.Distance(string(old), string(content)); err == nil && distance < nearest {
			former, nearest = gone.path, distance
		}
	}
	return former
}
