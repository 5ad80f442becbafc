// Package inspect has what the rules of a file and of a tree both ask of a pass: values, places in the text,
// common edits and the wording of messages.
package inspect

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// NamedEasyblock returns the easyblock parameter. Upstream's tests go by that, not by the class that builds the file.
func NamedEasyblock(p *lint.Pass) string { return p.File.Param("easyblock").Text() }

// Effective returns a parameter's value, or its default.
func Effective(p *lint.Pass, name string) easyconfig.Value {
	if value := p.File.Param(name); value.Exists() {
		return value
	}
	return DefaultOf(p, name)
}

// SetsAny reports whether the file gives one of these parameters a true value.
func SetsAny(p *lint.Pass, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.File.Param(name).Truth() })
}

type easyblockParam struct {
	easyblock *facts.Easyblock
	name      string
}

// DefaultOf evaluates a default once for all files of an easyblock.
func DefaultOf(p *lint.Pass, name string) easyconfig.Value {
	return lint.Shared(p, easyblockParam{p.File.Easyblock(), name}, func() easyconfig.Value { return p.File.Default(name) })
}

// ParamSpan returns where the first of these parameters that the file sets is named, or else the file's start.
func ParamSpan(p *lint.Pass, names ...string) text.Span {
	for _, name := range names {
		if key := p.File.ParamKey(name); key.Exists() {
			return key.Span()
		}
	}
	return text.Span{}
}

// SpanWithin returns where a string's text has part, or else where the string is written.
func SpanWithin(p *lint.Pass, v easyconfig.Value, part string) text.Span {
	span := v.Span()
	// Only the start of a long expression is searched, as many values may share it.
	if at := strings.Index(p.Source[span.Start:min(span.End, span.Start+4096)], part); at >= 0 {
		return text.Span{Start: span.Start + at, End: span.Start + at + len(part)}
	}
	return span
}

// ItemsOf returns the items of a list or a tuple.
func ItemsOf(list easyconfig.Value) []easyconfig.Value {
	items := make([]easyconfig.Value, list.Len())
	for i, item := range list.Items() {
		items[i] = item
	}
	return items
}

// FirstString returns the first string within v that matches; it does not exist if none does.
func FirstString(v easyconfig.Value, matches func(string) bool) easyconfig.Value {
	for s := range v.Strings() {
		if matches(s.Text()) {
			return s
		}
	}
	return easyconfig.Value{}
}

// IsParameter reports whether EasyBuild or an easyblock has a parameter, or has deprecated it.
func IsParameter(p *lint.Pass, name string, block *facts.Easyblock) bool {
	if _, ok := p.Facts().Parameter(p.Facts().CanonicalParameter(name)); ok {
		return true
	}
	_, ok := block.Parameter(name)
	return ok || SuccessorOf(p, name) != ""
}

// InstallsPython reports whether the file's software, or its extensions, are Python packages.
func InstallsPython(file *easyconfig.File) bool {
	easyblock := file.Easyblock()
	return easyblock.Is("PythonPackage") || easyblock.Is("PythonBundle") ||
		file.Param("exts_defaultclass").Text() == "PythonPackage"
}

type easyblockNamesKey struct{}

// EasyblockNames returns the known classes, sorted. The slice is shared.
func EasyblockNames(p *lint.Pass) []string {
	return lint.Shared(p, easyblockNamesKey{}, p.Facts().EasyblockNames)
}

// SuccessorOf returns what supersedes a deprecated parameter, or "" for any other name.
func SuccessorOf(p *lint.Pass, name string) string {
	if name == "parallel" {
		return "maxparallel"
	}
	if row, ok := p.File.Easyblock().Replaced(name); ok && !p.File.Param(row.UnlessSet).Exists() {
		return row.Successor
	}
	successor, _ := p.Facts().DeprecatedParameter(name)
	return successor
}
