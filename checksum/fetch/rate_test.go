package fetch

import (
	"errors"
	"net/http"
	"testing"
	"time"
)

func TestQueriesKeepToTheirRate(t *testing.T) {
	for _, rate := range []Rate{{Requests: 850, Per: time.Hour}, {Requests: 1, Per: time.Hour}} {
		var h host
		for i := range 3 * rate.Requests {
			wait, err := h.schedule(&rate)
			if want := time.Duration(i/rate.Requests) * rate.Per; err != nil || wait.Round(rate.Per) != want {
				t.Fatalf("%v, request %d: got %v, %v; want %v", rate, i, wait, err, want)
			}
		}
	}
}

func TestALongPauseEndsQueriesOnly(t *testing.T) {
	for retryAfter, wantHits := range map[string]int32{"3600": 1, "": attempts} {
		address, hits := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api" {
				w.Header().Set("Retry-After", retryAfter)
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		client := testClient(Options{})
		for _, path := range []string{"/api", "/other"} {
			if _, err := client.Query(t.Context(), address+path, nil, Rate{}); !errors.Is(err, ErrRateLimit) || hits.Load() != wantHits {
				t.Errorf("Retry-After %q, %s: got %v after %d requests", retryAfter, path, err, hits.Load())
			}
		}
		if _, err := client.Get(t.Context(), address+"/file", nil); err != nil {
			t.Errorf("Retry-After %q: %v", retryAfter, err)
		}
	}
}
