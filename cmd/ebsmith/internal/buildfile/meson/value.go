package meson

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

type kind uint8

const (
	unknown kind = iota
	isTruth
	isInteger
	isText // which may have holes
	isList
	isDictionary // items are its keys and values in turn
	isFeature    // text is "enabled", "disabled", "auto" or a hole
	isResult     // of a look-up; truth tells whether it was found
	isObject     // text names one of Meson's own
	isDisabler
)

type value struct {
	kind    kind
	truth   survey.Truth
	open    bool // a list or a dictionary may have further items
	integer int
	text    string
	items   []value
}

func truth(t survey.Truth) value  { return value{kind: isTruth, truth: t} }
func result(t survey.Truth) value { return value{kind: isResult, truth: t} }
func integer(i int) value         { return value{kind: isInteger, integer: i} }
func text(s string) value         { return value{kind: isText, text: s} }
func feature(state string) value  { return value{kind: isFeature, text: state} }
func object(name string) value    { return value{kind: isObject, text: name} }

func texts(all []string) value {
	list := value{kind: isList}
	for _, s := range all {
		list.items = append(list.items, text(s))
	}
	return list
}

// holds returns a value as a condition. A feature holds if it is enabled.
func (v value) holds() survey.Truth {
	switch v.kind {
	case isTruth:
		return v.truth
	case isFeature:
		return survey.Equal(v.text, "enabled")
	}
	return survey.Maybe
}

func (v value) String() string {
	switch {
	case v.kind == isText:
		return v.text
	case v.kind == isInteger:
		return strconv.Itoa(v.integer)
	case v.kind == isTruth && v.truth != survey.Maybe:
		return strconv.FormatBool(v.truth == survey.Yes)
	}
	return survey.Hole
}

// flatten returns the items of some values and of the lists in them.
func (r *run) flatten(values ...value) (flat []value) {
	r.Enter()
	defer r.Leave()
	for _, v := range values {
		if v.kind != isList {
			flat = append(flat, v)
		} else if flat = append(flat, r.flatten(v.items...)...); v.open {
			flat = append(flat, value{})
		}
	}
	r.Spend(itemBytes * len(flat))
	return flat
}

// itemBytes is what an item of a list counts for in the limit on steps.
const itemBytes = 16

func (r *run) strings(values ...value) (all []string) {
	for _, v := range r.flatten(values...) {
		r.Spend(len(v.text))
		all = append(all, v.String())
	}
	return all
}

func (r *run) equal(a, b value) survey.Truth {
	r.Enter()
	defer r.Leave()
	r.Spend(len(a.text))
	switch {
	case a.kind != b.kind || a.open || b.open:
	case a.kind == isText:
		return survey.Equal(a.text, b.text)
	case a.kind == isInteger:
		return survey.Is(a.integer == b.integer)
	case a.kind == isTruth && a.truth != survey.Maybe && b.truth != survey.Maybe:
		return survey.Is(a.truth == b.truth)
	case a.kind == isList || a.kind == isDictionary:
		same := survey.Is(len(a.items) == len(b.items))
		for i := 0; i < len(a.items) && same != survey.No; i++ {
			same = min(same, r.equal(a.items[i], b.items[i]))
		}
		return same
	}
	return survey.Maybe
}

// join returns what is known of a value that is one of two.
func (r *run) join(a, b value) value {
	r.Enter()
	defer r.Leave()
	if a.kind != b.kind || a.integer != b.integer {
		return value{}
	}
	if a.truth = survey.Join(a.truth, b.truth); a.text != b.text {
		a.text = survey.Hole
	}
	if len(a.items) != len(b.items) || len(a.items) > 0 && &a.items[0] != &b.items[0] {
		var items []value
		for i := range min(len(a.items), len(b.items)) {
			items = append(items, r.join(a.items[i], b.items[i]))
		}
		a.items, a.open = items, a.open || len(a.items) != len(b.items)
	}
	a.open = a.open || b.open
	return a
}

