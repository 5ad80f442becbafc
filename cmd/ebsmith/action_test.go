package main

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git/gittest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github/githubtest"
)

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []actionStep }
}

type actionStep struct {
	Name, ID, If, Uses, Run string
	Dir                     string `yaml:"working-directory"`
	With, Env               map[string]string
}

func repositoryFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readAction(t *testing.T) (action actionFile) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(repositoryFile(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	return action
}

// A runner carries out the steps of a composite action as GitHub's does.
type runner struct {
	t         *testing.T
	workspace string
	env       []string
	context   map[string]string // what expressions can name
	cached    map[string]bool
	log       strings.Builder
}

func (r *runner) expand(s string) string {
	return regexp.MustCompile(`\$\{\{ .*? \}\}`).ReplaceAllStringFunc(s, func(expression string) (value string) {
		for term := range strings.SplitSeq(strings.Trim(expression, "${} "), " || ") {
			named, known := r.context[term]
			if strings.HasPrefix(term, "'") {
				named = strings.Trim(term, "'")
			} else if !known && !strings.HasPrefix(term, "steps.") { // a step that is skipped has no outputs
				r.t.Fatalf("%s names nothing", expression)
			}
			value = cmp.Or(value, named)
		}
		return value
	})
}

func (r *runner) holds(condition string) bool {
	for term := range strings.SplitSeq(condition, " && ") {
		if f := strings.Fields(term); len(f) > 0 && (r.context[f[0]] == strings.Trim(f[2], "'")) != (f[1] == "==") {
			return false
		}
	}
	return true
}

// run returns the name of the step that failed, if any.
func (r *runner) run(action actionFile, with map[string]string) (failed string) {
	r.log.Reset()
	maps.DeleteFunc(r.context, func(name, _ string) bool { return strings.HasPrefix(name, "steps.") })
	// A pull request has a cache of its own, and sees that of the default branch.
	event := r.context["github.event_name"]
	scope := map[string]string{"pull_request": "merge "}[event]
	for name, input := range action.Inputs {
		r.context["inputs."+name] = cmp.Or(with[name], r.expand(input.Default))
	}
	for _, step := range action.Runs.Steps {
		switch {
		case !r.holds(step.If):
		case strings.HasPrefix(step.Uses, "actions/cache/restore@"):
			key := r.expand(step.With["key"])
			r.context["steps."+step.ID+".outputs.cache-hit"] = fmt.Sprint(r.cached[key] || r.cached[scope+key])
		case strings.HasPrefix(step.Uses, "actions/cache/save@"):
			if event == "workflow_run" || event == "pull_request_target" {
				r.t.Errorf("a run for %s may only read the cache", event)
			}
			r.cached[scope+r.expand(step.With["key"])] = true
		case step.Run != "" && !r.script(step):
			return step.Name
		}
	}
	return ""
}

func (r *runner) script(step actionStep) (ok bool) {
	if strings.Contains(step.Run, "${{") {
		r.t.Errorf("the step %q pastes an expression into its script", step.Name)
	}
	outputs := filepath.Join(r.t.TempDir(), "outputs")
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	if cmd.Dir = r.expand(step.Dir); !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(r.workspace, cmd.Dir)
	}
	cmd.Env = append(slices.Clone(r.env), "GITHUB_OUTPUT="+outputs)
	for name, value := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expand(value))
	}
	fmt.Fprintln(&r.log, "step:", step.Name)
	cmd.Stdout, cmd.Stderr = &r.log, &r.log
	err := cmd.Run()
	written, _ := os.ReadFile(outputs)
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		r.context["steps."+step.ID+".outputs."+name] = value
	}
	return err == nil
}

// gitCredentials is the token as git sends it.
func gitCredentials() string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + githubtest.Token))
}

