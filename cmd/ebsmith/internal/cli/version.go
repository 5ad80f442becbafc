package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// stamp is set by the linker in release archives.
var stamp string

type versionCmd struct{}

func (versionCmd) Run(s *session) error {
	_, err := fmt.Fprintf(s.stdout, "ebsmith %s, for EasyBuild %s\n", ownVersion(), facts.Builtin().Release())
	return err
}

func ownVersion() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(stamp, built, "(devel)")
}