// entry returns that of a dictionary, and whether it has one.
func (r *run) entry(v, key value) (value, survey.Truth) {
	found := survey.No
	if v.open {
		return value{}, survey.Maybe
	}
	for i := len(v.items) - 2; i >= 0; i -= 2 {
		same := r.equal(v.items[i], key)
		if same == survey.Yes {
			return v.items[i+1], same
		}
		found = max(found, same)
	}
	return value{}, found
}

func (r *run) contains(whole, part value) survey.Truth {
	found := survey.No
	switch whole.kind {
	case isDictionary:
		_, found = r.entry(whole, part)
	case isList:
		for _, item := range r.flatten(whole) {
			found = max(found, r.equal(item, part))
		}
	default:
		found = ofTexts(whole, part, strings.Contains)
	}
	return found
}

func ofTexts(a, b value, holds func(a, b string) bool) survey.Truth {
	if !survey.IsKnown(a.String() + b.String()) {
		return survey.Maybe
	}
	return survey.OnAnyMachine(a.String(), func(a string) survey.Truth { return survey.Is(holds(a, b.String())) })
}

func (r *run) item(v, key value) (value, survey.Truth) {
	if v.kind == isDictionary {
		return r.entry(v, key)
	}
	if v.kind != isList || key.kind != isInteger {
		return value{}, survey.Maybe
	}
	i := key.integer
	if i < 0 && !v.open {
		i += len(v.items)
	}
	if i < 0 || i >= len(v.items) {
		return value{}, min(survey.Maybe, survey.Is(v.open))
	}
	return v.items[i], survey.Yes
}

func (r *run) operate(operator string, a, b value) value {
	r.Spend(len(a.text) + len(b.text))
	switch {
	case a.kind == isDisabler:
		return a
	case operator == "==":
		return truth(r.equal(a, b))
	case operator == "!=":
		return truth(r.equal(a, b).Not())
	case operator == "in":
		return truth(r.contains(b, a))
	case operator == "not in":
		return truth(r.contains(b, a).Not())
	case operator == "+" && (a.kind == isList || a.kind == isDictionary):
		return r.extend(a, b)
	case operator == "+" && (a.kind == isText || b.kind == isText):
		return text(a.String() + b.String())
	case operator == "/" && (a.kind == isText || b.kind == isText):
		return text(joinPaths(a.String(), b.String()))
	case a.kind != isInteger || b.kind != isInteger:
		return value{}
	case operator == "+":
		return integer(a.integer + b.integer)
	case operator == "-":
		return integer(a.integer - b.integer)
	case operator == "*":
		return integer(a.integer * b.integer)
	case operator == "/" || operator == "%":
		return value{}
	}
	return truth(ordered(operator, cmp.Compare(a.integer, b.integer)))
}

func ordered(operator string, order int) survey.Truth {
	if operator == "!=" {
		return survey.Is(order != 0)
	}
	return survey.Is(strings.Contains(cmp.Or(operator, "="), []string{"<", "=", ">"}[order+1]))
}

func (r *run) extend(a, b value) value {
	switch {
	case a.open:
		return a
	case b.kind == unknown || a.kind == isDictionary && b.kind != isDictionary:
		a.open = true
		return a
	case b.kind != a.kind:
		b = value{items: []value{b}}
	}
	r.Spend(itemBytes * (len(a.items) + len(b.items)))
	a.items, a.open = slices.Concat(a.items, b.items), b.open
	return a
}

