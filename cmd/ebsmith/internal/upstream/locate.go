package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Service is a kind of place that announces releases.
type Service string

// The services that can be asked.
const (
	PyPI         Service = "PyPI"
	CRAN         Service = "CRAN"
	Bioconductor Service = "Bioconductor"
	CPAN         Service = "CPAN"
	Crates       Service = "crates.io"
	GitHub       Service = "GitHub"
	GitLab       Service = "GitLab"
	Listing      Service = "listing"
)

// A Project is one question for a service: is there anything newer than Current?
type Project struct {
	Service Service
	Name    string // as the service knows it; for a listing, its host
	Current string
	Python  pep.Environment // for PyPI
	R       RTarget         // for CRAN and Bioconductor
	// Guessed says that nothing but its name ties the software to the service's project.
	Guessed bool

	address  string // of the source in a listing, or of a GitLab instance other than gitlab.com
	tag      string // the one that Current is taken from
	attached bool   // the source is attached to a GitHub release, so a mere tag will not do
}

// Locate works out whom to ask from the addresses of a source at the current version. A
// service is preferred to a listing. The error says why there is nobody.
func Locate(addresses []string, current string) ([]Project, error) {
	var projects []Project
	reason := errors.New("its source has no address")
	for i, address := range addresses {
		p, err := locate(address, current)
		p.Current = current
		if err == nil && !slices.Contains(projects, p) {
			projects = append(projects, p)
		} else if i == 0 {
			reason = err
		}
	}
	if i := slices.IndexFunc(projects, func(p Project) bool { return p.Service != Listing }); i >= 0 {
		return projects[i : i+1], nil
	}
	if projects == nil {
		return nil, reason
	}
	return projects, nil
}

// LocateGit is Locate for a source that is cloned at a tag, or without one at a commit.
func LocateGit(repository, tag, current string) ([]Project, error) {
	if host, project, found := strings.Cut(strings.TrimPrefix(repository, "git@"), ":"); found && !strings.HasPrefix(project, "//") {
		repository = "https://" + host + "/" + project
	}
	source, err := url.Parse(strings.TrimSuffix(repository, ".git"))
	if err != nil || source.Hostname() != "github.com" && !strings.Contains(source.Hostname(), "gitlab") {
		return nil, errors.New("its repository is on neither GitHub nor GitLab")
	}
	p := Project{Service: GitHub, Name: strings.Trim(path.Clean(source.Path), "/"), tag: tag, Current: current}
	if source.Hostname() != "github.com" {
		p.Service, p.address = GitLab, gitLabInstance(&url.URL{Scheme: "https", Host: source.Hostname()})
	}
	if err := p.checkTag(current); err != nil {
		return nil, err
	}
	return []Project{p}, nil
}

// unlistedDomains serve files, but no listings of their folders.
var unlistedDomains = []string{"sourceforge.net", "bitbucket.org", "github.com", "githubusercontent.com", "zenodo.org"}

func locate(address, current string) (Project, error) {
	source, err := url.Parse(address)
	if err != nil || source.Host == "" {
		return Project{}, errors.New("its source has no valid address")
	}
	parts := strings.FieldsFunc(source.Path, func(r rune) bool { return r == '/' })
	if p, found := locatePackage(source, parts); found && requirement.IsSafeName(p.Name) {
		return p, nil
	}
	if p, found := locateRepository(source, parts); found {
		return p, p.checkTag(current)
	}
	host := source.Hostname()
	switch _, versioned := patternOf(path.Base(source.Path), current); {
	case source.Scheme != "http" && source.Scheme != "https":
		return Project{}, fmt.Errorf("folders are not listed over %s", source.Scheme)
	case slices.ContainsFunc(unlistedDomains, func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }):
		return Project{}, fmt.Errorf("%s has no plain listing of this source", host)
	case !versioned:
		return Project{}, errors.New("the name of its source does not hold the version")
	}
	return Project{Service: Listing, Name: host, address: address}, nil
}

