package buildfile

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// maxGoals bounds the names that are taken from one line of a Makefile.
const maxGoals = 24

// makefile takes the programs from the usual variables of a Makefile, or else from its goal "all".
func (r *reader) makefile(b *Build) {
	makefile := cmp.Or(r.text("GNUmakefile"), r.text("makefile"), r.text("Makefile"))
	r.generators(b)
	b.Installs.Evidence = "the Makefile"
	actions := strings.Fields(firstMatch(`(?m)^\.PHONY[ \t]*:(.*)`, makefile))
	for _, expression := range []string{`(?m)^(?:PROG|PROGRAM|TARGET|BIN|EXE|EXEC)S?[ \t]*[:?]?=(.*)`, `(?m)^all[ \t]*:(.*)`} {
		names := strings.Fields(firstMatch(expression, makefile))
		for _, name := range names[:min(len(names), maxGoals)] {
			if path.Ext(name) == "" && !slices.Contains(actions, name) {
				add(&b.Installs.Programs, name)
			}
		}
		if b.Installs.Programs != nil {
			return
		}
	}
}