func joinPaths(parts ...string) string {
	for i := len(parts) - 1; i > 0; i-- {
		if path.IsAbs(parts[i]) {
			return path.Join(parts[i:]...)
		}
	}
	return path.Join(parts...)
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@\w+@`) })

func (r *run) format(pattern string, valueOf func(name string) value) value {
	r.Spend(4 * len(pattern))
	return text(placeholder().ReplaceAllStringFunc(pattern, func(name string) string {
		s := valueOf(strings.Trim(name, "@")).String()
		r.Spend(len(s))
		return s
	}))
}

// comparison splits one such as ">= 1.2".
func comparison(written string) (operator, version string) {
	written = strings.TrimSpace(written)
	version = strings.TrimLeft(written, "<>=!")
	return written[:len(written)-len(version)], strings.TrimSpace(version)
}

func (r *run) textMethod(v value, name string, a arguments) value {
	r.Spend(len(v.text) + len(a.at(0).text))
	switch name {
	case "format":
		return r.format(v.text, func(name string) value {
			if i, err := strconv.Atoi(name); err == nil {
				return a.at(i)
			}
			return text("@" + name + "@")
		})
	case "join":
		parts := r.strings(a.positional...)
		r.Spend(len(parts) * len(v.text))
		return text(strings.Join(parts, v.text))
	case "to_lower":
		return text(strings.ToLower(v.text))
	case "to_upper":
		return text(strings.ToUpper(v.text))
	case "strip":
		return text(strings.Trim(v.text, a.or(0, text(" \t\n")).String()))
	case "contains":
		return truth(ofTexts(v, a.at(0), strings.Contains))
	case "startswith":
		return truth(ofTexts(v, a.at(0), strings.HasPrefix))
	case "endswith":
		return truth(ofTexts(v, a.at(0), strings.HasSuffix))
	}
	if !survey.IsKnown(v.text+strings.Join(r.strings(a.positional...), "")) || strings.Contains(v.text, survey.Machine) {
		return value{}
	}
	switch name {
	case "split":
		r.Spend(itemBytes * len(v.text))
		if len(a.positional) == 0 {
			return texts(strings.Fields(v.text))
		}
		return texts(strings.Split(v.text, a.at(0).text))
	case "replace":
		r.Spend(len(v.text) * len(a.at(1).text))
		return text(strings.ReplaceAll(v.text, a.at(0).text, a.at(1).text))
	case "underscorify":
		return text(strings.Map(func(c rune) rune {
			if c < 0x80 && isWordByte(byte(c)) {
				return c
			}
			return '_'
		}, v.text))
	case "to_int":
		if i, err := strconv.Atoi(v.text); err == nil {
			return integer(i)
		}
	}
	return value{}
}

func (r *run) collectionMethod(v value, name string, a arguments) value {
	switch name {
	case "contains", "has_key":
		return truth(r.contains(v, a.at(0)))
	case "get":
		item, found := r.item(v, a.at(0))
		if found == survey.No {
			return a.at(1)
		}
		return item
	case "length":
		if !v.open && v.kind == isList {
			return integer(len(v.items))
		}
	}
	return value{}
}

func (r *run) featureMethod(v value, name string, a arguments, place string) value {
	is := func(state string) survey.Truth { return survey.Equal(v.text, state) }
	turn := func(condition survey.Truth, state string) value {
		if condition == survey.Yes {
			return feature(state)
		}
		if condition == survey.Maybe {
			return r.join(v, feature(state))
		}
		return v
	}
	condition := a.at(0).holds()
	switch name {
	case "enabled", "disabled", "auto":
		return truth(is(name))
	case "allowed":
		return truth(is("disabled").Not())
	case "disable_auto_if":
		return turn(min(condition, is("auto")), "disabled")
	case "enable_auto_if":
		return turn(min(condition, is("auto")), "enabled")
	case "enable_if":
		r.Under(min(condition, is("disabled")), func() { r.Stop(place) })
		return turn(condition, "enabled")
	case "require", "disable_if":
		if name == "require" {
			condition = condition.Not()
		}
		r.Under(min(condition, is("enabled")), func() { r.Stop(place) })
		return turn(min(condition, is("enabled").Not()), "disabled")
	}
	return value{}
}
