package compat

import (
	_ "embed" // for the built-in rules
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// format is the version of the rule files that this package reads.
const format = 1

//go:embed rules.toml
var builtinSource string

var builtin = sync.OnceValue(func() *ruleSet {
	set, err := new(ruleSet).with("rules.toml", builtinSource)
	if err != nil {
		panic("compat: built-in " + err.Error())
	}
	return set
})

// With returns r and the rules of one more file, given by its path and its text. A rule takes the place
// of an earlier one of the same name. An error reads "path:line: cause".
func (r Rules) With(path, src string) (Rules, error) {
	set, err := r.set().with(path, src)
	if err != nil {
		return r, err
	}
	return Rules{set}, nil
}

type ruleSet struct {
	rules []*rule
	names map[string]string // from each name and alias in the rules to the name
}

func (s *ruleSet) with(path, src string) (*ruleSet, error) {
	d := decoder{set: &ruleSet{slices.Clone(s.rules), map[string]string{}}}
	maps.Copy(d.set.names, s.names)
	err := d.file(src)
	if at := (toml.ParseError{}); errors.As(err, &at) {
		return nil, fmt.Errorf("%s:%d: %s", path, max(at.Position.Line, 1), at.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", path, err)
	}
	return d.set, nil
}

// decoder adds a file to a set. It decodes value by value, as only then can the library place a fault.
type decoder struct {
	meta toml.MetaData
	set  *ruleSet
}

type table map[string]toml.Primitive

// visitor shows a function the decoded value; the library adds the position to its error.
type visitor func(value any) error

func (v visitor) UnmarshalTOML(value any) error { return v(value) }

func (d *decoder) visit(at toml.Primitive, v visitor) error { return d.meta.PrimitiveDecode(at, &v) }

func (d *decoder) fail(at toml.Primitive, format string, args ...any) error {
	return d.visit(at, func(any) error { return fmt.Errorf(format, args...) })
}

// each calls do for the entries of a table, in the order of their keys.
func (d *decoder) each(at toml.Primitive, what string, do func(key string, value toml.Primitive) error) error {
	var entries table
	if err := d.meta.PrimitiveDecode(at, &entries); err != nil || entries == nil {
		return d.fail(at, "%s must be a table", what)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := do(key, entries[key]); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) text(at toml.Primitive, what string, into *string) error {
	return d.visit(at, func(value any) error {
		*into, _ = value.(string)
		if strings.TrimSpace(*into) == "" {
			return fmt.Errorf("%s must be a string that is not empty", what)
		}
		return nil
	})
}

// texts calls do for a string, or for each string of a list.
func (d *decoder) texts(at toml.Primitive, what string, do func(string) error) error {
	return d.visit(at, func(value any) error {
		list, isList := value.([]any)
		if !isList || len(list) == 0 {
			list = []any{value}
		}
		for _, item := range list {
			s, ok := item.(string)
			if !ok {
				return fmt.Errorf("%s must be a string in quotes, or a list of one or more", what)
			}
			if err := do(s); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *decoder) file(src string) (err error) {
	var top table
	if d.meta, err = toml.Decode(src, &top); err != nil {
		return err
	}
	at, ok := top["format"]
	if !ok {
		return fmt.Errorf(`a rule file starts with "format = %d"`, format)
	}
	var written int
	if d.meta.PrimitiveDecode(at, &written) != nil || written != format {
		return d.fail(at, "format must be %d; a later format needs a later ebsmith", format)
	}
	// The sorted order suits: aliases come before the rules that use them.
	for _, key := range slices.Sorted(maps.Keys(top)) {
		switch at := top[key]; key {
		case "format":
		case "alias":
			err = d.each(at, key, d.aliases)
		case "disable":
			err = d.texts(at, key, d.disable)
		case "rule":
			err = d.each(at, "rule, written [rule.NAME],", d.rule)
		default:
			err = d.fail(at, "unknown key %q; a rule file has format, alias, disable and rule", key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// canonical returns the name under which the rules know some software, and makes it known.
func (d *decoder) canonical(name string) string {
	if _, ok := d.set.names[name]; !ok {
		d.set.names[name] = name
	}
	return d.set.names[name]
}

func (d *decoder) aliases(name string, at toml.Primitive) error {
	name = d.canonical(name)
	return d.texts(at, "alias."+name, func(alias string) error {
		if taken, ok := d.set.names[alias]; ok && taken != name {
			return fmt.Errorf("%q cannot be an alias of %s: it already stands for %s", alias, name, taken)
		}
		d.set.names[alias] = name
		return nil
	})
}

func (d *decoder) remove(name string) (found bool) {
	before := len(d.set.rules)
	d.set.rules = slices.DeleteFunc(d.set.rules, func(r *rule) bool { return r.name == name })
	return len(d.set.rules) < before
}

func (d *decoder) disable(name string) error {
	if !d.remove(name) {
		return fmt.Errorf("there is no rule %q to disable", name)
	}
	return nil
}

func (d *decoder) rule(name string, at toml.Primitive) error {
	r := &rule{name: name, kind: Required}
	err := d.each(at, "rule."+name, func(key string, at toml.Primitive) error { return d.field(r, key, at) })
	switch {
	case err != nil:
		return err
	case len(r.require) == 0:
		return d.fail(at, `rule %q requires nothing; add a line such as require = { NCCL = ">= 2.19" }`, name)
	case r.reason == "":
		return d.fail(at, "rule %q has no reason", name)
	case r.source == "":
		return d.fail(at, "rule %q has no source", name)
	}
	d.remove(name)
	d.set.rules = append(d.set.rules, r)
	return nil
}

func (d *decoder) field(r *rule, key string, at toml.Primitive) error {
	switch key {
	case "when":
		return d.conditions(at, key, &r.when)
	case "require":
		return d.conditions(at, key, &r.require)
	case "reason":
		return d.text(at, key, &r.reason)
	case "source":
		return d.text(at, key, &r.source)
	case "kind":
		if d.meta.PrimitiveDecode(at, &r.kind) != nil || !slices.Contains([]Kind{Required, Qualified, EndOfLife}, r.kind) {
			return d.fail(at, "kind must be %q, %q or %q", Required, Qualified, EndOfLife)
		}
		return nil
	}
	return d.fail(at, "unknown key %q in rule %q; a rule has when, require, kind, reason and source", key, r.name)
}

func (d *decoder) conditions(at toml.Primitive, what string, into *[]condition) error {
	return d.each(at, what, func(name string, at toml.Primitive) error {
		c := condition{name: d.canonical(name), verdicts: new(sync.Map)}
		err := d.texts(at, what+"."+name, func(written string) error {
			r, err := parseRange(written)
			c.ranges = append(c.ranges, r)
			return err
		})
		*into = append(*into, c)
		return err
	})
}
