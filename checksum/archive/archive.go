// Package archive reads source archives as EasyBuild would unpack them.
//
// They are read as streams and nothing is written to disk, so their paths need no trust.
package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxMembers   = 1_000_000 // files and folders of one build folder
	maxNameBytes = 128 << 20 // their names together
	maxFile      = 16 << 20  // a patch, or a file whose text is kept
	maxKept      = 128 << 20 // all kept texts together
	maxLinkHops  = 40
)

// An Archive is what unpacking would leave in EasyBuild's build folder: every name, and the text of chosen files.
// Unless they say otherwise, its methods take and return slash-separated paths below the folder that EasyBuild starts in.
type Archive struct {
	nodes     map[string]Node // by path from the build folder
	start     string          // the folder that EasyBuild starts in, "." for the build folder
	top       string          // that folder, unless a Layout names another
	strip     int
	nameBytes int
	keptBytes int64
}

// A Node is a file, a folder or a symbolic link.
type Node struct {
	Kind       Kind
	Executable bool
	Kept       bool
	Text       string // of a regular file, if kept; or the target of a symbolic link
}

// Read reads a zip file, or a tar file that is plain or packed with gzip, bzip2 or xz. It keeps the text of
// the files whose stored path keep accepts, up to 16 MiB each and 128 MiB together. Members with ".." in their path
// are left out. An archive with more than a million members, or that unpacks to more than 8 GiB, is an error.
func Read(ctx context.Context, file string, keep func(path string) bool) (*Archive, error) {
	return Layout{}.Read(ctx, file, keep)
}

// A Layout says how the archives of one build are unpacked.
type Layout struct {
	// Strip is the number of leading folders that unpacking removes, as with tar's --strip-components.
	Strip int
	// Dir, if set, is the folder to start in, relative to the build folder.
	Dir string
}

// Read is [Read] for the first archive of a build.
func (l Layout) Read(ctx context.Context, file string, keep func(path string) bool) (*Archive, error) {
	a := &Archive{nodes: map[string]Node{}, strip: l.Strip}
	if err := a.Unpack(ctx, file, keep); err != nil {
		return nil, err
	}
	a.top = a.descend()
	a.start = path.Clean(cmp.Or(l.Dir, a.top))
	return a, nil
}

// ReadMember returns up to 16 MiB of the file at a stored path. Unlike [Read], it unpacks nothing beyond it.
func ReadMember(ctx context.Context, file, name string) (text string, err error) {
	visit := func(m member) (err error) {
		if path.Clean(m.name) != name {
			return nil
		}
		text, err = m.content(maxFile)
		return cmp.Or(err, fs.SkipAll)
	}
	err = withFile(file, func(r io.ReaderAt, size int64) error { return walk(ctx, r, size, visit) })
	if errors.Is(err, fs.SkipAll) {
		return text, nil
	}
	return "", cmp.Or(err, errors.New("it has no "+name))
}

// Change puts nodes at paths from the build folder, or removes those that are nil. From then on, paths count from where
// the first archive unpacks, whatever the Layout said.
func (a *Archive) Change(nodes map[string]*Node) {
	a.start = a.top
	for place, n := range nodes {
		if n == nil {
			delete(a.nodes, place)
		} else {
			_ = a.add(place, *n) // the limits are for what is unpacked
		}
	}
}

// Folder returns the folder that EasyBuild starts in, or "." if the archive has no single top folder.
func (a *Archive) Folder() string { return a.start }

// Files lists the regular files, sorted.
func (a *Archive) Files() []string {
	var files []string
	for name, n := range a.nodes {
		if rest, below := cutFolder(name, a.start); below && n.Kind == Regular {
			files = append(files, rest)
		}
	}
	slices.Sort(files)
	return files
}

// Text returns the content of a file, or "" if there is none or it was not kept.
func (a *Archive) Text(name string) string { return a.file(name).Text }

// Executable reports whether name is a file that its owner may run.
func (a *Archive) Executable(name string) bool { return a.file(name).Executable }

func (a *Archive) file(name string) Node {
	if n := a.nodes[a.Resolve(path.Join(a.start, name))]; n.Kind == Regular {
		return n
	}
	return Node{}
}

func cutFolder(name, dir string) (rest string, below bool) {
	if dir == "." {
		return name, true
	}
	return strings.CutPrefix(name, dir+"/")
}

