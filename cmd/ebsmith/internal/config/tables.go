package config

import (
	"fmt"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Bump is the [bump] table. Each map is keyed by the name of a software or an extension.
type Bump struct {
	// Pin holds versions that dependencies must get.
	Pin map[string]string `toml:"pin"`
	// Prefer holds versions, or ranges such as "< 4", that win where the tree has them.
	Prefer map[string]string `toml:"prefer"`
	// PinExts holds versions that extensions must get.
	PinExts map[string]string `toml:"pin-exts"`
	// Successors names the software that takes another's place where a generation lacks it.
	Successors map[string]string `toml:"successors"`
}

// validate refuses a range that could never match, as it would be passed over in silence.
func (b Bump) validate() error {
	for software, wanted := range b.Prefer {
		if _, err := version.ParseConstraint(wanted); err != nil && strings.ContainsAny(wanted, "<>=") {
			return fmt.Errorf("[bump.prefer] %s: %w", software, err)
		}
	}
	return nil
}

// Fetch is the [fetch] table.
type Fetch struct {
	// Sourcepath lists the folders that hold downloads. The first receives new ones.
	Sourcepath []string `toml:"sourcepath"`
	Offline    bool     `toml:"offline"`
	// Mirror is a site's own mirror of sources, in the place of EasyBuild's.
	Mirror   string   `toml:"mirror"`
	NoMirror bool     `toml:"no-mirror"`
	Timeout  Duration `toml:"timeout"`
}

// Duration is a positive length of time, written with its unit.
type Duration time.Duration

// UnmarshalText reads a duration such as 45s or 2m.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a length of time such as 45s or 2m", text)
	}
	*d = Duration(parsed)
	return nil
}

// Indexes is the [indexes] table: the addresses at which releases are looked up.
type Indexes struct {
	PyPI         string `toml:"pypi"`
	CRAN         string `toml:"cran"`
	Bioconductor string `toml:"bioconductor"`
	CPAN         string `toml:"cpan"`
	Crates       string `toml:"crates"`
	GitHub       string `toml:"github"`
	GitLab       string `toml:"gitlab"`
}

// New is the [new] table.
type New struct {
	// Templates are folders of a site's templates. Earlier ones win.
	Templates []string `toml:"templates"`
	// Toolchain is the default for --toolchain.
	Toolchain string `toml:"toolchain"`
}
