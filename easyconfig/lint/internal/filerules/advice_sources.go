package filerules

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// SourceAdvice is about how sources and patches are given.
func SourceAdvice() []lint.Rule {
	sum := "'" + strings.Repeat("5a", 32) + "'"
	git := func(name string) string {
		return "sources = [{\n    'filename': " + name + ",\n" +
			"    'git_config': {'url': 'https://example.org', 'repo_name': 'demo', 'tag': 'v%(version)s'},\n}]\n"
	}
	const change = "diff -u a/Makefile b/Makefile\n--- a/Makefile\n+++ b/Makefile\n@@ -1 +1 @@\n-CC = gcc\n+CC ?= gcc\n"
	patched := func(patch string) lint.Example {
		return lint.Example{Text: "patches = ['Demo-1.0_cc.patch']\n", Files: map[string]string{"d/Demo/Demo-1.0_cc.patch": patch}}
	}
	return []lint.Rule{{
		ID: "git-source-checksum", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkGitSource,
		Finds: "A `git_config` source that is not packed as `.tar.xz`, or has no checksum. One with `keep_git_dir` is exempt.",
		Why:   "EasyBuild packs `.tar.xz` reproducibly, so that the checkout can be verified like any download.",
		Bad:   lint.Example{Text: git("SOURCE_TAR_GZ") + "checksums = [None]\n"},
		Good:  lint.Example{Text: git("SOURCE_TAR_XZ") + "checksums = [" + sum + "]\n"},
	}, {
		ID: "hardcoded-version", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkHardcodedVersion,
		Finds: "The version, if it has three characters or more, spelled out in `sources` or `source_urls`.",
		Why:   "After the next update, the file would fetch the old release under the new name.",
		Fix:   "Writes `%(version)s`, which resolves to the same text. Whether it should follow the version is your call.", OnRequest: true,
		Bad:  lint.Example{Text: "sources = ['demo-1.0.tar.gz']\n"},
		Good: lint.Example{Text: "sources = ['demo-%(version)s.tar.gz']\n"},
	}, {
		ID: "patch-header", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsPatch, Check: checkPatchHeader,
		Finds: "A patch that starts straight with `diff`, `Index:` or `---`.",
		Why:   "At the next update, somebody must decide whether it is still needed, and whom to ask.",
		Bad:   patched(change),
		Good:  patched("Use the toolchain's compiler.\nFrom https://example.org/demo/pull/12\n" + change),
	}, {
		ID: "plain-http", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkPlainHTTP,
		Finds: "An `http://` address in `homepage` or `source_urls`.",
		Why:   "Most servers answer over https too, and some have stopped answering without it.",
		Bad:   lint.Example{Text: "source_urls = ['http://example.org/demo']\n"},
		Good:  lint.Example{Text: "source_urls = ['https://example.org/demo']\n"},
	}}
}

// ChecksumKeyAdvice is about the names that checksums are given under.
func ChecksumKeyAdvice() []lint.Rule {
	sum, otherSum := "'"+strings.Repeat("5a", 32)+"'", "'"+strings.Repeat("c3", 32)+"'"
	const tarball = "sources = [SOURCE_TAR_GZ]\n"
	return []lint.Rule{{
		ID: "stale-checksum-key", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkStaleKey,
		Finds: "A `{file: sum}` entry whose keys do not name the file that it stands for by position.",
		Why:   "The build fails. Usually the version was changed and the checksum was not.",
		Bad:   lint.Example{Text: tarball + "checksums = [{'Demo-0.9.tar.gz': " + sum + "}]\n"},
		Good:  lint.Example{Text: tarball + "checksums = [{'Demo-1.0.tar.gz': " + otherSum + "}]\n"},
	}}
}

func checkStaleKey(p *lint.Pass) {
	// Listing the sources is costly, and few files key their checksums.
	if !hasKeyedSums(p.File) {
		return
	}
	for _, list := range p.File.SourceLists() {
		for _, source := range list.Sources {
			if source.Checksum.Kind() != easyconfig.Dict || source.Name == "" || strings.Contains(source.Name, "%(") ||
				source.KeyedSum(source.Checksum).Exists() || source.IsPatch() && len(p.FindingsOf("patch-checksum")) > 0 {
				continue
			}
			p.Report(source.Checksum.Site(), "this entry has no key %q, the %s at its position; `ebsmith checksum --force` renews it", source.Key(), source.Kind)
		}
	}
}

