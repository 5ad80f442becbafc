package lint

import (
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// TestRoundDropsUnsoundFixes offers fixes that no rule would, next to one that is sound.
func TestRoundDropsUnsoundFixes(t *testing.T) {
	const body = "buildopts  = 'a'\nconfigopts = 'b'\nif ARCH == 'aarch64':\n    installopts = 'c'\n"
	for name, c := range map[string]struct {
		tail, old, new string
		changes        []string
		kept           bool
	}{
		"declared change":       {"", "'b'", "'x'", []string{"configopts"}, true},
		"undeclared change":     {"", "'b'", "'x'", nil, false},
		"other parameter":       {"", "'b'", "'x'", []string{"buildopts"}, false},
		"other CPU":             {"", "'c'", "'x'", nil, false},
		"broken syntax":         {"", "'b'", "'b", []string{"configopts"}, false},
		"broken evaluation":     {"", "'b'", "b", []string{"configopts"}, false},
		"layout without values": {"x = undefined\n", "'b'", `(f"" "b")`, nil, true},
		"change without values": {"x = undefined\n", "'b'", "'x'", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := New(Options{Catalogue: NewCatalogue()}, Target{Path: "a.eb", Text: body + c.tail})
			p := l.newPass(l.units[0], batch{})
			offer := func(old, replacement string, changes ...string) Finding {
				at := strings.Index(p.Source, old)
				return *new(Finding).WithFix("", text.Edit{Span: text.Span{Start: at, End: at + len(old)}, New: replacement}).Changing(changes...)
			}
			next, _ := p.round([]Finding{offer(c.old, c.new, c.changes...), offer("  =", " =", c.changes...)})
			if next == nil || !strings.Contains(next.Source, "buildopts = 'a'") {
				t.Fatal("the sound fix was dropped")
			}
			if kept := !strings.Contains(next.Source, c.old); kept != c.kept {
				t.Errorf("kept: %t, want %t", kept, c.kept)
			}
		})
	}
}
