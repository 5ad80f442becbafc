package templates

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestBadTemplates(t *testing.T) {
	for src, want := range map[string]string{
		"name = 1\n":                                `no line "---"`,
		"summary = 'x'\n---\n":                      "must start with format = 1",
		"format = 2\nnovel = 1\n---\n":              "reads up to 1",
		"format = 1\nprio = 1\n---\n":               `unknown setting "prio"`,
		"format = 1\npriority = \n---\n":            "line 2",
		"format = 1\ninspect = ['scons']\n---\n":    "unknown build system",
		"format = 1\ndetect = [['[']]\n---\n":       "syntax error in pattern",
		"format = 1\n---\n\nname = {{title}}\n":     "line 4: unknown placeholder {{title}}",
		"format = 1\n---\nx = 'a {{description}}'":  "line 3: {{description}} stands for a whole Python value",
		"format = 1\n---\nx = 1  # {{description}}": "cannot be inside a string or a comment",
	} {
		_, err := Builtin().With("site", fstest.MapFS{"X.tmpl": {Data: []byte(src)}})
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "site/X.tmpl: ") || !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
