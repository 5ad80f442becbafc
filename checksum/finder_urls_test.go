package checksum

import (
	"slices"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func TestCratesComeFromTheStaticHost(t *testing.T) {
	file, err := easyconfig.Parse("a.eb", "easyblock = 'Cargo'\nname = 'a'\nversion = '1'\ncrates = [('marl', '1.0+b2')]\n", easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	crate := file.Sources()[0]
	if got := downloadURLs(crate); !slices.Equal(got, []string{"https://static.crates.io/crates/marl/marl-1.0%2Bb2.crate"}) {
		t.Errorf("got %v", got)
	}
	if got := crate.URLs()[0]; got != "https://crates.io/api/v1/crates/marl/1.0+b2/download" {
		t.Errorf("EasyBuild's address is given as %s", got)
	}
}
