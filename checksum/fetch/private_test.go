package fetch

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheMirrorIsNotAskedForWhatIsBehindALogin(t *testing.T) {
	own, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/401":
			w.WriteHeader(http.StatusUnauthorized)
		case "/403":
			w.WriteHeader(http.StatusForbidden)
		case "/members":
			http.Redirect(w, r, "/users/sign_in", http.StatusFound)
		case "/moved":
			http.Redirect(w, r, "/home", http.StatusFound)
		case "/users/sign_in", "/home":
			_, _ = fmt.Fprint(w, "<html>")
		default:
			http.NotFound(w, r)
		}
	})
	for address, public := range map[string]bool{
		own + "/gone": true, own + "/moved": true, own + "/gone?version=2": true,
		own + "/401": false, own + "/403": false, own + "/members": false, own + "/gone?token=sesame": false,
		strings.Replace(own, "://", "://ann:sesame@", 1) + "/gone": false,
	} {
		mirror, hits := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "text") })
		request := Request{Path: filepath.Join(t.TempDir(), "a.txt"), URLs: []string{address, own + "/gone"}, Mirror: mirror}
		result, err := testClient(Options{}).Download(t.Context(), request)
		if result.Mirrored != public || (hits.Load() > 0) != public || strings.Contains(fmt.Sprint(err), "sesame") {
			t.Errorf("%s: the mirror was asked %d times: %v", address, hits.Load(), err)
		}
	}
}
