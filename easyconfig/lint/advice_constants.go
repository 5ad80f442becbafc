package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// constantAdvice is about values for which EasyBuild has a constant.
func constantAdvice() []Rule {
	return []Rule{{
		ID: "source-constant", Severity: Warning, Scope: ScopePR, needs: needsValues, check: checkSourceConstants,
		Finds: "In a new file, the name or the address of a source that is written out although a constant has the same text, " +
			"such as `SOURCE_TAR_GZ`, `V_VERSION_TAR_GZ` or `GNU_SOURCE`.",
		Why:  "Reviewers know the constants at a glance, and an address that moves is then mended in one place.",
		Fix:  "Writes the constant, which has the same value.",
		Bad:  Example{Text: "sources = ['v%(version)s.tar.gz']\n"},
		Good: Example{Text: "sources = [V_VERSION_TAR_GZ]\n"},
	}, {
		ID: "github-constant", Severity: Hint, Scope: ScopePR, needs: needsValues, check: checkGitHubConstant,
		Finds: "The address of GitHub's archives for a repository with the software's name.",
		Why:   "`github_account` with `GITHUB_SOURCE` says the same, and is what most files have.",
		Bad:   Example{Text: "source_urls = ['https://github.com/birds/Demo/archive']\n"},
		Good:  Example{Text: "github_account = 'birds'\nsource_urls = [GITHUB_SOURCE]\n"},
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

func checkSourceConstants(p *pass) {
	values := []easyconfig.Value{p.file.Param("sources"), p.file.Param("source_urls")}
	for _, part := range slices.Concat(p.file.Extensions(), p.file.Components()) {
		values = append(values, part.Options.Get("sources"), part.Options.Get("source_tmpl"), part.Options.Get("source_urls"))
	}
	for _, value := range values {
		for s := range value.Strings() {
			constant, written := p.sourceConstants()[s.Text()], s.Site().Of(p.src)
			if constant != "" && len(written) == len(s.Text())+2 && written[1:len(written)-1] == s.Text() && p.added() {
				p.report(s.Site(), "%s is the constant %s; write that", written, constant).fix("write "+constant, text.Edit{Span: s.Site(), New: constant})
			}
		}
	}
}

func checkGitHubConstant(p *pass) {
	for address := range p.file.Param("source_urls").Strings() {
		path, onGitHub := strings.CutPrefix(p.file.Resolve(address.Text()), "https://github.com/")
		account, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(path, "/"), "/refs/tags"), "/")
		constant := map[string]string{strings.ToLower(p.file.Name()) + "/archive": "GITHUB_LOWER_SOURCE"}[rest]
		if rest == p.file.Name()+"/archive" {
			constant = "GITHUB_SOURCE"
		}
		if onGitHub && constant != "" && !strings.Contains(address.Text(), "%(github_account)s") {
			p.report(address.Site(), "set github_account = '%s', and write %s", account, constant)
		}
	}
}
