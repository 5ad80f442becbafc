package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ConstantAdvice is about values for which EasyBuild has a constant.
func ConstantAdvice() []lint.Rule {
	return []lint.Rule{{
		ID: "source-constant", Severity: lint.Hint, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkSourceConstants,
		Finds: "In a new file, the name or the address of a source that is written out although a constant has the same text, " +
			"such as `SOURCE_TAR_GZ`, `V_VERSION_TAR_GZ` or `GNU_SOURCE`.",
		Why:  "Reviewers know the constants at a glance, and an address that moves is then mended in one place.",
		Fix:  "Writes the constant, which has the same value.",
		Bad:  lint.Example{Text: "sources = ['v%(version)s.tar.gz']\n"},
		Good: lint.Example{Text: "sources = [V_VERSION_TAR_GZ]\n"},
	}, {
		ID: "github-constant", Severity: lint.Hint, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkGitHubConstant,
		Finds: "The address of GitHub's archives for a repository with the software's name.",
		Why:   "`github_account` with `GITHUB_SOURCE` says the same, and is what most files have.",
		Bad:   lint.Example{Text: "source_urls = ['https://github.com/birds/Demo/archive']\n"},
		Good:  lint.Example{Text: "github_account = 'birds'\nsource_urls = [GITHUB_SOURCE]\n"},
	}}
}

// sourceConstants maps the text of each constant for a source's name or address to that constant.
func sourceConstants(known *facts.Set) map[string]string {
	constants := map[string]string{}
	for _, name := range known.ConstantNames() {
		// Upstream's flake8 does not know GNU_FTP_SOURCE, and pypi-default-url has its say on PyPI's.
		if python, _ := known.Constant(name); strings.Contains(python, "%(") && name != "GNU_FTP_SOURCE" && !strings.HasPrefix(name, "PYPI") {
			constants[strings.TrimSuffix(strings.Trim(python, "'"), "/")] = name
		}
	}
	return constants
}

type sourceConstantsKey struct{}

func checkSourceConstants(p *lint.Pass) {
	constants := lint.Shared(p, sourceConstantsKey{}, func() map[string]string { return sourceConstants(p.Facts()) })
	values := []easyconfig.Value{p.File.Param("sources"), p.File.Param("source_urls")}
	for _, part := range p.File.Parts() {
		values = append(values, part.Options.Get("sources"), part.Options.Get("source_tmpl"), part.Options.Get("source_urls"))
	}
	for _, value := range values {
		for s := range value.Strings() {
			constant, written := constants[s.Text()], s.Site().Of(p.Source)
			if constant != "" && len(written) == len(s.Text())+2 && written[1:len(written)-1] == s.Text() && p.Added() {
				p.Report(s.Site(), "%s is the constant %s; write that", written, constant).WithFix("write "+constant, text.Edit{Span: s.Site(), New: constant})
			}
		}
	}
}

func checkGitHubConstant(p *lint.Pass) {
	for address := range p.File.Param("source_urls").Strings() {
		path, onGitHub := strings.CutPrefix(p.File.Resolve(address.Text()), "https://github.com/")
		account, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(path, "/"), "/refs/tags"), "/")
		constant := map[string]string{strings.ToLower(p.File.Name()) + "/archive": "GITHUB_LOWER_SOURCE"}[rest]
		if rest == p.File.Name()+"/archive" {
			constant = "GITHUB_SOURCE"
		}
		if onGitHub && constant != "" && !strings.Contains(address.Text(), "%(github_account)s") {
			p.Report(address.Site(), "set github_account = '%s', and write %s", account, constant)
		}
	}
}
