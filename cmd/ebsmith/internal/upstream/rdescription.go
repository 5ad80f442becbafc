package upstream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A record is a paragraph of R's DESCRIPTION and PACKAGES files: fields by name.
type record map[string]string

// records returns the paragraphs of a text. A second Package field starts one too, since R also takes a line of
// blanks for the end of a paragraph.
func records(text string) []record {
	all := []record{{}}
	for name, value := range buildfile.Fields(text) {
		if name == "" || name == "Package" && all[len(all)-1][name] != "" {
			all = append(all, record{})
		}
		if name != "" {
			all[len(all)-1][name] = value
		}
	}
	return slices.DeleteFunc(all, func(r record) bool { return len(r) == 0 })
}

// requirements returns what must be installed first, R itself included.
func (r record) requirements() (all []requirement.Requirement, err error) {
	for item := range strings.SplitSeq(r["Depends"]+","+r["Imports"]+","+r["LinkingTo"], ",") {
		asked := requirement.R(item)
		if asked.Name == "" || slices.ContainsFunc(all, func(n requirement.Requirement) bool { return n.String() == asked.String() }) {
			continue
		}
		if _, err := asked.AddedBy(pep.Environment{}, ""); err != nil {
			return nil, fmt.Errorf("%s %s: %w", r["Package"], r["Version"], err)
		}
		all = append(all, asked)
	}
	return all, nil
}

// compareR has a short name, since "version" is that of many variables here.
var compareR = version.CompareR

func isRVersion(s string) bool { return s != "" && strings.Trim(s, "0123456789.-") == "" }
