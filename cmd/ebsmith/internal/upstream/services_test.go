package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/indextest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

var python312 = pep.Environment{Python: "3.12.3", Arch: "x86_64"}

func options(t *testing.T, s *indextest.Server) Options {
	return Options{
		Indexes: Indexes{s.URL, s.URL, s.URL, s.URL, s.URL, s.URL, s.URL},
		Cache:   t.TempDir(), Packages: t.TempDir(), GitLabToken: "lab-token",
		GitHubToken: "hub-token",
	}
}

func start(t *testing.T) (*indextest.Server, *Client) {
	s := indextest.New()
	t.Cleanup(s.Close)
	return s, New(fetch.New(fetch.Options{}), options(t, s))
}

// latest looks up the source at an address, and describes the outcome.
func latest(t *testing.T, c *Client, address, current string) string {
	t.Helper()
	projects, err := Locate([]string{address}, current)
	if err != nil {
		t.Fatal(err)
	}
	projects[0].Python, projects[0].R.Version = python312, "4.4.2"
	answer, err := c.Latest(t.Context(), projects)
	switch {
	case err != nil:
		return "unknown: " + err.Error()
	case answer.Newer:
		return string(answer.Service) + " " + answer.Latest
	}
	return "current"
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if head, tail, loose := strings.Cut(want, "..."); got != want && (!loose || !strings.HasPrefix(got, head) || !strings.Contains(got, tail)) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPyPI(t *testing.T) {
	s, c := start(t)
	s.PyPI("Red.Knot", "1.0", "1.9", "1.10", "1.11|yanked", "1.12|python >=3.13", "2.0rc1", "2.0.dev1", "bad")
	const source = "https://pypi.python.org/packages/source/r/red_knot/x.tar.gz"
	expect(t, latest(t, c, source, "1.0"), "PyPI 1.10")
	expect(t, latest(t, c, source, "1.10.0"), "current")
	expect(t, latest(t, c, "https://files.pythonhosted.org/packages/ab/cd/ef/stint-1.0.tar.gz", "1.0"), "unknown: .../pypi/stint/json: not found")
	s.Page("/pypi/Little_Auk/json", `{"releases": {"2": [{"filename": "auk-2.zip"}]}}`)
	expect(t, latest(t, c, "https://pypi.org/packages/source/A/Little_Auk/x.zip", "1"), "PyPI 2")
	s.PyPI("ruff", "1.0|yanked")
	expect(t, latest(t, c, "https://pypi.org/packages/source/r/ruff/x.zip", "1.0"), "unknown: PyPI has no final release...")
	s.Page("/pypi/page/json", "<html>")
	expect(t, latest(t, c, "https://pypi.org/packages/source/p/page/x.zip", "1.0"), "unknown: ...not the JSON")
}

func TestPyPIWithoutItsDeprecatedList(t *testing.T) {
	s, c := start(t)
	s.Page("/pypi/knot/json", `{"info": {"name": "knot", "version": "1.1", "project_urls": {"Home page": "https://example.invalid"}}}`)
	s.Page("/simple/knot/", `{"meta": {"api-version": "1.4"}, "files": [
		{"filename": "knot-1.1.tar.gz", "url": "../../f/knot-1.1.tar.gz", "hashes": {"sha256": "`+indextest.Sum("")+`"}, "yanked": false},
		{"filename": "knot-1.2.tar.gz", "url": "x", "hashes": {}, "yanked": "broken"},
		{"filename": "knot-1.3-py3-none-any.whl", "url": "x", "hashes": {}, "requires-python": ">=4"}]}`)
	got, err := c.DescribePyPI(t.Context(), "knot", "", python312)
	if want := (File{Name: "knot-1.1.tar.gz", URL: s.URL + "/f/knot-1.1.tar.gz", SHA256: indextest.Sum("")}); err != nil || got.Source != want {
		t.Errorf("got %+v, %v", got, err)
	}
	expect(t, got.Homepage, "https://example.invalid")
}

func TestDescribePyPI(t *testing.T) {
	s, c := start(t)
	s.PyPI("Dunlin", `1.0|Red_Knot>=2|stint; extra == "docs"|tomli; python_version < "3.11"|x>=bad; extra == "old"`,
		"1.1|file dunlin-1.1-py3-none-any.whl", "1.2|yanked")
	got, err := c.DescribePyPI(t.Context(), "dunlin", "", python312)
	expect(t, fmt.Sprintln(got.Name, got.Version, got.Homepage, got.Description, got.Requires, err),
		"Dunlin 1.0 https://pypi.org/project/Dunlin All about Dunlin [red-knot>=2] <nil>\n")
	got, _ = c.DescribePyPI(t.Context(), "dunlin", "1.1", python312)
	expect(t, got.Source.Name, "dunlin-1.1-py3-none-any.whl")
	_, err = c.DescribePyPI(t.Context(), "dunlin", "1.2", python312)
	expect(t, fmt.Sprint(err), "Dunlin 1.2 is yanked")
	requirements, err := c.Python(python312).Requirements(t.Context(), "dunlin", "1.0", "docs")
	expect(t, fmt.Sprint(requirements, err), "[stint] <nil>")
}

func TestCRAN(t *testing.T) {
	s, c := start(t)
	sums := s.R("", "knot", "1.0", "1.2-1|Depends: R (>= 4.0), methods|Imports: ruff (>=\n 2.0)|LinkingTo: Rcpp|Description: Wades\n  in mud.",
		"1.10|Depends: R (>= 4.5)", "2.0|Depends: R (>= 4.5)")
	s.R("", "ruff", "0.9-10")
	expect(t, latest(t, c, "https://cran.r-project.org/src/contrib/Archive/ruff/ruff_0.9-9.tar.gz", "0.9-9"), "CRAN 0.9-10")
	expect(t, latest(t, c, "https://mirror.invalid/CRAN/src/contrib/knot_1.0.tar.gz", "1.0"), "CRAN 1.2-1")
	expect(t, latest(t, c, "https://cran.r-project.org/src/contrib/knot_1.2-1.tar.gz", "1.2-1"), "current")
	expect(t, latest(t, c, "https://cran.r-project.org/src/contrib/stint_1.tar.gz", "1"), "unknown: ...not found")
	got, err := c.DescribeCRAN(t.Context(), "knot", "", RTarget{Version: "4.4.2"})
	expect(t, fmt.Sprintln(got.Version, got.Description, got.Requires, got.Source.SHA256, err),
		"1.2-1 Wades in mud. [ruff>=2.0 Rcpp] "+sums["1.2-1"]+" <nil>\n")
}

func TestCRANListIsCompressedAndItsSumsAreChecked(t *testing.T) {
	s, c := start(t)
	s.Page("/src/contrib/PACKAGES.gz", indextest.Gzip(
		"Package: knot\r\nVersion: 1.1\r\nMD5sum: 00\r\n\r\nPackage: knot\r\nVersion: 3.0\r\nPath: 4.7.0/Recommended\r\n"))
	s.Page("/src/contrib/knot_1.1.tar.gz", indextest.Gzip("something else"))
	_, err := c.DescribeCRAN(t.Context(), "knot", "", RTarget{})
	expect(t, fmt.Sprint(err), "the MD5 of knot_1.1.tar.gz is ...the index lists 00")
}

func TestADamagedCopyOfAnArchivedPackageIsFetchedAgain(t *testing.T) {
	whole := indextest.Gzip("the start of a package")
	for _, damaged := range []string{"<html>Try again later</html>", whole[:len(whole)-6]} {
		s, c := start(t)
		sums := s.R("", "knot", "1.0", "2.0")
		if err := os.WriteFile(filepath.Join(c.options.Packages, "knot_1.0.tar.gz"), []byte(damaged), 0o644); err != nil {
			t.Fatal(err)
		}
		sum, err := c.SHA256(t.Context(), File{Name: "knot_1.0.tar.gz", URL: s.URL + "/src/contrib/Archive/knot/knot_1.0.tar.gz"})
		expect(t, fmt.Sprintln(sum, err), sums["1.0"]+" <nil>\n")
	}
}

func TestBioconductor(t *testing.T) {
	s, c := start(t)
	s.Page("/config.yaml", "release_version: \"3.20\"\nr_ver_for_bioc_ver:\n  \"3.9\": \"3.6\"\n  \"3.19\": \"4.4\"\n"+
		"  \"3.20\": \"4.4\" # now\n  \"3.21\": \"4.4\"\nrelease_dates:\n  \"3.8\": \"4.4\"\n")
	s.R("/packages/3.20/bioc", "limma", "3.62.1")
	s.R("/packages/3.20/data/annotation", "GO.db", "3.20.0")
	s.R("", "ruff", "2.0")
	const folder = "https://bioconductor.org/packages/3.19/bioc/src/contrib/"
	expect(t, latest(t, c, folder+"limma_3.60.0.tar.gz", "3.60.0"), "Bioconductor 3.62.1")
	expect(t, latest(t, c, folder+"GO.db_3.19.1.tar.gz", "3.19.1"), "Bioconductor 3.20.0")
	expect(t, latest(t, c, folder+"ruff_1.0.tar.gz", "1.0"), "CRAN 2.0")
	if releases, err := c.BioconductorFor(t.Context(), "4.4.2"); !slices.Equal(releases, []string{"3.19", "3.20"}) {
		t.Errorf("got %v, %v", releases, err)
	}
}

func TestCRANAnswersWithoutBioconductor(t *testing.T) {
	s, c := start(t)
	s.R("", "ruff", "2.0")
	const folder = "https://bioconductor.org/packages/3.19/bioc/src/contrib/"
	expect(t, latest(t, c, folder+"ruff_1.0.tar.gz", "1.0"), "CRAN 2.0")
	expect(t, latest(t, c, folder+"limma_1.0.tar.gz", "1.0"), "unknown: .../3.19/bioc/src/contrib has no PACKAGES file")
}

func TestCPAN(t *testing.T) {
	s, c := start(t)
	s.Page("/v1/release/XML-Knot", `{"distribution": "XML-Knot", "version": 1.9, "archive": "XML-Knot-1.90.tar.gz", "maturity": "released"}`)
	const folder = "https://cpan.metacpan.org/authors/id/A/AB/ABC/"
	expect(t, latest(t, c, folder+"XML-Knot-1.101.tar.gz", "1.101"), "CPAN 1.90")
	expect(t, latest(t, c, folder+"XML-Knot-1.9.tar.gz", "1.9"), "current")
	expect(t, latest(t, c, folder+"XML-Knot-v1.89.0.tar.gz", "1.89.0"), "CPAN 1.90")
}

func TestCrates(t *testing.T) {
	s, c := start(t)
	const entries = `{"vers": "0.9.0", "yanked": false}
{"vers": "0.10.0+lib-3", "yanked": false}
{"vers": "0.9.1", "yanked": false}
{"vers": "0.11.0", "yanked": true}
{"vers": "1.0.0-x.1", "yanked": false}
`
	for name, path := range map[string]string{"Knot": "/kn/ot/knot", "auk": "/3/a/auk", "io": "/2/io"} {
		s.Page(path, entries)
		expect(t, latest(t, c, "https://crates.io/api/v1/crates/"+name+"/0.9.0/download", "0.9.0"), "crates.io 0.10.0+lib-3")
	}
}

func TestGitHub(t *testing.T) {
	s, c := start(t)
	s.Page("/repos/o/knot/releases", `[{"tag_name": "v4.0", "draft": true}, {"tag_name": "v3.0", "prerelease": true},
		{"tag_name": "v1.1"}, {"tag_name": "v1.0"}]`)
	s.Handle("/repos/o/knot/tags", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer hub-token":
			w.WriteHeader(http.StatusUnauthorized)
		case r.FormValue("page") == "1":
			w.Header().Set("Link", `<`+s.URL+`/repositories/1/tags?page=2>; rel="next"`)
			fmt.Fprint(w, `[{"name": "v3.0"}, {"name": "v2.0-rc1"}, {"name": "docs-9.0"}, {"name": "20240101"}, {"name": "v1.0"}]`)
		default:
			fmt.Fprint(w, `[{"name": "1.2"}]`)
		}
	})
	expect(t, latest(t, c, "https://github.com/o/knot/releases/download/v1.0/knot-1.0.tar.gz", "1.0"), "GitHub 1.1")
	expect(t, latest(t, c, "https://github.com/o/knot/archive/refs/tags/v1.0.tar.gz", "1.0"), "GitHub 1.2")
	expect(t, latest(t, c, "https://github.com/o/knot/archive/v5.0.zip", "5.0"), "unknown: version 5.0 of o/knot: not found; the newest is 1.2")
	expect(t, latest(t, c, "https://github.com/o/gone/archive/v1.0.zip", "1.0"), "unknown: ...not found")
}

