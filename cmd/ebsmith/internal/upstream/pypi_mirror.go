package upstream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

// This file reads the mirrors of PyPI that lack some or all of its JSON API.

// ErrNoMetadata says that an index lists a release, but cannot tell what it requires.
var ErrNoMetadata = errors.New("the index does not say what it requires")

// simpleIndex lists a project's files by PEP 691, or as a page by PEP 503.
func (p *pypi) simpleIndex(ctx context.Context, key string) (map[string][]pypiFile, error) {
	address := p.client.indexes.PyPI + "/simple/" + key + "/"
	body, err := p.client.get(ctx, address, http.Header{"Accept": {"application/vnd.pypi.simple.v1+json, text/html;q=0.1"}})
	if err != nil {
		return nil, err
	}
	files := filesInHTML(body)
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		files, err = filesInJSON(address, body)
	}
	releases := map[string][]pypiFile{}
	for _, file := range files {
		if _, version, ok := pep.SplitFileName(file.Filename); ok {
			file.URL = resolve(address, file.URL)
			releases[version] = append(releases[version], file)
		}
	}
	return releases, err
}

func filesInJSON(address string, body []byte) (files []pypiFile, err error) {
	var page struct {
		Files []struct {
			Filename       string            `json:"filename"`
			URL            string            `json:"url"`
			RequiresPython string            `json:"requires-python"`
			Hashes         map[string]string `json:"hashes"`
			Yanked         json.RawMessage   `json:"yanked"` // a truth value, or the reason
		} `json:"files"`
	}
	err = decodeJSON(address, body, &page)
	for _, f := range page.Files {
		file := pypiFile{Filename: f.Filename, URL: f.URL, RequiresPython: f.RequiresPython}
		file.Yanked, file.Digests.SHA256 = !slices.Contains([]string{"", "false", "null"}, string(f.Yanked)), f.Hashes["sha256"]
		files = append(files, file)
	}
	return files, err
}

func filesInHTML(body []byte) (files []pypiFile) {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		var file pypiFile
		for _, attribute := range tokens.Token().Attr {
			switch link, err := url.Parse(attribute.Val); {
			case attribute.Key == "href" && err == nil:
				file.Digests.SHA256, link.Fragment = strings.TrimPrefix(link.Fragment, "sha256="), ""
				file.Filename, file.URL = path.Base(link.Path), link.String()
			case attribute.Key == "data-requires-python":
				file.RequiresPython = attribute.Val
			case attribute.Key == "data-yanked":
				file.Yanked = true
			}
		}
		if file.URL != "" {
			files = append(files, file)
		}
	}
	return files
}

// metadata reads what a release says of itself: in the file beside a wheel (PEP 658), or else inside a download.
func (p *pypi) metadata(ctx context.Context, name, version string) (pypiInfo, error) {
	release, err := p.Release(ctx, name, version)
	if err != nil {
		return pypiInfo{}, err
	}
	if wheel, found := release.File(pep.IsWheel); found {
		if text, err := p.client.get(ctx, wheel.URL+".metadata", nil); err == nil {
			return infoOf(string(text)), nil
		}
	}
	file, found := release.SourceArchive()
	if wheel, isPure := release.File(pep.IsPureWheel); isPure {
		file, found = wheel, true // unlike an old source archive, a wheel lists all its requirements
	}
	if found {
		if text := p.metadataIn(ctx, file); text != "" {
			return infoOf(text), nil
		}
	}
	return pypiInfo{}, cmp.Or(ctx.Err(), ErrNoMetadata)
}

func (p *pypi) metadataIn(ctx context.Context, file File) string {
	got, err := p.client.download(ctx, file)
	if err != nil {
		return ""
	}
	isMetadata := func(name string) bool {
		return path.Base(name) == "PKG-INFO" || strings.HasSuffix(name, ".dist-info/METADATA")
	}
	unpacked, err := archive.Read(ctx, got.path, isMetadata)
	if err != nil {
		return ""
	}
	for _, name := range unpacked.Files() {
		if name == "PKG-INFO" || pep.IsWheel(file.Name) && unpacked.Text(name) != "" {
			return unpacked.Text(name)
		}
	}
	return ""
}

func infoOf(metadata string) (info pypiInfo) {
	for name, value := range buildfile.Fields(metadata) {
		switch name {
		case "":
			return info // the description follows
		case "Summary":
			info.Summary = value
		case "Home-page":
			info.HomePage = value
		case "Requires-Dist":
			info.RequiresDist = append(info.RequiresDist, value)
		}
	}
	return info
}
