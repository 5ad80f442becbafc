package git

import (
	"context"
	"path/filepath"
	"slices"
)

// maxPathArguments keeps command lines short. For more paths than this, asking
// about the whole checkout is quicker anyway.
const maxPathArguments = 200

// ChangedSince returns the absolute paths of the files that were added or
// changed since HEAD left ref, whether committed, staged or neither. Ignored
// and deleted files are left out.
func (r *Repo) ChangedSince(ctx context.Context, ref string) ([]string, error) {
	changed, err := r.differing(ctx, ref, nil)
	if err != nil {
		return nil, err
	}
	untracked, err := r.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	paths := slices.Concat(changed, untracked)
	for i, path := range paths {
		paths[i] = filepath.Join(r.Root, path)
	}
	slices.Sort(paths)
	return paths, nil
}

// Unchanged returns the set of those among paths, which name existing files,
// that git tracks and that have not changed since HEAD left ref. With ref
// "HEAD", they are the ones without uncommitted changes.
func (r *Repo) Unchanged(ctx context.Context, ref string, paths []string) (map[string]bool, error) {
	given := map[string][]string{}
	var names []string
	for _, path := range paths {
		if name, inside := r.Name(path); inside {
			given[name], names = append(given[name], path), append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	if len(names) > maxPathArguments {
		names = nil
	}
	changed, err := r.differing(ctx, ref, names)
	if err != nil {
		return nil, err
	}
	for _, name := range changed {
		delete(given, name)
	}
	tracked, err := r.records(ctx, append([]string{"ls-files", "-z", "--"}, names...)...)
	unchanged := map[string]bool{}
	for _, name := range tracked {
		for _, path := range given[name] {
			unchanged[path] = true
		}
	}
	return unchanged, err
}

// Name returns git's name for an existing file or folder, and whether that
// lies inside the checkout.
func (r *Repo) Name(path string) (name string, inside bool) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		path, err = filepath.Rel(r.Root, path)
	}
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

// differing lists the tracked files, all or those named, that exist and are
// not as they were when HEAD left ref.
func (r *Repo) differing(ctx context.Context, ref string, names []string) ([]string, error) {
	fork, err := r.fork(ctx, ref)
	if err != nil {
		return nil, err
	}
	args := []string{"diff", "-z", "--name-only", "--no-renames", "--diff-filter=d", "--ignore-submodules", fork, "--"}
	return r.records(ctx, append(args, names...)...)
}

// fork returns the commit at which HEAD left ref.
func (r *Repo) fork(ctx context.Context, ref string) (fork string, err error) {
	if fork = ref; ref != "HEAD" {
		fork, _, err = r.mergeBase(ctx, ref, "HEAD")
	}
	return fork, err
}
