package review

import (
	"fmt"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func TestALossOnAnotherFamilyCounts(t *testing.T) {
	document := func(more string) Document {
		d, _ := NewDocument(easyconfig.Parse("wren-1.eb", "name = 'wren'\nversion = '1'\ntoolchain = SYSTEM\n"+more, easyconfig.Options{}))
		return d
	}
	old := document("patches = ['all.patch']\nif ARCH == 'aarch64':\n    patches += ['arm.patch']\n")
	if got := fmt.Sprint(Compare(old, document("")).Losses()); got != "[{patch [all.patch arm.patch]}]" {
		t.Errorf("got %s", got)
	}
}
