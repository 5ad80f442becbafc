package filerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func (c typeCheck) dependencies(list easyconfig.Value) {
	if !c.expectEntries(list) {
		return
	}
	iterated := c.param == "builddependencies" && !slices.ContainsFunc(inspect.ItemsOf(list), func(inner easyconfig.Value) bool {
		return !inner.IsSequence() || inner.Len() > 0 && !inner.Index(0).IsSequence()
	})
	for _, entry := range list.Items() {
		if !iterated {
			c.dependency(entry)
			continue
		}
		for _, inner := range entry.Items() {
			c.dependency(inner)
		}
	}
}

func (c typeCheck) dependency(entry easyconfig.Value) {
	name := entry.Index(0)
	switch {
	case entry.Kind() == easyconfig.Dict && entry.Len() > 0:
		return // EasyBuild converts what it finds in one
	case entry.Index(entry.Len()-1).Text() == "EXTERNAL_MODULE":
		if entry.Len() != 2 {
			c.Report(entry.Site(), "an external module is written as ('name/version', EXTERNAL_MODULE), not as %s", inspect.Abridged(entry))
		}
		return
	case !entry.IsSequence() || entry.Len() < 2 || name.Kind() != easyconfig.String:
		c.Report(entry.Site(), "%s is not a dependency; write a tuple of name and version, such as ('zlib', '1.3.1')", inspect.Abridged(entry))
		return
	}
	c.dependencyVersion(name.Text(), entry.Index(1))
	if suffix := entry.Index(2); entry.Len() == 3 && suffix.Truth() && isToolchainSpec(suffix) {
		finding := c.Report(suffix.Site(), "the third item of %s is its version suffix, and the toolchain comes fourth; insert '' before it", name.Text())
		c.Offer(finding, "insert an empty suffix", func() ([]text.Edit, error) { return c.File.InsertBefore(suffix, c.File.Quote("")) }).
			Changing(c.param)
	} else if suffix.Truth() && suffix.Kind() != easyconfig.String {
		c.expect(suffix, "the version suffix of "+name.Text(), kindString)
	}
	if toolchain := entry.Index(3); toolchain.Exists() && toolchain.Kind() != easyconfig.None && !isToolchainSpec(toolchain) {
		c.Report(toolchain.Site(), "the toolchain of %s is %s, but must be SYSTEM or a pair such as ('GCC', '13.3.0')",
			name.Text(), inspect.Abridged(toolchain))
	}
}

func isToolchainSpec(v easyconfig.Value) bool {
	return v.Kind() == easyconfig.Bool && v.Truth() || v.IsSequence() && v.Len() == 2 ||
		v.Get("name").Exists() && v.Get("version").Exists()
}

func (c typeCheck) dependencyVersion(software string, version easyconfig.Value) {
	check := func(v easyconfig.Value) {
		// False switches a dependency off.
		if v.Kind() != easyconfig.String && (v.Kind() != easyconfig.Bool || v.Truth()) {
			c.expect(v, "the version of "+software, kindString)
		}
	}
	if version.Kind() != easyconfig.Dict || version.Len() == 0 {
		check(version)
		return
	}
	for key, choice := range version.Entries() {
		if !strings.HasPrefix(key.Text(), "arch=") {
			c.Report(key.Site(), "the versions of %s have the key %s; each must name a CPU family, as 'arch=x86_64' does", software, inspect.Abridged(key))
			return
		}
		check(choice)
	}
	if !c.Site && !version.Get("arch=x86_64").Or(version.Get("arch=*")).Exists() {
		c.Report(version.Site(), "%s has no version for x86_64, on which upstream tests; add 'arch=x86_64' or 'arch=*'", software)
	}
}
