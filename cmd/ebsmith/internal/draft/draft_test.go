package draft

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// site is a folder with a tree of one generation and a sourcepath.
type site struct {
	*testing.T
	dir string
}

func easyconfigOf(easyblock, name, version, body string) string {
	return fmt.Sprintf("easyblock = '%s'\n\nname = '%s'\nversion = '%s'\n\nhomepage = 'https://example.org'\ndescription = \"A bird.\"\n\n"+
		"toolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n\n%s\n\nmoduleclass = 'tools'\n", easyblock, name, version, body)
}

func newSite(t *testing.T) site {
	s := site{t, t.TempDir()}
	s.put("tree/GCCcore-13.3.0.eb", "name = 'GCCcore'\nversion = '13.3.0'\ntoolchain = SYSTEM\n")
	for _, tool := range [][2]string{{"binutils", "2.42"}, {"CMake", "3.29.3"}, {"CMake", "4.0.3"}, {"Python", "3.12.3"}} {
		s.put("tree/"+tool[0]+"-"+tool[1]+"-GCCcore-13.3.0.eb", easyconfigOf("Bundle", tool[0], tool[1], ""))
	}
	s.put("tree/knot-2.1-GCCcore-13.3.0.eb", easyconfigOf("PythonPackage", "knot", "2.1", "sources = [SOURCE_TAR_GZ]\ndependencies = [('Python', '3.12.3')]"))
	return s
}

func (s site) put(name, content string) {
	s.Helper()
	name = filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		s.Fatal(err)
	}
}

// release stores an archive of one file.
func (s site) release(version, file, content string) {
	var packed bytes.Buffer // writing to it cannot fail
	w := tar.NewWriter(&packed)
	_ = w.WriteHeader(&tar.Header{Name: "wren/" + file, Size: int64(len(content)), Mode: 0o644})
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	s.put("sources/w/wren/wren-"+version+".tar", packed.String())
}

// update is an origin that has its draft's texts ready.
type update struct{ base, file string }

func (u update) AddTo(_ context.Context, plan *Plan, w *workspace.Workspace) (err error) {
	d := &Draft{}
	if d.Base, err = easyconfig.Parse(w.Full("wren-1-GCCcore-13.3.0.eb"), u.base, w.Parse); err == nil {
		d.File, err = easyconfig.Parse(w.Full("wren.eb"), u.file, w.Parse)
	}
	plan.Drafts = append(plan.Drafts, d)
	return err
}

// run takes an update through the steps, and returns the result's text, its reasons and its remarks.
func (s site) run(u update) string {
	s.Helper()
	offline := true
	w, err := workspace.Call{Dir: workspace.Dir(s.dir), Robot: []string{"tree"}, Fetch: workspace.Fetch{Offline: &offline, Sourcepath: []string{"sources"}}}.Open()
	if err != nil {
		s.Fatal(err)
	}
	plan := &Plan{Preview: true}
	if err := plan.Add(s.Context(), w, u); err != nil {
		s.Fatal(err)
	}
	d := plan.Drafts[0]
	all := d.File.Source()
	for _, choice := range d.Choices {
		all += choice.Subject + ": " + choice.Reason + "\n"
	}
	for _, r := range d.Remarks {
		all += map[bool]string{true: "open: ", false: "note: "}[r.Open] + r.Text + "\n"
	}
	return all
}

// expect checks that text has each of the parts, except those that start with "!".
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %s in:\n%s", part, text)
		}
	}
}

const (
	source = "source_urls = ['https://example.org']\nsources = [SOURCE_TAR]\nchecksums = ['0123456789012345678901234567890123456789012345678901234567890123']\n\n"
	paths  = "\n\nsanity_check_paths = {'files': ['bin/wren'], 'dirs': []}"
	cmake  = source + "builddependencies = [('binutils', '2.42'), ('CMake', '4.0.3')]" + paths
	python = source + "builddependencies = [('binutils', '2.42')]\n\ndependencies = [('Python', '3.12.3')]"
)

