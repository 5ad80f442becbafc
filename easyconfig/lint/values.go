package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// namedEasyblock returns the easyblock parameter. Upstream's tests go by that, not by the class that builds the file.
func (p *pass) namedEasyblock() string { return p.file.Param("easyblock").Text() }

// effective returns a parameter's value, or its default.
func (p *pass) effective(name string) easyconfig.Value {
	if value := p.file.Param(name); value.Exists() {
		return value
	}
	return p.defaultOf(name)
}

// setsAny reports whether the file gives one of these parameters a true value.
func (p *pass) setsAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.file.Param(name).Truth() })
}

type easyblockParam struct {
	easyblock *facts.Easyblock
	name      string
}

// defaultOf evaluates a default once for all files of an easyblock.
func (p *pass) defaultOf(name string) easyconfig.Value {
	return p.defaults.Get(easyblockParam{p.file.Easyblock(), name}, func() easyconfig.Value { return p.file.Default(name) })
}

// paramSpan returns where the first of these parameters that the file sets is named, or else the file's start.
func (p *pass) paramSpan(names ...string) text.Span {
	for _, name := range names {
		if key := p.file.ParamKey(name); key.Exists() {
			return key.Span()
		}
	}
	return text.Span{}
}

// spanWithin returns where a string's text has part, or else where the string is written.
func (p *pass) spanWithin(v easyconfig.Value, part string) text.Span {
	span := v.Span()
	// Only the start of a long expression is searched, as many values may share it.
	if at := strings.Index(p.src[span.Start:min(span.End, span.Start+4096)], part); at >= 0 {
		return text.Span{Start: span.Start + at, End: span.Start + at + len(part)}
	}
	return span
}

func itemsOf(list easyconfig.Value) []easyconfig.Value {
	items := make([]easyconfig.Value, list.Len())
	for i, item := range list.Items() {
		items[i] = item
	}
	return items
}

// firstString returns the first string within v that matches; it does not exist if none does.
func firstString(v easyconfig.Value, matches func(string) bool) easyconfig.Value {
	for s := range v.Strings() {
		if matches(s.Text()) {
			return s
		}
	}
	return easyconfig.Value{}
}

func (p *pass) isParameter(name string, block *facts.Easyblock) bool {
	if _, ok := p.facts().Parameter(p.facts().CanonicalParameter(name)); ok {
		return true
	}
	_, ok := block.Parameter(name)
	return ok || p.successorOf(name) != ""
}

// installsPython reports whether the file's software, or its extensions, are Python packages.
func installsPython(file *easyconfig.File) bool {
	easyblock := file.Easyblock()
	return easyblock.Is("PythonPackage") || easyblock.Is("PythonBundle") ||
		file.Param("exts_defaultclass").Text() == "PythonPackage"
}
