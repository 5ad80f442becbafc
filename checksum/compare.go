package checksum

import (
	"cmp"
	"errors"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// markNamesakes keeps back each file that would be stored in the place of another, which comes from elsewhere.
func markNamesakes(tables []*table) {
	first := map[string]*row{}
	for _, t := range tables {
		for _, r := range t.rows {
			if r.source.List == nil || r.source.IsPatch() || r.Name == "" {
				continue
			}
			folder, _ := r.source.Location()
			other := cmp.Or(first[folder+"/"+r.Name], r)
			first[folder+"/"+r.Name] = other
			here, there := r.source.List, other.source.List
			isRepeated := here.Owner.Name == there.Owner.Name && here != there || here.Scope != there.Scope && strings.Contains(r.Name, here.Owner.Name)
			if origin(r.source) == origin(other.source) || isRepeated || r.sum.Truth() && r.sum.Equal(other.sum) {
				continue
			}
			if r.ignored {
				r = other
			}
			r.sought, r.Err = true, errors.New("another source of this easyconfig is stored under that name; give one of them a 'filename' of its own")
		}
	}
}

// markTwins finds the new sums that another file has too, or that the same file had at another version.
func (j *job) markTwins(tables []*table) {
	bySum := map[string]*row{}
	for _, t := range tables {
		for _, r := range t.rows {
			sum := cmp.Or(r.SHA256, r.sum.Text())
			if sum == "" || r.source.List == nil || r.source.Kind != easyconfig.KindSource {
				continue
			}
			other := cmp.Or(bySum[sum], r)
			bySum[sum] = other
			isRepeated := r.source.List.Scope != other.source.List.Scope && versionOf(r.source) == versionOf(other.source)
			switch {
			case r.Name == other.Name || isRepeated || origin(r.source) == origin(other.source):
			case r.Status == Added || r.Status == Replaced:
				r.SameAs = other.Name
			case other.Status == Added || other.Status == Replaced:
				other.SameAs = r.Name
			}
			if old, known := j.renewal.formerSource(sum); known && r.Status == Added && r.source.Position == 0 && versionOf(old) != versionOf(r.source) {
				r.SameAs = old.Name + " of version " + versionOf(old)
			}
		}
	}
}

func versionOf(source easyconfig.Source) string { return source.List.Resolve("%(version)s") }

func (r *renewal) formerSource(sum string) (source easyconfig.Source, known bool) {
	if r != nil {
		source, known = r.oldSums[sum]
	}
	return source, known
}
