package workspace

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
)

// Changes is what a branch has done since it left a reference, uncommitted work included.
type Changes struct {
	// Root is the top folder of the repository.
	Root string
	// Files are the easyconfigs, patches and easystacks that were added or altered.
	Files []Input
	// Bystanders are all other easyconfigs and easystacks of the repository if an easyconfig or a patch has gone, and else none.
	Bystanders []Input
}

// Changed returns the easyconfigs and patches that changed since the branch left ref. Paths, if any, narrow them down.
func (c Call) Changed(ctx context.Context, ref string, paths []string) ([]Input, error) {
	changes, err := c.Changes(ctx, ref, paths)
	return slices.DeleteFunc(changes.Files, func(in Input) bool { return easystack.IsFileName(in.Path) }), err
}

// Changes compares the working tree with the commit at which the branch left ref. Paths, if any, narrow the changes down.
func (c Call) Changes(ctx context.Context, ref string, paths []string) (Changes, error) {
	repo, isWanted, err := c.repoAround(ctx, paths)
	if err != nil {
		return Changes{}, err
	}
	changed, err := repo.ChangedSince(ctx, ref)
	if err != nil {
		return Changes{}, err
	}
	before, gone, err := repo.Before(ctx, ref)
	if err != nil {
		return Changes{}, err
	}
	defer before.Close()
	changes, taken, hasLost := Changes{Root: repo.Root}, map[string]bool{}, false
	for _, path := range changed {
		if name := strings.TrimPrefix(path, repo.Root+"/"); isWanted(path) && (isBuildFile(name) || isEasystack(repo, before, name)) {
			taken[name] = true
			changes.Files = append(changes.Files, Input{Path: path, Shown: c.Short(path), Named: true})
		}
	}
	for _, name := range gone {
		taken[name] = true
		hasLost = hasLost || isBuildFile(name) && isWanted(filepath.Join(repo.Root, name))
	}
	if !hasLost {
		return changes, nil
	}
	err = fs.WalkDir(before, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !taken[name] && (isBuildFile(name) && filepath.Ext(name) == ".eb" || isEasystack(repo, before, name)) {
			path := filepath.Join(repo.Root, name)
			changes.Bystanders = append(changes.Bystanders, Input{Path: path, Shown: c.Short(path)})
		}
		return err
	})
	return changes, err
}

// repoAround opens the repository of the first path, or else of the call. It also returns a test for lying within the paths.
func (c Call) repoAround(ctx context.Context, paths []string) (repo *git.Repo, isWithin func(string) bool, err error) {
	var within []string
	for _, arg := range paths {
		path, err := filepath.EvalSymlinks(c.Full(arg))
		if err != nil {
			return nil, nil, IOError("read", arg, err)
		}
		within = append(within, path)
	}
	dir := string(c.Dir)
	if len(within) > 0 {
		if dir = within[0]; !IsDir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	repo, err = git.Open(ctx, dir)
	return repo, func(path string) bool {
		return len(within) == 0 || slices.ContainsFunc(within, func(p string) bool { return strings.HasPrefix(path+"/", p+"/") })
	}, err
}

// isBuildFile tells an easyconfig or a patch that is not retired.
func isBuildFile(name string) bool {
	ext := filepath.Ext(name)
	return (ext == ".eb" || ext == ".patch") && !strings.Contains("/"+name, "/__archive__/")
}

// isEasystack also asks what the file was before, since an edit may have broken its one key.
// Hidden files and folders hold the settings of other tools.
func isEasystack(repo *git.Repo, before *git.Snapshot, name string) bool {
	path := filepath.Join(repo.Root, name)
	if !easystack.IsFileName(name) || strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/__archive__/") || !IsFile(path) {
		return false
	}
	if src, _ := ReadText(path); easystack.IsMeant(src) {
		return true
	}
	src, _ := before.ReadFile(name)
	return easystack.IsMeant(string(src))
}
