package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github/githubtest"
)

const (
	fix      = wrenFolder + "Wren-1.0_fix.patch"
	fixText  = "Fix it\nAuthor: me\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"
	tools    = "moduleclass = 'tools'"
	reviewed = "moduleclass = 'lib'"
)

var patched = fmt.Sprintf("\npatches = ['Wren-1.0_fix.patch']\nchecksums = ['%x']\n", sha256.Sum256([]byte(fixText)))

func newContributor(t *testing.T, base map[string]string) *proposal {
	p := newProposal(t, base)
	p.withFork()
	return p
}

func (p *proposal) edit(name, old, now string) {
	p.t.Helper()
	text, _ := os.ReadFile(name)
	mustHave(p.t, string(text), true, old)
	p.Write(name, strings.Replace(string(text), old, now, 1))
}

// branch returns that of the latest pull request.
func (p *proposal) branch() string {
	_, branch, _ := strings.Cut(p.api.Pulls[len(p.api.Pulls)-1].Head, ":")
	return branch
}

// elsewhere has somebody else commit to a remote's branch. The checkout does not hear of it.
func (p *proposal) elsewhere(remote, branch string, change func()) {
	mine, address, theirs := p.Dir, p.Git("remote", "get-url", remote), p.t.TempDir()
	p.Git("clone", "--branch", branch, address, theirs)
	p.Dir = theirs
	p.t.Chdir(theirs)
	change()
	p.Commit()
	p.Git("push")
	p.Dir = mine
	p.t.Chdir(mine)
}

func (p *proposal) inFork(args ...string) string {
	return p.Git(append([]string{"-C", p.Git("remote", "get-url", "fork")}, args...)...)
}

func (p *proposal) sent(name string) string { return p.inFork("show", p.branch()+":"+name) }

// mustPublish compares all that the fork has got beyond its develop, commit by commit.
func (p *proposal) mustPublish(paths ...string) {
	p.t.Helper()
	if got := strings.Fields(p.inFork("log", "--format=", "--name-only", "--branches", "^develop")); fmt.Sprint(got) != fmt.Sprint(paths) {
		p.t.Errorf("published %q, want %q", got, paths)
	}
}

func TestPROpenKeepsWhatTheBaseGained(t *testing.T) {
	for name, file := range map[string]string{"in place": wrenFile("1.0"), "a copy": "draft.eb"} {
		t.Run(name, func(t *testing.T) {
			p := newContributor(t, nil)
			p.elsewhere("upstream", "develop", func() { p.edit(wrenFile("1.0"), tools, reviewed) })
			if file != wrenFile("1.0") {
				p.Git("pull", "upstream", "develop")
			}
			p.Write(file, wrenText("1.0", ""))
			mustHave(t, p.open(statusFailure, file, "-m", "Nothing"), true, "nothing to commit")
			p.edit(file, "small", "tiny")
			p.open(statusDone, file, "-m", "Describe")
			p.edit(file, "tiny", "little")
			p.open(statusDone, file, "--pr=100", "-m", "Describe again")
			mustHave(t, p.sent(wrenFile("1.0")), true, reviewed, "little")
		})
	}
}

func TestPROpenRefusesConflicts(t *testing.T) {
	for want, change := range map[string]func(*proposal){
		"conflicts with":  func(p *proposal) { p.edit(wrenFile("1.0"), "small", "big") },
		"has lost":        func(p *proposal) { p.Git("mv", wrenFile("1.0"), wrenFile("1.1")) },
		"has got another": func(p *proposal) { p.Write(wrenFile("2.0"), wrenText("2.0", "\nmaxparallel = 1\n")) },
	} {
		t.Run(want, func(t *testing.T) {
			p := newContributor(t, nil)
			p.elsewhere("upstream", "develop", func() { change(p) })
			p.edit(wrenFile("1.0"), "small", "tiny")
			p.Write(wrenFile("2.0"), wrenText("2.0", ""))
			mustHave(t, p.open(statusFailure, "--force", "-m", "Describe"), true, want, "git pull upstream develop")
			p.mustPublish()
		})
	}
}

