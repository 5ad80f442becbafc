package propose

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// A contribution is the files of a commit, each at its place in the checkout.
type contribution struct {
	*merger
	w    *workspace.Workspace
	tops []string // the checkout's trees

	// files holds the easyconfigs, the main one first, and their patches.
	files       []git.File
	easyconfigs []*easyconfig.File
	// edits names the files that the parent commit has in another form.
	edits []string
	// taken has the user's text for each place that was looked at, and used the paths of the patches among those.
	taken map[string]string
	used  map[string]bool
}

// gather takes the inputs that are easyconfigs of the tree, and the patches that easyconfigs use.
func (p *Proposal) gather(ctx context.Context, m *merger) (*contribution, error) {
	inputs, err := p.inputs(ctx, m)
	if err != nil {
		return nil, err
	}
	var paths, namedPatches []string
	for _, in := range inputs {
		if paths = append(paths, in.Path); in.Named && isPatch(in.Path) {
			namedPatches = append(namedPatches, in.Path)
		}
	}
	c := &contribution{merger: m, taken: map[string]string{}, used: map[string]bool{}}
	if c.w, err = p.OpenAt(p.repo.Root, paths...); err != nil {
		return nil, err
	}
	c.tops = c.trees()
	files, patches, err := c.sort(inputs)
	if err != nil {
		return nil, err
	}
	if len(p.Paths) == 0 {
		review.MainFirst(files)
	}
	for _, file := range files {
		if err := c.addEasyconfig(ctx, file, namedPatches); err != nil {
			return nil, err
		}
	}
	for _, patch := range patches {
		switch name, inside := c.repo.Name(patch.Path); {
		case c.used[patch.Path]:
		case inside && c.parentUses(ctx, name):
			_, err = c.add(ctx, patch.Path, name)
		default:
			err = c.leaveOut(patch, "no easyconfig uses it")
		}
		if err != nil {
			return nil, err
		}
	}
	return c, c.recordAside(ctx)
}

