package fill

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/templates"
)

// TestTextStaysText fills every template with awkward text, and reads the result back.
func TestTextStaysText(t *testing.T) {
	bits := []string{
		" ", " ", " ", "word", `"`, `"""`, "'", "'''", `\`, "\n", "\r", "\t", "\x00", "\u202e", "é", "😀", "%", "%s", "%(name)s",
		"{{name}}", "$root", "python -c", "[block]", "\nversion = '6'\n", "#", strings.Repeat("x", 70),
	}
	r := rand.New(rand.NewPCG(1, 2))
	awkward := func() string {
		text := "a"
		for range r.IntN(60) {
			text += bits[r.IntN(len(bits))]
		}
		return text
	}
	for round := range 10 * len(templates.Builtin().All()) {
		software := plover()
		software.Description, software.Homepage = awkward(), awkward()
		set := templates.Builtin()
		draft, err := New(set, set.All()[round%len(set.All())], software, nil)
		if err != nil {
			t.Fatal(err)
		}
		text := draft.Text(easyconfig.System())
		file, err := easyconfig.Parse("p.eb", text, easyconfig.Options{})
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		read := func(name string) string { return file.Resolve(file.Param(name).Text()) }
		// Wrapping adds a line end before a blank.
		if strings.ReplaceAll(read("description"), "\n", "") != strings.ReplaceAll(software.Description, "\n", "") ||
			read("homepage") != software.Homepage || file.Version() != software.Version {
			t.Fatalf("%q and %q became %q and %q in\n%s", software.Description, software.Homepage, read("description"), read("homepage"), text)
		}
		for line := range strings.SplitSeq(file.Param("description").Span().Of(text), "\n") {
			if utf8.RuneCountInString(line) > maxColumns || strings.HasSuffix(line, " ") || strings.Contains(line, "$root") {
				t.Fatalf("upstream's checks would refuse %q", line)
			}
		}
	}
}
