package rules

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

func TestManyFixesThatTouch(t *testing.T) {
	var locals strings.Builder
	for i := range 400 {
		fmt.Fprintf(&locals, "local_%d = %[1]d\n", i)
	}
	if fixed, _ := exampleFixed(lint.Example{Text: locals.String()}, "unused-local"); fixed.Text != completeExample("") {
		t.Errorf("got\n%s", fixed.Text)
	}
}

// TestFixKeepsMeaning spoils the layout of a file at random. Fixing must keep every value, and settle.
func TestFixKeepsMeaning(t *testing.T) {
	pieces := strings.Split("configopts|=|'-a  b '|\n|configopts|+=|f'-c'|\n|sanity_check_paths|=|{|'files'|:|[|'lib/liba.so'|,|"+
		"'bin/%s'|%|name|]|,|'dirs'|:|[|r'a\\b'|,|'c\\d'|]|}|\n", "|")
	var all []string
	for _, r := range Catalogue().Rules() {
		if !r.OnRequest {
			all = append(all, r.ID)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var snippet strings.Builder
		depth := 0
		for _, piece := range pieces {
			gaps := []string{"", " ", "   ", "\t"}
			if depth += strings.Count("([{", piece[:1]) - strings.Count(")]}", piece[:1]); depth > 0 {
				gaps = append(gaps, "\n", " \n      ", " #note\n\t", " \\\n")
			} else if piece == "\n" {
				gaps = []string{"", "\n\n\n", "  \n", "##note \n"}
			}
			snippet.WriteString(piece + rapid.SampledFrom(gaps).Draw(t, "gap"))
		}
		src := strings.ReplaceAll(completeExample(snippet.String()), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		fixed, _ := exampleFixed(lint.Example{Text: src, Whole: true}, all...)
		before, errBefore := easyconfig.Parse("", src, easyconfig.Options{})
		after, errAfter := easyconfig.Parse("", fixed.Text, easyconfig.Options{})
		if changed := easyconfig.Changed(before, after); errBefore != nil || errAfter != nil || len(changed) > 0 {
			t.Fatalf("errors %v and %v; %v changed in\n%s", errBefore, errAfter, changed, fixed.Text)
		}
		if again, changed := exampleFixed(fixed, all...); changed {
			t.Fatalf("a second fixing turns\n%s\ninto\n%s", fixed.Text, again.Text)
		}
	})
}