func TestPROpenKeepsAReviewersCommits(t *testing.T) {
	p, file := newContributor(t, nil), wrenFile("2.0")
	more := func(want int) string { return p.open(want, "--pr=100", "--force", "-m", "More") }
	p.Write(file, wrenText("2.0", patched))
	p.Write(fix, fixText)
	p.Write(wrenFile("3.0"), wrenText("3.0", ""))
	p.open(statusDone, "--force")
	p.elsewhere("fork", p.branch(), func() {
		p.edit(file, tools, reviewed)
		p.Git("rm", wrenFile("3.0"))
		p.Git("mv", fix, wrenFolder+"Wren-2.0_fix.patch")
		p.edit(file, "1.0_fix", "2.0_fix")
	})
	mustHave(t, more(statusFailure), true, "nothing to commit")
	// The last edit takes the others back.
	for _, word := range [][2]string{{"small", "tiny"}, {"tiny", "little"}, {"little", "small"}} {
		p.edit(file, word[0], word[1])
		more(statusDone)
		mustHave(t, p.sent(file), true, reviewed, word[1], "2.0_fix")
		mustHave(t, p.inFork("ls-tree", "-r", p.branch()), false, "3.0", "1.0_fix")
	}
	p.edit(file, tools, "moduleclass = 'bio'")
	mustHave(t, more(statusFailure), true, "conflicts with one that pull request 100 has gained")

	p.Git("clean", "-f")
	p.Git("pull", "fork", p.branch())
	p.edit(file, reviewed, tools)
	more(statusDone)
	mustHave(t, p.sent(file), true, tools)
}

func TestPROpenKeepsAReviewersCommitWithoutARecord(t *testing.T) {
	p, file := newContributor(t, nil), wrenFile("2.0")
	p.Write(file, wrenText("2.0", ""))
	p.open(statusDone)
	p.Git("update-ref", "-d", p.Git("for-each-ref", "--format=%(refname)", "refs/ebsmith/sent"))
	p.elsewhere("fork", p.branch(), func() { p.edit(file, tools, reviewed) })
	p.edit(file, "small", "tiny")
	p.open(statusDone, "--pr=100", "-m", "Describe")
	mustHave(t, p.sent(file), true, reviewed, "tiny")
}

func TestPROpenPublishesOnlyTheUsersEasyconfigs(t *testing.T) {
	p := newContributor(t, nil)
	p.Git("checkout", "develop")
	p.Write(wrenFile("1.1"), wrenText("1.1", ""))
	p.edit(wrenFile("1.0"), tools, reviewed)
	p.Commit()
	p.addRemote("origin", "site/private")
	p.Write(wrenFile("1.2"), wrenText("1.2", ""))
	p.Commit()
	p.Git("checkout", "-B", "proposal")
	p.Git("remote", "remove", "upstream")
	p.Write("licence.txt", "private")
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.Commit()
	p.edit(wrenFile("1.0"), "small", "tiny")
	p.Write("scratch.eb", "not even Python (")
	p.Write(wrenFolder+"try.eb", wrenText("3.0", ""))
	p.Write("0001-key.patch", fixText)
	p.Write(fix, fixText)
	p.Write("private/Wren-4.0.txt", wrenText("4.0", ""))
	p.Link(wrenFile("4.0"), filepath.Join(p.Dir, "private/Wren-4.0.txt"))
	p.Write("private/Wren/Wren-5.0.eb", wrenText("5.0", ""))
	p.Link("easybuild/easyconfigs/x", filepath.Join(p.Dir, "private"))
	for _, name := range []string{"0001-key.patch", wrenFile("4.0"), "easybuild/easyconfigs/x/Wren/Wren-5.0.eb"} {
		mustHave(t, p.open(statusFailure, name, "--remote=fork", "-m", "Send"), true, "cannot send "+name)
	}
	mustHave(t, p.open(statusDone, "--remote=fork", "-m", "Send"), true, "Wren-1.1.eb", "Wren-1.2.eb", "scratch.eb is left out", "try.eb is left out")
	p.mustPublish(wrenFile("1.0"), wrenFile("2.0"))
	mustHave(t, p.sent(wrenFile("1.0")), true, tools, "tiny")
}

func TestPROpenLeavesOutASitesCommitsAfterAPull(t *testing.T) {
	p := newContributor(t, nil)
	p.Git("checkout", "develop")
	p.Write(wrenFile("1.1"), wrenText("1.1", ""))
	p.edit(wrenFile("1.0"), tools, reviewed)
	p.Commit()
	p.addRemote("origin", "site/private")
	p.elsewhere("upstream", "develop", func() { p.Write(wrenFile("1.2"), wrenText("1.2", "")) })
	p.Git("pull", "--no-rebase", "--no-edit", "upstream", "develop")
	p.Git("push", "--force", "fork", "upstream/develop:develop")
	p.edit(wrenFile("1.1"), "small", "tiny")
	mustHave(t, p.open(statusFailure, "-m", "Describe"), true, "comes from another branch than develop")
	p.edit(wrenFile("1.1"), "tiny", "small")
	p.edit(wrenFile("1.0"), "small", "tiny")
	p.edit(wrenFile("1.2"), "small", "tiny")
	p.open(statusDone, "-m", "Describe")
	p.mustPublish(wrenFile("1.0"), wrenFile("1.2"))
	mustHave(t, p.sent(wrenFile("1.0")), true, tools, "tiny")
}

