package bump

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

const asAsked = "as asked"

// unaskedVersion returns the version that the result has without an edit. That is the base's, unless it is written as the toolchain's.
func (u *update) unaskedVersion() string {
	const template = "%(toolchain_version)s"
	if written := u.Base.Param("version").Text(); strings.Contains(written, template) && u.target != u.Base.Toolchain() {
		return u.Base.Resolve(strings.ReplaceAll(written, template, u.target.Version))
	}
	return u.Base.Version()
}

func (u *update) setVersion() error {
	old, wanted := u.Base.Version(), u.request.Version
	if wanted == "" || wanted == u.unaskedVersion() {
		return nil
	}
	value := u.File.Param("version")
	edits, ok := u.atDefinition(value, wanted, "name", "toolchain")
	if trial, err := u.File.Apply(edits...); ok && err == nil && trial.Version() == wanted {
		u.File = trial
	} else if err := u.apply(u.File.Replace(value, u.File.Quote(wanted))); err != nil {
		return err
	} else {
		u.Remarks.Open(remark.Value, "version was computed as %s, and is now written out; check what it was computed from", value.Site().Of(u.Base.Source()))
	}
	u.choose("version", old, wanted, asAsked)
	u.Remarks.Add(Downgrade(u.Base.Name(), old, wanted)...)

	// A bundle often repeats the software itself among its parts.
	edits = nil
	for _, part := range u.File.Parts() {
		if written := part.Entry.Index(1); written.Text() == old && samePackage(part.Name, u.Base.Name()) {
			more, err := u.setText(written, wanted, "dependencies", "builddependencies")
			if err != nil {
				return err
			}
			edits = append(edits, more...)
			u.choose(part.Name, old, wanted, "this part is the software itself")
		}
	}
	return u.apply(edits, nil)
}

// Downgrade returns a note if a software goes back to an earlier major version. A year is none.
func Downgrade(software, from, to string) (note remark.List) {
	before, err := strconv.Atoi(version.Major(from))
	after, otherErr := strconv.Atoi(version.Major(to))
	if err == nil && otherErr == nil && after < before && len(version.Major(from)) < len("2024") {
		note.Note(remark.Downgrade, "%s goes back from %s to %s, an earlier major version; check that this will do", software, from, to)
	}
	return note
}

func (u *update) setToolchain() error {
	old := u.Base.Toolchain()
	if u.target == old {
		return nil
	}
	reason := asAsked
	if _, named := ParseToolchain(u.request.Toolchain); !named {
		reason = "the " + old.Name + " of generation " + u.request.Toolchain
	}
	u.choose("toolchain", old.String(), u.target.String(), reason)
	value := u.File.Param("toolchain")
	if u.target.IsSystem() {
		return u.apply(u.File.Replace(value, "SYSTEM"))
	}
	if old.IsSystem() || !value.IsLiteral() {
		q := u.File.Quote
		return u.apply(u.File.Replace(value, "{"+q("name")+": "+q(u.target.Name)+", "+q("version")+": "+q(u.target.Version)+"}"))
	}
	return u.apply(u.toolchainEdits(value, u.target, "version"))
}

// toolchainEdits changes a toolchain that is written as a dict or as a pair.
func (u *update) toolchainEdits(value easyconfig.Value, to easyconfig.Toolchain, keep ...string) ([]text.Edit, error) {
	name, err := u.setText(value.Get("name").Or(value.Index(0)), to.Name, append(keep, "name")...)
	if err != nil {
		return nil, err
	}
	written := value.Get("version").Or(value.Index(1))
	wanted := to.Version
	// The toolchains of NVHPC end in the template for CUDA, which stays if it still fits.
	if start, _, ok := facts.CutGPU(wanted); ok && strings.HasSuffix(written.Text(), facts.GPUSuffix) {
		wanted = start + facts.GPUSuffix
	}
	number, err := u.setText(written, wanted, keep...)
	return append(name, number...), err
}

func (u *update) setSuffix() error {
	if u.request.Suffix == nil {
		return nil
	}
	old := u.File.Param("versionsuffix").Text()
	if *u.request.Suffix == old || *u.request.Suffix == u.File.Suffix() {
		return nil
	}
	u.choose("versionsuffix", old, *u.request.Suffix, asAsked)
	return u.writeSuffix(*u.request.Suffix)
}

// writeSuffix sets the file's own suffix. An empty one is removed, unless the file reads it elsewhere.
func (u *update) writeSuffix(suffix string) error {
	if suffix == "" && u.apply(u.File.RemoveParam("versionsuffix")) == nil {
		return nil
	}
	if value := u.File.Param("versionsuffix"); value.Exists() {
		return u.apply(u.setText(value, suffix, "version", "toolchain"))
	}
	return u.apply(u.File.SetParam("versionsuffix", u.File.Quote(suffix)))
}

// verify refuses a result in which the edits did not land, or reached further than meant.
func (u *update) verify() error {
	wanted := easyconfig.Spec{Name: u.Base.Name(), Version: cmp.Or(u.request.Version, u.unaskedVersion()), Toolchain: u.target}
	got := easyconfig.Spec{Name: u.File.Name(), Version: u.File.Version(), Toolchain: u.File.Toolchain()}
	if got != wanted {
		return fmt.Errorf("%s: the edits would make it %s, not %s", u.Base.Path(), got, wanted)
	}
	meant := []string{"version", "toolchain", "versionsuffix", "dependencies", "builddependencies", "hiddendependencies", "multi_deps"}
	var followers []string
	for _, name := range easyconfig.Changed(u.Base, u.File) {
		before, after := u.Base.Param(name), u.File.Param(name)
		switch {
		case slices.Contains(meant, name), name == "exts_list" && len(u.request.NewExts) > 0:
		case before.Kind() != after.Kind() || before.Len() != after.Len():
			u.Remarks.Open(remark.Value, "%s depends on a changed value and takes another form; check it", name)
		case wanted.Version == u.Base.Version() && len(u.request.Exts)+len(u.request.NewExts) == 0:
			followers = append(followers, name)
		}
	}
	if followers != nil {
		u.Remarks.Note(remark.Value, "computed from a changed value, and so changed too: %s", strings.Join(followers, ", "))
	}
	return nil
}
