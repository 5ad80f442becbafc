package eval

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

var testWorld = World{
	Constant: func(name string) (string, bool) { return "{'name': 'system'}", name == "SYSTEM" },
	Env:      map[string]string{"SITE": "/apps"},
}

func run(t *testing.T, src string) (*Value, *Error) {
	t.Helper()
	module, fault := syntax.Parse(src)
	if fault != nil {
		t.Fatalf("%q: %v", src, fault)
	}
	result, err := Run(module, testWorld)
	_, x := Variables(&result).Lookup("x")
	return x.Value, err
}

// Each program sets x. TestValuesAgreeWithPython holds the expected values against the real thing.
var programs = []struct{ src, want string }{
	{`x = 'a' "b" r'\d' '\x41\101\u00e9\q'`, `'ab\\dAAé\\q'`},
	{"x = '''a\\\nb\r\nc'''", `'ab\nc'`},
	{`x = 7 // -2, 7 % -2, -7 // 2, 2 ** 10, 7 / 2, -2 ** 2, 1 << 4, 6 & 3, 6 | 3, ~5, 0x1f`, `(-4, -1, -4, 1024, 3.5, -4, 16, 2, 7, -6, 31)`},
	{`x = 1e16, 0.00001, 2.50, 1 + True, round(2.5), round(2.567, 2), abs(-3)`, `(1e+16, 1e-05, 2.5, 2, 2, 2.57, 3)`},
	{`x = 1 < 2 <= 2, 'a' in 'cat', 3 not in [1], None is None, (1, 2) < (1, 3), 1 == 1.0, [] != ()`, `(True, True, True, True, True, True, True)`},
	{`x = 0 or 'a', 0 and 1, not [], 'y' if '' else 'n'`, `('a', 0, True, 'n')`},
	{`x = '%s-%d %5.2f|%-3s|%03d %x %r %%' % ('a', 2.9, 3.14159, 'b', -7, 255, 'q')`, `"a-2  3.14|b  |-07 ff 'q' %"`},
	{`x = '%(a)s.%%(b)s' % {'a': 1}, '%s' % [1, 'a'], '%s' % None`, `('1.%(b)s', "[1, 'a']", 'None')`},
	{`x = '{} {name!r} {{}} {:>4}|{d[k]}'.format(1, 'b', name='n', d={'k': 2}), '{1}{0}'.format(1, 2)`, `("1 'n' {}    b|2", '21')`},
	{"a = 5\nx = f'{a:03d}{{{a + 1}}} {\"s\"!r} {a:*^{a}} {1234567:,} {2.5:.2f}' 'z'", `"005{6} 's' **5** 1,234,567 2.50z"`},
	{`x = 'héllo'[1], 'héllo'[::-1], [1, 2, 3][-2:], (1, 2, 3)[:-5], 'abcdef'[4:1:-2]`, `('é', 'olléh', [2, 3], (), 'ec')`},
	{`x = '1.2.3'.split('.', 1), '1.2.3'.rsplit('.', 1), ' a  b '.split(), 'a\nb\n'.splitlines(), 'a=b=c'.rpartition('=')`, `(['1', '2.3'], ['1.2', '3'], ['a', 'b'], ['a', 'b'], ('a=b', '=', 'c'))`},
	{`x = 'vv1'.lstrip('v'), ' a '.strip(), 'aB c'.title(), 'aB'.capitalize(), '-5'.zfill(4), 'a'.rjust(3, '.'), 'aaa'.replace('a', 'b', 2)`, `('1', 'a', 'Ab C', 'Ab', '-005', '..a', 'bba')`},
	{`x = 'ab'.startswith(('x', 'a')), 'éab'.find('b'), 'abab'.rfind('a', 0, 2), 'a'.find('z'), '12'.isdigit(), 'aa'.count('a')`, `(True, 2, 0, -1, True, 2)`},
	{"x = [1]\ny = x\ny += (2,)\nx.insert(0, 0)\nx.extend('ab')\nx.remove(1)\nx.append(x.pop(0))", `[2, 'a', 'b', 0]`},
	{"x = dict(a=1, **{'b': 2})\nx.update([('c', 3)], a=0)\nx['d'] = x.pop('b')\nx.setdefault('e', x.get('z'))\ndel x['c']", `{'a': 0, 'd': 2, 'e': None}`},
	{`x = {k: v * 2 for k, v in {'a': 1, 'b': 2}.items() if v > 1}, [a + b for a in 'xy' for b in '12']`, `({'b': 4}, ['x1', 'x2', 'y1', 'y2'])`},
	{"a = 1\nb = [a for a in range(3)]\nx = a, b", `(1, [0, 1, 2])`},
	{"a, (b, *c), d = 1, 'xyz', 2\nx = y = [*c, a, b, d]", `['y', 'z', 1, 'x', 2]`},
	{"x = []\nfor i in range(9, 0, -2):\n    if i == 7:\n        continue\n    elif i < 4:\n        break\n    x += [i]\nelse:\n    x = 0", `[9, 5]`},
	{`x = sorted(['bb', 'a', 'ccc'], key=len, reverse=True), list(zip('ab', range(5))), list(enumerate('a', 1)), list(map(int, '12'))`, `(['ccc', 'bb', 'a'], [('a', 0), ('b', 1)], [(1, 'a')], [1, 2])`},
	{`x = min(3, 1), max(['a', 'b']), sum([[1], [2]], []), any([0, 1]), all([]), len('é'), chr(65), ord('a'), int('ff', 16), str(1.0), isinstance('', (int, str))`, `(1, 'b', [1, 2], True, True, 1, 'A', 97, 255, '1.0', True)`},
	{`x = sorted({1, 2, 2.0} | {3}), sorted({1, 2} - {2}), 'ab' * 2, 2 * [0], {'a': 1} == {'a': 1.0}`, `([1, 2, 3], [1], 'abab', [0, 0], True)`},
	{"a = {1}\nb = a\nb |= {2}\nc = [1]\nd = c\nd *= 2\nx = sorted(a), c", `([1, 2], [1, 1])`},
	{`x = True | False, round(5, 1), -0.0, 'a\xa0b'.split(), {9007199254740993: 1, 9007199254740992: 2}`, `(True, 5, -0.0, ['a', 'b'], {9007199254740993: 1, 9007199254740992: 2})`},
	{"x = [1, 2]\nfor i, n in enumerate(x):\n    x[i] = -n\nd = {'a': 1}\nfor k, v in d.items():\n    d[k] = v + 1\nx += d.values()", `[-1, -2, 2]`},
	{"a, b = map(int, '12')\nx = a, 2 in range(3), len({1: 2}.keys()), '.'.join(str(i) for i in reversed(range(2)))", `(1, True, 1, '1.0')`},
	{"def f(a):\n    if a:\n        return 1\n    return 2\ndef g(): pass\nx = 3", `3`},
	{"x = {i: i for i in range(100)}\ndel x[3]\nx = x[99], 3 in x, len(x)", `(99, False, 99)`},
	{"import os\nx = os.getenv('SITE'), os.getenv('UNSET'), os.environ.get('UNSET', 'd'), os.environ['SITE'], 'UNSET' in os.environ", `('/apps', None, 'd', '/apps', False)`},
	{"import os\nos.environ['OWN'] = 'a'\nx = os.getenv('OWN')\ndel os.environ['OWN']\nx = x, os.getenv('OWN')", `('a', None)`},
	{"from os.path import join as j, splitext\nimport os.path\nx = j('a', '/b', 'c'), splitext('a.tar.gz'), os.path.dirname('/a/b'), os.path.expandvars('${SITE}/$UNSET/$SITE')", `('/b/c', ('a.tar', '.gz'), '/a', '/apps/$UNSET//apps')`},
}

