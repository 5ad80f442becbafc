package fetch

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// serveTLS starts an HTTPS server and counts its connections.
func serveTLS(t *testing.T, http2 bool, handler http.HandlerFunc) (server *httptest.Server, connections *atomic.Int32) {
	server, connections = httptest.NewUnstartedServer(handler), new(atomic.Int32)
	server.EnableHTTP2, server.Config.ErrorLog = http2, log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, connections
}

func trusting(server *httptest.Server, options Options) *Client {
	client := testClient(options)
	client.transport.http.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	return client
}

func TestHTTPS(t *testing.T) {
	good := archive()
	for protocol, http2 := range map[string]bool{"HTTP/1.1": false, "HTTP/2.0": true} {
		server, _ := serveTLS(t, http2, func(w http.ResponseWriter, r *http.Request) {
			if r.Proto != protocol {
				t.Errorf("spoke %s, want %s", r.Proto, protocol)
			}
			if r.URL.Path == "/whole" {
				_, _ = w.Write(good)
				return
			}
			_, _ = w.Write(good[:len(good)/2])
			_ = http.NewResponseController(w).Flush()
			if r.URL.Path == "/silent" {
				<-r.Context().Done()
			}
			panic(http.ErrAbortHandler)
		})
		path := target(t, "wren.tar.gz")
		_, err := trusting(server, Options{Timeout: 200 * time.Millisecond}).Download(t.Context(), Request{Path: path, URLs: []string{server.URL + "/silent"}})
		wantError(t, err, "no data for 200ms")
		wantNothingStored(t, path)

		result, err := trusting(server, Options{}).Download(t.Context(), Request{Path: path, URLs: []string{server.URL + "/cut", server.URL + "/whole"}})
		if err != nil || result.SHA256 != digest(good) || len(result.Dead) != 1 {
			t.Errorf("%s: %+v, %v", protocol, result, err)
		}
		wantStored(t, path, good)
	}
}

func TestAnUnknownCertificateIsRefusedAtOnce(t *testing.T) {
	server, connections := serveTLS(t, false, reply(archive()))
	_, err := testClient(Options{}).Get(t.Context(), server.URL, nil)
	if wantError(t, err, "certificate"); connections.Load() != 1 {
		t.Errorf("%d connections", connections.Load())
	}
}

func TestCredentialsDoNotLeaveHTTPS(t *testing.T) {
	plain, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "got "+r.Header.Get("Authorization"))
	})
	server, _ := serveTLS(t, true, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, plain, http.StatusFound) })
	document, err := trusting(server, Options{}).Get(t.Context(), server.URL, http.Header{"Authorization": {"Bearer secret"}})
	if err != nil || string(document.Body) != "got " {
		t.Errorf("%+v, %v", document, err)
	}
}
