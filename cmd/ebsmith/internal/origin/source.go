package origin

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/templates"
)

// indexTemplates returns the usual template for the index that was named, and the one that makes extensions
// of its packages. Without an index, both are nil.
func (c *creation) indexTemplates() (single, bundle *templates.Template) {
	if c.PyPI || c.CRAN {
		single = c.Templates.Usual(c.indexLanguage() + "Package")
		bundle = c.Templates.Usual(c.indexLanguage() + "Bundle")
	}
	return single, bundle
}

func (c *creation) indexLanguage() string {
	if c.PyPI {
		return string(needs.Python)
	}
	return string(needs.R)
}

// askIndex answers --pypi and --cran. Beside --url, the index serves only for requirements.
func (c *creation) askIndex() (err error) {
	if !c.PyPI && !c.CRAN {
		return nil
	}
	s := &c.Software
	if c.index, err = c.Releases(fetch.Place{Location: s.Name}); err != nil || s.URL != "" {
		return err
	}
	interpreter, err := c.interpreter()
	if err != nil {
		return c.WithTreeAdvice(err)
	}
	// Easyconfigs are shared, so the address is the public one, whichever mirror was asked.
	var found upstream.Package
	if c.PyPI {
		found, err = c.index.DescribePyPI(c.ctx, s.Name, s.Version, pep.Environment{Python: interpreter, Arch: c.Parse.Arch})
		s.URL = "https://pypi.python.org/packages/source/" + found.Source.Name
	} else {
		found, err = c.index.DescribeCRAN(c.ctx, s.Name, s.Version, upstream.RTarget{Version: interpreter})
		s.URL = "https://cran.r-project.org/src/contrib/" + found.Source.Name
	}
	if err != nil {
		return fmt.Errorf("cannot look up %s: %w", s.Name, err)
	}
	if s.Version == "" {
		c.choose("version", found.Version, "the newest release that supports "+c.indexLanguage()+" "+interpreter)
	}
	s.Version, s.SHA256 = found.Version, found.Source.SHA256
	s.Homepage = cmp.Or(s.Homepage, found.Homepage)
	s.Description = cmp.Or(s.Description, strings.Join(strings.Fields(found.Description), " "))
	c.listed = &found
	return nil
}

// interpreter tells which Python or R the result will have, which decides the releases that can be used.
func (c *creation) interpreter() (version string, err error) {
	single, _ := c.indexTemplates()
	blank, err := fill.New(c.Templates, single, fill.Software{Name: c.Software.Name, Version: "0"}, nil)
	if err != nil {
		return "", err
	}
	best, err := c.bestAttempt(single, blank)
	if err != nil {
		return "", err
	}
	return best.interpreter(), nil
}

// openSource reads the source as an archive. It returns nil if there is none, or it cannot be had or is no archive.
func (c *creation) openSource() (fill.Archive, error) {
	path, err := c.obtainSource()
	if err != nil || path == "" {
		return nil, err
	}
	unpacked, err := archive.Read(c.ctx, path, func(file string) bool { return fill.Reads(c.Templates, file) })
	if err == nil {
		return unpacked, nil
	}
	if name := filepath.Base(path); strings.Contains(name, ".tar") || pep.ArchiveSuffix(name) != "" {
		c.draft.Remarks.Open(remark.Source, "check the source, as nothing was taken from it: %v", err)
	}
	return nil, c.ctx.Err()
}

// obtainSource puts the source where the step for checksums, and EasyBuild after it, will find it.
func (c *creation) obtainSource() (string, error) {
	finder, address := c.Finder(), c.Software.URL
	if c.listed != nil {
		address = cmp.Or(c.listed.Source.URL, address)
	}
	place := fetch.Place{Location: c.Software.Name, Name: c.Software.StoredName()}
	u, err := url.Parse(address)
	switch {
	case address == "":
		return place.Find(finder.Sourcepaths...), nil
	case !strings.Contains(address, "://"):
		return c.localSource(address)
	case err != nil || u.Host == "" || !slices.Contains([]string{"https", "http", "ftp"}, u.Scheme):
		return "", fmt.Errorf("--url needs an http, https or ftp address, or the path of a file, not %q", address)
	case u.User != nil && c.listed == nil:
		c.draft.Remarks.Note(remark.Source, "the user and the password in the address are left out of the easyconfig")
	}
	if _, secret := text.SplitQuery(u.RawQuery); secret != nil && c.listed == nil {
		c.draft.Remarks.Note(remark.Source, "the address is written without %s, which may hold a secret", strings.Join(secret, " and "))
	}
	// Where an index has given a sum, a stored file of that name is not taken on trust.
	fresh := (finder.Refetch || c.Software.SHA256 != "") && !finder.Client.Offline()
	if stored := place.Find(finder.Sourcepaths...); stored != "" && !fresh {
		return stored, nil
	}
	if len(finder.Sourcepaths) == 0 {
		return "", nil // the step for checksums says what to do
	}
	target, err := place.Path(finder.Sourcepaths[0])
	if err != nil {
		return "", err
	}
	genuine := func(_, sum string) bool { return c.Software.SHA256 == "" || sum == c.Software.SHA256 }
	got, err := finder.Client.Download(c.ctx, fetch.Request{Path: target, URLs: []string{address}, Keep: genuine})
	switch {
	case err != nil:
		c.draft.Remarks.Note(remark.Source, "nothing was taken from the source: %s", release.WhyUnavailable(c.Short, err))
		return "", c.ctx.Err()
	case !genuine("", got.SHA256):
		return "", fmt.Errorf("%s has the SHA256 %s, but the index lists %s", place.Name, got.SHA256, c.Software.SHA256)
	}
	if finder.Refetch {
		c.draft.Folders = []string{filepath.Dir(target)} // or the step for checksums would fetch it once more
	}
	return target, nil
}

func (c *creation) localSource(path string) (string, error) {
	if !workspace.IsFile(c.Full(path)) {
		return "", fmt.Errorf("--url %s is neither an address nor a file", path)
	}
	c.draft.Folders = []string{filepath.Dir(c.Full(path))}
	c.draft.Remarks.Note(remark.Source, "%s has no address: put it into EasyBuild's source path, or replace download_instructions by source_urls", filepath.Base(path))
	return c.Full(path), nil
}
