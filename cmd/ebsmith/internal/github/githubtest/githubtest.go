// Package githubtest serves, on the loopback interface, the part of GitHub's
// API that deals with the comments and labels of one pull request, and with the list of all.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// The pull request that is served, and the token that may see it.
const (
	Repository = "site/easyconfigs"
	Number     = 7
	Token      = "ghs_only_for_tests"
	Bot        = "github-actions[bot]"
)

// A User is the author of a comment.
type User struct {
	Login string `json:"login"`
}

// A Comment is a comment as the API sends it.
type Comment struct {
	ID   int    `json:"id"`
	User User   `json:"user"`
	Body string `json:"body"`
}

// A Server holds the state of the pull request. Tests read and set its fields
// between requests.
type Server struct {
	URL      string // ends in /api/v3, like that of GitHub Enterprise Server
	Comments []Comment
	Labels   []string
	Pulls    []Pull
	Writes   int    // the number of requests other than GET
	Writer   string // the login of the token
	Person   bool   // whether the token may ask for its login
	ReadOnly bool
	// Intercept, if set, handles each request, and may pass it on to api.
	Intercept func(w http.ResponseWriter, r *http.Request, api http.Handler)

	mu     sync.Mutex
	lastID int
}

// New starts a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := &Server{Writer: Bot}
	api := s.routes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Method != http.MethodGet {
			s.Writes++
		}
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			Refuse(w, http.StatusUnauthorized, "Bad credentials: "+r.Header.Get("Authorization"))
		case s.ReadOnly && r.Method != http.MethodGet:
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		case s.Intercept != nil:
			s.Intercept(w, r, api)
		default:
			api.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/api/v3"
	return s
}

// Serve orders the requests that another process makes during run after what the test has
// done to the fields so far, and before what it does next.
func (s *Server) Serve(run func()) {
	meet := func() {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	meet()
	run()
	meet()
}

// Add appends a comment to the conversation.
func (s *Server) Add(author, body string) Comment {
	s.lastID++
	s.Comments = append(s.Comments, Comment{s.lastID, User{author}, body})
	return s.Comments[len(s.Comments)-1]
}

// Refuse answers with an error in GitHub's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	reply(w, map[string]string{"message": message})
}

func reply[T any](w http.ResponseWriter, value T) { _ = json.NewEncoder(w).Encode(value) }

func received[T any](r *http.Request) (value T) {
	_ = json.NewDecoder(r.Body).Decode(&value)
	return value
}

func (s *Server) routes() http.Handler {
	issues := "/api/v3/repos/" + Repository + "/issues/"
	thread := issues + strconv.Itoa(Number)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, _ *http.Request) {
		if !s.Person {
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		reply(w, User{s.Writer})
	})
	mux.HandleFunc("GET "+thread+"/comments", func(w http.ResponseWriter, r *http.Request) { page(w, r, s.Comments) })
	mux.HandleFunc("POST "+thread+"/comments", func(w http.ResponseWriter, r *http.Request) {
		reply(w, s.Add(s.Writer, received[Comment](r).Body))
	})
	mux.HandleFunc(issues+"comments/{id}", s.changeComment)
	mux.HandleFunc("GET "+thread+"/labels", func(w http.ResponseWriter, r *http.Request) {
		var labels []map[string]string
		for _, name := range s.Labels {
			labels = append(labels, map[string]string{"name": name})
		}
		page(w, r, labels)
	})
	mux.HandleFunc("POST "+thread+"/labels", func(_ http.ResponseWriter, r *http.Request) {
		s.Labels = append(s.Labels, received[[]string](r)...)
	})
	mux.HandleFunc("DELETE "+thread+"/labels/{name}", func(_ http.ResponseWriter, r *http.Request) {
		s.Labels = slices.DeleteFunc(s.Labels, func(name string) bool { return name == r.PathValue("name") })
	})
	s.routePulls(mux)
	return mux
}

func (s *Server) changeComment(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(s.Comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
	switch {
	case i < 0:
		Refuse(w, http.StatusNotFound, "Not Found")
	case r.Method == http.MethodDelete:
		s.Comments = slices.Delete(s.Comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	default:
		s.Comments[i].Body = received[Comment](r).Body
		reply(w, s.Comments[i])
	}
}

func page[T any](w http.ResponseWriter, r *http.Request, items []T) {
	number, _ := strconv.Atoi(r.FormValue("page"))
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	if number*size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, number+1))
	}
	reply(w, items[min(len(items), (number-1)*size):min(len(items), number*size)])
}
