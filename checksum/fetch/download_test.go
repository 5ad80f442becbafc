package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func cutShort(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body[:len(body)/2])
	}
}

// withoutLength answers as an HTTP/1.0 server may: the body ends where the connection does.
func withoutLength(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprintf(conn, "HTTP/1.0 200 OK\r\n\r\n%s", body)
		_ = conn.Close()
	}
}

func TestBadAnswerIsADeadAddress(t *testing.T) {
	good := archive()
	for _, test := range []struct {
		name, says string
		bad        http.HandlerFunc
	}{
		{"missing.tar.gz", "HTTP 404", http.NotFound},
		{"empty.tar.gz", "empty", reply(nil)},
		{"login.tar.gz", "web page", reply([]byte("\ufeff\n<!-- sign in --><html>"))},
		{"api.zip", "web page", reply([]byte(`{"error": "no such release"}`))},
		{"login.patch", "web page", reply([]byte("<!DOCTYPE HTML><title>Sign in</title>"))},
		{"cut.tar.gz", "closed before", cutShort(good)},
		{"unmarked.tar.gz", "closed before", withoutLength(good[:4000])},
		{"unmarked.tar.xz", "closed before", withoutLength([]byte("\xfd7zXZ\x00 and no footer"))},
		{"unmarked.tar.bz2", "closed before", withoutLength([]byte("BZh91AY&SY and no end"))},
		{"unmarked.zip", "closed before", withoutLength([]byte("PK\x03\x04 and no directory"))},
		{"stall.tar.gz", "no data for 200ms", func(w http.ResponseWriter, r *http.Request) {
			cutShort(good)(w, r)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			bad, _ := serve(t, test.bad)
			working, _ := serve(t, withoutLength(good))
			client, path := testClient(Options{}), target(t, test.name)
			if strings.HasPrefix(test.name, "stall") {
				client = testClient(Options{Timeout: 200 * time.Millisecond})
			}

			_, err := client.Download(t.Context(), Request{Path: path, URLs: []string{bad}})
			wantError(t, err, test.says)
			wantNothingStored(t, path)

			result, err := client.Download(t.Context(), Request{Path: path, URLs: []string{bad, working}})
			if err != nil || result.SHA256 != digest(good) || result.URL != working || len(result.Dead) != 1 || result.Dead[0].URL != bad {
				t.Errorf("got %+v, %v", result, err)
			}
			wantStored(t, path, good)
		})
	}
}

func TestMarkupIsKeptWhereTheNameAllowsIt(t *testing.T) {
	for name, body := range map[string]string{"manual.html": "<html>", "pom.xml": "<?xml version='1.0'?>", "model.json": `{"a": 1}`} {
		if isErrorPage(name, []byte(body)) {
			t.Errorf("%s is refused", name)
		}
	}
}

func TestBrokenBodyIsFetchedAgainAndNeverDecoded(t *testing.T) {
	good := archive()
	var asked atomic.Bool
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		if asked.Swap(true) {
			reply(good)(w, r)
		} else {
			cutShort(good)(w, r)
		}
	})
	var heard []Progress
	path := target(t, "a.tar.gz")
	client := testClient(Options{Progress: func(p Progress) { heard = append(heard, p) }})
	result, err := client.Download(t.Context(), Request{Path: path, URLs: []string{address}})
	if err != nil || result.SHA256 != digest(good) || len(result.Dead) > 0 {
		t.Fatalf("got %+v, %v", result, err)
	}
	wantStored(t, path, good)
	if last := heard[len(heard)-2:]; last[0].Received != int64(len(good)) || last[0].Path != path || !last[1].Done {
		t.Errorf("progress ends with %+v", last)
	}
}

func TestKeepProtectsTheStoredFile(t *testing.T) {
	address, _ := serve(t, reply([]byte("new")))
	path := target(t, "a.txt")
	writeFile(t, path, "old", 0o644)
	result, err := testClient(Options{}).Download(t.Context(), Request{
		Path: path, URLs: []string{address}, Keep: func(_, sum string) bool { return sum == digest([]byte("old")) },
	})
	if err != nil || result.SHA256 != digest([]byte("new")) {
		t.Errorf("got %+v, %v", result, err)
	}
	wantStored(t, path, []byte("old"))
}

func TestDiskFailureEndsTheSearch(t *testing.T) {
	address, hits := serve(t, reply(archive()))
	notAFolder := target(t, "file")
	writeFile(t, notAFolder, "", 0o644)
	_, err := testClient(Options{}).Download(t.Context(), Request{Path: filepath.Join(notAFolder, "a.tgz"), URLs: []string{address, address}})
	if disk := new(StoreError); !errors.As(err, &disk) || hits.Load() != 1 {
		t.Errorf("got %v after %d requests", err, hits.Load())
	}
}

func TestPyPIAddressesAreLookedUp(t *testing.T) {
	good := archive()
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimPrefix(r.URL.Path, "/pypi.python.org") {
		case "/simple/wren-song/":
			for name, content := range map[string][]byte{"Wren_Song-1.0.tar.gz": good, "xWren_Song-2.0.tar.gz": good, "Wren_Song-3.0.tar.gz": nil} {
				fmt.Fprintf(w, `<a href="../../packages/ab/%s#sha256=%s">%[1]s</a>`, name, digest(content))
			}
		case "/packages/ab/Wren_Song-1.0.tar.gz", "/packages/ab/Wren_Song-3.0.tar.gz", "/packages/source/W/Wren_.Song/Wren_Song-2.0.tar.gz":
			reply(good)(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	download := func(name string) error {
		legacy := address + "/pypi.python.org/packages/source/W/Wren_.Song/" + name
		_, err := testClient(Options{}).Download(t.Context(), Request{Path: target(t, name), URLs: []string{legacy}})
		return err
	}
	if listed, unlisted := download("Wren_Song-1.0.tar.gz"), download("Wren_Song-2.0.tar.gz"); listed != nil || unlisted != nil {
		t.Errorf("listed: %v; unlisted: %v", listed, unlisted)
	}
	wantError(t, download("Wren_Song-3.0.tar.gz"), "the index lists "+digest(nil))
}

func TestInspect(t *testing.T) {
	// What bzip2 makes of "a": the mark at its end is shifted against the bytes.
	const wholeBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x19\x93\x9b\x6b\x00\x00\x00\x01\x00\x20\x00\x20\x00\x21\x18\x46\x82\xee\x48\xa7\x0a\x12\x03\x32\x73\x6d\x60"
	for name, test := range map[string]struct{ content, says string }{
		"whole.tar.gz":  {string(archive()), ""},
		"whole.tar.bz2": {wholeBzip2, ""},
		"half.tar.gz":   {string(archive()[:4000]), "lacks its end"},
		"half.tar.bz2":  {wholeBzip2[:20], "lacks its end"},
		"page.zip":      {"<html>", "a web page"},
		"empty.dat":     {"", "an empty file"},
	} {
		path := target(t, name)
		writeFile(t, path, test.content, 0o644)
		if err := Inspect(path); test.says != "" {
			wantError(t, err, test.says)
		} else if err != nil {
			t.Error(err)
		}
	}
}
