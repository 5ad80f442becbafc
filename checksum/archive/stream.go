package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

const (
	maxUnpacked = 8 << 30 // bytes that one archive may unpack to
	maxLink     = 4096    // length of a link's target
)

var (
	errNotArchive = errors.New("it is neither a zip file nor a tar file, plain or packed with gzip, bzip2 or xz")
	errTooLarge   = fmt.Errorf("it unpacks to more than %d GiB", maxUnpacked>>30)
)

// IsDamaged reports whether an error is that of an archive which is cut short or garbled, so that no program unpacks it.
func IsDamaged(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, zip.ErrFormat) ||
		errors.As(err, new(flate.CorruptInputError)) || errors.As(err, new(bzip2.StructuralError))
}

// A Kind says what a member of an archive is.
type Kind uint8

// The kinds.
const (
	Regular Kind = iota
	Folder
	Symlink
	hardLink
)

// A member is one entry of an archive, as the archive describes it.
type member struct {
	name       string
	kind       Kind
	size       int64
	executable bool
	link       string
	open       func() (io.ReadCloser, error) // valid until the next member
}

// walk visits the members of an archive in their stored order. The format is told by content, not by name.
func walk(ctx context.Context, r io.ReaderAt, size int64, visit func(member) error) error {
	in := bufio.NewReaderSize(io.NewSectionReader(r, 0, size), 64<<10)
	if startsWith(in, "PK\x03\x04") || startsWith(in, "PK\x05\x06") {
		return walkZip(ctx, r, size, visit)
	}
	plain, err := Decompress(in)
	if err != nil {
		return err
	}
	return walkTar(&meter{ctx: ctx, r: plain}, visit)
}

func startsWith(in *bufio.Reader, magic string) bool {
	head, _ := in.Peek(len(magic)) // a short or failed read shows again in the read that follows
	return string(head) == magic
}

// Decompress undoes gzip, bzip2 or xz, and passes anything else through.
func Decompress(in *bufio.Reader) (io.Reader, error) {
	switch {
	case startsWith(in, "\x1f\x8b"):
		return gzip.NewReader(in)
	case startsWith(in, "BZh"):
		return bzip2.NewReader(in), nil
	case startsWith(in, "\xfd7zXZ\x00"):
		return newXZReader(in)
	}
	return in, nil
}

// ReadText reads a single file of up to 16 MiB, which may be packed with gzip, bzip2 or xz.
func ReadText(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // only read
	plain, err := Decompress(bufio.NewReader(f))
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(plain, maxFile+1))
	if len(data) > maxFile {
		return "", fmt.Errorf("it is larger than %d MiB", maxFile>>20)
	}
	return string(data), err
}

// A meter ends a stream that is cancelled or passes maxUnpacked.
type meter struct {
	ctx  context.Context
	r    io.Reader
	read int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if m.read > maxUnpacked {
		return 0, errTooLarge
	}
	n, err := m.r.Read(p)
	m.read += int64(n)
	return n, err
}

func walkTar(in *meter, visit func(member) error) error {
	archive := tar.NewReader(in)
	open := func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }
	kinds := map[byte]Kind{
		tar.TypeReg: Regular, tar.TypeGNUSparse: Regular, tar.TypeCont: Regular,
		tar.TypeDir: Folder, tar.TypeSymlink: Symlink, tar.TypeLink: hardLink,
	}
	for first := true; ; first = false {
		header, err := archive.Next()
		ended := errors.Is(err, io.EOF)
		switch {
		case first && (ended || errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF)):
			return errNotArchive
		case ended:
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Size > maxUnpacked-in.read:
			return errTooLarge
		}
		kind, known := kinds[header.Typeflag]
		if !known {
			continue
		}
		if err := visit(member{header.Name, kind, header.Size, header.Mode&0o100 != 0, header.Linkname, open}); err != nil {
			return err
		}
	}
}

// walkZip needs no meter: only the members that are asked for are unpacked, and never past their stated size.
func walkZip(ctx context.Context, r io.ReaderAt, size int64, visit func(member) error) error {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, file := range archive.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		if file.UncompressedSize64 > maxUnpacked {
			return errTooLarge
		}
		mode := file.Mode()
		m := member{name: file.Name, size: int64(file.UncompressedSize64), executable: mode&0o100 != 0, open: file.Open}
		switch {
		case mode.IsDir():
			m.kind = Folder
		case mode&fs.ModeSymlink != 0:
			m.kind = Symlink
			if m.link, err = m.content(maxLink); err != nil {
				return err
			}
		}
		if err := visit(m); err != nil {
			return err
		}
	}
	return nil
}

// content reads up to limit bytes of the member.
func (m member) content(limit int64) (string, error) {
	r, err := m.open()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(r, limit))
	return string(data), errors.Join(err, r.Close())
}
