package checksum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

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
// A patch that is named for some version is the same wherever it lies.
func hidesVersion(source easyconfig.Source, name string) bool {
	if source.Kind == easyconfig.KindCrate || source.IsPatch() && ownVersion().MatchString(name) {
		return false
	}
	address := source.Origin()
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		_, address, _ = strings.Cut(rest, "/")
	}
	return spells(address, versionOf(source)) && !spells(name, versionOf(source))
}

// hasOwnVersion tells a further source whose name has a version or a commit, which need not be the software's.
func hasOwnVersion(source easyconfig.Source) bool {
	return source.Position > 0 && ownVersion().MatchString(source.Name)
}

var commit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-f]{7,40}\b`) })

// hidesCommit reports whether a source is fetched by a commit that its stored name does not tell.
func hidesCommit(source easyconfig.Source) bool {
	revision := source.DownloadName()
	if git := source.Git(); git != nil {
		revision = git.Commit
	}
	hash := commit().FindString(revision)
	return hash != "" && !strings.Contains(source.Name, hash[:7])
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
	if r.source.Kind == easyconfig.KindCrate || r.source.Origin() == "" || q.refusal != nil || q.diskOnly {
		return stored, nil
	}
	isRecorded := j.agrees(ctx, t, r, stored)
	givesSum := !isRecorded && (!r.sum.Truth() || j.Mode >= Force)
	isTaken := j.isAnotherRelease(r.source, stored, isRecorded)
	isUnclear := hidesVersion(r.source, r.Name)
	if !isTaken && (!isUnclear && (!givesSum || !hidesCommit(r.source)) || q.place.Find(q.folders...) != "") {
		return stored, nil
	}
	q.folders, q.fresh, q.mirror = nil, true, ""
	q.keepsStored = func(Copy, Copy) bool { return true }
	found, err := j.finder.answer(ctx, q)
	if found.Shadowed != "" && j.renewal != nil {
		j.finder.superseded.Store(stored.Path, true)
	}
	if err == nil && found.URL != "" || errors.As(err, new(*fetch.StoreError)) {
		return found, err
	}
	// Without an answer, a sum that matches proves nothing: it is just as old if the version was edited by hand.
	// A bare patch is spared, since sites keep their own in the sourcepath.
	vouches := givesSum || isRecorded && !hasOwnVersion(r.source)
	if isTaken || isUnclear && vouches && !isBarePatch(r.source) {
		return Copy{}, &DoubtError{Path: stored.Path, Err: cmp.Or(err, fetch.ErrNotPackable)}
	}
	return stored, nil
}

// isAnotherRelease reports whether another build of the software has the sum of a stored file for another release.
func (j *job) isAnotherRelease(source easyconfig.Source, stored Copy, isRecorded bool) bool {
	if source.IsPatch() || spells(source.Name, versionOf(source)) && (isRecorded || spells(source.Name, releaseOf(source).name)) {
		return false
	}
	// A further file may well be the same in two releases, and a sum is copied from the older one.
	return slices.ContainsFunc(j.others().ownersOf(stored, source), func(other easyconfig.Source) bool {
		return !isRecorded || source.Position == 0 && version.Compare(versionOf(other), versionOf(source)) < 0
	})
}

// A DoubtError says that a stored file may be another release of the same name, and that its address could not settle that.
type DoubtError struct {
	Path string
	Err  error
}

func (e *DoubtError) Error() string {
	return fmt.Sprintf("%s may be another release, which is stored under the same name: %v", e.Path, e.Err)
}