// At returns what lies at a path from the build folder. It follows no link.
func (a *Archive) At(place string) (n Node, exists bool) {
	n, exists = a.nodes[place]
	return n, exists
}

// Unpack adds the members of a further archive. The folder to start in stays.
func (a *Archive) Unpack(ctx context.Context, file string, keep func(string) bool) error {
	return withFile(file, func(r io.ReaderAt, size int64) error {
		if err := a.read(ctx, r, size, keep); err != nil {
			return fmt.Errorf("cannot read %s: %w", filepath.Base(file), err)
		}
		return nil
	})
}

// withFile opens a file for the time that read takes.
func withFile(file string, read func(r io.ReaderAt, size int64) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return read(f, info.Size())
}

func (a *Archive) read(ctx context.Context, r io.ReaderAt, size int64, keep func(string) bool) error {
	members := 0
	return walk(ctx, r, size, func(m member) (err error) {
		members++
		if members > maxMembers {
			return errTooMany()
		}
		name, safe := memberPath(m.name, a.strip)
		if !safe {
			return nil
		}
		n := Node{Kind: m.kind, Executable: m.executable}
		switch {
		case m.kind == Symlink:
			n.Text = m.link
			a.nameBytes += len(m.link)
		case m.kind == hardLink:
			original, _ := memberPath(m.link, a.strip)
			n = a.nodes[original]
		case m.kind == Regular && m.size <= min(maxFile, maxKept-a.keptBytes) && keep(name):
			if n.Text, err = m.content(maxFile); err != nil {
				return err
			}
			n.Kept = true
			a.keptBytes += m.size
		}
		return a.add(name, n)
	})
}

func errTooMany() error {
	return fmt.Errorf("it has more than %d members, or more than %d MiB of names", maxMembers, maxNameBytes>>20)
}

// memberPath gives the place where tar would put a member; tar refuses those that are not safe.
func memberPath(stored string, strip int) (name string, safe bool) {
	name, safe = StripFolders(strings.TrimLeft(stored, "/"), strip)
	name = path.Clean(name)
	return name, safe && name != "." && !LeadsUp(stored)
}

// LeadsUp reports whether a path has ".." in it.
func LeadsUp(name string) bool { return strings.Contains("/"+name+"/", "/../") }

// StripFolders drops n leading parts of a path, counting a run of slashes as one.
func StripFolders(name string, n int) (rest string, ok bool) {
	for range n {
		if _, name, ok = strings.Cut(name, "/"); !ok {
			return "", false
		}
		name = strings.TrimLeft(name, "/")
	}
	return name, name != ""
}

// add records a node and the folders above it, which archives need not list.
func (a *Archive) add(name string, n Node) error {
	for {
		a.nodes[name] = n
		a.nameBytes += len(name)
		if a.nameBytes > maxNameBytes || len(a.nodes) > maxMembers {
			return errTooMany()
		}
		name, n = name[:max(0, strings.LastIndexByte(name, '/'))], Node{Kind: Folder}
		if _, known := a.nodes[name]; known || name == "" {
			return nil
		}
	}
}

// descend finds the folder that EasyBuild starts in: it goes down while there is one entry and that is a folder.
func (a *Archive) descend() string {
	count, last := map[string]int{}, map[string]string{}
	for name := range a.nodes {
		if base := path.Base(name); base[0] != '.' && base != "easybuild" {
			parent := path.Dir(name)
			count[parent]++
			last[parent] = name
		}
	}
	dir := "."
	for count[dir] == 1 && a.nodes[last[dir]].Kind == Folder {
		dir = last[dir]
	}
	return dir
}

// Resolve follows the symbolic links in a path from the build folder. It returns "" if they loop or lead out of the build folder.
func (a *Archive) Resolve(name string) string {
	for range maxLinkHops {
		if name = path.Clean(name); path.IsAbs(name) || LeadsUp(name) {
			return ""
		}
		link, found := a.firstLink(name)
		if !found {
			return name
		}
		target := a.nodes[link].Text
		if path.IsAbs(target) {
			return ""
		}
		name = path.Join(path.Dir(link), target, name[len(link):])
	}
	return ""
}

func (a *Archive) firstLink(name string) (link string, found bool) {
	for end := 1; end <= len(name); end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		if n, exists := a.nodes[name[:end]]; !exists || n.Kind == Symlink {
			return name[:end], exists
		}
	}
	return "", false
}
