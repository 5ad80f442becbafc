package upstream

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/checksum/archive"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

type download struct{ path, sha256 string }

// SHA256 returns the sum of a release's file. Only where the index gives none, as CRAN and
// Bioconductor do not, is the file downloaded; it must then match the index's MD5.
func (c *Client) SHA256(ctx context.Context, file File) (string, error) {
	if file.SHA256 != "" {
		return file.SHA256, nil
	}
	got, err := c.download(ctx, file)
	if err != nil {
		return "", err
	}
	return got.sha256, nil
}

func (c *Client) download(ctx context.Context, file File) (download, error) {
	return c.downloads.Get(file.URL, func() (download, error) {
		if c.options.Packages == "" {
			return download{}, errors.New("there is no folder to download " + file.Name + " to")
		}
		target := filepath.Join(c.options.Packages, file.Name)
		sum, err := verify(target, file)
		// Archived releases have no MD5 to expose what a failed download has left in the sourcepath.
		if err == nil && fetch.Inspect(target) == nil && (!c.options.Revalidate || c.fetch.Offline()) {
			return download{target, sum}, nil
		}
		var refusal error
		keep := func(staged, _ string) bool { _, refusal = verify(staged, file); return refusal == nil }
		result, err := c.fetch.Download(ctx, fetch.Request{Path: target, URLs: []string{file.URL}, Keep: keep})
		return download{target, result.SHA256}, cmp.Or(err, refusal)
	})
}

// verify returns the SHA256 of a copy of a file, unless the index's MD5 says that it is none.
func verify(target string, file File) (string, error) {
	stored, err := os.Open(target)
	if err != nil {
		return "", err
	}
	defer func() { _ = stored.Close() }()
	strong, weak := sha256.New(), md5.New()
	if _, err := io.Copy(io.MultiWriter(strong, weak), stored); err != nil {
		return "", err
	}
	if sum := hex.EncodeToString(weak.Sum(nil)); file.md5 != "" && sum != file.md5 {
		return "", fmt.Errorf("the MD5 of %s is %s, but the index lists %s", file.Name, sum, file.md5)
	}
	return hex.EncodeToString(strong.Sum(nil)), nil
}

// description downloads an R package, and returns its DESCRIPTION and its file with the sum.
func (c *Client) description(ctx context.Context, release Release) (record, File, error) {
	source := release.Files[0]
	got, err := c.download(ctx, source)
	if err != nil {
		return nil, source, err
	}
	source.SHA256 = got.sha256
	text, err := archive.ReadMember(ctx, got.path, release.Name+"/DESCRIPTION")
	if err != nil {
		return nil, source, fmt.Errorf("%s: %w", source.Name, err)
	}
	if paragraphs := records(text); len(paragraphs) > 0 {
		return paragraphs[0], source, nil
	}
	return nil, source, fmt.Errorf("%s: its DESCRIPTION is empty", source.Name)
}