func TestGitLab(t *testing.T) {
	s, c := start(t)
	other, _ := start(t)
	tags := func(token string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != token {
				t.Errorf("%s was sent %q", r.Host, r.Header.Get("Authorization"))
			}
			w.Header().Set("X-Next-Page", r.FormValue("page")+"0")
			fmt.Fprint(w, map[string]string{"1": `[{"name": "knot-1_1"}]`, "10": `[{"name": "knot-1_2"}]`, "100": `[]`}[r.FormValue("page")])
		}
	}
	const path = "/api/v4/projects/a%2Fb%2Fknot/repository/tags"
	s.Handle(path, tags("Bearer lab-token"))
	other.Handle(path, tags(""))
	for _, instance := range []string{"https://gitlab.com", other.URL} {
		expect(t, latest(t, c, instance+"/a/b/knot/-/archive/knot-1_0/knot.tar.gz", "1.0"), "GitLab 1.2")
	}
}

func TestListing(t *testing.T) {
	s, c := start(t)
	s.Page("/pub/", `<a href="knot-1.9.tar.gz">x</a> <A HREF='/pub/knot-1.10.tar.gz?dl=1&amp;x'> <a href=knot-2.0rc1.tar.gz>
		<a href="knot-3.0.tar.gz.sig"> <a href="knot-doc-4.0.tar.gz"> <a href="knot-5.0-win64.tar.gz"> <a href="knot-latest.tar.gz">`)
	expect(t, latest(t, c, s.URL+"/pub/knot-1.9.tar.gz", "1.9"), "listing 1.10")
	expect(t, latest(t, c, s.URL+"/pub/stint-1.9.tar.gz", "1.9"), "unknown: ...lists nothing like stint-1.9.tar.gz")

	s.Page("/hdf5/", `<a href="../"><a href="v5.0/"><a href="v5.1/"><a href="v6.0/">`)
	s.Page("/hdf5/v6.0/src/", `<a href="knot_6_0_0b1.zip">`)
	s.Page("/hdf5/v5.1/src/", `<a href="knot_5_1_2.zip">`)
	expect(t, latest(t, c, s.URL+"/hdf5/v5.0/src/knot_5_0_8.zip", "5.0.8"), "listing 5.1.2")
}

