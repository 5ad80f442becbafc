package build

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig"
)

const copiesParam = "files_to_copy"

// mendCopies fits files_to_copy to what the build has left. eb names only the first file that is missing, so all are looked for.
// One follows a file that has moved. Only in a first easyconfig do the others give way, to the programs that were made.
func (d *doctor) mendCopies(file *easyconfig.File, last attempt, p *Problem) *cure {
	if d.trial == nil || !strings.HasPrefix(filepath.Clean(last.startDir), d.trial.Dir+"/") {
		return nil
	}
	left, mayDrop := survey(last.startDir, file.Name()), d.otherBuild(file) == "" && len(last.failure.swallowed()) == 0
	var done []string
	hasDropped := false
	for at := 0; file != nil; {
		wanted := copiedBy(file)
		if at >= len(wanted) {
			break
		}
		name := file.Resolve(wanted[at].name.Text())
		if matches, _ := filepath.Glob(filepath.Join(last.startDir, name)); matches != nil || !isPlainPath(name) {
			at++
		} else if moved := movedTo(left.files, name); moved != "" {
			file, at = applied(file)(file.Replace(wanted[at].name, file.Quote(moved))), at+1
			done = append(done, "copy "+moved+" in place of "+name)
		} else if mayDrop {
			file, hasDropped = applied(file)(file.Remove(wanted[at].item)), true
			if done = append(done, "do not copy "+name); file != nil && len(copiedBy(file)) >= len(wanted) {
				return nil
			}
		} else {
			return nil
		}
	}
	if file != nil && hasDropped {
		var added, codes []string
		for _, name := range madePrograms(last.startDir, left.files, last.began) {
			isNamesake := func(other string) bool { return path.Base(other) == path.Base(name) }
			if !slices.ContainsFunc(added, isNamesake) && !slices.ContainsFunc(copiedBy(file), func(c copied) bool { return isNamesake(file.Resolve(c.name.Text())) }) {
				added, codes = append(added, name), append(codes, file.Quote(name))
			}
		}
		if added != nil {
			file = applied(file)(file.Append(file.Param(copiesParam), "("+listOf(codes)+", "+file.Quote("bin")+")"))
			done = append(done, "copy "+strings.Join(added, " and "))
		}
	}
	if file == nil || done == nil || len(copiedBy(file)) == 0 {
		return nil
	}
	slices.Sort(done)
	p.Cure, p.Fixable = strings.Join(done, ", "), true
	return &cure{file: file, problems: []*Problem{p}, reasons: []string{p.Cure + ": " + p.Cause}}
}

// copied is the name of a file to copy, and the item that is left without a purpose if the file goes.
type copied struct{ name, item easyconfig.Value }

// copiedBy lists the names in files_to_copy, whose items are "name", (["name"], "folder") or ([("name", "new name")], "folder").
func copiedBy(file *easyconfig.File) (all []copied) {
	for _, entry := range file.Param(copiesParam).Items() {
		if !entry.IsSequence() {
			all = append(all, copied{entry, entry})
			continue
		}
		for _, item := range entry.Index(0).Items() {
			c := copied{item.Index(0).Or(item), item}
			if entry.Index(0).Len() == 1 {
				c.item = entry
			}
			all = append(all, c)
		}
	}
	return all
}

func isPlainPath(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !plainName().MatchString(part) })
}

// maxCopied bounds the programs that a cure adds.
const maxCopied = 50

// madePrograms returns those of some files that are programs, were compiled after a time, and are no tests or examples.
func madePrograms(dir string, files []string, since time.Time) (programs []string) {
	root := os.DirFS(dir)
	for _, name := range files {
		info, err := fs.Stat(root, name)
		if err != nil || info.Mode()&0o100 == 0 || info.ModTime().Before(since) || strings.Contains(name+".", ".so.") ||
			hasAny(strings.ToLower(name), "test", "example", "demo", "bench") {
			continue
		}
		if f, err := root.Open(name); err == nil {
			magic, _ := io.ReadAll(io.LimitReader(f, 4)) // what cannot be read is no program
			if _ = f.Close(); string(magic) == "\x7fELF" && len(programs) < maxCopied {
				programs = append(programs, name)
			}
		}
	}
	return programs
}
