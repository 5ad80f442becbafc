package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/archive/archivetest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github/githubtest"
)

const server = "https://example.invalid/"

// addRemote makes a repository that has develop, and returns its folder.
func (p *proposal) addRemote(name, repository string) (folder string) {
	folder = p.t.TempDir()
	p.Git("init", "--bare", folder)
	p.Git("config", "url."+folder+".insteadOf", server+repository+".git")
	p.Git("remote", "add", name, server+repository+".git")
	p.Git("push", name, "develop")
	return folder
}

// withFork gives a proposal the remotes upstream and fork, and returns the latter's folder.
func (p *proposal) withFork() (fork string) {
	p.addRemote("upstream", githubtest.Repository)
	fork = p.addRemote("fork", "me/easyconfigs")
	p.Git("config", "user.name", "Test")
	p.Git("config", "user.email", "test@example.invalid")
	return fork
}

func (p *proposal) open(want int, args ...string) string {
	p.t.Helper()
	var out strings.Builder
	args = append([]string{"pr", "open", "--repo", githubtest.Repository}, args...)
	if status := Run(p.t.Context(), args, &out, &out); status != want {
		p.t.Fatalf("status %d, want %d: %s", status, want, &out)
	}
	return out.String()
}

func TestPROpen(t *testing.T) {
	p := newProposal(t, nil)
	fork, outside := p.withFork(), filepath.Join(t.TempDir(), "draft.eb")
	const more = "\nsource_urls = ['https://github.com/birds/wren/archive']\nsources = [V_VERSION_TAR_GZ]\nchecksums = ['" +
		"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef']\n\ndependencies = [('Auk', '1')]\n"
	if err := os.WriteFile(outside, []byte(strings.Replace(wrenText("2.0", more), "Bundle", "Tarball", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	p.Write("notes.txt", "staged, and not for upstream")
	p.Git("add", "notes.txt")
	before := p.Git("status", "--porcelain", "--branch")

	mustHave(t, p.open(statusOpen, outside), true, "no easyconfig provides Auk 1", "nothing is pushed")
	p.api.Pulls = []githubtest.Pull{
		{Number: 3, Title: "{lib}[system/system] Auk v1", Head: "other:auk", Files: []string{"easybuild/easyconfigs/a/Auk/Auk-1.eb"}},
		{Number: 4, Title: "{lib}[system/system] Wren v2.0", Head: "other:wren", Files: []string{wrenFile("2.0")}},
	}
	mustHave(t, p.open(statusOpen, outside), true, "Wren-2.0.eb is also added by #4")
	p.api.Pulls = p.api.Pulls[:1]
	mustHave(t, p.open(statusDone, outside, "--dry-run"), true, "commit: adding easyconfigs: Wren-2.0.eb\n  "+wrenFile("2.0"), "title: {tools}[system/system] Wren v2.0")
	if refs := p.Git("ls-remote", "fork", "*_new_pr_*"); refs != "" || p.api.Writes != 0 {
		t.Fatalf("%d writes, and the branches %s", p.api.Writes, refs)
	}

	// The reply to the first request is lost.
	p.api.Intercept = func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if r.Method == http.MethodPost {
			api.ServeHTTP(httptest.NewRecorder(), r)
			githubtest.Refuse(w, http.StatusBadGateway, "Server Error")
		} else {
			api.ServeHTTP(w, r)
		}
	}
	mustHave(t, p.open(statusDone, outside), true, "https://example.org/pull/101")
	opened := p.api.Pulls[len(p.api.Pulls)-1]
	mustHave(t, opened.Body, true, "- [ ] #3\n", "https://github.com/birds/wren/releases/tag/v2.0", "- `version`: `1.0` → `2.0`")
	if len(p.api.Pulls) != 2 || !strings.HasSuffix(opened.Head, "_new_pr_Wren20") || p.Git("status", "--porcelain", "--branch") != before {
		t.Errorf("opened %+v, and left\n%s", p.api.Pulls, p.Git("status"))
	}

	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	mustHave(t, p.open(statusFailure, "--pr=101"), true, "say what and why with --message")
	mustHave(t, p.open(statusFailure, "--pr=3", "-m", "Drop Auk"), true, "comes from other/easyconfigs")
	p.open(statusDone, "--pr=101", "-m", "Drop Auk")
	log := p.Git("-C", fork, "log", "--format=%s", "--name-only", strings.TrimPrefix(opened.Head, "me:"))
	mustHave(t, log, true, "Drop Auk\n\n"+wrenFile("2.0")+"\nadding easyconfigs: Wren-2.0.eb\n")
	mustHave(t, log, false, "notes.txt")
	if title, _ := p.pr("title"); title != "{tools}[system/system] Wren v2.0\n" {
		t.Errorf("the branch's title is %q", title)
	}
}

func TestPROpenOfflineAsksNothing(t *testing.T) {
	p := newProposal(t, nil)
	p.withFork()
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.api.Intercept = func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { t.Errorf("asked for %s", r.URL) }
	mustHave(t, p.open(statusDone, "--dry-run", "--offline"), true, "title: {tools}[system/system] Wren v2.0", "--offline forbids")
	mustHave(t, p.open(statusFailure, "--offline"), true, "needs --dry-run")
}

func TestPROpenJudgesTheSourcesOnDisk(t *testing.T) {
	p := newProposal(t, nil)
	p.withFork()
	more := "\nsource_urls = ['" + server + "']\nsources = [SOURCE_TAR]\nchecksums = ['" + strings.Repeat("5e", 32) + "']\n"
	p.Write(wrenFile("2.0"), strings.Replace(wrenText("2.0", more), "Bundle", "Tarball", 1))
	mustHave(t, p.open(statusDone, "--dry-run", "--sourcepath", t.TempDir()), false, "source-")

	sources := filepath.Dir(archivetest.Save(t, "Wren-2.0.tar", archivetest.Tar(t, map[string]string{"wren/README": ""})))
	mustHave(t, p.open(statusOpen, "--sourcepath", sources), true, "[source-checksum]", "nothing is pushed")
	mustHave(t, p.open(statusDone, "--dry-run", "--force", "--sourcepath", sources), false, sources)
}

func TestPROpenTakesTheTokenOfGH(t *testing.T) {
	p := newProposal(t, nil)
	p.withFork()
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	bin := t.TempDir()
	t.Setenv("GITHUB_TOKEN", "")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for _, c := range []struct {
		script string
		status int
	}{{"exit 1", statusFailure}, {"echo " + githubtest.Token, statusDone}} {
		if err := os.WriteFile(filepath.Join(bin, "gh"), []byte("#!/bin/sh\n"+c.script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		mustHave(t, p.open(c.status), false, githubtest.Token)
	}
}

func TestPRVerdict(t *testing.T) {
	const bundle = "\nexts_list = [('six', '1'), ('seven', '1')]\n"
	p := newProposal(t, map[string]string{
		wrenFile("3.0"):                        wrenText("3.0", bundle+"modloadmsg = 'Hello'\nmaxparallel = 1\n"),
		"easybuild/easyconfigs/a/Auk/Auk-1.eb": strings.ReplaceAll(wrenText("1", "dependencies = [('Wren', '1.0')]\n"), "Wren'\nv", "Auk'\nv"),
	})
	p.api.Pulls = []githubtest.Pull{{Number: 4, Title: "Wren again", Head: "other:wren", Files: []string{wrenFile("2.0")}}}
	p.Write(wrenFile("1.0"), strings.Replace(wrenText("1.0", ""), "['wren --help']", "[]", 1))
	p.Write(wrenFile("2.0"), wrenText("2.0", strings.Repeat("# a remark \n", 9)))
	comment, _ := p.post()
	verdict, _, _ := strings.Cut(comment, "<details>")
	mustHave(t, verdict, true, "`1.0` → `2.0`; **9 errors**", "**lacks** 2 extensions (`six`, `seven`) of `Wren-3.0.eb`", "**also added by** #4",
		"needed by 1 easyconfig", "**loses** 1 sanity check (`wren --help`)")
	if strings.Count(comment, "(trailing-whitespace)") != 1 {
		t.Errorf("repeats in\n%s", comment)
	}
}