func TestValues(t *testing.T) {
	for _, p := range programs {
		if x, err := run(t, p.src); err != nil {
			t.Errorf("%s\n%v", p.src, err)
		} else if got := Repr(x); got != p.want {
			t.Errorf("%s\n got %s\nwant %s", p.src, got, p.want)
		}
	}
}

func TestValuesAgreeWithPython(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("needs python3")
	}
	var sources []string
	for _, p := range programs {
		sources = append(sources, p.src)
	}
	input, _ := json.Marshal(sources)
	cmd := exec.Command(python, "-W", "ignore", "-c", "import json, sys\nfor src in json.load(sys.stdin):\n    scope = {}\n    exec(src, scope)\n    print(repr(scope['x']))")
	cmd.Env, cmd.Stdin = append(cmd.Environ(), "SITE=/apps", "PYTHONUTF8=1"), strings.NewReader(string(input))
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		if got != programs[i].want {
			t.Errorf("%s\nPython gives %s", programs[i].src, got)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		fault     Fault
		src, says string
	}{
		{Undefined, "x = [1, nope]", "'nope'"},
		{Raised, "x = '%(name)s-%s' % 'a'", "needs a dict"},
		{Raised, "x = '%s %s' % 'a'", "more % fields"},
		{Raised, "x = 'a' % 'b'", "fewer % fields"},
		{Raised, "x = 'a' + 1", "cannot combine"},
		{Raised, "x = [('a', '1') ('b', '2')]", "comma missing"},
		{Raised, "x = {}['k']", "no key 'k'"},
		{Raised, "x = [][0]", "out of range"},
		{Raised, "x = {[]: 1}", "cannot be a key"},
		{Raised, "x = 'a'.lowr()", "no attribute 'lowr'"},
		{Raised, "x = 1 // 0", "division by zero"},
		{Raised, "a, b = 1, 2, 3", "unpack"},
		{Raised, "assert 1 == 2, 'no'", "stops itself"},
		{Unsupported, "import subprocess", "importing subprocess"},
		{Unsupported, "import os\nos.system('true')", "os.system"},
		{Unsupported, "def len(a):\n    return 1\nx = len('')", "calling len()"},
		{Unsupported, "x = open('f')", "open()"},
		{Unsupported, "x = ().__class__", "__class__"},
		{Unsupported, "x = 'a'.encode()", "str.encode"},
		{Unsupported, "x = 2 ** 64", "64 bits"},
		{Unsupported, "import os\nx = os.environ['UNSET']", "--env"},
		{Unsupported, "import os\nx = os.getenv('UNSET') + '/lib'", "UNSET is not set"},
		{Limit, "x = 'a' * 10**10", "memory"},
		{Limit, "x = '%9999999999s' % 'a'", "memory"},
		{Limit, "x = 'a'\n" + strings.Repeat("x += x\n", 40), "memory"},
		{Limit, "x = ['a']\n" + strings.Repeat("x = [x, x]\n", 60), "steps"},
		{Limit, "x = []\nx.append(x)", "nested"},
		{Limit, "x = [1]\nfor i in x:\n    x.append(i)", "steps"},
		{Limit, "x = list(range(10**12))", "memory"},
		{Unsupported, "g = map(str, [1])", "keeping a range, an iterator"},
		{Unsupported, "x = 1 if filter(None, []) else 2", "keeping"},
		{Unsupported, "x = '%s' % {}.keys()", "keeping"},
		{Unsupported, "x = range(3) == [0, 1, 2]", "keeping"},
		{Unsupported, "x = [1, 2]\nfor i, n in enumerate(x):\n    x[-1] = 0", "what a loop draws from"},
		{Unsupported, "a = 1\nfor i in (a for _ in 'ab'):\n    a = 2", "over a generator"},
		{Unsupported, "x = any(1 // n for n in [1, 0])", "division by zero"},
		{Unsupported, "x = list({3, 1})", "order of a set"},
		{Unsupported, "x = 1 // 0.1", "with a fraction"},
		{Unsupported, "x = 'abc'.startswith('b', 1)", "2 positional arguments"},
		{Unsupported, "x = int('0x1f', 16)", "reading the number"},
		{Unsupported, "x = '%ld' % 3", "in a format"},
		{Unsupported, "x = 'ß'.upper()", "alphabets"},
		{Unsupported, "x = 'ab' is 'ab'", "between equal values"},
	} {
		if _, err := run(t, c.src); err == nil || err.Fault != c.fault || !strings.Contains(err.Message, c.says) || err.Node == nil {
			t.Errorf("%.60q: got %+v, want fault %d with %q", c.src, err, c.fault, c.says)
		}
	}
}

