package facts

import "strings"

// Unread names options that an easyblock never reads.
type Unread struct {
	Options string
	// Unless names the parameters of which any makes it read them after all: when true, or with "=False" when set to that.
	Unless string
}

const (
	configureOptions = "preconfigopts configopts "
	buildOptions     = "prebuildopts buildopts "
	installOptions   = "preinstallopts installopts "
)

// unread is taken from the code of the generic easyblocks. It does not pass to a subclass, which may have steps of its own.
var unread = map[string][]Unread{
	"Binary":          {{Options: configureOptions + buildOptions}, {installOptions, "install_cmd install_cmds"}},
	"BinariesTarball": {{Options: configureOptions + buildOptions + "installopts"}},
	"Bundle":          {{Options: configureOptions + buildOptions + installOptions}},
	"Cargo":           {{Options: configureOptions}},
	"CMakeMakeCp":     {{Options: installOptions}},
	"CmdCp":           {{Options: buildOptions + installOptions}, {configureOptions, "with_configure"}},
	"GoPackage":       {{Options: configureOptions + buildOptions}},
	"JAR":             {{Options: configureOptions + buildOptions}},
	"MakeCp":          {{Options: installOptions}, {configureOptions, "with_configure"}},
	"PackedBinary":    {{Options: configureOptions + buildOptions}, {installOptions, "install_cmd install_cmds"}},
	"PythonPackage":   {{Options: configureOptions}, {buildOptions, "buildcmd use_pip=False"}},
	"RPackage":        {{Options: configureOptions + buildOptions}},
	"SCons":           {{Options: configureOptions}},
	"Tarball":         {{Options: configureOptions + buildOptions + "installopts"}},
}

// Unread returns the options that are known to have no effect with e.
func (e *Easyblock) Unread() []Unread {
	if e == nil {
		return nil
	}
	return unread[e.Name]
}

// IsLifted reports whether a file's parameters make the easyblock read the options.
func (u Unread) IsLifted(param func(name string) (isSet, isTrue bool)) bool {
	for condition := range strings.FieldsSeq(u.Unless) {
		name, whenFalse := strings.CutSuffix(condition, "=False")
		if isSet, isTrue := param(name); isSet && isTrue != whenFalse {
			return true
		}
	}
	return false
}
