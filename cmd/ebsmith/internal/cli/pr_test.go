package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git/gittest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github/githubtest"
)

const wrenFolder = "easybuild/easyconfigs/w/Wren/"

func wrenFile(version string) string { return wrenFolder + "Wren-" + version + ".eb" }

// wrenText is an easyconfig in which lint finds nothing.
func wrenText(version, more string) string {
	return fmt.Sprintf("easyblock = 'Bundle'\n\nname = 'Wren'\nversion = '%s'\n\nhomepage = 'https://example.org'\n"+
		"description = 'A small bird of a program.'\n\ntoolchain = SYSTEM\n%s\n"+
		"sanity_check_paths = {'files': ['bin/wren'], 'dirs': []}\nsanity_check_commands = ['wren --help']\n\n"+
		"moduleclass = 'tools'\n", version, more)
}

// A proposal is a checkout of a pull request, in the environment of a workflow.
type proposal struct {
	*gittest.Repo
	t       testing.TB
	api     *githubtest.Server
	summary string
}

// newProposal commits Wren 1.0 and the given files to develop, and branches off.
func newProposal(t testing.TB, base map[string]string) *proposal {
	p := &proposal{gittest.New(t), t, githubtest.New(t), filepath.Join(t.TempDir(), "summary.md")}
	p.Write(wrenFile("1.0"), wrenText("1.0", ""))
	for name, text := range base {
		p.Write(name, text)
	}
	p.Commit()
	p.Git("checkout", "-b", "proposal")
	t.Chdir(p.Dir)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); regexp.MustCompile(`^(GITHUB|EASYBUILD|EBSMITH)_`).MatchString(name) {
			t.Setenv(name, "")
		}
	}
	t.Setenv("GITHUB_TOKEN", githubtest.Token)
	t.Setenv("GITHUB_API_URL", p.api.URL)
	t.Setenv("GITHUB_REPOSITORY", githubtest.Repository)
	t.Setenv("GITHUB_STEP_SUMMARY", p.summary)
	return p
}

// pr runs a subcommand that must succeed, and returns standard output, then standard error.
func (p *proposal) pr(args ...string) (stdout, stderr string) {
	p.t.Helper()
	var out, notes strings.Builder
	if status := Run(p.t.Context(), append([]string{"pr"}, args...), &out, &notes); status != statusDone {
		p.t.Fatalf("status %d: %s", status, &notes)
	}
	return out.String(), notes.String()
}

// post commits and comments. It returns the comment, and all else that anybody can see.
func (p *proposal) post(args ...string) (comment, log string) {
	p.t.Helper()
	p.Commit()
	stdout, stderr := p.pr(append([]string{"comment", "--base=develop", "--pr=7", "--annotate"}, args...)...)
	summary, _ := os.ReadFile(p.summary)
	for _, c := range p.api.Comments {
		comment += c.Body
	}
	return comment, stdout + stderr + string(summary)
}

func mustHave(t testing.TB, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("has %q: %t, want %t, in:\n%.3000s", part, !want, want, text)
		}
	}
}

func diffedAgainst(comment string) (names []string) {
	for _, m := range regexp.MustCompile(`Diff against <code>Wren-(.*?)\.eb</code>`).FindAllStringSubmatch(comment, -1) {
		names = append(names, m[1])
	}
	return names
}

func TestPRCommentComesAndGoes(t *testing.T) {
	p := newProposal(t, nil)
	p.api.Labels = []string{"bug fix", "2023a", "new"}
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.Write(".github/workflows/ci.yml", "")
	comment, _ := p.post()
	mustHave(t, comment, true, "- Updated software `Wren-2.0.eb`: `1.0` → `2.0`; no errors or warnings\n", "- `version`: `1.0` → `2.0`", "+version = '2.0'",
		"]("+strings.TrimSuffix(p.api.URL, "/api/v3")+"/site/easyconfigs/blob/develop/"+wrenFile("1.0")+")")
	if want := []string{"bug fix", "update", "workflow"}; !slices.Equal(p.api.Labels, want) {
		t.Errorf("labels %q, want %q", p.api.Labels, want)
	}
	p.api.Writes = 0
	if p.post(); p.api.Writes != 0 {
		t.Errorf("%d writes when nothing changed", p.api.Writes)
	}
	p.Git("rm", "-r", wrenFile("2.0"), ".github")
	if comment, _ = p.post(); comment != "" || len(p.api.Labels) != 1 {
		t.Errorf("left behind: %q and %q", comment, p.api.Labels)
	}
}

