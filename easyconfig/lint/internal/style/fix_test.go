package style

import (
	"strings"
	"testing"
)

func TestFixes(t *testing.T) {
	for _, test := range []struct{ name, src, want string }{
		{"blanks", "a = 'x ' \n\t\nb = 2  # c \n\n \n\n", "a = 'x '\n\nb = 2  # c\n"},
		{"blanks in prose", "description = \"\"\"x \n \ny \"\"\"\n", "description = \"\"\"x\n\ny \"\"\"\n"},
		{"blanks in other strings stay", "a = \"\"\"x \n \n\ty\"\"\"\n", "a = \"\"\"x \n \n\ty\"\"\"\n"},
		{"a backslash before blanks joins no lines", "citing = \"\"\"x\\ \ny\"\"\"\n", "citing = \"\"\"x\\\\\ny\"\"\"\n"},
		{"BOM and CRLF", "\ufeffa=[1,\r\n    2,\r\n] \r\nb = 1", "\ufeffa = [\r\n    1,\r\n    2,\r\n]\r\nb = 1\r\n"},
		{"spacing", "a={ 'k' :[1,2 ],'l':f (x = 1)+2%3,}\n", "a = {'k': [1, 2], 'l': f(x=1) + 2 % 3}\n"},
		{"a separator moves up past a comment", "a = [1  # one\n     , 2\n     ,\n     3]\n", "a = [1,  # one\n     2,\n     3]\n"},
		{"comments", "#a\n### b ###\n####\nc = 1 #d\ne = 2  ##\n", "# a\n# b ###\n####\nc = 1  # d\ne = 2  #\n"},
		{"empty lines", "a = 1\n\n\n\n\nif a:\n    b = 1\n\n\n    c = 1\n", "a = 1\n\n\nif a:\n    b = 1\n\n    c = 1\n"},
		{"needless signs", "a = [1, \\\n     2];\n", "a = [1,\n     2]\n"},
		{"a backslash before the empty last line", "a = 1 \\\n\n", "a = 1\n"},
		{"form feeds", "a = 1#\f\nb = 1,\f\n", "a = 1  #\nb = 1,\n"},
		{"escapes", `a = '\d\\\.\n'` + "\n", `a = '\\d\\\\.\n'` + "\n"},
		{"f-strings", `a = f'{{x}}' rF'\d' '{{'` + "\n", `a = '{x}' r'\d' '{{'` + "\n"},
		{"an f between quotes", "a = ''f'x'\n", "a = '' 'x'\n"},
		{"blocks move with their comments",
			"if a:\n  # one\n  if b:\n     c = 1\n  # two\n  d = [\n    1,\n  ]\n   # three\ne = 1\n",
			"if a:\n    # one\n    if b:\n        c = 1\n    # two\n    d = [\n        1,\n    ]\n    # three\ne = 1\n"},
		{"tabs", "if a:\n\tb = {\n\t\t'k': [1,\n\t\t\t2],\n\t}\n", "if a:\n    b = {\n        'k': [1,\n              2],\n    }\n"},
		{"a first item joins those that hang", "a = ['x',\n    'y',\n]\n", "a = [\n    'x',\n    'y',\n]\n"},
		{"values stay under each other",
			"a = {\n  'k': ['x'] +\n       ['y'],\n  'l':\n    1,\n  }\nb = 'x' \\\n'y'\n",
			"a = {\n    'k': ['x'] +\n         ['y'],\n    'l':\n        1,\n}\nb = 'x' \\\n    'y'\n"},
		{"a bracket that fits in no column moves up",
			"a = {\n    'k':\n        [1],\n    'l': [\n    ],\n}\n", "a = {\n    'k':\n        [1],\n    'l': [],\n}\n"},
		{"a header stands out from its block", "for x in [\n    1,\n    2]:\n    pass\n", "for x in [\n        1,\n        2]:\n    pass\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got, _ := mended(t, test.src); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestWrapping(t *testing.T) {
	expand := strings.NewReplacer(
		"SUM", "'"+strings.Repeat("5e", 32)+"'", "FILE", "'"+strings.Repeat("f", 50)+"'",
		"WORDS", strings.Repeat("'abcdef', ", 10)+"'abcdef'", "LONG", longWord).Replace
	for _, test := range []struct{ name, src, want string }{
		{"a checksum entry", "a = [\n    {FILE: SUM},\n]\n", "a = [\n    {FILE:\n     SUM},\n]\n"},
		{"a parameter's list", "a = [SUM, SUM]\n", "a = [\n    SUM,\n    SUM,\n]\n"},
		{"an extension",
			"a = [\n    ('x', '1', {'checksums': [{FILE: SUM}]}),\n]\n",
			"a = [\n    ('x', '1', {\n        'checksums': [\n            {FILE:\n             SUM},\n        ],\n    }),\n]\n"},
		{"a source", "a = [{'k': FILE, 'l': SUM}]\n", "a = [{\n    'k': FILE,\n    'l': SUM,\n}]\n"},
		{"a tuple", "a = [\n    (FILE, SUM),\n]\n", "a = [\n    (FILE,\n     SUM),\n]\n"},
		{"short words are packed", "a = {\n    'k': [WORDS, 'y', 'z'],\n}\n", "a = {\n    'k': [WORDS,\n          'y', 'z'],\n}\n"},
		{"items of a bracket above", "a = [\n    WORDS, 'abcdef',\n]\n", "a = [\n    WORDS,\n    'abcdef',\n]\n"},
		{"a sum of lists", "a = {\n    'k': [SUM] + [FILE],\n}\n", "a = {\n    'k': [SUM] +\n         [FILE],\n}\n"},
		{"a value", "a = {\n    FILE: SUM,\n}\n", "a = {\n    FILE:\n        SUM,\n}\n"},
		{"a comprehension", "a = [SUM % x for x in FILE]\n", "a = [SUM % x\n     for x in FILE]\n"},
		{"parentheses make no tuple", "a = SUM % (FILE)\n", "a = SUM % (\n    FILE\n)\n"},
		{"a subscript makes no tuple", "a = SUM[FILE]\n", "a = SUM[FILE]\n"},
		{"a comment moves up", "a = [\n    SUM,  # for FILE\n]\n", "a = [\n    # for FILE\n    SUM,\n]\n"},
		{"a suppression stays", "a = [SUM, SUM]  # ebsmith: ignore[x]\n", "a = [SUM, SUM]  # ebsmith: ignore[x]\n"},
		{"aligning would be too long", "a = FILE % (1,\n    SUM)\n", "a = FILE % (\n    1,\n    SUM)\n"},
		{"a string is not cut", "a = ['LONG']\n", "a = ['LONG']\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got, _ := mended(t, expand(test.src)); got != expand(test.want) {
				t.Errorf("got\n%s\nwant\n%s", got, expand(test.want))
			}
		})
	}
}

func TestNestedLinesMoveInOneRound(t *testing.T) {
	const depth = 20
	nest := func(unit string) string {
		src := "a = [\n"
		for i := 1; i < depth; i++ {
			src += strings.Repeat(unit, i) + "[\n"
		}
		for i := depth - 1; i >= 0; i-- {
			src += strings.Repeat(unit, i) + "],\n"
		}
		return src
	}
	if got, rounds := mended(t, nest("  ")); got != nest("    ") || rounds != 1 {
		t.Errorf("after %d rounds:\n%s", rounds, got)
	}
}

func TestOnlyProseIsMarkedAsChanged(t *testing.T) {
	faults := faultsOf("examples = \"\"\"x \n\"\"\" \n")
	if len(faults) != 2 || faults[0].Prose != "examples" || faults[1].Prose != "" {
		t.Errorf("got %+v", faults)
	}
}
