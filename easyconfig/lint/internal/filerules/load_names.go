package filerules

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/style"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// UndefinedNameRule is about names without a value.
func UndefinedNameRule() lint.Rule {
	return lint.Rule{
		ID: "undefined-name", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A name that is read before it is assigned, and is no Python builtin or EasyBuild constant. " +
			"Branches that never run count too. So do the constants that EasyBuild knows and upstream's flake8 does not: " +
			"`GNU_FTP_SOURCE`, the licences, and alternative names such as `PYPI_URL`. " +
			"`# noqa` silences all but those that keep the file from loading.",
		Why:   "The file does not load, or fails on the first machine that takes the other branch.",
		Fix:   "Replaces a constant that flake8 does not know by its usual name or its text, which have the same value.",
		Bad:   lint.Example{Text: "source_urls = [PYPI_URL]\n"},
		Good:  lint.Example{Text: "source_urls = [PYPI_SOURCE]\n"},
		Needs: lint.NeedsSyntax, Check: checkUndefinedNames,
	}
}

// hostConstants are the constants that are no facts, as they describe a machine.
const hostConstants = "ARCH HOME OS_NAME OS_TYPE OS_VERSION SYS_PYTHON_VERSION"

// pythonBuiltins holds the names that Python itself provides.
var pythonBuiltins = strings.Fields(hostConstants + `
	True False None Ellipsis NotImplemented __builtins__ __debug__ __doc__ __import__ __name__
	abs all any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict
	dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id
	input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
	print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple
	type vars zip ArithmeticError AssertionError AttributeError BaseException EnvironmentError Exception
	FileNotFoundError IOError ImportError IndexError KeyError LookupError NameError NotImplementedError OSError
	RuntimeError SystemExit TypeError ValueError`)

// A nameWalk follows a file in source order, as flake8 does: an assignment in any earlier branch counts.
type nameWalk struct {
	*lint.Pass
	bound  map[string]int                     // how many enclosing scopes assign each name
	waives func(code string, offset int) bool // made at the first fault
	stop   *easyconfig.Error                  // the undefined name that ends the evaluation, until it is reported
}

func checkUndefinedNames(p *lint.Pass) {
	w := nameWalk{Pass: p, bound: borrowNames()}
	defer returnNames(w.bound)
	if errors.As(p.Err, &w.stop) && w.stop.Kind != easyconfig.Undefined {
		w.stop = nil
	}
	w.read(inspect.Module(p).Body...)
	// The walk misses only a name under "# noqa", or one that is assigned in a branch that did not run.
	if w.stop != nil {
		p.Report(w.stop.Span, "%s is not defined when this line runs; assign it on every path to here", w.stop.Span.Of(p.Source))
	}
}

func (w *nameWalk) read(nodes ...*syntax.Node) {
	for _, n := range nodes {
		if n == nil {
			continue
		}
		switch n.Kind {
		case syntax.String:
		case syntax.Name:
			if w.bound[n.Text] == 0 {
				w.unbound(n)
			}
		case syntax.Assign:
			w.read(n.Last())
			w.bind(1, n.Kids[:len(n.Kids)-1]...)
		case syntax.For:
			w.read(n.Kids[1])
			w.bind(1, n.Kids[0])
			w.read(n.Kids[2:]...)
		case syntax.ListComp, syntax.SetComp, syntax.Generator:
			w.comprehension(n.Kids[:1], n.Kids[1:])
		case syntax.DictComp:
			w.comprehension(n.Kids[:2], n.Kids[2:])
		case syntax.Alias:
			module, _, _ := strings.Cut(n.Text, ".")
			if len(n.Kids) > 0 {
				module = n.Kids[0].Text
			}
			w.bound[module]++
		default:
			w.read(n.Kids...)
		}
	}
}

func (w *nameWalk) comprehension(element, clauses []*syntax.Node) {
	for _, clause := range clauses {
		w.read(clause.Last())
		if clause.Kind == syntax.ForClause {
			w.bind(1, clause.Kids[0])
			defer w.bind(-1, clause.Kids[0])
		}
	}
	w.read(element...)
}

// bind enters the names of assignment targets, or with a change of -1 takes them out again.
func (w *nameWalk) bind(change int, targets ...*syntax.Node) {
	for _, target := range targets {
		switch target.Kind {
		case syntax.Name:
			w.bound[target.Text] += change
		case syntax.Tuple, syntax.List, syntax.Paren, syntax.Star:
			w.bind(change, target.Kids...)
		default:
			if change > 0 {
				w.read(target)
			}
		}
	}
}

func (w *nameWalk) unbound(n *syntax.Node) {
	if slices.Contains(pythonBuiltins, n.Text) {
		return
	}
	if _, ok := w.Facts().Constant(n.Text); ok {
		w.constant(n)
		return
	}
	if w.waived(n) {
		return
	}
	var candidates []string
	if w.CanAffordMore() {
		candidates = slices.Concat(slices.Sorted(maps.Keys(w.bound)), w.Facts().ConstantNames(), strings.Fields(hostConstants+" True False None"))
	}
	if w.stop != nil && w.stop.Span == n.Span {
		w.stop = nil
	}
	finding := w.Report(n.Span, "%s is not defined", n.Text).Suggest(n.Text, candidates, "; assign it above this line, or put it in quotes if it is text")
	if n.Text == strings.ToUpper(n.Text) {
		inspect.UnlessNew(w.Pass, finding, n.Text, slices.Concat(w.Facts().ConstantNames(), strings.Fields(hostConstants), slices.Collect(maps.Keys(w.bound))))
	}
}

// waived reports whether "# noqa" silences flake8 here. If the line runs, it is reported all the same.
func (w *nameWalk) waived(n *syntax.Node) bool {
	if w.waives == nil {
		w.waives = style.Waiver(inspect.Module(w.Pass))
	}
	return w.waives("F821", n.Span.Start)
}

// constant reports the constants of EasyBuild that are missing from upstream's settings for flake8.
func (w *nameWalk) constant(n *syntax.Node) {
	python, builtin := facts.Builtin().Constant(n.Text)
	if !builtin || w.Site {
		return
	}
	better := w.Facts().CanonicalConstant(n.Text)
	if better == "GNU_FTP_SOURCE" || strings.HasPrefix(python, "'License") {
		better = python
	}
	if better != n.Text && !w.waived(n) {
		w.Report(n.Span, "EasyBuild knows %s, but upstream's flake8 does not; write %s", n.Text, better).
			WithFix("write "+better, text.Edit{Span: n.Span, New: better})
	}
}

// nameMaps are reused from file to file, as making one costs more than filling it.
var nameMaps = sync.Pool{New: func() any { return make(map[string]int, 32) }}

func borrowNames() map[string]int { return nameMaps.Get().(map[string]int) }

func returnNames(names map[string]int) {
	// Clearing takes as long as the map has ever been large.
	if len(names) < 256 {
		clear(names)
		nameMaps.Put(names)
	}
}
