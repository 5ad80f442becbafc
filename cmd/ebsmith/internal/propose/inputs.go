package propose

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// upstreamTree is where upstream's repository keeps the easyconfigs.
const upstreamTree = "easybuild/easyconfigs"

func isPatch(name string) bool { return path.Ext(name) == ".patch" || path.Ext(name) == ".diff" }

func isSendable(name string) bool {
	return (path.Ext(name) == ".eb" || isPatch(name)) && !tree.IsRetired(name)
}

// inputs returns the files that were named, or else the changed ones. Those that are not Named must prove that they belong.
func (p *Proposal) inputs(ctx context.Context, m *merger) ([]workspace.Input, error) {
	if len(p.Paths) > 0 {
		inputs, err := p.Inputs(p.Paths)
		// A folder of drafts names each of them. One that holds a part of the tree does not.
		inTree := filepath.Join(p.repo.Root, upstreamTree) + "/"
		if !slices.ContainsFunc(inputs, func(in workspace.Input) bool { return !in.Named && strings.HasPrefix(in.Path, inTree) }) {
			for i := range inputs {
				inputs[i].Named = true
			}
		}
		return inputs, err
	}
	if m.start == "" {
		if p.repo.Shallow(ctx) {
			return nil, fmt.Errorf("%s, or name the files", m.remedy)
		}
		return nil, fmt.Errorf("the checkout has no commit in common with %s of %s, so name the files", p.Base, p.Repository)
	}
	changed, err := p.repo.ChangedSince(ctx, m.start)
	for _, commit := range m.foreign {
		own, err := p.repo.ChangedSince(ctx, commit)
		if err != nil {
			return nil, err
		}
		changed = slices.DeleteFunc(changed, func(name string) bool {
			_, isOwn := slices.BinarySearch(own, name)
			return !isOwn
		})
	}
	if err == nil && p.Number != 0 {
		changed, err = p.forPull(ctx, m, changed)
	} else if err == nil {
		err = p.noteDeletions(ctx, m)
	}
	var inputs []workspace.Input
	for _, name := range changed {
		if isSendable(name) {
			inputs = append(inputs, workspace.Input{Path: name})
		}
	}
	var foreign []string
	for _, name := range slices.Sorted(maps.Keys(m.foreignFiles)) {
		if isSendable(name) {
			foreign = append(foreign, path.Base(name))
		}
	}
	if foreign != nil {
		p.Note(fmt.Sprintf("what the commits of other branches do to %s is left out; name a file to send that too", text.Some(foreign, 3)))
	}
	return inputs, err
}

// noteDeletions names what the user has deleted or renamed, and the pull request will keep.
func (p *Proposal) noteDeletions(ctx context.Context, m *merger) error {
	before, gone, err := p.repo.Before(ctx, m.start)
	if err != nil {
		return err
	}
	before.Close()
	if gone = slices.DeleteFunc(gone, func(name string) bool { return !isSendable(name) || !m.has(m.parent, name) }); len(gone) > 0 {
		p.Unsent = append(p.Unsent, fmt.Sprintf("the pull request deletes nothing, though the checkout lacks %s; to delete, use git on its branch", text.Some(gone, 3)))
	}
	return nil
}

// isLinked reports whether a file is a link, or is reached through one that lies in the checkout or below a folder.
// Other links, such as that of a home folder, are the machine's own.
func (c *contribution) isLinked(file, below string) bool {
	for at := file; at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if _, inside := c.repo.Name(filepath.Dir(at)); inside || at == file || strings.HasPrefix(at, below+"/") {
				return true
			}
		}
	}
	return false
}

// trees returns the folders of the checkout that are trees of easyconfigs.
func (c *contribution) trees() (names []string) {
	for _, root := range append([]string{filepath.Join(c.repo.Root, upstreamTree)}, c.w.Roots...) {
		if name, inside := c.repo.Name(root); inside {
			names = append(names, name)
		}
	}
	return names
}

// inTree reports whether a path of the checkout lies in one of its trees. Where none is known, that is
// a folder with the software's name, or one in which the parent commit has easyconfigs.
func (c *contribution) inTree(name string) bool {
	if len(c.tops) > 0 {
		return slices.ContainsFunc(c.tops, func(top string) bool { return top == "." || strings.HasPrefix(name, top+"/") })
	}
	return strings.HasPrefix(path.Base(name), path.Base(path.Dir(name))+"-") || c.beside(name) != nil
}

// beside returns the easyconfigs that the parent commit has in the folder of a path.
func (c *contribution) beside(name string) (names []string) {
	entries, _ := fs.ReadDir(c.snapshots[c.parent], path.Dir(name)) // it may be a new folder
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".eb" {
			names = append(names, path.Join(path.Dir(name), entry.Name()))
		}
	}
	return names
}

// placeOf returns a file's proper path in the checkout. In a site's own layout, one that lies there stays where it is.
func (c *contribution) placeOf(file *easyconfig.File) (string, error) {
	name, inside := c.repo.Name(file.Path())
	if inside && path.Ext(name) == ".eb" && (c.has(c.parent, name) || c.has(c.start, name) || !slices.Contains(c.tops, upstreamTree)) {
		return name, nil
	}
	if path.Base(file.Path()) != file.FileName() { // a new name must not show a value from --env
		file = review.InPublic(file)
	}
	proper := path.Join(easyconfig.Folder(file.Name()), file.FileName())
	if file.Name() == "" || file.Version() == "" || strings.Count(proper, "/") != 2 || !filepath.IsLocal(proper) || strings.HasPrefix(file.Name(), ".") {
		return "", fmt.Errorf("%s has no name and version that make the name of a file", c.w.Short(file.Path()))
	}
	if len(c.tops) == 0 {
		return "", fmt.Errorf("the checkout has no tree of easyconfigs to put %s into; copy it to its place first", c.w.Short(file.Path()))
	}
	return path.Join(c.tops[0], proper), nil
}