// sort reads the easyconfigs among the inputs, and sets the patches apart.
func (c *contribution) sort(inputs []workspace.Input) (files []*easyconfig.File, patches []workspace.Input, err error) {
	for _, in := range inputs {
		switch name, _ := c.repo.Name(in.Path); {
		case c.isLinked(in.Path, in.Path):
			err = c.leaveOut(in, "it is a symbolic link, or lies behind one")
		case isPatch(in.Path):
			patches = append(patches, in)
		case !in.Named && !c.inTree(name):
			err = c.leaveOut(in, "it lies outside the tree; name it to send it")
		default:
			file, err := c.w.Read(in.Path)
			if err != nil {
				return nil, nil, err
			}
			if place, _ := c.placeOf(file); in.Named || place == name {
				files = append(files, file)
			} else if err := c.leaveOut(in, "that is not its proper folder and name; name it to send it"); err != nil {
				return nil, nil, err
			}
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return files, patches, nil
}

// leaveOut is an error for a file that the user has asked for, and else a note.
func (c *contribution) leaveOut(in workspace.Input, reason string) error {
	if in.Named {
		return fmt.Errorf("cannot send %s: %s", c.w.Short(in.Path), reason)
	}
	c.w.Note(fmt.Sprintf("%s is left out: %s", c.w.Short(in.Path), reason))
	return nil
}

func (c *contribution) addEasyconfig(ctx context.Context, file *easyconfig.File, namedPatches []string) error {
	place, err := c.placeOf(file)
	if err != nil {
		return err
	}
	before := len(c.files)
	merged, err := c.add(ctx, file.Path(), place)
	if err != nil || !merged.exists {
		return err
	}
	// The merged text decides, as somebody else may have dropped a patch.
	if file, err = easyconfig.Parse(file.Path(), merged.text, c.w.Parse); err != nil {
		return err
	}
	if len(c.files) > before {
		c.easyconfigs = append(c.easyconfigs, file)
	}
	patches := patchesOf(file, place)
	for _, place := range slices.Sorted(maps.Keys(patches)) {
		// Lint tells of a patch that is nowhere.
		if found := c.findPatch(file, patches[place], namedPatches, place); found != "" {
			c.used[found] = true
			if _, err := c.add(ctx, found, place); err != nil {
				return err
			}
		}
	}
	return nil
}

// patchesOf returns, by their places, the patches of an easyconfig that has a place.
// It goes by their names, as the file's text must not choose what else gets published.
func patchesOf(file *easyconfig.File, place string) map[string]easyconfig.Source {
	patches := map[string]easyconfig.Source{}
	for _, source := range file.Sources() {
		software, elsewhere := source.Location()
		if !source.IsPatch() || !isPatch(source.Name) || !filepath.IsLocal(source.Name) || source.IsURL() || !filepath.IsLocal(software) {
			continue
		}
		folder := path.Dir(place)
		if elsewhere {
			folder = path.Join(folder, "../..", easyconfig.Folder(software))
		}
		if filepath.IsLocal(folder) {
			patches[path.Join(folder, source.Name)] = source
		}
	}
	return patches
}

// findPatch looks among those named and beside the file. For one that the commit lacks, it also looks in the checkout and the trees.
func (c *contribution) findPatch(file *easyconfig.File, source easyconfig.Source, named []string, place string) string {
	if at := slices.IndexFunc(named, func(path string) bool { return filepath.Base(path) == source.Name }); at >= 0 {
		return named[at]
	}
	candidates := []string{filepath.Join(filepath.Dir(file.Path()), source.Name)}
	if software, _ := source.Location(); !c.has(c.parent, place) {
		held, _ := c.w.Tree.Holds(software, source.Name)
		candidates = append(candidates, filepath.Join(c.repo.Root, place), held)
	}
	for _, candidate := range candidates {
		if workspace.IsFile(candidate) && !c.isLinked(candidate, filepath.Dir(file.Path())) {
			return candidate
		}
	}
	return ""
}

// parentUses reports whether an easyconfig, as the commit will have it, uses the patch at a place.
func (c *contribution) parentUses(ctx context.Context, patch string) bool {
	uses := func(place string) bool {
		if path.Ext(place) != ".eb" {
			return false
		}
		user, _ := c.read(c.parent, place) // what cannot be read uses nothing
		if at := slices.IndexFunc(c.files, func(f git.File) bool { return f.Path == place }); at >= 0 {
			user.text = c.files[at].Content
		}
		file, err := easyconfig.Parse(place, user.text, c.w.Parse)
		return err == nil && patchesOf(file, place)[patch].Name != ""
	}
	var sent []string
	for _, file := range c.files {
		sent = append(sent, file.Path)
	}
	return slices.ContainsFunc(append(sent, c.beside(patch)...), uses) || slices.ContainsFunc(c.repo.Mentioning(ctx, c.parent, "alt_location"), uses)
}

// add puts the user's change to a file into the commit, and returns what its place then holds. For a place
// that was added before, it returns nothing.
func (c *contribution) add(ctx context.Context, from, place string) (version, error) {
	content, err := os.ReadFile(from)
	if err != nil {
		return version{}, workspace.IOError("read", from, err)
	}
	if earlier, taken := c.taken[place]; taken {
		if earlier != string(content) {
			err = fmt.Errorf("two different files would become %s", place)
		}
		return version{}, err
	}
	c.taken[place] = string(content)
	name, inside := c.repo.Name(from)
	theirs, merged, err := c.merge(ctx, place, string(content), inside && name == place)
	if err != nil || merged == theirs {
		return merged, err
	}
	if theirs.exists {
		c.edits = append(c.edits, path.Base(place))
	}
	c.files = append(c.files, git.File{Path: place, Content: merged.text, Executable: c.isExecutable(place)})
	return merged, nil
}
