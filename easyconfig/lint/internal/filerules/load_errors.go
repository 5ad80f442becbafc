// Package filerules has the rules that judge one file by itself. The files load_* are about what keeps EasyBuild from
// loading it, advice_* about what reviewers ask for, and the others about what upstream's CI rejects.
package filerules

import (
	"errors"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// UnreadableRules are about a file that does not evaluate.
func UnreadableRules() []lint.Rule {
	return lint.Together(lint.NeedsText, checkReadable,
		lint.Rule{
			ID: "syntax", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A file that is empty, is not UTF-8 or is not valid Python 3.7. Also an easystack that EasyBuild cannot read.",
			Why:   "EasyBuild cannot load it. Upstream tests with Python 3.7, so newer syntax such as `:=` fails there too.",
			Bad:   lint.Example{Text: "patches = [\n    'first.patch',\n"},
			Good:  lint.Example{Text: "patches = [\n]\n"},
		},
		lint.Rule{
			ID: "eval-error", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "An expression that raises an exception when the file runs. " +
				"The usual ones are a template inside a `%` format, and a comma missing between two tuples. " +
				"The withdrawn name `shared_lib_ext` counts too, even in a comment.",
			Why:  "EasyBuild cannot load the file.",
			Bad:  lint.Example{Text: "configopts = '--with-lib=lib%(name)s.%s' % SHLIB_EXT\n"},
			Good: lint.Example{Text: "configopts = '--with-lib=lib%%(name)s.%s' % SHLIB_EXT\n"},
		},
		lint.Rule{
			ID: "not-evaluated", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "Valid Python that ebsmith does not evaluate, such as `try`, a call of the file's own function or an import other than `os`, " +
				"and a file past a limit of size, depth or work.",
			Why:  "Easyconfigs are never executed, so only the rules about text can check such a file. EasyBuild may well load it.",
			Bad:  lint.Example{Text: "import socket\nconfigopts = '--host=' + socket.gethostname()\n"},
			Good: lint.Example{Text: "configopts = '--host=$(hostname)'\n"},
		},
	)
}

func checkReadable(p *lint.Pass) {
	const withdrawn = "shared_lib_ext"
	if text.Contains(p.Source, withdrawn) {
		at := strings.Index(p.Source, withdrawn)
		p.ReportAs("eval-error", text.Span{Start: at, End: at + len(withdrawn)},
			"EasyBuild refuses a file that has the text %s anywhere; write SHLIB_EXT", withdrawn)
	}
	var err *easyconfig.Error
	if !errors.As(p.Err, &err) {
		return
	}
	switch err.Kind {
	case easyconfig.Syntax:
		p.ReportAs("syntax", err.Span, "%s", err.Message)
	case easyconfig.Raised:
		p.ReportAs("eval-error", err.Span, "%s", err.Message)
	case easyconfig.Undefined:
		// undefined-name reports it.
	default:
		p.ReportAs("not-evaluated", err.Span, "%s; the rules that need values are skipped", err.Message)
	}
}