func TestPRFindsNoMoreThanLint(t *testing.T) {
	p := newProposal(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	comment, _ := p.post()
	mustHave(t, comment, false, "Lint found")
	if err := os.Chmod(wrenFile("2.0"), 0o755); err != nil {
		t.Fatal(err)
	}
	comment, _ = p.post()
	mustHave(t, comment, true, "Lint found 1 error", "mode 755")
}

func TestPRNamesWhatNeedsARemovedFile(t *testing.T) {
	p := newProposal(t, map[string]string{
		wrenFile("1.1"):          wrenText("1.1", "builddependencies = [('Wren', '1.0')]  \n"),
		wrenFile("1.2"):          wrenText("1.2", "patches = ['fix.patch']\n"),
		wrenFile("1.3"):          wrenText("1.3", "builddependencies = [('Wren', '0.1')]\n"), // broken before
		wrenFolder + "fix.patch": "Mends the nest.\n",
	})
	p.Git("rm", wrenFile("1.0"), wrenFolder+"fix.patch")
	comment, _ := p.post()
	mustHave(t, comment, true, "Affected easyconfig `Wren-1.1.eb`", "no easyconfig provides Wren 1.0", "Affected easyconfig `Wren-1.2.eb`", "fix.patch")
	mustHave(t, comment, false, "Wren-1.3.eb", "whitespace")
}

func TestPRCountsManyDependents(t *testing.T) {
	users := map[string]string{}
	for n := 10; n < 22; n++ {
		users[wrenFile(fmt.Sprint(n))] = wrenText(fmt.Sprint(n), "builddependencies = [('Wren', '1.0')]\n")
	}
	p := newProposal(t, users)
	p.Git("rm", wrenFile("1.0"))
	comment, _ := p.post()
	mustHave(t, comment, true, "Wren-19.eb", "12 files in all")
	mustHave(t, comment, false, "Wren-20.eb")
}

func TestPRNeighbours(t *testing.T) {
	p := newProposal(t, map[string]string{wrenFile("1.2"): wrenText("1.2", "# far\n")})
	p.Git("checkout", "develop")
	p.Write(wrenFile("0.9"), wrenText("0.9", "# farther\n# still\n")) // merged after the branch was made
	p.Commit()
	p.Git("checkout", "proposal")
	for n := 1; n <= 25; n++ {
		version := fmt.Sprint("2.", n)
		p.Write(wrenFile(version), wrenText(version, ""))
		if each, checked := map[int]int{5: 3, 6: 2, 10: 2, 11: 1, 25: 1}[n]; checked {
			comment, _ := p.post()
			if want := slices.Repeat([]string{"1.0", "1.2", "0.9"}[:each], n); !slices.Equal(diffedAgainst(comment), want) {
				t.Errorf("%d files: diffs against %q, want %q", n, diffedAgainst(comment), want)
			}
		} else if n == 1 {
			comment, _ := p.post("--order=newest")
			if want := []string{"0.9", "1.2", "1.0"}; !slices.Equal(diffedAgainst(comment), want) {
				t.Errorf("newest: diffs against %q, want %q", diffedAgainst(comment), want)
			}
		}
	}
}

func TestPREditsRenamesAndPatches(t *testing.T) {
	const patch = "Fix the build.\nAuthor: a maintainer\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"
	p := newProposal(t, map[string]string{
		wrenFolder + "Wren_fix.patch": patch,
		wrenFile("1.1"): wrenText("1.1",
			fmt.Sprintf("patches = ['Wren_fix.patch']\nchecksums = ['%x']\n", sha256.Sum256([]byte(patch)))),
		"easybuild/easyconfigs/a/Auk/Auk-1.eb": "name = 'Auk'\n",
	})
	p.Write(wrenFolder+"Wren_fix.patch", patch+"\n")
	p.Write(wrenFile("1.0"), wrenText("1.0", "modloadmsg = 'Hello'\n"))
	p.Git("mv", "easybuild/easyconfigs/a/Auk/Auk-1.eb", "easybuild/easyconfigs/a/Auk/Auk-2.eb")
	comment, _ := p.post()
	mustHave(t, comment, true, "Affected easyconfig `Wren-1.1.eb`", "Updated software `Auk-2.eb`", "the files are identical",
		"Changed easyconfig `Wren-1.0.eb`: changes `modloadmsg`", "- `modloadmsg`: added `'Hello'`")
	if want := []string{"change", "update"}; !slices.Equal(p.api.Labels, want) {
		t.Errorf("labels %q, want %q", p.api.Labels, want)
	}
}

func TestPROfASiteFindsNeighboursInAnotherTree(t *testing.T) {
	p, upstream := newProposal(t, nil), gittest.New(t)
	upstream.Write("w/Wren/Wren-1.5.eb", wrenText("1.5", ""))
	p.Git("rm", "-r", "easybuild")
	p.Commit()
	p.Git("branch", "-f", "develop")
	p.Write("site/Wren-2.0.eb", "\ufeff"+strings.ReplaceAll(wrenText("2.0", ""), "\n", "\r\n"))
	comment, _ := p.post("--robot", upstream.Dir)
	mustHave(t, comment, true, "Diff against <code>Wren-1.5.eb</code>", "differ in their line ends", "\n name = 'Wren'\n")
	mustHave(t, comment, false, upstream.Dir, "/blob/")
}

func TestPRTooLongOrReadOnly(t *testing.T) {
	p := newProposal(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", strings.Repeat("# one of very many remarks\n", 3000)))
	p.api.ReadOnly = true
	comment, log := p.post()
	mustHave(t, comment+log, true, "the report is in the job summary", "+# one of very many remarks")
	p.api.ReadOnly = false
	comment, _ = p.post()
	mustHave(t, comment, true, "The job summary", "`1.0` → `2.0`", "Left out: the diff against `Wren-1.0.eb`")
}

func TestPRLinksAreNotFollowed(t *testing.T) {
	p := newProposal(t, map[string]string{".ebsmith.toml": "robot = ['vendor']\n"})
	outside := t.TempDir()
	secret := filepath.Join(outside, "Wren-3.0.eb")
	for _, path := range []string{secret, filepath.Join(p.Dir, ".git", "Wren-3.0.eb")} {
		if err := os.WriteFile(path, []byte(wrenText("SECRET", "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p.Link(wrenFile("3.0"), secret)
	p.Link(wrenFile("3.1"), "../../../../.git/Wren-3.0.eb")
	p.Link(wrenFolder+"Wren_fix.patch", secret)
	p.Link("easybuild/easyconfigs/Wren", outside)
	p.Link("vendor", outside)
	p.Write(wrenFile("2.0"), wrenText("2.0", "patches = ['Wren_fix.patch']\n"))
	comment, log := p.post()
	mustHave(t, comment+log, false, "SECRET")
	mustHave(t, comment+log, true, "Not reviewed `Wren-3.0.eb`", "Not reviewed `Wren_fix.patch`", "vendor is left out")

	// Nor through links of the site's own that lead into the checkout.
	alias := filepath.Join(t.TempDir(), "alias")
	if err := os.Symlink(p.Dir, alias); err != nil {
		t.Fatal(err)
	}
	p.Link(".git/tree", "../easybuild/easyconfigs")
	for _, robot := range []string{alias + "/vendor", ".git/tree"} {
		comment, log = p.post("--robot", robot)
		mustHave(t, comment+log, false, "SECRET")
	}
}

func TestPRIsJudgedByTheSettingsOfItsBase(t *testing.T) {
	p := newProposal(t, map[string]string{
		".ebsmith.toml":   "[env]\nWHO = 'the base'\n[compat]\nrules = ['rules.toml']\n[lint]\nignore = ['dep-missing']\n",
		"rules.toml":      "format = 1\n",
		"a/.ebsmith.toml": "[env]\nWHO = 'the base'\n[lint]\nignore = ['commented-out-code', 'dep-missing']\n",
	})
	p.Write(".ebsmith.toml", "[env]\nWHO = 'the proposal'\n[lint]\nignore = ['commented-out-code']\n")
	p.Write(wrenFolder+".ebsmith.toml", "not even TOML")
	p.Write("rules.toml", "not even TOML")
	text := wrenText("2.0", "import os\nmodloadmsg = os.getenv('WHO')\ndependencies = [('Absent', '1')]\n")
	p.Write(wrenFile("2.0"), strings.Replace(text, "homepage", "# homepage", 1))
	for range 2 {
		comment, _ := p.post()
		mustHave(t, comment, true, "'the base'", "commented-out-code")
		mustHave(t, comment, false, "the proposal", "dep-missing")
		p.Write("a/Wren-3.0.eb", wrenText("3.0", "")) // milder rules hold for this file alone
	}
}

func TestPRIsNeitherRunNorShownTheEnvironment(t *testing.T) {
	p := newProposal(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", "import os\nmodloadmsg = 'x' + os.getenv('GITHUB_TOKEN', 'unset')[1:]\n"))
	p.Write(wrenFile("2.1"), wrenText("2.1", "import os\nos.system('touch ran')\n"))
	comment, log := p.post()
	mustHave(t, comment, true, "'xnset'")
	mustHave(t, comment+log, false, githubtest.Token[1:])
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the easyconfig was run")
	}
}

func TestPRTextDoesNotBecomeWorkflowCommands(t *testing.T) {
	const planted = "\n::error::PLANTED\r::error::PLANTED ##[error]PLANTED"
	p := newProposal(t, map[string]string{wrenFile("1.1"): wrenText("2.0", "x = '''\n::error::PLANTED\n'''\n")})
	p.Write(wrenFile("2.0"+planted), wrenText("2.0", "x = '''\n::error::PLANTED\n'''\nmodloadmsg = '''"+planted+"'''\n"))
	_, log := p.post()
	for _, format := range []string{"text", "markdown", "json"} {
		stdout, stderr := p.pr("analyze", "--base=develop", "--format="+format)
		log += stdout + stderr
	}
	mustHave(t, log, true, "PLANTED")
	for line := range strings.FieldsFuncSeq(log, func(c rune) bool { return c == '\n' || c == '\r' }) {
		ours := regexp.MustCompile(`^::(error|warning) file=`).MatchString(line)
		if !ours && (strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")) {
			t.Errorf("a runner would obey %q", line)
		}
	}
}

func TestPRLabels(t *testing.T) {
	const tree = "easybuild/easyconfigs/"
	software := func(name, toolchain, more string) string {
		return "name = '" + name + "'\nversion = '1'\ntoolchain = " + toolchain + "\n" + more
	}
	tests := []struct{ path, text, want string }{
		{wrenFile("1.0"), wrenText("1.0", "# not download_instructions\n"), "change"},
		{"a/Auk/Auk-1.eb", software("Auk", "SYSTEM", "download_instructions = 'Ask.'"), "manual_download, new"},
		{"a/Auk/Auk-1.eb", software("Auk", "SYSTEM", "sources = [{'download_instructions': 'Ask.'}]"), "manual_download, new"},
		{"a/Auk/Auk-1.eb", software("Auk", "{'name': 'intel-compilers', 'version': '2024.2.0'}", ""), "2024a, new"},
		{"a/Auk/Auk-1.eb", software("Auk", "{'name': 'GCCcore', 'version': '29.1.0'}", ""), "2039.1, new"},
		{"a/Auk/Auk-1.eb", software("Auk", "{'name': 'foss', 'version': 'approved'}", ""), "new"},
		{"a/Auk/Auk-1-gompi-2023a.eb", "broken(", "2023a, new"},
		{wrenFolder + "Wren_fix.patch", "", "none"},
	}
	p := newProposal(t, map[string]string{
		tree + "g/GCCcore/GCCcore-29.1.0.eb": "name = 'GCCcore'\nversion = '29.1.0'\ntoolchain = SYSTEM",
		tree + "g/GCC/GCC-29.1.0.eb":         "name = 'GCC'\nversion = '29.1.0'\ntoolchain = SYSTEM\ndependencies = [('GCCcore', version)]",
		tree + "g/gompi/gompi-2039.1.eb":     "name = 'gompi'\nversion = '2039.1'\ntoolchain = SYSTEM\ndependencies = [('GCC', '29.1.0')]",
	})
	for _, test := range tests {
		p.Git("reset", "--hard", "develop")
		p.Write(tree+strings.TrimPrefix(test.path, tree), test.text)
		p.Commit()
		stdout, _ := p.pr("analyze", "--base=develop")
		mustHave(t, stdout, true, "Labels: "+test.want+"\n")
	}
}

func TestPRStatus(t *testing.T) {
	p := newProposal(t, nil)
	for _, result := range []string{"**FAILED**\nBuild succeeded for 0", "**SUCCESS**\nBuild succeeded for 2"} {
		p.api.Add("tester", "Test report by @tester\n"+result+" out of 2 (2 easyconfigs in total)\n"+
			"n1 - Linux | @all, x86_64, Chip, 1 x NVIDIA NVIDIA T4, 550.1, Python 3.9.1\n"+
			"See https://example.org/(1) for a full test report.")
	}
	for format, want := range map[string]string{
		"text": "n1    passed  2/2     Linux | @all  x86_64 Chip  1 x NVIDIA T4, 550.1  tester  -      https://example.org/(1)\n",
		"markdown": "| `n1` | passed | 2/2 | `Linux ¦ @all` | `x86_64 Chip` | `1 x NVIDIA T4, 550.1` | `tester` | - | " +
			"[full report](https://example.org/%281%29) |\n",
		"json": `"success": true`,
	} {
		stdout, _ := p.pr("status", "--pr=7", "--format="+format)
		mustHave(t, stdout, true, want)
		mustHave(t, stdout, false, "FAILED")
	}
}

// BenchmarkPRAnalyze reviews a pull request that adds 100 of the newest files of the tree in EBSMITH_BENCH_TREE.
func BenchmarkPRAnalyze(b *testing.B) {
	const files = 100
	dir := os.Getenv("EBSMITH_BENCH_TREE")
	if dir == "" {
		b.Skip("needs a tree of easyconfigs in EBSMITH_BENCH_TREE")
	}
	p := newProposal(b, nil)
	if err := os.CopyFS("easybuild/easyconfigs", os.DirFS(dir)); err != nil {
		b.Fatal(err)
	}
	recent, _ := fs.Glob(os.DirFS("."), "easybuild/easyconfigs"+"/*/*/*-202[45][ab]*.eb")
	cores, _ := fs.Glob(os.DirFS("."), "easybuild/easyconfigs"+"/*/*/*-GCC*-14.*.eb")
	if recent = append(recent, cores...); len(recent) < files {
		b.Fatalf("the tree has only %d recent files", len(recent))
	}
	p.Git("add", "-A")
	for i := range files {
		p.Git("rm", "--cached", recent[i*len(recent)/files])
	}
	p.Git("commit", "-m", "Add the tree")
	p.Git("branch", "-f", "develop")
	p.Commit()
	p.Git("repack", "-adq") // as in a fresh clone
	for b.Loop() {
		stdout, _ := p.pr("analyze", "--base=develop", "--format=json")
		var result struct{ Files []struct{} }
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Files) < files {
			b.Fatalf("%d files reviewed: %v", len(result.Files), err)
		}
	}
}

func TestTheDefaultBase(t *testing.T) {
	p := newProposal(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.Commit()
	_, notes := p.pr("analyze")
	mustHave(t, notes, true, "comparing with develop;")

	p.Git("update-ref", "refs/remotes/upstream/develop", "develop")
	_, notes = p.pr("analyze")
	mustHave(t, notes, true, "comparing with upstream/develop;")

	// A workflow's base wins, in the form that was fetched. This one has the file already.
	p.Git("update-ref", "refs/remotes/origin/release", "HEAD")
	t.Setenv("GITHUB_BASE_REF", "release")
	comment, notes := p.pr("analyze")
	mustHave(t, comment+notes, false, "Wren-2.0.eb", "comparing with")

	t.Setenv("GITHUB_BASE_REF", "")
	p.Git("update-ref", "-d", "refs/remotes/upstream/develop")
	p.Git("branch", "-m", "develop", "trunk")
	var refusal strings.Builder
	if status := Run(t.Context(), []string{"pr", "analyze"}, io.Discard, &refusal); status != statusFailure {
		t.Errorf("status %d", status)
	}
	mustHave(t, refusal.String(), true, "with --base")
}
