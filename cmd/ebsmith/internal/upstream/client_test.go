package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/indextest"
)

func TestCache(t *testing.T) {
	s, _ := start(t)
	settings := options(t, s)
	var asked []string
	var mu sync.Mutex
	page := func(header, value, condition string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			asked = append(asked, r.Header.Get(condition))
			if w.Header().Set(header, value); r.Header.Get(condition) == value {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			w.Header().Set("Content-Encoding", "gzip")
			fmt.Fprint(w, indextest.Gzip("text"))
		}
	}
	const date = "Mon, 01 Jan 2024 00:00:00 GMT"
	s.Handle("/tagged", page("ETag", `"1"`, "If-None-Match"))
	s.Handle("/dated", page("Last-Modified", date, "If-Modified-Since"))
	s.Handle("/fresh", page("Cache-Control", "public, max-age=600", "If-None-Match"))
	// run is a run of the program that wants a page twice. It returns the conditions sent.
	run := func(path string, offline bool) string {
		c := New(fetch.New(fetch.Options{Offline: offline}), settings)
		for range 2 {
			if body, err := c.get(t.Context(), s.URL+path, nil); string(body) != "text" {
				return fmt.Sprint(err)
			}
		}
		mu.Lock()
		defer func() { asked = nil; mu.Unlock() }()
		return fmt.Sprintf("%q", asked)
	}
	expect(t, run("/tagged", true), "not in the cache...")
	for path, again := range map[string]string{"/tagged": `["\"1\""]`, "/dated": `["` + date + `"]`, "/fresh": "[]"} {
		expect(t, run(path, false), `[""]`)
		expect(t, run(path, false), again)
		expect(t, run(path, true), "[]")
	}
	settings.Revalidate = true
	expect(t, run("/fresh", false), `[""]`)

	expect(t, run("/absent", false), "...not found")
	expect(t, run("/absent", true), "...not found")

	stored := New(nil, settings).cachePath(s.URL + "/tagged")
	whole, _ := os.ReadFile(stored)
	if err := os.WriteFile(stored, whole[:len(whole)-1], 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, run("/tagged", false), `[""]`)
	settings.Cache = stored // no folder can be made there
	expect(t, run("/tagged", false), `["" ""]`)
}

func TestSpentQuotaEndsTheRequestsToThatHost(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusForbidden} {
		s, c := start(t)
		other, _ := start(t)
		other.Page("/b", "text")
		s.Handle("/a", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
			w.WriteHeader(status)
		})
		if _, err := c.get(t.Context(), s.URL+"/a", nil); errors.Is(err, fetch.ErrRateLimit) != (status != http.StatusOK) {
			t.Errorf("%d: got %v", status, err)
		}
		if _, err := c.get(t.Context(), s.URL+"/b", nil); !errors.Is(err, fetch.ErrRateLimit) || len(s.Requests()) != 1 {
			t.Errorf("%d: got %v after %v", status, err, s.Requests())
		}
		if _, err := c.get(t.Context(), other.URL+"/b", nil); err != nil {
			t.Error(err)
		}
	}
}

func TestShortPauseIsSatOut(t *testing.T) {
	s, c := start(t)
	var refused atomic.Pointer[time.Time]
	s.Handle("/a", func(w http.ResponseWriter, _ *http.Request) {
		if now := time.Now(); refused.CompareAndSwap(nil, &now) || now.Sub(*refused.Load()) < time.Second {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusForbidden)
		}
	})
	if _, err := c.get(t.Context(), s.URL+"/a", nil); err != nil || len(s.Requests()) != 2 {
		t.Errorf("got %v after %v", err, s.Requests())
	}
}

func TestOnlyGitHubIsPaced(t *testing.T) {
	c := New(nil, Options{})
	if rate := c.rateOf("https://api.github.com/repos/o/k/tags"); rate != (fetch.Rate{Requests: 850, Per: time.Minute}) {
		t.Errorf("GitHub: got %v", rate)
	}
	if rate := c.rateOf("https://pypi.org/pypi/k/json"); rate != (fetch.Rate{}) {
		t.Errorf("PyPI: got %v", rate)
	}
}

func TestLocate(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/o/k/archive/refs/tags/releases/1.2.tar.gz":    "GitHub o/k releases/1.2",
		"https://github.com/o/k/archive/v1.2/k-1.2.tar.gz":                "GitHub o/k v1.2",
		"https://www.github.com/o/k/releases/download//K_1_2/k.zip":       "GitHub o/k K_1_2",
		"https://codeload.github.com/o/k/tar.gz/v.1.2":                    "GitHub o/k v.1.2",
		"https://github.com/o/k/archive/0a1b2c3d.tar.gz":                  "its source is a commit...",
		"https://github.com/o/k/archive/v1.2.3.tar.gz":                    `its tag "v1.2.3" does not...`,
		"https://github.com/../user/archive/v1.2.tar.gz":                  "its source names no repository",
		"https://git.invalid/g/k/-/releases/v1.2/downloads/src/k.tar.gz":  "GitLab g/k v1.2",
		"https://static.crates.io/crates/k/k-1.2.crate":                   "crates.io k ",
		"https://www.cpan.org/modules/by-module/XML/XML-K-1.2.tar.gz":     "CPAN XML-K ",
		"https://example.invalid/k-11.2.tar.gz":                           "the name of its source...",
		"https://download.sourceforge.net/k/k-1.2.tar.gz":                 "...no plain listing",
		"ftp://example.invalid/k-1.2.tar.gz":                              "...over ftp",
		"k-1.2.tar.gz":                                                    "...no valid address",
		"git git@github.com:o/k.git":                                      "GitHub o/k v1.2",
		"git https://gitlab.example.invalid/g/h/k":                        "GitLab g/h/k v1.2",
		"git https://example.invalid/k":                                   "...neither GitHub nor GitLab",
		"https://example.invalid/1.2.tgz https://github.com/o/k/zip/v1.2": "GitHub o/k v1.2",
	} {
		words := strings.Fields(address)
		projects, err := Locate(words, "1.2")
		if words[0] == "git" {
			projects, err = LocateGit(words[1], "v1.2", "1.2")
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %s %s", projects[0].Service, projects[0].Name, projects[0].tag)
		}
		expect(t, got, want)
	}
}

func TestVersionsThatCountLikeNumbers(t *testing.T) {
	for _, c := range []struct{ name, current, others, want string }{
		{"ssl-1.1.1w", "1.1.1w", "ssl-1.1.1x ssl-3.0.0 ssl-3.1.0-beta1", "3.0.0 1.1.1x"},
		{"v3.3", "3.3", "v3.3a v3.4.post1 v3.5-mac v3.6x2 v3.7.", "3.4.post1 3.3a"},
		{"r20230101", "20230101", "r20240101 r5", "20240101"},
		{"mcl-14-137", "14-137", "mcl-22-282", "22-282"},
	} {
		series, _ := patternOf(c.name, c.current)
		expect(t, strings.Join(series.matches(strings.Fields(c.others)), " "), c.want)
	}
}
