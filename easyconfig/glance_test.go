package easyconfig

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAGlanceSeesNothingOfTheOneBefore(t *testing.T) {
	lines := []string{
		"name = 'wren'", "local_a = [1, (2, 3), {'k': None}]", "sources = ['%s.zip' % n for n in 'abc']", "configopts = f'-{1 + 2}' ' -b'",
		"patches = []", "toolchain = SYSTEM", "exts_list = [" + strings.Repeat("('a', '1', {'b': True}), ", 40) + "]", "buildopts = local_a", "broken = (",
	}
	describe := func(file *File, err error) string {
		all := fmt.Sprintln(err)
		for name, value := range file.Params() {
			all += fmt.Sprintln(name, value, value.Span())
		}
		return all
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var src strings.Builder
		for range random.IntN(6) {
			src.WriteString(lines[random.IntN(len(lines))] + "\n")
		}
		Glance("a.eb", src.String(), Options{}, func(file *File, err error) {
			if got, want := describe(file, err), describe(Parse("a.eb", src.String(), Options{})); got != want {
				t.Fatalf("%s\n got: %s\nwant: %s", src.String(), got, want)
			}
		})
	}
}
