package style

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const tidy = `# A file that has the usual shapes.
name = 'Demo'
description = """Démo counts things.

 It is quick."""

local_tools = ['count', 'tally', 'sum-up']
sources = [{
    'filename': '%s-%s.tar.gz' % (name, version[:-2]),
    'extract_cmd': "tar xzf %s",  # no top folder
}]
checksums = [
    {'demo-1.0_fix-the-build.patch':
     '5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e'},
]

if ARCH == 'x86_64' and not local_plain:
    # needs a recent CPU
    configopts = ' '.join(['--avx',
                           '--jobs=%d' % (2 * 4 - 1)])
    for x in local_tools:
        configopts += f' --with-{x}'
else:
    configopts = '--plain ' \
                 '--slow'

exts_list = [
    ('abacus', '1.2', {
        # the tests need a display
        'runtest': False,
        'patches': [('a.patch', 1), 'b.patch'],
    }),
]

sanity_check_paths = {
    'files': ['bin/%s' % x for x in local_tools if x != 'tally'] +
             ['lib/libdemo.a'],
    'dirs': [],
}
`

func TestMain(m *testing.M) {
	// The same cases on every run; -rapid.seed chooses others.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// damaged draws a file with the meaning of tidy, and other blanks and line breaks between its tokens.
func damaged(t *rapid.T) string {
	gaps := rapid.SampledFrom([]string{"", " ", "  ", "\t", "\n", "\n  ", "\n    ", "\n\t", "\n         ", " \\\n ", " #c\n    "})
	src := tidy
	for range rapid.IntRange(1, 40).Draw(t, "changes") {
		module, _ := syntax.Parse(src)
		i := rapid.IntRange(1, len(module.Tokens)-1).Draw(t, "token")
		before := module.Tokens[i-1]
		if before.Kind == syntax.TokNL && rapid.Bool().Draw(t, "join") {
			before.End = before.Start
		}
		next := src[:before.End] + gaps.Draw(t, "gap") + src[module.Tokens[i].Start:]
		if _, err := syntax.Parse(next); err == nil {
			src = next
		}
	}
	return src
}

func TestTidyFileHasNoFault(t *testing.T) { expectFaults(t, tidy, "") }

func TestFixingKeepsTheMeaningAndLeavesNoFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := damaged(t)
		fixed, _ := mended(t, src)
		if essence(t, fixed) != essence(t, src) {
			t.Fatalf("the meaning of\n%s\nchanged:\n%s", src, fixed)
		}
		for _, fault := range faultsOf(fixed) {
			// Joined lines may put two statements on one, which no fix takes apart.
			if !strings.HasPrefix(fault.Code, "E70") {
				t.Fatalf("%v left in\n%s", located(fixed), fixed)
			}
		}
	})
}

func TestBOMAndCRLFMakeNoDifference(t *testing.T) {
	windows := func(src string) string { return text.BOM + strings.ReplaceAll(src, "\n", "\r\n") }
	rapid.Check(t, func(t *rapid.T) {
		src := damaged(t)
		if plain, other := located(src), located(windows(src)); strings.Join(plain, ",") != strings.Join(other, ",") {
			t.Fatalf("faults %v became %v", plain, other)
		}
		plain, _ := mended(t, src)
		if other, _ := mended(t, windows(src)); other != windows(plain) {
			t.Fatalf("got %q, want %q", other, windows(plain))
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add(tidy)
	f.Add("import os\nif a :\n\tb=[ f'x' ,\\\n  '\\d%(k)s'%{1:2,1:3}\n , '{}'.format()];#c \n")
	f.Add("a = [{'" + longWord[:60] + "': ('" + longWord[:60] + "', [x for x in y])}]  # c\n")
	f.Fuzz(func(t *testing.T, src string) {
		module, err := syntax.Parse(src)
		for _, fault := range Check(module) {
			if fault.Span.Start < 0 || fault.Span.End < fault.Span.Start || fault.Span.End > len(src) {
				t.Fatalf("%s has the span %v", fault.Code, fault.Span)
			}
		}
		if err != nil {
			return
		}
		if fixed, _ := mended(t, src); essence(t, fixed) != essence(t, src) {
			t.Fatalf("%q became %q", src, fixed)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	module, _ := syntax.Parse(strings.Repeat(tidy, 3))
	b.SetBytes(int64(len(module.Source)))
	b.ReportAllocs()
	for b.Loop() {
		Check(module)
	}
}
