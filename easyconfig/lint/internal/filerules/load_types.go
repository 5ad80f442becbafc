package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// WrongTypeRule is about the types of values.
func WrongTypeRule() lint.Rule {
	return lint.Rule{
		ID: "wrong-type", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A value of a type that EasyBuild cannot convert, such as a dependency with a number for its version " +
			"or with `SYSTEM` in the place of its suffix. In new and changed files, also values that load " +
			"but crash upstream's tests: `sources` as a string or a tuple, and `configopts` as a tuple.",
		Why:   "EasyBuild cannot load the file, or fails later with an error that names no line.",
		Fix:   "Inserts the empty suffix before a toolchain, puts a lone item in a list, or drops a stray comma.",
		Bad:   lint.Example{Text: "builddependencies = [('M4', '1.4.19', SYSTEM)]\n"},
		Good:  lint.Example{Text: "builddependencies = [('M4', '1.4.19', '', SYSTEM)]\n"},
		Needs: lint.NeedsEvaluation, Check: checkTypes, StricterInPR: true,
	}
}

// A kindSet is a choice of Python types.
type kindSet uint16

const (
	kindNone     kindSet = 1 << easyconfig.None
	kindString   kindSet = 1 << easyconfig.String
	kindList     kindSet = 1 << easyconfig.List
	kindDict     kindSet = 1 << easyconfig.Dict
	kindNumber   kindSet = 1<<easyconfig.Int | 1<<easyconfig.Float
	kindSequence         = kindList | 1<<easyconfig.Tuple
)

func (k kindSet) has(v easyconfig.Value) bool { return k&(1<<v.Kind()) != 0 }

// String names the usual kinds of the choice, and leaves out those that are merely converted.
func (k kindSet) String() string {
	var names []string
	for _, kind := range []easyconfig.Kind{easyconfig.String, easyconfig.List, easyconfig.Dict} {
		if k&(1<<kind) != 0 {
			names = append(names, "a "+inspect.KindName(kind))
		}
	}
	return strings.Join(names, " or ")
}

// A typeCheck looks at one parameter, which its fixes change.
type typeCheck struct {
	*lint.Pass
	param string
}

// expect reports a value that is present and of none of the kinds. It returns whether v can be looked into.
func (c typeCheck) expect(v easyconfig.Value, what string, kinds kindSet) bool {
	if !v.Exists() || kinds.has(v) {
		return v.Exists()
	}
	site, written := v.Site(), v.Site().Of(c.Source)
	switch {
	case v.Kind() == easyconfig.Tuple && v.Len() == 1 && strings.HasSuffix(written, ","):
		comma := text.Span{Start: site.End - 1, End: site.End}
		c.Report(comma, "this comma makes %s a tuple, but it must be %s; remove the comma", what, kinds).
			WithFix("remove the comma", text.Edit{Span: comma}).Changing(c.param)
	case kinds&kindList != 0 && (v.Text() != "" || v.Kind() == easyconfig.Dict && c.param == "sources"):
		c.Report(site, "%s is %s, but must be a list; put it in square brackets", what, inspect.Described(v)).
			WithFix("put it in a list", inspect.Bracketed(site)...).Changing(c.param)
	case kinds&kindString != 0 && kindNumber.has(v):
		c.Report(v.Span(), "%s is the number %s, but must be a string; put it in quotes", what, v)
	default:
		c.Report(site, "%s is %s, but must be %s", what, inspect.Described(v), kinds)
	}
	return false
}

func (c typeCheck) expectList(v easyconfig.Value, what string, items kindSet) {
	if c.expect(v, what, kindSequence) {
		for _, item := range v.Items() {
			if !items.has(item) {
				c.expect(item, "an item of "+what, items)
			}
		}
	}
}

func checkTypes(p *lint.Pass) {
	for name, value := range p.File.Params() {
		typeCheck{p, p.Facts().CanonicalParameter(name)}.parameter(value)
	}
}

func (c typeCheck) parameter(v easyconfig.Value) {
	switch name := c.param; name {
	case "name", "version":
		c.expect(v, name, kindString|kindNumber)
	case "versionprefix", "versionsuffix":
		if v.Truth() {
			c.expect(v, name, kindString)
		}
	case "toolchain":
		c.toolchain(v)
	case "toolchainopts":
		c.expect(v, name, kindDict|kindNone)
	case "options":
		if c.File.Easyblock().Is("PythonPackage") { // it enters the module's name when it starts
			c.expect(v, name, kindDict)
		}
	case "group":
		if v.Truth() {
			c.expect(v, name, kindString|kindSequence)
		}
	case "modextravars":
		c.expect(v, name, kindDict|kindSequence)
	case "modextrapaths", "exts_default_options", "default_component_specs":
		c.expect(v, name, kindDict)
	case "dependencies", "builddependencies", "hiddendependencies":
		c.dependencies(v)
	case "multi_deps":
		if c.expect(v, name, kindDict) {
			for software, versions := range v.Entries() {
				c.expectList(versions, "multi_deps for "+software.Text(), kindString)
			}
		}
	case "docurls":
		if v.Kind() != easyconfig.String {
			c.expectList(v, name, kindString)
		}
	case "skipsteps":
		c.expect(v, name, kindSequence)
	case "osdependencies":
		c.expectList(v, name, kindString|kindSequence)
	case "patches", "postinstallpatches":
		c.expectList(v, name, kindString|kindSequence|kindDict)
	case "checksums":
		c.checksums(v)
	case "sanity_check_paths":
		if c.expect(v, name, kindDict) {
			for key, paths := range v.Entries() {
				c.expectList(paths, "'"+key.Text()+"' in sanity_check_paths", kindString|kindSequence|kindDict)
			}
		}
	case "sources", "data_sources":
		c.sources(v)
	case "configopts":
		if c.crashesMatter() && c.expect(v, name, kindString|kindList) && v.Kind() == easyconfig.List {
			c.expectList(v, name, kindString)
		}
	case "components":
		for _, component := range v.Items() {
			c.expect(component.Index(2).Get("sources"), "'sources' of a component", kindSequence|kindDict)
			c.expect(component.Index(2).Get("checksums"), "'checksums' of a component", kindSequence|kindString)
		}
	case "exts_list":
		c.extensions(v)
	}
}

