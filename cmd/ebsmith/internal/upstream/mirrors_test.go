package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

func TestAMirrorWithOnlyTheSimpleAPI(t *testing.T) {
	s, c := start(t)
	s.Page("/simple/knot/", `<a href="../../f/knot-1.0.tar.gz">x</a> <a href="/f/knot-1.5-py3-none-any.whl#sha256=00">x</a>
<a href="/f/knot-1.6.tar.gz" data-yanked="">x</a> <a href="/f/knot-2.0.tar.gz" data-requires-python="&gt;=3.13">x</a>`)
	s.Page("/f/knot-1.5-py3-none-any.whl.metadata", "Name: knot\nRequires-Dist: stint>=2\n\nRequires-Dist: prose\n")
	expect(t, latest(t, c, "https://pypi.org/packages/source/k/knot/knot-1.0.tar.gz", "1.0"), "PyPI 1.5")
	requirements, err := c.Python(python312).Requirements(t.Context(), "knot", "1.5", "")
	expect(t, fmt.Sprint(requirements, err), "[stint>=2] <nil>")
	if _, err := c.Python(python312).Requirements(t.Context(), "knot", "1.0", ""); !errors.Is(err, ErrNoMetadata) {
		t.Errorf("got %v", err)
	}
}

func TestAnIndexSaysWhichIsItsLatest(t *testing.T) {
	s, c := start(t)
	s.PyPI("knot", "2014.1", "0.12", "0.13")
	expect(t, latest(t, c, "https://pypi.org/packages/source/k/knot/knot-0.12.tar.gz", "0.12"), "PyPI 0.13")
	s.PyPI("early", "0.1b1", "0.1b2")
	expect(t, latest(t, c, "https://pypi.org/packages/source/e/early/early-0.1b1.tar.gz", "0.1b1"), "PyPI 0.1b2")

	const release = `{"tag_name": "%s", "published_at": "%d-01-01T00:00:00Z"}`
	s.Page("/repos/o/anew/releases", fmt.Sprintf("["+release+","+release+","+release+"]", "0.13.0", 2025, "0.12.0", 2024, "1.2.3", 2015))
	s.Page("/repos/o/anew/tags", `[{"name": "4.0.0"}, {"name": "0.13.1"}]`)
	expect(t, latest(t, c, "https://github.com/o/anew/archive/0.12.0.tar.gz", "0.12.0"), "GitHub 0.13.1")
	s.Page("/repos/o/fixed/releases", fmt.Sprintf("["+release+","+release+"]", "1.9.5", 2025, "2.0.0", 2024))
	expect(t, latest(t, c, "https://github.com/o/fixed/archive/1.9.5.tar.gz", "1.9.5"), "GitHub 2.0.0")
}

func TestGitHubListsTenPagesOfReleases(t *testing.T) {
	s, c := start(t)
	s.Handle("/repos/o/wren/releases", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		if page > 10 {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, s.URL, r.URL.Path, max(page, 1)+1))
		fmt.Fprintf(w, `[{"tag_name": "1.%d"}]`, 100-max(page, 1))
	})
	expect(t, latest(t, c, "https://github.com/o/wren/archive/1.2.tar.gz", "1.2"), "GitHub 1.99")
}

func TestASecondaryLimitStopsAllRequests(t *testing.T) {
	s, c := start(t)
	s.Handle("/repos/o/a/releases", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "You have exceeded a secondary rate limit."}`, http.StatusForbidden)
	})
	for _, name := range []string{"a", "b"} {
		expect(t, latest(t, c, "https://github.com/o/"+name+"/archive/1.0.tar.gz", "1.0"), "unknown: ..."+fetch.ErrRateLimit.Error())
	}
	if asked := s.Requests(); len(asked) != 1 {
		t.Errorf("it asked for %v", asked)
	}
}

func TestAnUnlistedArchiveOfBioconductor(t *testing.T) {
	s, c := start(t)
	s.R("/packages/3.18/bioc", "knot", "1.2.0|Imports: stint", "1.2.3")
	s.Page("/packages/3.18/bioc/src/contrib/Archive/knot/", "<script></script>")
	catalog := c.R(RTarget{Bioconductor: "3.18"})
	requirements, err := catalog.Requirements(t.Context(), "knot", "1.2.0", "")
	expect(t, fmt.Sprint(requirements, err), "[stint] <nil>")
	if _, err := catalog.Release(t.Context(), "knot", "1.1.0"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
