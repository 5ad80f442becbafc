package github

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github/githubtest"
)

const testMarker = "<!-- test -->"

// A thread is a pull request on a loopback server. Its client records pauses
// and does not sit them out.
type thread struct {
	*githubtest.Server
	t      *testing.T
	pull   *Conversation
	pauses []time.Duration
}

func newThread(t *testing.T) *thread {
	th := &thread{Server: githubtest.New(t), t: t}
	client, err := New(Options{BaseURL: th.URL, Token: githubtest.Token + "\n", MaxWait: 10 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	client.transport.backoff.Sleep = func(_ context.Context, pause time.Duration) error {
		th.pauses = append(th.pauses, pause)
		return nil
	}
	repository, err := client.Repository(githubtest.Repository)
	if err != nil {
		t.Fatal(err)
	}
	th.pull = repository.Conversation(githubtest.Number)
	return th
}

func (th *thread) try(text string) (Outcome, error) {
	return th.pull.SetComment(th.t.Context(), OwnComment{Marker: testMarker, Text: text})
}

// set sets our comment, and checks the outcome and the length of the thread.
func (th *thread) set(text string, want Outcome, comments int) {
	th.t.Helper()
	if got, err := th.try(text); got != want || err != nil || len(th.Comments) != comments {
		th.t.Fatalf("%s (%v) with %d comments, want %s with %d", got, err, len(th.Comments), want, comments)
	}
}

// failPosts hands the next n POST requests to fail.
func (th *thread) failPosts(n int, fail func(w http.ResponseWriter, carryOut func())) {
	th.Intercept = func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if r.Method != http.MethodPost || n == 0 {
			api.ServeHTTP(w, r)
			return
		}
		n--
		fail(w, func() { api.ServeHTTP(httptest.NewRecorder(), r) })
	}
}

func TestLifeOfAComment(t *testing.T) {
	for _, person := range []bool{false, true} {
		th := newThread(t)
		if th.Person = person; person {
			th.Writer = "maintainer"
		}
		for range 250 {
			th.Add("other[bot]", testMarker+"\ncopied")
		}
		th.Add(th.Writer, "another workflow quotes "+testMarker)
		th.set("", Absent, 251)
		th.set("first\n", Created, 252)
		th.set("first\n", Unchanged, 252)
		if th.Writes != 1 {
			t.Errorf("%d writes, want 1", th.Writes)
		}
		th.Add(th.Writer, testMarker+"\nfrom a job that ran at the same time")
		th.set("second "+githubtest.Token, Updated, 252)
		if got := th.Comments[251].Body; got != testMarker+"\nsecond ***" {
			t.Errorf("the comment is %q", got)
		}
		th.set("", Deleted, 251)
	}
}

func TestCommentsOfAnAppDoNotPileUp(t *testing.T) {
	th := newThread(t)
	th.Writer = "site-app[bot]"
	th.set("first", Created, 1)
	th.set("second", Created, 1)
	if !strings.HasSuffix(th.Comments[0].Body, "second") {
		t.Errorf("the comment is %q", th.Comments[0].Body)
	}
}

func TestFailedPost(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter, func()){
		"reply lost":      func(w http.ResponseWriter, carryOut func()) { carryOut(); w.WriteHeader(http.StatusBadGateway) },
		"connection lost": func(_ http.ResponseWriter, carryOut func()) { carryOut(); panic(http.ErrAbortHandler) },
		"request lost":    func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		t.Run(name, func(t *testing.T) {
			th := newThread(t)
			th.failPosts(2, fail)
			th.set("text", Created, 1)
		})
	}
	th := newThread(t)
	th.failPosts(100, func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusBadGateway) })
	if _, err := th.try("text"); !errors.Is(err, errNoAnswer) || th.Writes != 3 {
		t.Errorf("%v after %d writes", err, th.Writes)
	}
}