func hasKeyedSums(file *easyconfig.File) bool {
	keyed := func(sums easyconfig.Value) bool {
		for _, entry := range sums.Items() {
			if entry.Kind() == easyconfig.Dict {
				return true
			}
		}
		return sums.Kind() == easyconfig.Dict
	}
	inPart := func(part easyconfig.Extension) bool { return keyed(part.Option("checksums")) }
	return keyed(file.Param("checksums")) || slices.ContainsFunc(file.Extensions(), inPart) || slices.ContainsFunc(file.Components(), inPart)
}

func checkGitSource(p *lint.Pass) {
	if !strings.Contains(p.Source, "git_config") {
		return
	}
	for _, source := range p.File.Sources() {
		git := source.Git()
		if git == nil || git.KeepGitDir || source.Kind != easyconfig.KindSource {
			continue
		}
		name := source.Spec.Get("filename").Or(source.Spec).Site()
		switch {
		case !slices.Contains([]string{".xz", ".txz", ".tar"}, path.Ext(source.Name)):
			p.Report(name, "%s is packed differently each time; name it .tar.xz and give it a checksum", source.Name)
		case !source.Checksum.Truth():
			p.Report(name, "%s has no checksum, though it is packed reproducibly; give it one", source.Name)
		}
	}
}

func checkHardcodedVersion(p *lint.Pass) {
	const shortest = 3
	version, defined := p.File.Version(), p.File.Param("version").Span()
	if len(version) < shortest {
		return
	}
	for _, param := range [...]string{"source_urls", "sources"} {
		seen := map[text.Span]bool{defined: true}
		for v := range p.File.Param(param).Strings() {
			if !v.IsLiteral() || !strings.Contains(v.Text(), version) || strings.Contains(v.Text(), "%(version)s") || seen[v.Span()] {
				continue
			}
			seen[v.Span()] = true
			edits := versionTemplating(p.Source, v.Span(), version)
			if len(edits) == 0 {
				continue
			}
			f := p.Report(edits[0].Span, "the version %s is spelled out in %s; write %%(version)s", version, param)
			if v.Site() == v.Span() { // a variable may also be used where templates are not resolved
				f.WithFix("write %(version)s", edits...).Changing(param)
			}
		}
	}
}

// versionTemplating writes %(version)s for a version in a span, but not for part of a longer number: 1.0 is not in 11.0 or 1.0.2.
func versionTemplating(src string, within text.Span, version string) []text.Edit {
	digit := func(i int) bool { return i >= within.Start && i < within.End && src[i] >= '0' && src[i] <= '9' }
	var edits []text.Edit
	for found := range inspect.Occurrences(within.Of(src), version) {
		at, end := within.Start+found.Start, within.Start+found.End
		if !digit(at-1) && !digit(end) && (!digit(at-2) || src[at-1] != '.') && (!digit(end+1) || src[end] != '.') {
			edits = append(edits, text.Edit{Span: text.Span{Start: at, End: end}, New: "%(version)s"})
		}
	}
	return edits
}

func checkPatchHeader(p *lint.Pass) {
	start := len(p.Source) - len(strings.TrimLeft(p.Source, " \t\r\n"))
	for _, opening := range [...]string{"diff ", "Index: ", "--- "} {
		if strings.HasPrefix(p.Source[start:], opening) && len(p.FindingsOf("patch-description")) == 0 {
			p.Report(text.Span{Start: start, End: text.LineEnd(p.Source, start)}, "the patch has no header; begin with its purpose, and its author or origin")
		}
	}
}

func checkPlainHTTP(p *lint.Pass) {
	for _, param := range [...]string{"homepage", "source_urls"} {
		for v := range p.File.Param(param).Strings() {
			if strings.HasPrefix(v.Text(), "http://") && strings.Contains(v.Span().Of(p.Source), "http://") {
				p.Report(v.Span(), "%s uses http://; use https:// if the server answers there", param)
			}
		}
	}
}