func TestValuesKnowTheirOrigin(t *testing.T) {
	src := "v = '1.0'\nx = [('a', v)]\nx += [('b', v + '.1', SYSTEM)]\n"
	x, err := run(t, src)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		slot         Slot
		origin, site string
	}{
		{x.Items[0].Items[1], "'1.0'", "v"},
		{x.Items[1].Items[1], "v + '.1'", "v + '.1'"},
		{x.Items[1].Items[2].Items[1], "SYSTEM", "SYSTEM"},
	} {
		if origin, site := c.slot.Origin.Span.Of(src), c.slot.Site.Span.Of(src); origin != c.origin || site != c.site {
			t.Errorf("got %s used as %s, want %s used as %s", origin, site, c.origin, c.site)
		}
	}
}

// FuzzRun holds that no program crashes the evaluator, and that every value can be written and read back.
func FuzzRun(f *testing.F) {
	for _, p := range programs {
		f.Add(p.src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		module, fault := syntax.Parse(src)
		if fault != nil {
			return
		}
		result, err := Run(module, testWorld)
		if err != nil && err.Node == nil {
			t.Fatalf("%v has no place", err)
		}
		for _, variable := range Variables(&result).Items {
			if code := Repr(variable.Value); variable.Kind == String && !Equal(Literal(code, nil), variable.Value) {
				t.Fatalf("%q is written as %s", variable.Str, code)
			}
		}
	})
}
