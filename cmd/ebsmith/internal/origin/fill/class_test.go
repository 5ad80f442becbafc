package fill

import (
	"fmt"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func TestTheClassIsThatOfSimilarSoftware(t *testing.T) {
	trees := tree.New(easyconfig.Options{})
	for name, about := range map[string][2]string{
		"heron": {"Aligns reads to a genome", "bio"}, "egret": {"A tool that assembles genomes", "bio"},
		"stint": {"A tool that plots maps", "vis"}, "knot": {"A tool for tides and currents", "ocean"},
	} {
		file, err := easyconfig.Parse(name+"-1.eb", fmt.Sprintf("name = %q\nversion = '1'\ntoolchain = SYSTEM\ndescription = %q\nmoduleclass = %q\n"+
			"sanity_check_commands = ['x']\n", name, about[0], about[1]), easyconfig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		trees = trees.With(file)
	}
	for description, want := range map[string]string{"A tool to compare genomes": "bio", "Predicts the tide": "ocean", "Nothing known": "tools"} {
		form := Form{software: Software{Name: "wren", Description: description, Peers: PeersIn(trees)}}
		if class, reason := form.moduleClass(); class != want {
			t.Errorf("%s: got %s, as %s; want %s", description, class, reason, want)
		}
	}
}
