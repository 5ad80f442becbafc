package lint

import (
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func unreadableRules() []Rule {
	return together(needsText, checkReadable,
		Rule{
			ID: "syntax", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "A file that is empty, is not UTF-8 or is not valid Python 3.7. Also an easystack that EasyBuild cannot read.",
			Why:   "EasyBuild cannot load it. Upstream tests with Python 3.7, so newer syntax such as `:=` fails there too.",
			Bad:   Example{Text: "patches = [\n    'first.patch',\n"},
			Good:  Example{Text: "patches = [\n]\n"},
		},
		Rule{
			ID: "eval-error", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "An expression that raises an exception when the file runs. " +
				"The usual ones are a template inside a `%` format, and a comma missing between two tuples. " +
				"The withdrawn name `shared_lib_ext` counts too, even in a comment.",
			Why:  "EasyBuild cannot load the file.",
			Bad:  Example{Text: "configopts = '--with-lib=lib%(name)s.%s' % SHLIB_EXT\n"},
			Good: Example{Text: "configopts = '--with-lib=lib%%(name)s.%s' % SHLIB_EXT\n"},
		},
		Rule{
			ID: "not-evaluated", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "Valid Python that ebsmith does not evaluate, such as `try`, a call of the file's own function or an import other than `os`, " +
				"and a file past a limit of size, depth or work.",
			Why:  "Easyconfigs are never executed, so only the rules about text can check such a file. EasyBuild may well load it.",
			Bad:  Example{Text: "import socket\nconfigopts = '--host=' + socket.gethostname()\n"},
			Good: Example{Text: "configopts = '--host=$(hostname)'\n"},
		},
	)
}

func checkReadable(p *pass) {
	const withdrawn = "shared_lib_ext"
	if at := strings.Index(p.src, withdrawn); at >= 0 {
		p.reportAs("eval-error", text.Span{Start: at, End: at + len(withdrawn)},
			"EasyBuild refuses a file that has the text %s anywhere; write SHLIB_EXT", withdrawn)
	}
	var err *easyconfig.Error
	if !errors.As(p.loadErr, &err) {
		return
	}
	switch err.Kind {
	case easyconfig.Syntax:
		p.reportAs("syntax", err.Span, "%s", err.Message)
	case easyconfig.Raised:
		p.reportAs("eval-error", err.Span, "%s", err.Message)
	case easyconfig.Undefined:
		// undefined-name has missed only a name under "# noqa", or one that is assigned in a branch that did not run.
		if !slices.ContainsFunc(p.findings, func(f *Finding) bool { return f.Rule == "undefined-name" && f.span == err.Span }) {
			p.reportAs("undefined-name", err.Span, "%s is not defined when this line runs; assign it on every path to here", err.Span.Of(p.src))
		}
	default:
		p.reportAs("not-evaluated", err.Span, "%s; the rules that need values are skipped", err.Message)
	}
}
