package bump

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// apply takes the results of an edit verb.
func (u *update) apply(edits []text.Edit, err error) error {
	if err != nil {
		return err
	}
	edited, err := u.File.Apply(edits...)
	if err == nil {
		u.File = edited
	}
	return err
}

// atDefinition returns the edits that set a string where it is defined. It refuses if they would reach
// one of the parameters to be kept, as when a dependency's version is the software's own.
func (u *update) atDefinition(v easyconfig.Value, s string, keep ...string) ([]text.Edit, bool) {
	edits, err := u.File.SetString(v, s)
	if err != nil {
		return nil, false
	}
	if v.IsLiteral() && v.Span() == v.Site() {
		return edits, true
	}
	trial, err := u.File.Apply(edits...)
	return edits, err == nil && !u.spellOut && !slices.ContainsFunc(keep, func(name string) bool { return !trial.Param(name).Equal(u.File.Param(name)) })
}

// setText changes a string at its definition if it can, and else puts a literal where it is used.
func (u *update) setText(v easyconfig.Value, s string, keep ...string) ([]text.Edit, error) {
	if edits, ok := u.atDefinition(v, s, keep...); ok {
		return edits, nil
	}
	return u.File.Replace(v, u.File.Quote(s))
}

// identity is what no edit of a dependency may reach.
func identity() []string { return []string{"name", "version", "toolchain"} }
