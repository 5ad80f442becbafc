package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/ebsmith/ebsmith/checksum/archive/archivetest"
)

func keepAll(string) bool { return true }

func sample() map[string]string {
	return map[string]string{"p-1/configure": "#!/bin/sh\n", "p-1/src/a.c": "int a;\n"}
}

func zipOf(t testing.TB, files map[string]string) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, text := range files {
		h := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if strings.HasPrefix(text, "#!") {
			h.SetMode(0o755)
		}
		f, err := w.CreateHeader(h)
		archivetest.Must(t, err)
		_, err = f.Write([]byte(text))
		archivetest.Must(t, err)
	}
	archivetest.Must(t, w.Close())
	return b.Bytes()
}

func xzOf(t testing.TB, data []byte) []byte {
	var b bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 4096}.NewWriter(&b)
	archivetest.Must(t, err)
	_, err = w.Write(data)
	archivetest.Must(t, err)
	archivetest.Must(t, w.Close())
	return b.Bytes()
}

// The example reads bzip2, which Go cannot write.
func TestFormats(t *testing.T) {
	plain := archivetest.Tar(t, sample())
	formats := map[string][]byte{"tar": plain, "gzip": archivetest.Gzip(t, plain), "xz": xzOf(t, plain), "zip": zipOf(t, sample())}
	for format, data := range formats {
		a, err := Read(t.Context(), archivetest.Save(t, "misnamed.tar.gz", data), func(name string) bool { return name == "p-1/src/a.c" })
		archivetest.Must(t, err)
		if !slices.Equal(a.Files(), []string{"configure", "src/a.c"}) || a.Text("src/a.c") != "int a;\n" ||
			a.Text("configure") != "" || !a.Executable("configure") || a.Executable("src/a.c") {
			t.Errorf("%s: %+v", format, a)
		}
	}
}

func TestStartFolder(t *testing.T) {
	for want, names := range map[string][]string{
		"a/b": {"./a/b/x", "a/b/y", "a/.git/z", "easybuild/log"},
		"a":   {"/a/only"},
		".":   {"a/x", "b"},
	} {
		files := map[string]string{}
		for _, name := range names {
			files[name] = ""
		}
		a, err := Read(t.Context(), archivetest.Save(t, "a.tar", archivetest.Tar(t, files)), keepAll)
		if archivetest.Must(t, err); a.start != want {
			t.Errorf("%v starts in %s, want %s", names, a.start, want)
		}
	}
}

func TestPathsAreNotTrusted(t *testing.T) {
	a, err := Read(t.Context(), archivetest.Save(t, "a.tar", archivetest.Tar(t, map[string]string{
		"p/a": "text", "p/hard": "=>p/a", "p/soft": "->a", "../up": "x", "p/../../up": "x",
		"p/absolute": "->/p/a", "p/out": "->../../p/a", "p/loop": "->loop",
	})), keepAll)
	archivetest.Must(t, err)
	if got := a.Files(); !slices.Equal(got, []string{"a", "hard"}) {
		t.Errorf("files: %v", got)
	}
	for name, want := range map[string]string{"hard": "text", "soft": "text", "absolute": "", "out": "", "loop": "", "../../up": ""} {
		if got := a.Text(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	var huge bytes.Buffer
	archivetest.Must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a", Size: maxUnpacked + 1}))
	plain := archivetest.Tar(t, sample())
	asking := func(code byte, data []byte) []byte {
		stream := xzOf(t, data)
		stream[16] = code
		binary.LittleEndian.PutUint32(stream[20:], crc32.ChecksumIEEE(stream[12:20]))
		return stream
	}
	const for4GiB = 40
	long := archivetest.Tar(t, map[string]string{"a": "", "b": strings.Repeat("line\n", 800)})
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "neither a zip file nor a tar file"},
		{[]byte(strings.Repeat("<html>", 200)), "neither a zip file nor a tar file"},
		{long[:2000], "unexpected EOF"},
		{huge.Bytes(), "more than 8 GiB"},
		{asking(for4GiB, plain), "dictionary is larger"},
		{slices.Concat(bytes.Repeat(xzOf(t, nil), 300), xzOf(t, plain[:600]), asking(for4GiB, plain[600:])), "dictionary is larger"},
		{archivetest.Tar(t, map[string]string{strings.Repeat("a/", 100_000) + "f": ""}), "MiB of names"},
	} {
		if _, err := Read(t.Context(), archivetest.Save(t, "a.tar", c.data), keepAll); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestEveryBlockOfAnXZStreamCounts(t *testing.T) {
	var packed bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 4096, BlockSize: 100}.NewWriter(&packed)
	archivetest.Must(t, err)
	text := strings.Repeat("some text ", 3000)
	_, err = io.WriteString(w, text)
	archivetest.Must(t, errors.Join(err, w.Close()))

	guard := &dictionaryGuard{in: bufio.NewReaderSize(bytes.NewReader(packed.Bytes()), 64<<10)}
	if passed, err := io.ReadAll(guard); err != nil || !bytes.Equal(passed, packed.Bytes()) || guard.asked != 300*4096 {
		t.Errorf("300 blocks ask for %d bytes: %v", guard.asked, err)
	}
	guard = &dictionaryGuard{in: bufio.NewReaderSize(&packed, 64<<10), asked: maxDictionaries - 299*4096}
	if _, err := io.ReadAll(guard); err == nil {
		t.Error("the last block passes the limit for all")
	}
}

func FuzzArchive(f *testing.F) {
	plain := archivetest.Tar(f, map[string]string{"p/a": "text", "p/hard": "=>p/a", "p/soft": "->a"})
	for _, seed := range [][]byte{plain, archivetest.Gzip(f, plain), xzOf(f, plain), zipOf(f, sample()), []byte("BZh91AY&SY")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a := &Archive{nodes: map[string]Node{}}
		if a.read(t.Context(), bytes.NewReader(data), int64(len(data)), keepAll) != nil {
			return
		}
		a.start = a.descend()
		for name := range a.nodes {
			if place := a.Resolve(name); LeadsUp(name) || LeadsUp(place) || strings.HasPrefix(place, "/") {
				t.Errorf("%q leads to %q", name, place)
			}
		}
	})
}

func TestReadMemberStopsAtIt(t *testing.T) {
	whole := archivetest.Tar(t, map[string]string{"knot/DESCRIPTION": "Package: knot\n"})
	broken := []byte(string(whole[:1024]) + strings.Repeat("x", 1024)) // a header, a block of text, then damage
	if text, err := ReadMember(t.Context(), archivetest.Save(t, "a.tar.gz", archivetest.Gzip(t, broken)), "knot/DESCRIPTION"); err != nil || text != "Package: knot\n" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := ReadMember(t.Context(), archivetest.Save(t, "b.tar", whole), "DESCRIPTION"); err == nil || err.Error() != "it has no DESCRIPTION" {
		t.Errorf("got %v", err)
	}
}
