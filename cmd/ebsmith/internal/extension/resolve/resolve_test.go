package resolve

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/indextest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

// request reads entries such as "a 1", "a 1 pinned", "a 1 edited", "a 1 [extra]" and "a 1 provided".
func request(s *indextest.Server, entries ...string) Request {
	client := upstream.New(fetch.New(fetch.Options{}), upstream.Options{Indexes: upstream.Indexes{PyPI: s.URL}})
	r := Request{
		Catalog:  client.Python(pep.Environment{Python: "3.12.3"}),
		Provided: map[string]requirement.Provider{},
		Unfit:    func(*Entry, upstream.Release) string { return "" },
	}
	for _, line := range entries {
		words := append(strings.Fields(line), "")
		entry := Entry{Name: words[0], Version: words[1], Edited: words[2] == "edited"}
		switch {
		case words[2] == "provided":
			r.Provided[entry.Name] = requirement.Provider{By: "Base", Version: entry.Version}
			continue
		case words[2] == "pinned":
			entry.Stays = "is pinned"
		case strings.HasPrefix(words[2], "["):
			entry.Extras = pep.SplitExtras(words[2])
		}
		r.Entries = append(r.Entries, entry)
	}
	return r
}

func describe(result Result) []string {
	var lines []string
	for _, c := range result.Choices {
		line := c.Name + " " + c.Version
		if c.NeededBy != "" {
			line += " for " + c.NeededBy
		}
		if c.HeldBack != "" {
			line += ": " + c.HeldBack
		}
		if c.Err != nil {
			line += " failed"
		}
		lines = append(lines, line)
	}
	for _, unmet := range result.Unmet {
		lines = append(lines, unmet.Reason)
	}
	return lines
}

