package fetch

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Inspect says why a file on disk cannot be what its name promises: it is empty, a web page, or an archive that lacks
// its end. Other tools leave such files behind when a download fails. The end of a gzip file is only
// sought within its first 64 MiB.
func Inspect(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err = checkBeginning(path, bufio.NewReader(file)); err == nil && isCutShort(file, 64<<20) {
		err = errors.New("an archive that lacks its end")
	}
	if err != nil {
		return fmt.Errorf("%s is %w; delete it, or use --refetch", path, err)
	}
	return nil
}

// checkBeginning refuses an answer that cannot be the named file: nothing at all, or the page that a server sends
// with status 200 to ask for a login or to apologise.
func checkBeginning(name string, body *bufio.Reader) error {
	head, err := body.Peek(1024)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(head) == 0 {
		return permanent{errors.New("an empty file")}
	}
	if isErrorPage(name, head) {
		return permanent{errors.New("a web page, not the file")}
	}
	return nil
}

// IsPacked reports whether a name is that of an archive or a compressed file.
func IsPacked(name string) bool {
	return slices.Contains([]string{
		".tar", ".gz", ".tgz", ".gtgz", ".bz2", ".tbz", ".tbz2", ".tb2", ".xz", ".txz", ".z", ".lz", ".lzma", ".zst",
		".zip", ".7z", ".rar", ".whl", ".jar", ".gem", ".crate", ".rpm", ".deb", ".iso",
	}, strings.ToLower(filepath.Ext(name)))
}

func isErrorPage(name string, head []byte) bool {
	text := strings.ToLower(strings.TrimLeft(string(head), "\ufeff \t\r\n"))
	switch {
	case slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(filepath.Ext(name))):
		return false
	case IsPacked(name):
		// No archive begins like markup, or like an API's error in JSON.
		return strings.HasPrefix(text, "<") || strings.HasPrefix(text, `{"`)
	}
	return strings.HasPrefix(text, "<!doctype html") || strings.HasPrefix(text, "<html")
}

// endsWithConnection reports whether only the closing of the connection marks the end of the body, so that HTTP
// cannot tell a whole file from half of one.
func endsWithConnection(response *http.Response) bool {
	return response.ProtoMajor == 1 && response.ContentLength < 0 && len(response.TransferEncoding) == 0
}

// isCutShort reports whether a file is a compressed archive that lacks its end. A gzip file has no mark there and
// must be unpacked, which is given up after so many bytes.
func isCutShort(file *os.File, unpackUpTo int64) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	content := bufio.NewReader(io.NewSectionReader(file, 0, info.Size()))
	switch magic, _ := content.Peek(6); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")) && info.Size() < unpackUpTo:
		unpacked, err := gzip.NewReader(content)
		if err == nil {
			_, err = io.Copy(io.Discard, io.LimitReader(unpacked, unpackUpTo))
		}
		return errors.Is(err, io.ErrUnexpectedEOF)
	case bytes.HasPrefix(magic, []byte("BZh")):
		return !hasBzip2End(tail(file, info.Size()))
	case bytes.HasPrefix(magic, []byte("\xfd7zXZ")):
		return !bytes.HasSuffix(bytes.TrimRight(tail(file, info.Size()), "\x00"), []byte("YZ"))
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return !bytes.Contains(tail(file, info.Size()), []byte("PK\x05\x06"))
	}
	return false
}

// hasBzip2End looks for the 48 bits that close a stream. They need not begin with a byte.
func hasBzip2End(data []byte) bool {
	const mark, mask = 0x177245385090, 1<<48 - 1
	var window uint64
	for _, b := range data {
		window = window<<8 | uint64(b)
		for shift := range 8 {
			if window>>shift&mask == mark {
				return true
			}
		}
	}
	return false
}

// tail returns enough of a file's end to hold a zip's closing record with the longest possible comment.
func tail(file io.ReaderAt, size int64) []byte {
	end := make([]byte, min(size, 1<<16+22))
	n, _ := file.ReadAt(end, size-int64(len(end)))
	return end[:n]
}
