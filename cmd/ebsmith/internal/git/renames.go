package git

import (
	"context"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// FormerName returns the name that a file had in a snapshot, or "" if it is new. A file that the snapshot lacks was renamed
// if one that has gone has its content, or starts with the same word and has at least half of its lines.
// Unlike git's own search, this finds a rename that is not staged.
func (s *Snapshot) FormerName(name, content string, gone []string) (former string) {
	if s.Has(name) {
		return name
	}
	firstWord := func(name string) string {
		word, _, _ := strings.Cut(path.Base(name), "-")
		return strings.ToLower(word)
	}
	const few = 20 // with no more than these gone, a file of any name is compared
	nearest := strings.Count(content, "\n") + 1
	for _, candidate := range gone {
		if path.Ext(candidate) != path.Ext(name) || firstWord(candidate) != firstWord(name) && len(gone) > few {
			continue
		}
		old, err := s.ReadFile(candidate)
		if err != nil {
			continue
		}
		distance := textdiff.Distance(string(old), content)
		if distance < nearest && (firstWord(candidate) == firstWord(name) || distance == 0) {
			former, nearest = candidate, distance
		}
	}
	return former
}

// Before returns the snapshot of the commit at which HEAD left ref, and the names of its files that the working tree has lost.
// The caller must close it.
func (r *Repo) Before(ctx context.Context, ref string) (before *Snapshot, gone []string, err error) {
	fork, err := r.fork(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	if gone, err = r.records(ctx, "diff", "-z", "--name-only", "--no-renames", "--diff-filter=D", "--ignore-submodules", fork, "--"); err != nil {
		return nil, nil, err
	}
	before, err = r.Snapshot(ctx, fork)
	return before, gone, err
}
