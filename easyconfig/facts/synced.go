package facts

import (
	"crypto/sha256"
	_ "embed" // for the generator
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Generator is a file of hooks for eb, which writes that installation's facts to the file named by EBSMITH_FACTS_OUT.
//
//go:embed generate.py
var Generator string

// format is the newest layout of that file.
const format = 1

// Read returns the facts in a text that the [Generator] has written. Editors and git may have changed its line ends.
func Read(src string) (*Set, error) {
	src = text.Plain(src)
	var number int
	if _, err := fmt.Sscanf(src, "ebsmith facts, format %d\n", &number); err != nil {
		return nil, errors.New("it does not begin as a file of facts does")
	}
	if number > format {
		return nil, fmt.Errorf("format %d needs a newer ebsmith; this one reads format %d", number, format)
	}
	body, sum, complete := strings.Cut(src, "\n[end]\n")
	if !complete {
		return nil, errors.New("its end is missing")
	}
	if fmt.Sprintf("%x", sha256.Sum256([]byte(body))) != strings.TrimSpace(sum) {
		return nil, errors.New("it has been changed since it was written, perhaps by a merge")
	}
	s := readTable(src)
	if s.Release() == "" || len(s.parameters) == 0 || len(s.toolchains) == 0 {
		return nil, errors.New("it lacks the release, the parameters or the toolchains")
	}
	for _, e := range s.easyblocks {
		steps := 0
		for base := e; base != nil; base = base.base {
			if steps++; steps > len(s.easyblocks) {
				return nil, fmt.Errorf("the easyblock %s builds on itself", e.Name)
			}
		}
	}
	s.declared = s.siteToolchains()
	return s, nil
}

// siteToolchains returns those that a site has added to EasyBuild. One that takes the place of a built-in one
// still has its easyconfigs. Where the facts do not list them, any that is not built in counts.
func (s *Set) siteToolchains() []string {
	names := s.ToolchainNames()
	if listed, ok := s.lists["site-toolchains"]; ok {
		names = words(listed)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, builtIn := Builtin().Toolchain(name)
		return builtIn
	})
}
