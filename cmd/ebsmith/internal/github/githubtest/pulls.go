package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A Pull is an open pull request into develop.
type Pull struct {
	Number int
	// Head is OWNER:BRANCH.
	Title, Body, Head, Commit string
	Files                     []string // those that it adds
}

func (p Pull) sent() json.RawMessage {
	owner, branch, _ := strings.Cut(p.Head, ":")
	return fmt.Appendf(nil, `{"number": %d, "title": %q, "state": "open", "html_url": "https://example.org/pull/%[1]d", "user": {"login": %[3]q},
		"base": {"ref": "develop"}, "head": {"ref": %q, "sha": %q, "repo": {"full_name": "%[3]s/easyconfigs"}}}`, p.Number, p.Title, owner, branch, p.Commit)
}

func (s *Server) routePulls(mux *http.ServeMux) {
	pulls := "/api/v3/repos/" + Repository + "/pulls"
	numbered := func(r *http.Request) Pull {
		return s.Pulls[slices.IndexFunc(s.Pulls, func(p Pull) bool { return strconv.Itoa(p.Number) == r.PathValue("number") })]
	}
	mux.HandleFunc("GET "+pulls, func(w http.ResponseWriter, r *http.Request) {
		var listed []json.RawMessage
		for _, p := range s.Pulls {
			if cmp.Or(r.FormValue("head"), p.Head) == p.Head {
				listed = append(listed, p.sent())
			}
		}
		page(w, r, listed)
	})
	mux.HandleFunc("POST "+pulls, func(w http.ResponseWriter, r *http.Request) {
		p := received[Pull](r)
		p.Number = 100 + len(s.Pulls)
		s.Pulls = append(s.Pulls, p)
		reply(w, p.sent())
	})
	mux.HandleFunc("GET "+pulls+"/{number}", func(w http.ResponseWriter, r *http.Request) { reply(w, numbered(r).sent()) })
	mux.HandleFunc("GET "+pulls+"/{number}/files", func(w http.ResponseWriter, r *http.Request) {
		var files []map[string]string
		for _, name := range numbered(r).Files {
			files = append(files, map[string]string{"filename": name, "status": "added"})
		}
		page(w, r, files)
	})
}