func TestOnlyAnUnknownNameLeadsToTheNextPlace(t *testing.T) {
	s, c := start(t)
	s.Page("/kn/ot/knot", `{"vers": "2.0.0"}`)
	projects := []Project{{Service: PyPI, Name: "knot", Current: "1.0"}, {Service: Crates, Name: "knot", Current: "1.0"}}
	if answer, err := c.Latest(t.Context(), projects); answer.Service != Crates {
		t.Errorf("got %v, %v", answer, err)
	}
	s.Handle("/pypi/stint/json", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	projects[0].Name = "stint"
	if answer, err := c.Latest(t.Context(), projects); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestTagsWithWords(t *testing.T) {
	for _, c := range []struct{ current, other, want string }{
		{"29Aug2024", "22Jul2025", "GitHub 22Jul2025"},
		{"22Jul2025", "29Aug2024", "current"},
		{"29Aug2024_update2", "2Feb2025_update1", "GitHub 2Feb2025_update1"},
		{"22Jul2025", "22Jul2025_update1", "GitHub 22Jul2025_update1"},
		{"may-2023", "january-2024", "GitHub january-2024"},
		{"2024Aug", "2025Mar", "GitHub 2025Mar"},
		{"29Aug2024", "22Jul2025-rc1", "current"},
		{"1.2", "1.2-win64", "current"},
		{"1.2-yak", "1.3-zebu", "unknown: o/knot has the later tag stable_1.3-zebu, which is not spelt like stable_1.2-yak"},
	} {
		s, client := start(t)
		s.Page("/repos/o/knot/releases", fmt.Sprintf(`[{"tag_name": "stable_%s", "published_at": "2025-08-01T00:00:00Z"},
			{"tag_name": "stable_%s", "published_at": "2025-01-01T00:00:00Z"}]`, c.other, c.current))
		expect(t, latest(t, client, "https://github.com/o/knot/archive/stable_"+c.current+".tar.gz", c.current), c.want)
	}
}