// shallowCheckout serves a private repository in which pull request 7 left develop two
// commits ago, and returns a checkout as actions/checkout leaves it, with the server's address.
func shallowCheckout(t *testing.T) (dir, serverURL string) {
	const wren = "name = 'Wren'\nversion = '%s'\ntoolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n"
	origin := gittest.New(t)
	origin.Write("easybuild/easyconfigs/w/Wren/Wren-1.0-GCCcore-13.3.0.eb", fmt.Sprintf(wren, "1.0"))
	origin.Commit()
	origin.Git("checkout", "--detach")
	origin.Write("easybuild/easyconfigs/w/Wren/Wren-2.0-GCCcore-13.3.0.eb", fmt.Sprintf(wren, "2.0"))
	origin.Commit()
	origin.Git("update-ref", "refs/pull/7/head", "HEAD")
	origin.Git("checkout", "develop")
	origin.Commit()
	origin.Commit()

	git, _ := exec.LookPath("git")
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + origin.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Equal(r.Header.Values("Authorization"), []string{"Basic " + gitCredentials()}) {
			http.Error(w, "one token, please", http.StatusBadRequest)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	dir = t.TempDir()
	origin.Git("clone", "--depth=1", "file://"+origin.Dir, dir)
	origin.Git("-C", dir, "remote", "set-url", "origin", server.URL+"/.git")
	origin.Git("-C", dir, "config", "http."+server.URL+"/.extraheader", "Authorization: Basic "+gitCredentials())
	return dir, server.URL
}

func newRunner(t *testing.T, api *githubtest.Server, summary string) *runner {
	workspace, serverURL := shallowCheckout(t)
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return &runner{
		t: t, workspace: workspace, cached: map[string]bool{},
		env: append(os.Environ(),
			"GITHUB_ACTIONS=true", "GITHUB_API_URL="+api.URL, "GITHUB_SERVER_URL="+serverURL,
			"GITHUB_REPOSITORY="+githubtest.Repository, "GITHUB_STEP_SUMMARY="+summary,
			"GITHUB_EVENT_PATH="+filepath.Join(source, "golden/testdata/pull_request_event.json"),
			"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+t.TempDir()),
		context: map[string]string{
			"github.token": githubtest.Token, "github.action_path": source, "github.event_name": "pull_request",
			"github.event.pull_request.number": "7", "github.event.pull_request.base.ref": "develop",
		},
	}
}

func TestAction(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || testing.Short() {
		t.Skip("needs bash, and builds the program")
	}
	t.Parallel()
	action, api, summary := readAction(t), githubtest.New(t), filepath.Join(t.TempDir(), "summary.md")
	r := newRunner(t, api, summary)
	expect := func(with map[string]string, failure, comment string, logged ...string) {
		t.Helper()
		var failed string
		api.Serve(func() { failed = r.run(action, with) })
		if got := r.expand(action.Outputs["comment"].Value); failed != failure || got != comment {
			t.Fatalf("with %v: %q failed and the comment is %s, want %q and %s\n%s", with, failed, got, failure, comment, &r.log)
		}
		written, _ := os.ReadFile(summary)
		all := r.log.String() + string(written)
		for _, part := range append(logged, "Diff against <code>Wren-1.0-GCCcore-13.3.0.eb</code>") {
			if !strings.Contains(all, part) {
				t.Errorf("with %v: %q is not in\n%s", with, part, all)
			}
		}
		if strings.Contains(all, githubtest.Token) || strings.Contains(all, gitCredentials()) {
			t.Errorf("the token shows in\n%s", all)
		}
	}

	expect(nil, "", "created", "step: Build", "::error file=easybuild/easyconfigs/w/Wren/Wren-2.0-GCCcore-13.3.0.eb,")
	for name, output := range action.Outputs {
		if r.expand(output.Value) == "" {
			t.Errorf("the output %s is empty", name)
		}
	}
	if got := r.expand(action.Outputs["labels"].Value); got != `["2024a","update"]` || len(api.Labels) != 2 {
		t.Errorf("labels %s, set as %q", got, api.Labels)
	}
	expect(map[string]string{"fail-on-error": "true", "order": "newest"}, "Fail on lint errors", "unchanged")
	if strings.Contains(r.log.String(), "step: Build") {
		t.Error("the program was built again")
	}
	api.Comments, api.Labels, api.Writes = nil, nil, 0
	if expect(map[string]string{"comment": "false", "labels": "false"}, "", "skipped"); api.Writes != 0 {
		t.Errorf("%d writes with both turned off", api.Writes)
	}
	api.ReadOnly = true
	expect(nil, "", "skipped", "the report is in the job summary")
	expect(map[string]string{"pr": "$(false)"}, "Fetch the pull request and its base", "skipped", "has no pull request")

	// Without the Action's flags, all comes from the environment and the event.
	api.ReadOnly = false
	bare := actionStep{Run: `GITHUB_TOKEN=` + githubtest.Token + ` "$BINARY" pr comment --head refs/ebsmith/head`,
		Env: map[string]string{"BINARY": action.Outputs["binary"].Value}}
	var passed bool
	if api.Serve(func() { passed = r.script(bare) }); !passed || len(api.Comments) != 1 {
		t.Errorf("%d comments after\n%s", len(api.Comments), &r.log)
	}
}

// on starts another event, whose pull request the context names or not.
func (r *runner) on(event, payload string) {
	path := filepath.Join(r.t.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(payload), 0o644); err != nil {
		r.t.Fatal(err)
	}
	r.env, r.context["github.event_name"] = append(r.env, "GITHUB_EVENT_PATH="+path), event
	r.context["github.event.pull_request.number"], r.context["github.event.pull_request.base.ref"] = "", ""
	if strings.HasPrefix(event, "pull_request") {
		r.context["github.event.pull_request.number"], r.context["github.event.pull_request.base.ref"] = "7", "develop"
	}
}

func TestActionOnEachEvent(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || testing.Short() {
		t.Skip("needs bash, and builds the program")
	}
	t.Parallel()
	action, api := readAction(t), githubtest.New(t)
	api.Pulls = []githubtest.Pull{{Number: githubtest.Number, Head: "me:wren", Commit: "c0ffee"}}
	r := newRunner(t, api, filepath.Join(t.TempDir(), "summary.md"))
	const run = `{"workflow_run": {"head_branch": "wren", "head_sha": %q, "head_repository": {"full_name": "me/easyconfigs"}}}`
	check := map[string]string{"comment": "false", "labels": "false", "fail-on-error": "true"}
	for i, c := range []struct {
		event, payload  string
		with            map[string]string
		builds          bool
		failed, comment string
	}{
		{"pull_request", "{}", check, true, "Fail on lint errors", "skipped"},
		{"pull_request", "{}", check, false, "Fail on lint errors", "skipped"},
		{"workflow_run", fmt.Sprintf(run, "c0ffee"), nil, true, "", "created"},
		{"push", "{}", map[string]string{"review": "false", "fail-on-error": "true"}, true, "", "skipped"},
		{"workflow_run", fmt.Sprintf(run, "older"), nil, false, "", "skipped"},
		{"pull_request_target", "{}", map[string]string{"only-new": "true"}, false, "", "unchanged"},
	} {
		var failed string
		r.on(c.event, c.payload)
		api.Serve(func() { failed = r.run(action, c.with) })
		if failed != c.failed || r.expand(action.Outputs["comment"].Value) != c.comment || strings.Contains(r.log.String(), "step: Build") != c.builds {
			t.Errorf("run %d, for %s: %q failed, and the comment is %s\n%s", i+1, c.event, failed, r.expand(action.Outputs["comment"].Value), &r.log)
		}
	}
}

func TestActionPageNamesAllInputsAndOutputs(t *testing.T) {
	action, page := readAction(t), repositoryFile(t, "docs/pr.md")
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(action.Inputs)), maps.Keys(action.Outputs)) {
		if !strings.Contains(page, "\n| `"+name+"` |") {
			t.Errorf("no table has %s", name)
		}
	}
}

// TestActionPageWorkflows points the workflows at a copy of the Action, so that their inputs are checked too.
func TestActionPageWorkflows(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("needs actionlint")
	}
	repo := gittest.New(t)
	repo.Write("ebsmith/action.yml", repositoryFile(t, "action.yml"))
	workflows := regexp.MustCompile("(?s)```yaml\n(name: .*?)```").FindAllStringSubmatch(repositoryFile(t, "docs/guides/automation.md"), -1)
	for i, workflow := range workflows {
		repo.Write(fmt.Sprintf(".github/workflows/%d.yml", i), strings.ReplaceAll(workflow[1], "your-org/ebsmith@main", "./ebsmith"))
	}
	cmd := exec.Command("actionlint")
	cmd.Dir = repo.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("actionlint: %v\n%s", err, out)
	}
}