func TestADraftGetsWhatItsReleaseNeeds(t *testing.T) {
	const oldCMake, project = "cmake_minimum_required(VERSION 2.8)", "[project]\nname = 'wren'\n"
	for name, c := range map[string]struct {
		easyblock, body string
		file, was, is   string
		want            []string
	}{
		"an upper bound": {"CMakeMake", cmake, "CMakeLists.txt", "", oldCMake, []string{"('CMake', '3.29.3')", "which CMake 4 refuses", "!open:"}},
		"a bound that an option lifts": {
			"CMakeMake", cmake + "\n\nconfigopts = '-DCMAKE_POLICY_VERSION_MINIMUM=3.5'", "CMakeLists.txt", "", oldCMake, []string{"('CMake', '4.0.3')", "!open:"},
		},
		"a bound that nothing meets": {"CMakeMake", cmake, "CMakeLists.txt", "", "cmake_minimum_required(VERSION 5.1)", []string{"open: line 15: CMake 4.0.3 will not do"}},
		"a package of the tree": {
			"PythonPackage", python, "pyproject.toml", project, project + "dependencies = ['knot>=2', 'old; python_version < \"3\"']",
			[]string{"('knot', '2.1')", "knot: pyproject.toml:3 asks for knot>=2; ", "!open:"},
		},
		"a package that nothing has": {
			"PythonPackage", python, "pyproject.toml", project, project + "dependencies = ['stint']", []string{"open: line 12: pyproject.toml", "asks for stint", "no easyconfig provides it"},
		},
		"a package that the base lacked too": {
			"PythonPackage", python, "pyproject.toml", project + "dependencies = ['knot']", project + "dependencies = ['knot']", []string{"the base has that too", "!('knot'", "!open:"},
		},
		"the interpreter":       {"PythonPackage", python, "pyproject.toml", project, project + "requires-python = '>=3.13'", []string{"open: line 17: Python 3.12.3 will not do"}},
		"a damaged file":        {"PythonPackage", python, "pyproject.toml", project, "[project", []string{"cannot tell what the release requires: pyproject.toml cannot be read"}},
		"another build's bound": {"CMakeMake", cmake + "\n\ndependencies = [('Python', '3.12.3')]", "pyproject.toml", "", project + "requires-python = '>=3.13'", []string{"!will not do"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.release("1", c.file, c.was)
			s.release("2", c.file, c.is)
			expect(t, s.run(update{easyconfigOf(c.easyblock, "wren", "1", c.body), easyconfigOf(c.easyblock, "wren", "2", c.body)}), c.want...)
		})
	}
}

func TestAnErrorIsOpenUnlessTheBaseHasIt(t *testing.T) {
	s := newSite(t)
	s.release("2", "README", "")
	// Upstream asks only of new files that they have a sanity check.
	faulty := strings.TrimSuffix(cmake, paths)
	expect(t, s.run(update{easyconfigOf("CMakeMake", "wren", "1", cmake), easyconfigOf("CMakeMake", "wren", "2", faulty)}), "open: line", "[sanity-paths-missing]")
	expect(t, s.run(update{easyconfigOf("CMakeMake", "wren", "1", faulty), easyconfigOf("CMakeMake", "wren", "2", faulty)}), "!open:", "[sanity-paths-missing]")
}

func TestTheOldArchiveIsNotReadForTheNewRelease(t *testing.T) {
	s := newSite(t)
	s.release("src", "CMakeLists.txt", "cmake_minimum_required(VERSION 2.8)")
	body := strings.NewReplacer("example.org", "example.org/%(version)s", "SOURCE_TAR", "'wren-src.tar'").Replace(cmake)
	expect(t, s.run(update{easyconfigOf("CMakeMake", "wren", "1", body), easyconfigOf("CMakeMake", "wren", "2", body)}),
		"'filename': 'wren-src-%(version)s.tar'", "checksums = ['']", "('CMake', '4.0.3')")
}
