package history

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Changes is what a branch has done since it left a reference, uncommitted work included.
type Changes struct {
	// Root is the top folder of the repository.
	Root string
	// Files are the easyconfigs, patches and easystacks that were added or altered.
	Files []workspace.Input
	// Texts has what the altered easyconfigs were before, by their full paths.
	Texts map[string]string
	// Bystanders are all other easyconfigs and easystacks of the repository if an easyconfig or a patch has gone.
	// Those beside a checksums.json that has changed are among them in any case, and are Named, as sums are counted only in such files.
	Bystanders []workspace.Input
}

// Since compares the working tree with the commit at which the branch left ref. Paths, if any, narrow the changes down.
func Since(ctx context.Context, cwd workspace.Dir, ref string, paths []string) (Changes, error) {
	repo, isWanted, err := repoAround(ctx, cwd, paths)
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
	changes, taken, hasLost := Changes{Root: repo.Root, Texts: map[string]string{}}, map[string]bool{}, false
	for _, path := range changed {
		if name := strings.TrimPrefix(path, repo.Root+"/"); isWanted(path) && (isBuildFile(name) || isEasystack(repo, before, name)) {
			taken[name] = true
			changes.Files = append(changes.Files, workspace.Input{Path: path, Shown: cwd.Short(path), Named: true})
			if filepath.Ext(name) == ".eb" && before.Has(name) {
				src, _ := before.ReadFile(name) // if that fails, it counts as new
				changes.Texts[path] = string(src)
			}
		}
	}
	for _, name := range gone {
		taken[name] = true
		hasLost = hasLost || isBuildFile(name) && isWanted(filepath.Join(repo.Root, name))
	}
	sumsChanged := map[string]bool{} // by folder
	for _, name := range slices.Concat(changed, gone) {
		if path := workspace.Dir(repo.Root).Full(name); filepath.Base(path) == "checksums.json" && isWanted(path) {
			sumsChanged[filepath.Dir(path)] = true
		}
	}
	if !hasLost && len(sumsChanged) == 0 {
		return changes, nil
	}
	err = fs.WalkDir(before, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !taken[name] && (isBuildFile(name) && filepath.Ext(name) == ".eb" || isEasystack(repo, before, name)) {
			path := filepath.Join(repo.Root, name)
			if named := sumsChanged[filepath.Dir(path)]; named || hasLost {
				changes.Bystanders = append(changes.Bystanders, workspace.Input{Path: path, Shown: cwd.Short(path), Named: named})
			}
		}
		return err
	})
	return changes, err
}

// repoAround opens the repository of the first path, or else of the call. It also returns a test for lying within the paths.
func repoAround(ctx context.Context, cwd workspace.Dir, paths []string) (repo *git.Repo, isWithin func(string) bool, err error) {
	var within []string
	for _, arg := range paths {
		path, err := filepath.EvalSymlinks(cwd.Full(arg))
		if err != nil {
			return nil, nil, workspace.IOError("read", arg, err)
		}
		within = append(within, path)
	}
	dir := string(cwd)
	if len(within) > 0 {
		if dir = within[0]; !workspace.IsDir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	repo, err = git.Open(ctx, dir)
	return repo, func(path string) bool {
		return len(within) == 0 || slices.ContainsFunc(within, func(p string) bool { return workspace.Holds(p, path) })
	}, err
}

// isBuildFile tells an easyconfig or a patch that is not retired.
func isBuildFile(name string) bool {
	ext := filepath.Ext(name)
	return (ext == ".eb" || ext == ".patch") && !tree.IsRetired(name)
}

// isEasystack also asks what the file was before, since an edit may have broken its one key.
// Hidden files and folders hold the settings of other tools.
func isEasystack(repo *git.Repo, before *git.Snapshot, name string) bool {
	path := filepath.Join(repo.Root, name)
	if !easystack.IsFileName(name) || strings.Contains("/"+name, "/.") || tree.IsRetired(name) || !workspace.IsFile(path) {
		return false
	}
	if src, _ := workspace.ReadText(path); easystack.IsMeant(src) {
		return true
	}
	src, _ := before.ReadFile(name)
	return easystack.IsMeant(string(src))
}
