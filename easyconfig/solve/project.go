package solve

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// SameProject reports whether one version of a software can take the place of another. Python 2 and 3 are two languages,
// also for what has their version, as Tkinter does.
// Versions of different forms, as OpenFOAM's 13 and v2506, are two projects if their homepages are on different hosts.
func (s *Solver) SameProject(software, a, b string) bool {
	switch {
	case a == "" || b == "":
		return true
	case (version.Major(a) == "2") != (version.Major(b) == "2") && (facts.BrokeAfterVersion2(software) || facts.BrokeAfterVersion2(s.Leader(software))):
		return false
	case scheme(a) == scheme(b):
		return true
	}
	first, second := s.homeOf(software, scheme(a)), s.homeOf(software, scheme(b))
	return first == second || first == "" || second == ""
}

// Alike reports whether two builds of a software are of one project and one variant.
func (s *Solver) Alike(a, b easyconfig.Spec) bool {
	return SameVariant(a.Suffix, b.Suffix) && s.SameProject(a.Name, a.Version, b.Version)
}

// scheme returns the letters before a version's first digit.
func scheme(v string) string { return v[:max(0, strings.IndexFunc(v, unicode.IsDigit))] }

// homeOf returns the host in the homepage of a software's newest version of a scheme, or "".
func (s *Solver) homeOf(software, wanted string) (host string) {
	newest := ""
	for _, node := range s.merged(software) {
		v := node.Spec().Version
		if scheme(v) != wanted || newest != "" && version.Compare(v, newest) <= 0 {
			continue
		}
		if file, err := node.Entry().Peek(); err == nil {
			if address, err := url.Parse(file.Param("homepage").Text()); err == nil {
				newest, host = v, strings.TrimPrefix(address.Host, "www.")
			}
		}
	}
	return host
}
