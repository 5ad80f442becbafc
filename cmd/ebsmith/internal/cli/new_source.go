package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/templates"
)

// indexTemplate returns the usual template for the index that was named, or nil.
func (r *newRun) indexTemplate() *templates.Template {
	switch {
	case r.flags.PyPI:
		return r.template("PythonPackage")
	case r.flags.CRAN:
		return r.template("RPackage")
	}
	return nil
}

// bundleTemplate returns the template that makes extensions of packages from the index that was named, or nil.
func (r *newRun) bundleTemplate() *templates.Template {
	switch {
	case r.flags.PyPI:
		return r.template("PythonBundle")
	case r.flags.CRAN:
		return r.template("RBundle")
	}
	return nil
}

// askIndex answers --pypi and --cran. Beside --url, the index serves only for requirements.
func (r *newRun) askIndex() (err error) {
	if r.indexTemplate() == nil {
		return nil
	}
	s := &r.software
	if r.request.Index, err = r.releases(fetch.Place{Location: s.Name}); err != nil || s.URL != "" {
		return err
	}
	interpreter, err := r.interpreter()
	if err != nil {
		return r.withTreeAdvice(err)
	}
	// Easyconfigs are shared, so the address is the public one, whichever mirror was asked.
	var found upstream.Package
	language := "Python"
	if r.flags.PyPI {
		found, err = r.request.Index.DescribePyPI(r.ctx, s.Name, s.Version, pep.Environment{Python: interpreter, Arch: r.options.Arch})
		s.URL = "https://pypi.python.org/packages/source/" + found.Source.Name
	} else {
		language = "R"
		found, err = r.request.Index.DescribeCRAN(r.ctx, s.Name, s.Version, upstream.RTarget{Version: interpreter})
		s.URL = "https://cran.r-project.org/src/contrib/" + found.Source.Name
	}
	if err != nil {
		return fmt.Errorf("cannot look up %s: %w", s.Name, err)
	}
	if s.Version == "" {
		r.choose("version", found.Version, "the newest release that supports "+language+" "+interpreter)
	}
	s.Version, s.SHA256 = found.Version, found.Source.SHA256
	s.Homepage = cmp.Or(s.Homepage, found.Homepage)
	s.Description = cmp.Or(s.Description, strings.Join(strings.Fields(found.Description), " "))
	r.request.Listed, r.indexed = &found, found.Source.URL
	return nil
}

// interpreter tells which Python or R the result will have, which decides the releases that can be used.
func (r *newRun) interpreter() (version string, err error) {
	blank := r.request
	blank.Template = r.indexTemplate()
	if blank.Draft, err = blank.Template.Inspect(templates.Software{Name: r.software.Name, Version: "0"}, nil); err != nil {
		return "", err
	}
	return origin.Interpreter(blank)
}

// openSource reads the source as an archive. It returns nil if there is none, or it cannot be had or is no archive.
func (r *newRun) openSource() (templates.Archive, error) {
	path, err := r.obtainSource()
	if err != nil || path == "" {
		return nil, err
	}
	archive, err := patch.ReadArchive(r.ctx, path, r.templates.Reads)
	if err == nil {
		return archive, nil
	}
	if name := filepath.Base(path); strings.Contains(name, ".tar") || pep.ArchiveSuffix(name) != "" {
		r.draft.todo("check the source, as nothing was taken from it: %v", err)
	}
	return nil, r.ctx.Err()
}

// obtainSource puts the source where the step for checksums, and EasyBuild after it, will find it.
func (r *newRun) obtainSource() (string, error) {
	finder, address := r.finder(), cmp.Or(r.indexed, r.software.URL)
	place := fetch.Place{Location: r.software.Name, Name: r.software.StoredName()}
	u, err := url.Parse(address)
	switch {
	case address == "":
		return place.Find(finder.Sourcepaths...), nil
	case !strings.Contains(address, "://"):
		return r.localSource(address)
	case err != nil || u.Host == "" || !slices.Contains([]string{"https", "http", "ftp"}, u.Scheme):
		return "", fmt.Errorf("--url needs an http, https or ftp address, or the path of a file, not %q", fetch.Redact(address))
	case u.User != nil && r.indexed == "":
		r.draft.note("the user and the password in the address are left out of the easyconfig")
	}
	// Where an index has given a sum, a stored file of that name is not taken on trust.
	fresh := (finder.Refetch || r.software.SHA256 != "") && !finder.Client.Offline()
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
	genuine := func(_, sum string) bool { return r.software.SHA256 == "" || sum == r.software.SHA256 }
	got, err := finder.Client.Download(r.ctx, fetch.Request{Path: target, URLs: []string{address}, Keep: genuine})
	switch {
	case err != nil:
		r.draft.note("nothing was taken from the source: %s", r.whyUnavailable(err))
		return "", r.ctx.Err()
	case !genuine("", got.SHA256):
		return "", fmt.Errorf("%s has the SHA256 %s, but the index lists %s", place.Name, got.SHA256, r.software.SHA256)
	}
	if place.Find(finder.Sourcepaths...) == target {
		finder.Refetch = false // or the step for checksums would fetch it once more
	}
	return target, nil
}

func (r *newRun) localSource(path string) (string, error) {
	if !isRegular(path) {
		return "", fmt.Errorf("--url %s is neither an address nor a file", path)
	}
	finder := r.finder()
	finder.Trees = slices.Insert(slices.Clone(finder.Trees), 0, filepath.Dir(r.full(path)))
	r.draft.note("%s has no address: put it into EasyBuild's source path, or replace download_instructions by source_urls", filepath.Base(path))
	return r.full(path), nil
}