// locatePackage recognises the package indexes by their layout, which their mirrors share.
func locatePackage(source *url.URL, parts []string) (Project, bool) {
	file, host := path.Base(source.Path), source.Hostname()
	switch {
	case strings.Contains(source.Path, "/packages/source/") && len(parts) >= 5:
		// A file is always in the project that it is named after, whichever folder is tried.
		name, _, _ := pep.SplitFileName(file)
		return Project{Service: PyPI, Name: cmp.Or(name, parts[len(parts)-2])}, true
	case host == "files.pythonhosted.org" || host == "pypi.python.org" || host == "pypi.org":
		name, _, ok := pep.SplitFileName(file)
		return Project{Service: PyPI, Name: name}, ok
	case strings.Contains(source.Path, "/src/contrib/"):
		name, _, ok := strings.Cut(file, "_")
		if release := BioconductorIn(source.Path); release != "" {
			return Project{Service: Bioconductor, Name: name, R: RTarget{Bioconductor: release}}, ok
		}
		return Project{Service: CRAN, Name: name}, ok
	case strings.Contains(source.Path, "/authors/id/") || strings.Contains(source.Path, "/modules/by-module/"):
		name, _, ok := splitDistribution(file)
		return Project{Service: CPAN, Name: name}, ok
	case host == "crates.io" || host == "static.crates.io":
		if i := slices.Index(parts, "crates"); i >= 0 && i+1 < len(parts) {
			return Project{Service: Crates, Name: parts[i+1]}, true
		}
	}
	return Project{}, false
}

func locateRepository(source *url.URL, parts []string) (Project, bool) {
	switch host := strings.TrimPrefix(source.Hostname(), "www."); {
	case (host == "github.com" || host == "codeload.github.com") && len(parts) >= 4:
		p := Project{Service: GitHub, Name: parts[0] + "/" + strings.TrimSuffix(parts[1], ".git")}
		switch rest := parts[3:]; parts[2] {
		case "archive", "tarball", "tar.gz", "zip":
			p.tag = trimArchiveSuffix(strings.TrimPrefix(strings.Join(rest, "/"), "refs/tags/"))
			// After the tag may come any name for the download, which repeats the version.
			if tag, file, _ := strings.Cut(p.tag, "/"); strings.ContainsAny(tag, "0123456789") && strings.Contains(file, strings.TrimPrefix(tag, "v")) {
				p.tag = tag
			}
		case "releases":
			p.tag, p.attached = path.Dir(strings.Join(rest[1:], "/")), true
		default:
			return Project{}, false
		}
		return p, true
	case strings.Contains(source.Path, "/-/archive/") || strings.Contains(source.Path, "/-/releases/"):
		project, rest, _ := strings.Cut(source.Path, "/-/")
		_, rest, _ = strings.Cut(rest, "/")
		tag, _, _ := strings.Cut(path.Dir(rest), "/downloads")
		return Project{Service: GitLab, Name: strings.Trim(project, "/"), address: gitLabInstance(source), tag: tag}, true
	}
	return Project{}, false
}

func gitLabInstance(source *url.URL) string {
	if source.Host == "gitlab.com" {
		return ""
	}
	return source.Scheme + "://" + source.Host
}

// checkTag says why the project's other tags cannot be read as versions, if so.
func (p Project) checkTag(current string) error {
	if slices.ContainsFunc(strings.Split(p.Name, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return errors.New("its source names no repository")
	}
	if isHash := len(p.tag) >= 7 && text.IsHex(p.tag) && strings.ContainsAny(p.tag, "abcdef"); isHash || p.tag == "" {
		return errors.New("its source is a commit, not a release")
	}
	if _, found := patternOf(p.tag, current); !found {
		return fmt.Errorf("its tag %q does not hold the version", p.tag)
	}
	return nil
}

// Page returns the address at which people read about a release of the project, or "" if its host has none.
func (p Project) Page(version string) string {
	switch {
	case p.Service == PyPI:
		return "https://pypi.org/project/" + p.Name + "/" + version + "/"
	case p.Service == CRAN:
		return "https://cran.r-project.org/package=" + p.Name
	case p.Service == Bioconductor:
		return "https://bioconductor.org/packages/" + p.R.Bioconductor + "/" + p.Name
	case p.Service == CPAN:
		return "https://metacpan.org/dist/" + p.Name
	case p.Service == Crates:
		return "https://crates.io/crates/" + p.Name + "/" + version
	case p.Service == GitHub && p.tag != "":
		return "https://github.com/" + p.Name + "/releases/tag/" + p.tag
	case p.Service == GitLab && p.tag != "":
		return cmp.Or(p.address, "https://gitlab.com") + "/" + p.Name + "/-/tags/" + p.tag
	}
	return ""
}

func trimArchiveSuffix(file string) string { return strings.TrimSuffix(file, pep.ArchiveSuffix(file)) }
