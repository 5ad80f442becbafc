package fill

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A download is where a source comes from, in Python and as reviewers expect it.
type download struct {
	account      string // for github_account
	urls         []string
	source       string // one entry of sources
	stored       string // the name that EasyBuild keeps the file under
	instructions string
}

// splitAddress parts a URL or a path into its folder, without any credentials, and what EasyBuild appends to that.
func splitAddress(address string) (folder, file string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "", address[strings.LastIndexByte(address, '/')+1:]
	}
	route := u.EscapedPath()
	if u.Hostname() == "sourceforge.net" {
		route = strings.TrimSuffix(route, "/download")
	}
	cut := strings.LastIndexByte(route, '/')
	folder, file = u.Scheme+"://"+u.Host+route[:max(cut, 0)], route[cut+1:]
	if query, _ := text.SplitQuery(u.RawQuery); query != "" {
		file += "?" + query
	}
	return folder, file
}

func archiveSuffix(file string) string {
	for _, suffix := range []string{".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tbz2", ".txz", ".tar", ".zip"} {
		if strings.HasSuffix(file, suffix) {
			return suffix
		}
	}
	return ""
}

func hasHost(address string, hosts ...string) bool {
	u, err := url.Parse(address)
	return err == nil && slices.Contains(hosts, u.Hostname())
}

func isPyPI(address string) bool {
	return hasHost(address, "files.pythonhosted.org", "pypi.python.org", "pypi.org", "pypi.io")
}

func isCRAN(address string) bool {
	return hasHost(address, "cran.r-project.org", "cloud.r-project.org") && strings.Contains(address, "/src/contrib/")
}

// repository returns the account and the name of the GitHub repository that a folder lies in.
func repository(folder string) (account, name string) {
	route, onGitHub := strings.CutPrefix(folder, "https://github.com/")
	if parts := strings.Split(route, "/"); onGitHub && len(parts) > 2 {
		return parts[0], parts[1]
	}
	return "", ""
}

// StoredName returns the name under which EasyBuild will keep the source.
func (s Software) StoredName() string {
	_, file := splitAddress(s.URL)
	plain, query, hasQuery := strings.Cut(file, "?")
	suffix := archiveSuffix(plain)
	for value := range strings.SplitSeq(query, "&") {
		if suffix == "" {
			suffix = archiveSuffix(value)
		}
	}
	switch {
	case strings.HasSuffix(plain, ".whl"):
		return plain
	case s.isLocal() || !hasQuery && !strings.Contains(file, "%") && s.versioned(file) != pattern(file):
		return file
	case suffix == "" && !hasQuery && strings.Contains(file, "."):
		suffix = file[strings.LastIndexByte(file, '.'):]
	case suffix == "" && (hasQuery || file == "" || file == "download"):
		suffix = ".tar.gz"
	}
	// Without the version in its name, the next release would find this one's file on disk.
	return s.Name + "-" + s.Version + suffix
}

func (s Software) isLocal() bool { return s.URL != "" && !strings.Contains(s.URL, "://") }

func (s Software) download() download {
	folder, file := splitAddress(s.URL)
	d := download{stored: s.StoredName()}
	d.source = s.fileName(d.stored)
	if folder == "" {
		d.instructions = pattern("Put the source file into the source path by hand.")
		return d
	}
	if file != d.stored {
		d.source = block("{", entries("download_filename", s.versioned(file), "filename", d.source), "}")
	}
	account, _ := repository(folder)
	d.urls = s.folders(folder, account)
	if strings.HasPrefix(d.urls[0], "GITHUB_") {
		d.account = literal(account)
	}
	return d
}

// folders writes source_urls. Where a host has several addresses for a file, it takes the one that has a constant.
func (s Software) folders(folder, account string) []string {
	lower := strings.ToLower(s.Name)
	_, place, _ := strings.Cut(folder, "://")
	switch {
	case isPyPI(folder) && s.project != "":
		return []string{literal("https://pypi.python.org/packages/source/" + s.project[:1] + "/" + s.project)}
	case isPyPI(folder):
		return []string{"PYPI_SOURCE"}
	case isCRAN(folder + "/"): // CRAN moves a release to its archive when the next one appears
		_, file := splitAddress(s.URL)
		project, _, _ := strings.Cut(file, "_")
		return []string{"CRAN_SOURCE", s.named("https://cran.r-project.org/src/contrib/Archive/" + project)}
	case slices.Contains([]string{"ftp.gnu.org/gnu/", "ftp.gnu.org/pub/gnu/", "ftpmirror.gnu.org/"}, strings.TrimSuffix(place, lower)):
		return []string{"GNU_SOURCE"} // GNU_FTP_SOURCE loads, but upstream's flake8 does not know it
	case strings.HasPrefix(place+"/", "sourceforge.net/projects/"+lower+"/files/"),
		strings.HasPrefix(place+"/", "downloads.sourceforge.net/project/"+lower+"/"):
		return []string{"SOURCEFORGE_SOURCE"}
	case strings.HasPrefix(place, "sourceforge.net/"):
		return []string{tuple(s.versioned(folder), "'download'")}
	case account != "":
		folder = strings.TrimSuffix(folder, "/refs/tags")
	}
	if constant := s.constantFor(folder, account, "_SOURCE", "_RELEASE"); constant != "" {
		return []string{constant}
	}
	return []string{s.versioned(folder + "/")}
}

func (s Software) fileName(file string) string {
	suffixes := []string{"_TAR_GZ", "_TAR_XZ", "_TAR_BZ2", "_TGZ", "_TXZ", "_TBZ2", "_ZIP", "_TAR", "_WHL"}
	if constant := s.constantFor(file, "", suffixes...); constant != "" {
		return constant
	}
	for template, name := range map[string]string{"%(name)s": s.Name, "%(namelower)s": strings.ToLower(s.Name)} {
		if rest, starts := strings.CutPrefix(file, name); starts && (name != s.Name || template == "%(name)s") &&
			strings.IndexAny(rest, "-_.") == 0 {
			return s.versionedAfter(template, rest)
		}
	}
	return s.versioned(file)
}

// named quotes an address whose last part may be the software's name.
func (s Software) named(address string) string {
	if folder, ends := strings.CutSuffix(address, "/"+s.Name); ends {
		return pattern(escapeTemplates(folder) + "/%(name)s")
	}
	return literal(address)
}

// constantFor returns the shortest of EasyBuild's constants with one of the endings that expands to the text.
func (s Software) constantFor(text, account string, endings ...string) (best string) {
	major, _, _ := strings.Cut(s.Version, ".")
	expand := strings.NewReplacer("%(name)s", s.Name, "%(namelower)s", strings.ToLower(s.Name),
		"%(version)s", s.Version, "%(version_major)s", major, "%(version_major_minor)s", s.series(),
		"%(github_account)s", account)
	known := cmp.Or(s.Facts, facts.Builtin())
	for _, name := range known.ConstantNames() {
		python, _ := known.Constant(name)
		fits := slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		if fits && strings.TrimSuffix(expand.Replace(strings.Trim(python, `'"`)), "/") == text && (best == "" || len(name) < len(best)) {
			best = name
		}
	}
	return best
}
