package facts_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

func TestSyncedToolchainsOfASiteAreDeclared(t *testing.T) {
	for row, want := range map[string][]string{
		"":                               {"later", "pebble"},
		"site-toolchains\n":              nil,
		"site-toolchains\tfoss pebble\n": {"pebble"},
	} {
		body := "ebsmith facts, format 1\n\n[lists]\nrelease\t6.0.0\n" + row + "\n[parameters]\nname\tNone\n\n[toolchains]\nfoss\nlater\npebble\n"
		set, err := facts.Read(fmt.Sprintf("%s\n[end]\n%x\n", body, sha256.Sum256([]byte(body))))
		if err != nil {
			t.Fatal(err)
		}
		if got := set.DeclaredToolchains(); !slices.Equal(got, want) {
			t.Errorf("with %q: %v, want %v", row, got, want)
		}
	}
}

func TestTheGeneratorStoresNothingFromTheEnvironment(t *testing.T) {
	if _, err := exec.LookPath("eb"); err != nil {
		t.Skip("there is no eb on PATH")
	}
	const block = `import os
from easybuild.framework.easyblock import EasyBlock
from easybuild.framework.easyconfig import CUSTOM
KEY = os.environ['SITE_KEY']
class EB_Wren(EasyBlock):
    @staticmethod
    def extra_options():
        values = {'key': KEY, 'loud': ['--key', KEY.upper()[:6]], 'pin': int(KEY[6:]), 'mesh': ['fine', 3]}
        return EasyBlock.extra_options({name: [value, 'Help', CUSTOM] for name, value in values.items()})
`
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/wren.py", []byte(block), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("eb", "--hooks=generate.py", "--include-easyblocks="+dir+"/wren.py", "--tmpdir="+dir, "--tmp-logdir="+dir)
	cmd.Env = append(os.Environ(), "EBSMITH_FACTS_OUT="+dir+"/facts", "PYTHONDONTWRITEBYTECODE=1", "SITE_KEY=hunter271828")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	if !strings.Contains(readFile(t, dir+"/facts"), "\tkey=None\tloud=None\tmesh=['fine', 3]\tpin=None\n") {
		t.Error("the defaults of EB_Wren are not just those that its code spells out")
	}
}
