package pr

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// A Contribution is the files of a commit, each at its place in the checkout.
type Contribution struct {
	// Easyconfigs are in the order of the inputs. Files holds them and their patches.
	Easyconfigs []*easyconfig.File
	Files       []git.File
	// Edits names the files that the parent commit has in another form.
	Edits []string

	w      *workspace.Workspace
	repo   *git.Repo
	parent *git.Snapshot
}

// Gather reads easyconfigs and patches, and adds the patches that the former need. It leaves out what a commit has already.
// The easyconfigs are sorted, unless they keep their order.
func Gather(w *workspace.Workspace, repo *git.Repo, parent *git.Snapshot, paths []string, keepOrder bool) (*Contribution, error) {
	c := &Contribution{w: w, repo: repo, parent: parent}
	var files []*easyconfig.File
	for _, path := range slices.DeleteFunc(slices.Clone(paths), isPatch) {
		file, err := w.Read(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if !keepOrder {
		MainFirst(files)
	}
	used := map[string]bool{} // the names of the files' patches
	for _, file := range files {
		if err := c.addEasyconfig(file, paths, used); err != nil {
			return nil, err
		}
	}
	for _, patch := range paths {
		name, inside := repo.Name(patch)
		if !isPatch(patch) || used[filepath.Base(patch)] {
			continue
		}
		if !inside {
			return nil, fmt.Errorf("none of the easyconfigs uses %s, so it has no place in the checkout", w.Short(patch))
		}
		if err := c.add(patch, name); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Contribution) addEasyconfig(file *easyconfig.File, named []string, used map[string]bool) error {
	place, err := c.placeOf(file)
	if err != nil {
		return err
	}
	before := len(c.Files)
	if err := c.add(file.Path(), place); err != nil {
		return err
	}
	if len(c.Files) > before {
		c.Easyconfigs = append(c.Easyconfigs, file)
	}
	for _, source := range file.Sources() {
		software, elsewhere := source.Location()
		if !source.IsPatch() || !filepath.IsLocal(source.Name) || source.IsURL() || !filepath.IsLocal(software) {
			continue
		}
		folder := path.Dir(place)
		if elsewhere {
			folder = path.Join(folder, "../..", easyconfig.Folder(software))
		}
		used[path.Base(source.Name)] = true
		// Lint tells of a patch that is nowhere.
		if found := c.findPatch(file, source, named, path.Join(folder, source.Name)); found != "" {
			if err := c.add(found, path.Join(folder, source.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// findPatch looks among the inputs and beside the file. For one that the commit lacks, it also looks in the checkout and the trees.
// It follows no link, and takes only a patch by its name, as the file's text must not choose what else gets published.
func (c *Contribution) findPatch(file *easyconfig.File, source easyconfig.Source, named []string, place string) string {
	if at := slices.IndexFunc(named, func(path string) bool { return filepath.Base(path) == source.Name }); at >= 0 {
		return named[at]
	}
	candidates := []string{filepath.Join(filepath.Dir(file.Path()), source.Name)}
	if software, _ := source.Location(); !c.parent.Has(place) {
		held, _ := c.w.Tree.Holds(software, source.Name)
		candidates = append(candidates, filepath.Join(c.repo.Root, place), held)
	}
	for _, candidate := range candidates {
		if info, err := os.Lstat(candidate); err == nil && info.Mode().IsRegular() && (isPatch(candidate) || path.Ext(candidate) == ".diff") {
			return candidate
		}
	}
	return ""
}

// placeOf returns a file's proper path in the checkout. In a site's own layout, one that lies there stays where it is.
func (c *Contribution) placeOf(file *easyconfig.File) (string, error) {
	const upstream = "easybuild/easyconfigs"
	name, inside := c.repo.Name(file.Path())
	if inside && (c.parent.Has(name) || !workspace.IsDir(filepath.Join(c.repo.Root, upstream))) {
		return name, nil
	}
	proper := path.Join(easyconfig.Folder(file.Name()), file.FileName())
	if file.Name() == "" || file.Version() == "" || strings.Count(proper, "/") != 2 || !filepath.IsLocal(proper) || strings.HasPrefix(file.Name(), ".") {
		return "", fmt.Errorf("%s has no name and version that make the name of a file", c.w.Short(file.Path()))
	}
	for _, root := range append([]string{filepath.Join(c.repo.Root, upstream)}, c.w.Roots...) {
		if top, inside := c.repo.Name(root); inside {
			return path.Join(top, proper), nil
		}
	}
	return "", fmt.Errorf("the checkout has no tree of easyconfigs to put %s into; copy it to its place first", c.w.Short(file.Path()))
}

func (c *Contribution) add(from, place string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return workspace.IOError("read", from, err)
	}
	if at := slices.IndexFunc(c.Files, func(f git.File) bool { return f.Path == place }); at >= 0 {
		if c.Files[at].Content != string(content) {
			return fmt.Errorf("two different files would become %s", place)
		}
		return nil
	}
	if old, err := c.parent.ReadFile(place); err == nil && string(old) == string(content) {
		return nil
	} else if err == nil {
		c.Edits = append(c.Edits, path.Base(place))
	}
	c.Files = append(c.Files, git.File{Path: place, Content: string(content)})
	return nil
}

// Message returns the commit message that "eb --new-pr" gives, or "" if the commit does more than add easyconfigs.
func (c *Contribution) Message() string {
	if len(c.Edits) > 0 || len(c.Easyconfigs) == 0 {
		return ""
	}
	var easyconfigs, patches []string
	for _, file := range c.Files {
		if name := path.Base(file.Path); path.Ext(name) == ".eb" {
			easyconfigs = append(easyconfigs, name)
		} else {
			patches = append(patches, name)
		}
	}
	message := "adding easyconfigs: " + strings.Join(easyconfigs, ", ")
	if patches != nil {
		message += " and patches: " + strings.Join(patches, ", ")
	}
	return message
}

// Branch returns the name that "eb --new-pr" gives, without the characters that git refuses.
func (c *Contribution) Branch(now time.Time) string {
	label := "patches"
	if len(c.Easyconfigs) > 0 {
		main := inPublic(c.Easyconfigs[0])
		label = main.Name() + strings.NewReplacer(".", "", "-", "").Replace(main.Version())
	}
	return now.Format("20060102150405") + "_new_pr_" + regexp.MustCompile(`[^\w.+-]|\.\.+|\.(lock)?$`).ReplaceAllString(label, "")
}
