package write

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// folderWith makes files, and links for the texts that start with "->".
func folderWith(t *testing.T, files map[string]string) workspace.Dir {
	dir := workspace.Dir(behind(t.TempDir()))
	for name, text := range files {
		var err error
		if to, isLink := strings.CutPrefix(text, "->"); isLink {
			err = os.Symlink(to, dir.Full(name))
		} else {
			err = os.WriteFile(dir.Full(name), []byte(text), 0o660)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func contents(dir workspace.Dir) string {
	var all []string
	entries, _ := os.ReadDir(string(dir))
	for _, entry := range entries {
		text, _ := os.ReadFile(dir.Full(entry.Name()))
		all = append(all, entry.Name()+"="+string(text))
	}
	return strings.Join(all, " ")
}

func TestWritingLosesNothing(t *testing.T) {
	// A change is written as BASE=TEXT TARGET=TEXT, with "removes" or "replaces" behind it.
	for name, c := range map[string]struct {
		disk          map[string]string
		changes       []string
		refusal, want string
	}{
		"an edited base":             {map[string]string{"a": "edited"}, []string{"a=1 b=2"}, "a changed in the meantime", ""},
		"an edited base that goes":   {map[string]string{"a": "edited"}, []string{"a=1 b=2 removes"}, "a changed in the meantime", ""},
		"a target that has appeared": {map[string]string{"a": "1", "b": "new"}, []string{"a=1 b=2"}, "b has appeared", ""},
		"a dangling link as target":  {map[string]string{"a": "1", "b": "->c"}, []string{"a=1 b=2"}, "b has appeared", ""},
		"two texts for one name":     {map[string]string{"a": "1", "b": "2"}, []string{"a=1 c=1", "b=2 c=2"}, "a and b would both become c", ""},
		"two names for one file":     {map[string]string{"a": "1", "b": "->a"}, []string{"a=1 a=2", "b=1 b=3"}, "would both become", ""},
		"a result that is a base":    {map[string]string{"a": "1", "b": "2"}, []string{"a=1 b=3 replaces", "b=2 c=4"}, "b is an input", ""},
		"a result that is kept":      {map[string]string{"a": "1", "b": "2"}, []string{"b=2 b=2", "a=1 b=3 replaces"}, "would both become b", ""},
		"one text twice":             {map[string]string{"a": "1", "b": "1"}, []string{"a=1 c=1", "b=1 c=1"}, "", "a=1 b=1 c=1"},
		"a link is replaced":         {map[string]string{"a": "1", "old": "0", "b": "->old"}, []string{"a=1 b=2 replaces"}, "", "a=1 b=2 old=0"},
		"a link to the base":         {map[string]string{"a": "1", "b": "->a"}, []string{"a=1 b=2 replaces"}, "", "a=1 b=2"},
		"an edit goes through links": {map[string]string{"a": "1", "b": "->a"}, []string{"b=1 b=2"}, "", "a=2 b=2"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, c.disk)
			file := func(word string) File {
				name, text, _ := strings.Cut(word, "=")
				return File{dir.Full(name), text}
			}
			var changes []Change
			for _, line := range c.changes {
				words := strings.Fields(line + " -")
				changes = append(changes, Change{Before: file(words[0]), After: file(words[1]), Removes: words[2] == "removes", Replaces: words[2] == "replaces"})
			}
			if c.refusal != "" {
				c.want = contents(dir)
			}
			_, err := All(t.Context(), dir, changes)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
			if got := contents(dir); got != c.want {
				t.Errorf("the folder has %s, want %s", got, c.want)
			}
		})
	}
}

func TestAReplacedFileKeepsItsGroup(t *testing.T) {
	dir, group := folderWith(t, map[string]string{"a": "1"}), 4321
	if groups, _ := os.Getgroups(); os.Geteuid() != 0 && len(groups) > 0 {
		group = groups[len(groups)-1]
	}
	if err := os.Chown(dir.Full("a"), -1, group); err != nil {
		t.Skip(err)
	}
	if _, err := All(t.Context(), dir, []Change{{Before: File{dir.Full("a"), "1"}, After: File{dir.Full("a"), "2"}}}); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(dir.Full("a")); int(info.Sys().(*syscall.Stat_t).Gid) != group || contents(dir) != "a=2" {
		t.Errorf("got %+v, want the group %d", info.Sys(), group)
	}
}