func TestRateLimits(t *testing.T) {
	const now = "Thu, 01 Jan 1970 00:01:00 GMT"
	tests := []struct {
		status int
		header http.Header
		want   []time.Duration
	}{
		{429, http.Header{"Retry-After": {"7"}}, []time.Duration{7 * time.Second, 7 * time.Second}},
		{403, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"89"}, "Date": {now}},
			[]time.Duration{30 * time.Second, 30 * time.Second}},
		{403, nil, []time.Duration{time.Minute, 2 * time.Minute}},
		{429, http.Header{"Retry-After": {"3600"}}, nil},
	}
	for _, test := range tests {
		th := newThread(t)
		th.failPosts(2, func(w http.ResponseWriter, _ func()) {
			for name, values := range test.header {
				w.Header()[name] = values
			}
			githubtest.Refuse(w, test.status, "You have exceeded a secondary rate limit")
		})
		_, err := th.try("text")
		if !slices.Equal(th.pauses, test.want) || errors.Is(err, ErrRateLimited) != (test.want == nil) {
			t.Errorf("%d %v: paused %v (%v), want %v", test.status, test.header, th.pauses, err, test.want)
		}
		if err == nil && th.Comments[0].Body != testMarker+"\ntext" {
			t.Errorf("the repeated request said %q", th.Comments[0].Body)
		}
	}
}

func TestLastRequestOfTheHourDoesNotFailTheNext(t *testing.T) {
	th := newThread(t)
	th.Intercept = func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/comments") {
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", "99999999999")
		}
		api.ServeHTTP(w, r)
	}
	th.set("text", Created, 1)
}

func TestRefusals(t *testing.T) {
	th := newThread(t)
	th.ReadOnly = true
	if _, err := th.try("text"); !errors.Is(err, ErrForbidden) {
		t.Errorf("read-only: %v", err)
	}
	th.pull.client.transport.token = "wrong_secret"
	if _, err := th.try("text"); err == nil || !strings.Contains(err.Error(), "Bearer ***") {
		t.Errorf("a server that repeats the token: %v", err)
	}
	if _, err := th.pull.client.Repository("../site"); err == nil {
		t.Error("a repository that is no OWNER/NAME passed")
	}
}

func TestTokenDoesNotFollowARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "" {
			t.Errorf("another host was sent %q", got)
		}
	}))
	defer elsewhere.Close()
	th := newThread(t)
	th.Intercept = func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, elsewhere.URL, http.StatusFound)
	}
	if _, err := th.pull.Comments(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestSetLabels(t *testing.T) {
	th := newThread(t)
	th.Labels = []string{"bug fix", "new", "Update"}
	th.failPosts(1, func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusBadGateway) })
	for range 2 {
		err := th.pull.SetLabels(t.Context(), []string{"update", "2024a"}, func(name string) bool { return name != "bug fix" })
		if want := []string{"bug fix", "Update", "2024a"}; !slices.Equal(th.Labels, want) || err != nil || th.Writes != 3 {
			t.Errorf("labels %q (%v) after %d writes, want %q after 3", th.Labels, err, th.Writes, want)
		}
	}
}

func TestReadEvent(t *testing.T) {
	for payload, want := range map[string]Event{
		`{"pull_request": {"number": 7, "base": {"ref": "develop"}}}`: {Number: 7, BaseBranch: "develop"},
		`{"issue": {"number": 8, "pull_request": {"url": "u"}}}`:      {Number: 8},
		`{"issue": {"number": 9}}`:                                    {},
		`{"ref": "refs/heads/main"}`:                                  {},
	} {
		path := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(path, []byte(payload), 0o644); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadEvent(path); got != want || err != nil {
			t.Errorf("%s: got %v (%v), want %v", payload, got, err, want)
		}
	}
}

func TestServerURL(t *testing.T) {
	for api, want := range map[string]string{
		"":                                  "https://github.com",
		"https://api.github.com":            "https://github.com",
		"https://github.example.org/api/v3": "https://github.example.org",
	} {
		if got := ServerURL(api); got != want {
			t.Errorf("%q goes with %q, want %q", api, got, want)
		}
	}
}

func TestParseAddress(t *testing.T) {
	for address, want := range map[string][3]string{
		"https://me:secret@GitHub.com/a/b.c.git": {"github.com", "a/b.c", "https://me:secret@GitHub.com/x/y.git"},
		"git@github.com:a/b":                     {"github.com", "a/b", "git@github.com:x/y.git"},
		"ssh://git@example.org:22/a/b.git/":      {"example.org", "a/b", "ssh://git@example.org:22/x/y.git"},
		"/srv/a/b.git":                           {"", "", "x/y.git"},
		"../a/b":                                 {"", "", "x/y.git"},
		"file:///a/b":                            {"", "", "x/y.git"},
	} {
		if got := ParseAddress(address); [3]string{got.Host, got.Repository, got.Sibling("x/y")} != want {
			t.Errorf("%s is %+v, want %q", address, got, want)
		}
	}
}