func TestResolve(t *testing.T) {
	type index = map[string][]string
	type list = []string
	for name, c := range map[string]struct {
		index         index
		entries, want list
	}{
		"the required package is held back": {
			index{"a": {"1", "2", "3"}, "b": {"1", "2|a<3"}}, list{"b 1", "a 1"}, list{"b 2", "a 2: b 2 requires a<3"},
		},
		"a provided version holds back what needs more": {
			index{"a": {"1", "2|numpy>=1", "3|n", "4|python >=3.13"}, "n": {"1|numpy>=2"}}, list{"a 1", "numpy 1.26 provided"},
			list{"a 2: 3 requires n, but n 1 requires numpy>=2, but Base provides 1.26"},
		},
		"two that disagree about a third": {
			index{"a": {"1|c", "2|c>=2"}, "b": {"1", "2|c<2"}, "c": {"1", "2"}}, list{"c 1", "a 1", "b 1"},
			list{"c 1: b 2 requires c<2", "a 1: 2 requires c>=2, but b 2 requires c<2", "b 2"},
		},
		"extras bring their own requirements": {
			index{
				"a": {`1|b[All]|x; extra == "x"|y; extra == "y"`}, "x": {"1"}, "c": {"1", "2"},
				"b": {`1|b[fast]; extra == "all"|c<2; extra == "fast"|y; extra == "docs"`},
			},
			list{"a 1 [x]"}, list{"a 1", "b 1 for a 1", "x 1 for a[x] 1", "c 1 for b[fast] 1: b[fast] 1 requires c<2"},
		},
		"an extra of a provided package": {
			index{"a": {"1|p[x]"}, "p": {`1|y|x; extra == "x"`}, "x": {"1"}}, list{"a 1", "p 1 provided"}, list{"a 1", "x 1 for p[x] 1"},
		},
		"a pin takes others back": {
			index{"a": {"1", "2", "3"}, "b": {"1|a<2", "2"}}, list{"a 2", "b 1 pinned"}, list{"a 1: b 1 requires a<2", "b 1"},
		},
		"an unfit version is left even for an older one": {
			index{"a": {"1", "2|yanked"}}, list{"a 2"}, list{"a 1: 2 is yanked"},
		},
		"nothing goes back for its own requirement": {
			index{"a": {"1", "2|numpy>=2"}, "b": {"1", "2"}}, list{"a 2", "b 1", "numpy 1.26 provided"},
			list{"a 2", "b 2", "a 2 requires numpy>=2, but Base provides 1.26"},
		},
		"unmet requirements are explained": {
			index{"a": {"1|b>=2|c|d>5|e"}, "b": {"1", "2"}, "d": {"1"}, "e": {"1|python <3"}}, list{"a 1 pinned", "b 1 pinned"},
			list{
				"a 1", "b 1", "a 1 requires b>=2, but b 1 is pinned", "a 1 requires c, but the index has no c",
				"a 1 requires d>5, but the index has no such release", "a 1 requires e, but e 1 needs Python <3",
			},
		},
		"a patched entry may do without": {
			index{"a": {"1|b<2|cmake"}, "b": {"1", "2"}}, list{"b 2", "a 1 edited"}, list{"b 2", "a 1"},
		},
		"a cycle": {
			index{"a": {"1", "2|b>=2"}, "b": {"1", "2|a>=2"}}, list{"a 1", "b 1"}, list{"a 2", "b 2"},
		},
		"a failed look-up spoils nothing else": {
			index{"broken": {"1", "2", "3", "4rc1"}, "b": {"1", "2|broken"}}, list{"gone 1", "broken 1", "b 1"},
			list{"gone 1 failed", "broken 1 failed", "b 2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := indextest.New()
			defer s.Close()
			for name, releases := range c.index {
				s.PyPI(name, releases...)
			}
			s.Handle("/pypi/broken/3/json", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
			result, err := Resolve(t.Context(), request(s, c.entries...))
			if diff := cmp.Diff(c.want, describe(result)); diff != "" || err != nil {
				t.Error(err, diff)
			}
		})
	}
}

func TestCancelled(t *testing.T) {
	s := indextest.New()
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Resolve(ctx, request(s, "a 1")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Ten pigeons do not fit nine holes, and a search needs very long to find that out.
func TestHopelessSearchIsCutShort(t *testing.T) {
	s := indextest.New()
	defer s.Close()
	var entries, holes []string
	for pigeon := range 10 {
		releases := []string{"0"}
		for hole := 1; hole <= 9; hole++ {
			releases = append(releases, fmt.Sprintf("%d|h%d==%d", hole, hole, pigeon))
		}
		s.PyPI(fmt.Sprint("p", pigeon), releases...)
		entries, holes = append(entries, fmt.Sprintf("p%d 0", pigeon)), append(holes, fmt.Sprint(pigeon))
	}
	for hole := 1; hole <= 9; hole++ {
		s.PyPI(fmt.Sprint("h", hole), holes...)
	}
	s.PyPI("all", "1|p0>0|p1>0|p2>0|p3>0|p4>0|p5>0|p6>0|p7>0|p8>0|p9>0")
	search := newSearch(t.Context(), request(s, append(entries, "all 1")...))
	search.budget = 100
	result, err := search.resolve()
	if err != nil || len(result.Unmet) == 0 || !slices.ContainsFunc(result.Choices, func(c *Choice) bool { return c.Err != nil }) {
		t.Errorf("got %v, %v", describe(result), err)
	}
}

// In random indexes, every requirement of what is chosen is met or reported. If the bundle
// was sound before, none needs reporting.
func TestRandomIndexes(t *testing.T) {
	const packages, listed, versions = 7, 4, 4
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, sound := indextest.New(), seed%2 == 0
		var entries []string
		for p := range packages {
			var releases []string
			for v := 1; v <= versions; v++ {
				release := fmt.Sprint(v)
				for range random.IntN(3) {
					op := []string{">=", "<", "==", "!=", "[x]>="}[random.IntN(5)]
					if !sound || v != 2 {
						release += fmt.Sprintf("|p%d%s%d", (p+1+random.IntN(packages-1))%packages, op, 1+random.IntN(versions))
					}
				}
				releases = append(releases, release+fmt.Sprintf(`|p%d>%d; extra == "x"`, (p+1)%packages, random.IntN(versions)))
			}
			if s.PyPI(fmt.Sprint("p", p), releases...); p < listed {
				entries = append(entries, fmt.Sprintf("p%d 2 %s", p, []string{"", "", "", "pinned", "provided"}[random.IntN(5)]))
			}
		}
		r := request(s, entries...)
		result, err := Resolve(t.Context(), r)
		if err != nil || sound && len(result.Unmet) > 0 {
			t.Errorf("seed %d: got %v, %v", seed, describe(result), err)
		}
		if missed := unreported(t, r, result); missed != nil {
			t.Errorf("seed %d: %v fails %v", seed, describe(result), missed)
		}
		s.Close()
	}
}

func unreported(t *testing.T, r Request, result Result) (missed []string) {
	have := map[string]string{}
	for name, provider := range r.Provided {
		have[name] = provider.Version
	}
	for _, c := range result.Choices {
		have[c.Name] = c.Version
	}
	for _, c := range result.Choices {
		listed, _ := r.Catalog.Requirements(t.Context(), c.Name, c.Version, "")
		for _, item := range listed {
			text := fmt.Sprintf("%s %s requires %s,", c.Name, c.Version, item)
			if !item.Allows(have[item.Name]) && !slices.ContainsFunc(result.Unmet, func(u Unmet) bool { return strings.HasPrefix(u.Reason, text) }) {
				missed = append(missed, text)
			}
		}
	}
	return missed
}

// Each pair disagrees about a third package. They are nested, so that a search without a
// memory would settle the inner pairs again for each outer one, in exponential time.
func TestManyIndependentConflicts(t *testing.T) {
	const pairs = 60
	s := indextest.New()
	defer s.Close()
	var shared, losers, winners []string
	for i := range pairs {
		s.PyPI(fmt.Sprint("c", i), "1", "2")
		s.PyPI(fmt.Sprint("a", i), "1", fmt.Sprintf("2|c%d>=2", i))
		s.PyPI(fmt.Sprint("b", i), "1", fmt.Sprintf("2|c%d<2", i))
		shared = append(shared, fmt.Sprintf("c%d 1", pairs-1-i))
		losers, winners = append(losers, fmt.Sprintf("a%d 1", i)), append(winners, fmt.Sprintf("b%d 1", i))
	}
	result, _ := Resolve(t.Context(), request(s, slices.Concat(shared, losers, winners)...))
	for i, c := range result.Choices {
		if want := fmt.Sprint(1 + i/(2*pairs)); c.Version != want || c.Err != nil {
			t.Errorf("%s: got %s, %v, want %s", c.Name, c.Version, c.Err, want)
		}
	}
}
