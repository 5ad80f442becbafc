package checksum

import (
	"context"
	"strconv"

	"github.com/ebsmith/ebsmith/easyconfig"
)

const (
	sha256Length = 64
	md5Length    = 32
)

// lookUp returns the key and the value that a dict has for a file. Keys may hold templates.
func lookUp(dict easyconfig.Value, list *easyconfig.SourceList, name string) (key, value easyconfig.Value) {
	key, value = dict.Entry(name)
	if key.Exists() {
		return key, value
	}
	for key, value := range dict.Entries() {
		if list.Resolve(key.Text()) == name {
			return key, value
		}
	}
	return key, value
}

// sumIn returns the part of an entry that speaks of one file. It is absent if a dict lacks the file.
func sumIn(entry easyconfig.Value, list *easyconfig.SourceList, name string) easyconfig.Value {
	if entry.Kind() == easyconfig.Dict && entry.Len() > 0 {
		_, entry = lookUp(entry, list, name)
	}
	return bare(entry)
}

// bare unwraps ('sha256', sum), so that edits keep that form.
func bare(sum easyconfig.Value) easyconfig.Value {
	if isTyped(sum) && sum.Index(0).Text() == kindSHA256 {
		return sum.Index(1)
	}
	return sum
}

// isTyped tells (kind, value) from two alternatives.
func isTyped(sum easyconfig.Value) bool { return sum.Len() == 2 && newHash(sum.Index(0).Text()) != nil }

func isAlternatives(sum easyconfig.Value) bool {
	return sum.Kind() == easyconfig.Tuple && !isTyped(sum)
}

// isBlank reports whether a place is kept for a sum but holds none. None is not blank: it is a decision.
func isBlank(sum easyconfig.Value) bool { return sum.Kind() > easyconfig.None && !sum.Truth() }

// verifier compares one file with entries, by EasyBuild's rules.
type verifier struct {
	file Copy
	list *easyconfig.SourceList
	name string
}

func (v verifier) matches(ctx context.Context, entry easyconfig.Value) bool {
	switch {
	case entry.Kind() == easyconfig.String:
		return v.matchesText(ctx, entry.Text())
	case entry.Kind() == easyconfig.Dict:
		_, sum := lookUp(entry, v.list, v.name)
		return v.matches(ctx, sum)
	case isTyped(entry) && entry.Index(1).Kind() == easyconfig.Int:
		return v.has(ctx, entry.Index(0).Text(), strconv.Itoa(entry.Index(1).Int()))
	case isTyped(entry):
		return v.has(ctx, entry.Index(0).Text(), entry.Index(1).Text())
	}
	// Of a tuple one item must match, and of a list all.
	all := entry.Kind() == easyconfig.List
	for _, item := range entry.Items() {
		if v.matches(ctx, item) != all {
			return !all
		}
	}
	return all || entry.Kind() == easyconfig.None
}

func (v verifier) matchesText(ctx context.Context, sum string) bool {
	if len(sum) == md5Length {
		return v.has(ctx, kindMD5, sum)
	}
	return v.has(ctx, kindSHA256, sum)
}

func (v verifier) has(ctx context.Context, kind, want string) bool {
	if kind == kindSHA256 {
		return v.file.SHA256 == want
	}
	got, err := digest(ctx, v.file.Path, kind)
	return err == nil && got == want
}

// mentions reports whether a sum is among the strings of an entry.
func mentions(entry easyconfig.Value, sum string) bool {
	for text := range entry.Strings() {
		if text.Text() == sum {
			return true
		}
	}
	return false
}
