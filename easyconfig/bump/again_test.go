package bump_test

import (
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func TestAResultAtALowerLevelIsJudgedAgain(t *testing.T) {
	build := func(toolchain string) *easyconfig.File {
		file, err := easyconfig.Parse("wren.eb", "name = 'wren'\nversion = '1'\nsources = ['wren.zip']\ntoolchain = "+toolchain+"\n", easyconfig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	base, result := build("{'name': 'GCC', 'version': '12.3.0'}"), build("{'name': 'GCCcore', 'version': '13.3.0'}")
	if open := bump.StillOpen(solve.New(tree.New(easyconfig.Options{}), solve.Policy{}), base, result); len(open) > 0 {
		t.Errorf("got %v", open)
	}
}