// crashesMatter tells whether to report values that EasyBuild takes but that crash a test for pull requests.
func (c typeCheck) crashesMatter() bool { return c.Proposed && !c.Site }

func (c typeCheck) toolchain(v easyconfig.Value) {
	if v.Kind() != easyconfig.Dict && (v.Kind() != easyconfig.Tuple || v.Len() != 1) {
		c.Report(v.Site(), "toolchain is %s, but must be SYSTEM or {'name': ..., 'version': ...}", inspect.Described(v))
		return
	}
	if !c.expect(v, "toolchain", kindDict) {
		return
	}
	for key := range v.Entries() {
		if !inspect.Listed("name version hidden", key.Text()) {
			c.Report(key.Site(), "toolchain has the key %s, but takes only 'name', 'version' and 'hidden'", inspect.Abridged(key))
		}
	}
	for _, key := range [...]string{"name", "version"} {
		if part := v.Get(key); !part.Exists() {
			c.Report(v.Site(), "toolchain has no '%s'; it needs both 'name' and 'version'", key)
		} else if part.Kind() != easyconfig.String {
			c.expect(part, "the toolchain's "+key, kindString)
		}
	}
}

func (c typeCheck) sources(v easyconfig.Value) {
	var harmless bool
	switch v.Kind() {
	case easyconfig.Tuple:
		harmless = !c.crashesMatter()
	case easyconfig.Dict:
		// EasyBuild takes a lone dict, but skips a sum for each of its keys to find those of the patches.
		// Upstream's tests crash on it if they have to look for its address.
		shiftsSums := c.param == "sources" && v.Len() > 1 && c.File.Param("checksums").Len() > v.Len()
		harmless = !shiftsSums && (!c.crashesMatter() || inspect.Effective(c.Pass, "source_urls").Truth())
	}
	if !harmless {
		c.expect(v, c.param, kindList)
	}
}

func (c typeCheck) checksums(v easyconfig.Value) {
	// EasyBuild makes a list of a string's characters and of a dict's keys; checksum-count deals with those.
	if (kindString | kindDict | 1<<easyconfig.Set).has(v) || !c.expect(v, "checksums", kindSequence) {
		return
	}
	for _, entry := range v.Items() {
		if entry.Kind() == easyconfig.Set {
			c.Report(entry.Site(), "this checksum is a set, not a dict; put a colon between the file's name and its sum")
		} else if c.expect(entry, "a checksum", kindNone|kindString|kindSequence|kindDict) {
			for _, choice := range entry.Items() {
				if choice.Kind() == easyconfig.None {
					c.Report(choice.Site(), "None cannot be one of several checksums; remove it, or write it alone")
				}
			}
			for _, sum := range entry.Entries() {
				c.expect(sum, "a checksum", kindNone|kindString|kindSequence)
			}
		}
	}
}

func (c typeCheck) extensions(v easyconfig.Value) {
	if !c.expectEntries(v) {
		return
	}
	for _, entry := range v.Items() {
		if version := entry.Index(1); kindNumber.has(version) {
			c.expect(version, "the version of "+entry.Index(0).Text(), kindString)
		}
		for key, value := range entry.Index(2).Entries() {
			switch key.Text() {
			case "checksums":
				c.expect(value, "'checksums' of an extension", kindSequence|kindString)
			case "sources":
				if c.crashesMatter() {
					c.expect(value, "'sources' of an extension", kindList|kindDict)
				}
			case "patches":
				if c.crashesMatter() || value.Kind() != easyconfig.Tuple {
					c.expect(value, "'patches' of an extension", kindList)
				}
			}
		}
	}
}

// expectEntries checks a list of tuples. Any empty value will do, as there is nothing to read in it.
func (c typeCheck) expectEntries(list easyconfig.Value) bool {
	switch {
	case !list.Truth() && list.Kind() > easyconfig.Float:
		return false
	case list.Kind() == easyconfig.Tuple && list.Len() == 1 && list.Index(0).Index(0).IsSequence():
		return c.expect(list, c.param, kindList)
	}
	return c.expect(list, c.param, kindSequence|1<<easyconfig.Set)
}
