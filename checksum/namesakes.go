package checksum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// EasyBuild finds a stored file by its name alone, and so does its mirror. This file deals with the names that
// several releases share.

var errUnmoved = errors.New("it is still the file of the old version; give it the new one's address")

// A release is the software, extension or component that a source is for, at one version.
type release struct{ name, version string }

func releaseOf(source easyconfig.Source) release {
	return release{facts.PythonName(source.List.Resolve("%(name)s")), versionOf(source)}
}

var separators = strings.NewReplacer(".", "", "-", "", "_", "")

// spells reports whether a text holds a word, with any separators and in any case.
func spells(text, word string) bool {
	return strings.Contains(separators.Replace(strings.ToLower(text)), separators.Replace(strings.ToLower(word)))
}

// hidesVersion reports whether a source's address tells its version and a name of it does not.
func hidesVersion(source easyconfig.Source, name string) bool {
	address := origin(source)
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		_, address, _ = strings.Cut(rest, "/")
	}
	return source.Kind == easyconfig.KindSource && spells(address, versionOf(source)) && !spells(name, versionOf(source))
}

// namesakes holds sources by the name under which they are stored.
type namesakes map[string][]easyconfig.Source

func namesakesIn(files ...*easyconfig.File) namesakes {
	byName := namesakes{}
	for _, file := range files {
		for _, sources := range everyFile(file) {
			for _, source := range sources {
				if source.Kind == easyconfig.KindSource {
					byName[source.Name] = append(byName[source.Name], source)
				}
			}
		}
	}
	return byName
}

// ownersOf returns the sources of other releases, with other addresses, whose sum a stored file has.
func (n namesakes) ownersOf(stored Copy, source easyconfig.Source) []easyconfig.Source {
	return slices.DeleteFunc(slices.Clone(n[source.Name]), func(other easyconfig.Source) bool {
		return releaseOf(other) == releaseOf(source) || origin(other) == origin(source) || !mentions(other.Checksum, stored.SHA256)
	})
}

// confirm asks a file's address if its copy in a sourcepath may be another release. That copy stays in any case.
func (j *job) confirm(ctx context.Context, t *table, r *row, q query, stored Copy) (Copy, error) {
	if r.source.Kind != easyconfig.KindSource || origin(r.source) == "" || q.refusal != nil || q.diskOnly {
		return stored, nil
	}
	var owners []easyconfig.Source
	isRecorded := j.agrees(ctx, t, r, stored)
	if !spells(r.Name, versionOf(r.source)) || !isRecorded && !spells(r.Name, releaseOf(r.source).name) {
		owners = j.others().ownersOf(stored, r.source)
	}
	if isRecorded { // a further file may well be the same in two releases, and a sum is copied from the older one
		owners = slices.DeleteFunc(owners, func(other easyconfig.Source) bool {
			return r.source.Position > 0 || version.Compare(versionOf(other), versionOf(r.source)) >= 0
		})
	}
	if len(owners) == 0 && (!hidesVersion(r.source, r.Name) || q.place.Find(q.folders...) != "") {
		return stored, nil
	}
	q.folders, q.fresh, q.mirror = nil, true, ""
	q.keepsStored = func(Copy, Copy) bool { return true }
	found, err := j.finder.answer(ctx, q)
	switch {
	case err == nil && found.URL != "" || errors.As(err, new(*fetch.StoreError)):
		return found, err
	case len(owners) == 0 && (isRecorded || r.sum.Truth() && j.Mode < Force): // no sum is taken from it
		return stored, nil
	}
	return Copy{}, &DoubtError{Path: stored.Path, Err: cmp.Or(err, fetch.ErrNotPackable)}
}

// A DoubtError says that a stored file may be another release of the same name, and that its address could not settle that.
type DoubtError struct {
	Path string
	Err  error
}

func (e *DoubtError) Error() string {
	return fmt.Sprintf("%s may be another release, which is stored under the same name: %v", e.Path, e.Err)
}
