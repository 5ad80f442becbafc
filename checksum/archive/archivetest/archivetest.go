// Package archivetest makes archives for tests.
package archivetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Must ends a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tar packs files. A text that starts with "->" makes a symbolic link, "=>" a hard link and "#!" a program.
func Tar(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		h := &tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}
		switch {
		case strings.HasPrefix(text, "->"):
			h.Typeflag, h.Linkname, h.Size = tar.TypeSymlink, text[2:], 0
		case strings.HasPrefix(text, "=>"):
			h.Typeflag, h.Linkname, h.Size = tar.TypeLink, text[2:], 0
		case strings.HasPrefix(text, "#!"):
			h.Mode = 0o755
		}
		Must(t, w.WriteHeader(h))
		_, err := w.Write([]byte(text[:h.Size]))
		Must(t, err)
	}
	Must(t, w.Close())
	return b.Bytes()
}

// Gzip compresses data.
func Gzip(t testing.TB, data []byte) []byte {
	t.Helper()
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write(data)
	Must(t, err)
	Must(t, w.Close())
	return b.Bytes()
}

// Save puts data into a temporary file, and returns its path.
func Save(t testing.TB, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(file, data, 0o644))
	return file
}