func TestPROpenFollowsNoLinkToAPatch(t *testing.T) {
	p := newContributor(t, nil)
	p.Write("private/Wren-1.0_fix.patch", fixText)
	p.Link(fix, filepath.Join(p.Dir, "private/Wren-1.0_fix.patch"))
	p.Link(wrenFolder+"more", filepath.Join(p.Dir, "private"))
	p.Write(wrenFile("2.0"), wrenText("2.0", "\npatches = ['Wren-1.0_fix.patch', 'more/Wren-1.0_fix.patch']\n"))
	p.open(statusDone, "--force")
	p.mustPublish(wrenFile("2.0"))
}

func TestPROpenTakesAPatchThatTheBaseUses(t *testing.T) {
	p := newContributor(t, map[string]string{wrenFile("1.0"): wrenText("1.0", patched), fix: fixText})
	p.edit(fix, "Fix it", "Fix the build")
	p.open(statusDone, "--force", "-m", "Explain")
	p.mustPublish(fix)
}

func TestPROpenStopsWithoutTheBase(t *testing.T) {
	p := newContributor(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	if err := os.RemoveAll(p.Git("remote", "get-url", "upstream")); err != nil {
		t.Fatal(err)
	}
	mustHave(t, p.open(statusDone, "--dry-run"), true, "upstream/develop stands in")
	mustHave(t, p.open(statusFailure, "--force"), true, "cannot fetch develop of "+githubtest.Repository)
	p.mustPublish()
}

func TestPROpenInAShallowClone(t *testing.T) {
	p := newContributor(t, nil)
	upstream, fork, clone := p.Git("remote", "get-url", "upstream"), p.Git("remote", "get-url", "fork"), t.TempDir()
	p.elsewhere("upstream", "develop", func() { p.Write("README", "") })
	p.Git("push", fork, p.Git("rev-parse", "develop")+":refs/heads/develop")
	p.Git("clone", "--depth=1", "--branch=develop", "file://"+upstream, clone)
	settings, _ := os.ReadFile(".git/config")
	p.Dir = clone
	t.Chdir(clone)
	p.Write(".git/config", string(settings))
	p.elsewhere("upstream", "develop", func() { p.edit(wrenFile("1.0"), tools, reviewed) })
	p.Git("-C", upstream, "push", fork, "develop") // on GitHub, a fork has the repository's objects
	p.edit(wrenFile("1.0"), "small", "tiny")
	p.open(statusDone, "-m", "Describe")
	p.mustPublish(wrenFile("1.0"))
	mustHave(t, p.sent(wrenFile("1.0")), true, reviewed, "tiny")
}

func TestPROpenPushesWhereGitWould(t *testing.T) {
	for _, key := range []string{"remote.pushDefault", "branch.proposal.pushRemote", "remote.fork.pushurl"} {
		t.Run(key, func(t *testing.T) {
			p, value := newContributor(t, nil), "team"
			team := p.addRemote("team", "team/easyconfigs")
			if key == "remote.fork.pushurl" {
				value = server + "team/easyconfigs.git"
			}
			p.Git("config", key, value)
			p.Write(wrenFile("2.0"), wrenText("2.0", ""))
			p.open(statusDone)
			p.edit(wrenFile("2.0"), "small", "tiny")
			p.open(statusDone, "--pr=100", "-m", "Describe")
			mustHave(t, p.api.Pulls[0].Head, true, "team:")
			mustHave(t, p.Git("-C", team, "show", p.branch()), true, "tiny")
			p.mustPublish()
		})
	}
}

func TestPROpenWithAutoCRLF(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	p := newContributor(t, map[string]string{fix: crlf(fixText)})
	p.Git("config", "core.autocrlf", "true")
	p.Write(wrenFile("1.0"), crlf(wrenText("1.0", "")))
	p.Write(wrenFile("2.0"), crlf(wrenText("2.0", patched)))
	p.open(statusDone, "--force", wrenFile("1.0"), wrenFile("2.0"))
	p.mustPublish(wrenFile("2.0"))
	mustHave(t, p.sent(wrenFile("2.0")), false, "\r")
}

func TestPROpenDoesNotSendAnEditorsLineEnds(t *testing.T) {
	p := newContributor(t, nil)
	p.elsewhere("upstream", "develop", func() { p.edit(wrenFile("1.0"), tools, reviewed) })
	p.Write(wrenFile("1.0"), strings.NewReplacer("\n", "\r\n", "small", "tiny").Replace(wrenText("1.0", "")))
	p.open(statusDone, "-m", "Reword")
	mustHave(t, p.sent(wrenFile("1.0")), true, "tiny", reviewed)
	mustHave(t, p.sent(wrenFile("1.0")), false, "\r")
}

func TestPROpenTellsWhyItStops(t *testing.T) {
	p := newContributor(t, nil)
	script := func(path, text string) {
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("EBSMITH_FORCE", "true")
	p.Write(wrenFile("2.0"), wrenText("2.0", "\nconfgopts = ''\n"))
	mustHave(t, p.open(statusOpen), true, "nothing is pushed")

	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	for _, hook := range []string{".git/hooks/pre-push", p.Git("remote", "get-url", "fork") + "/hooks/pre-receive"} {
		script(hook, "echo Checking; echo Sign your commits; exit 1")
		mustHave(t, p.open(statusFailure), true, "Sign your commits")
		script(hook, "")
	}

	p.api.Intercept = func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if r.Method != http.MethodPost {
			api.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, `{"message": "Validation Failed", "errors": [{"message": "No commits"}, {"field": "head", "code": "invalid"}, "Too long"]}`)
	}
	mustHave(t, p.open(statusOpen), true, "No commits", "head invalid", "Too long")

	script(".git/hooks/pre-push", "echo \"cannot reach 'https://opensesame@example.invalid/me/r.git'\"; exit 1")
	mustHave(t, p.open(statusFailure), false, "opensesame")

	bin := t.TempDir()
	git, _ := exec.LookPath("git")
	script(bin+"/git", `case "$*" in *version) echo git version 2.18.4;; *) exec `+git+` "$@";; esac`)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	mustHave(t, p.open(statusFailure), true, "needs git 2.27 or later", "is 2.18")
}

func TestPROpenKeepsPullRequestsApart(t *testing.T) {
	p := newContributor(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.Write(wrenFile("3.0"), wrenText("3.0", ""))
	p.open(statusDone, wrenFile("2.0"))
	first := p.branch()
	p.Write(wrenFile("4.0"), wrenText("4.0", ""))
	p.open(statusDone, wrenFile("4.0"))
	p.Write(wrenFile("5.0"), wrenText("5.0", ""))
	for _, word := range [][2]string{{"small", "tiny"}, {"tiny", "little"}} {
		p.edit(wrenFile("2.0"), word[0], word[1])
		mustHave(t, p.open(statusDone, "--pr=100", "-m", "More"), true, "Wren-3.0.eb is left out", "Wren-4.0.eb is left out")
	}
	files := p.inFork("ls-tree", "-r", "--name-only", first)
	mustHave(t, files, true, "Wren-2.0", "Wren-5.0")
	mustHave(t, files, false, "Wren-3.0", "Wren-4.0", "set-aside")

	p.open(statusDone, "--pr=100", wrenFile("3.0"))
	p.edit(wrenFile("3.0"), "small", "tiny")
	p.open(statusDone, "--pr=100", "-m", "More")
	mustHave(t, p.inFork("show", first+":"+wrenFile("3.0")), true, "tiny")
}

func TestPROpenWithAChangeTakenBack(t *testing.T) {
	p := newContributor(t, nil)
	p.edit(wrenFile("1.0"), "small", "tiny")
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.open(statusDone, "-m", "Describe")

	// A checkout that was tidied takes nothing back.
	p.Git("checkout", ".")
	p.Git("clean", "-f")
	mustHave(t, p.open(statusFailure, "--pr=100", "-m", "More"), true, "keeps its change to Wren-1.0.eb", "Wren-2.0.eb stays in pull request 100")

	p.Git("pull", "fork", p.branch())
	p.edit(wrenFile("1.0"), "tiny", "small")
	p.open(statusDone, "--pr=100", "-m", "Take it back")
	mustHave(t, p.sent(wrenFile("1.0")), true, "small")
}

func TestPROpenForgetsAMergedPullRequest(t *testing.T) {
	p := newContributor(t, nil)
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	p.open(statusDone)
	p.Git("clean", "-f")
	p.Git("pull", "fork", p.branch())
	p.Git("push", "upstream", "HEAD:develop")
	p.Write(wrenFile("3.0"), wrenText("3.0", ""))
	p.open(statusDone)
	p.edit(wrenFile("2.0"), "small", "tiny")
	p.open(statusDone, "--pr=101", "-m", "Describe")
	mustHave(t, p.sent(wrenFile("2.0")), true, "tiny")
}

func TestPROpenNamesWhatItDoesNotDelete(t *testing.T) {
	p := newContributor(t, nil)
	p.Git("rm", wrenFile("1.0"))
	p.Write(wrenFile("2.0"), wrenText("2.0", ""))
	mustHave(t, p.open(statusOpen), true, "deletes nothing, though the checkout lacks "+wrenFile("1.0"))
	p.mustPublish(wrenFile("2.0"))
}
