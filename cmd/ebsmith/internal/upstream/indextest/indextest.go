// Package indextest serves made-up release indexes on the loopback interface, in the
// shapes that the real services document.
package indextest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

// A Server answers for every service at once. It sends an ETag with each page, and obeys it.
type Server struct {
	*httptest.Server
	// Latency delays each answer. Set it before the first request.
	Latency time.Duration

	mu       sync.Mutex
	pages    map[string]http.HandlerFunc
	lists    map[string]string // PACKAGES files and listings so far
	requests []string
}

// New starts a server that knows nothing yet. The caller closes it.
func New() *Server {
	s := &Server{pages: map[string]http.HandlerFunc{}, lists: map[string]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	time.Sleep(s.Latency)
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.EscapedPath())
	page := s.pages[r.URL.EscapedPath()]
	s.mu.Unlock()
	if page == nil {
		page = http.NotFound
	}
	page(w, r)
}

// Requests returns the paths that were asked for.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Handle answers a path with a function.
func (s *Server) Handle(path string, page http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = page
}

// Page answers a path with a text.
func (s *Server) Page(path, body string) {
	tag := `"` + Sum(body) + `"`
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
	})
}

// Sum returns the SHA256 of a text. That of a file on PyPI is the sum of its name.
func Sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// PyPI publishes a project. Each release is a version, followed by any of "yanked",
// "python SPECIFIER", "file NAME" (instead of NAME-VERSION.tar.gz) and requirements, all
// separated by "|". The last is the one that the project's page describes.
func (s *Server) PyPI(name string, releases ...string) {
	type object = map[string]any
	project, all := "/pypi/"+pep.Normalize(name)+"/", object{}
	var info object
	for _, release := range releases {
		facts := strings.Split(release, "|")
		version := strings.TrimSpace(facts[0])
		info = object{"name": name, "version": version, "summary": "All about " + name, "requires_python": nil, "yanked": false}
		var names, requires []string
		for _, fact := range facts[1:] {
			switch kind, value, _ := strings.Cut(strings.TrimSpace(fact), " "); kind {
			case "yanked":
				info["yanked"] = true
			case "python":
				info["requires_python"] = value
			case "file":
				names = append(names, value)
			default:
				requires = append(requires, strings.TrimSpace(fact))
			}
		}
		if info["requires_dist"] = requires; names == nil {
			names = []string{name + "-" + version + ".tar.gz"}
		}
		var files []object
		for _, file := range names {
			files = append(files, object{
				"filename": file, "url": s.URL + "/files/" + file, "digests": object{"sha256": Sum(file)},
				"yanked": info["yanked"], "requires_python": info["requires_python"],
			})
		}
		all[version] = files
		s.Page(project+version+"/json", marshal(object{"info": info, "urls": files}))
	}
	s.Page(project+"json", marshal(object{"info": info, "releases": all}))
}

func marshal(value map[string]any) string {
	text, _ := json.Marshal(value) // strings, lists and maps always can be
	return string(text)
}

// R publishes a package in the repository below root, which is "" for CRAN. Each release is
// a version, followed by fields such as "Imports: a (>= 1)", separated by "|". The last is
// the current one and the others are archived. It returns the SHA256 of each version.
func (s *Server) R(root, name string, releases ...string) map[string]string {
	contrib, sums := root+"/src/contrib/", map[string]string{}
	for i, release := range releases {
		version, _, _ := strings.Cut(release, "|")
		description := "Package: " + name + "\nVersion: " + strings.ReplaceAll(release, "|", "\n") + "\n"
		file, archive := name+"_"+version+".tar.gz", pack(name+"/DESCRIPTION", description)
		sums[version] = Sum(archive)
		if folder := contrib + "Archive/" + name + "/"; i < len(releases)-1 {
			s.Page(folder+file, archive)
			s.extend(folder, `<a href="`+file+`">`+file+"</a>\n")
		} else {
			s.Page(contrib+file, archive)
			s.extend(contrib+"PACKAGES", fmt.Sprintf("%sMD5sum: %x\n\n", description, md5.Sum([]byte(archive))))
		}
	}
	return sums
}

func (s *Server) extend(path, text string) {
	s.lists[path] += text
	s.Page(path, s.lists[path])
}

// pack returns a .tar.gz of one file. Writing to memory does not fail.
func pack(name, content string) string {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
	_, _ = archive.Write([]byte(content))
	_ = archive.Close()
	return Gzip(packed.String())
}

// Gzip compresses a text.
func Gzip(text string) string {
	var packed bytes.Buffer
	stream := gzip.NewWriter(&packed)
	_, _ = stream.Write([]byte(text))
	_ = stream.Close()
	return packed.String()
}
