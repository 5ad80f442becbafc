package draft

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// namedSums is how many new sums a draft's notes name one by one.
const namedSums = 5

// renewChecksums brings the draft's sums in line with its sources.
func (p *pipeline) renewChecksums(d *Draft) error { return p.renew(d, checksum.Options{}) }

func (p *pipeline) renew(d *Draft, options checksum.Options) error {
	options.Known, options.Folders, options.Others = d.KnownSums, d.sourceFolders(), otherBuilds(p.Tree, d.File)
	renewed, outcomes, err := checksum.Renew(p.ctx, d.before(), d.File, p.Finder(), options)
	if err != nil {
		return storeAdvice(p.Dir, err)
	}
	d.File = renewed
	p.explainSums(d, outcomes)
	return nil
}

// sourceFolders returns where the draft's files may lie, besides its own folder and the usual places.
func (d *Draft) sourceFolders() []string {
	folders := slices.Clone(d.Folders)
	if d.Base != nil {
		folders = append(folders, filepath.Dir(d.Base.Path()))
	}
	for _, patch := range slices.Sorted(maps.Values(d.copies)) {
		folders = append(folders, filepath.Dir(patch))
	}
	return slices.Compact(folders)
}

func (p *pipeline) explainSums(d *Draft, outcomes []checksum.Outcome) {
	advice := Adviser{Dir: p.Dir}
	written, unavailable := 0, 0
	isCrate := map[string]bool{}
	for _, crate := range release.CratesOf(d.File) {
		isCrate[crate.Name] = true
	}
	for _, outcome := range outcomes {
		switch {
		case outcome.Status.NeedsPerson():
			d.Remarks.Add(remark.Remark{Kind: remark.Checksum, Open: true, Subject: outcome.Name, Text: advice.Describe(outcome)})
		case outcome.Status == checksum.Added && (outcome.Path != "" || !isCrate[outcome.Name]): // the step for crates has told of its own
			written++
			if written <= namedSums {
				d.Remarks.Note(remark.Checksum, "new checksum for %s, from %s", outcomeName(outcome), advice.sumOrigin(outcome))
			}
		}
		if outcome.Status == checksum.Unavailable {
			unavailable++
		}
		d.Remarks.Add(advice.On(outcome)...)
	}
	if written > namedSums {
		d.Remarks.Note(remark.Checksum, "new checksums for %s", words.Count(written-namedSums, "more file"))
	}
	d.Remarks.Add(advice.Closing()...)
	if unavailable > 0 {
		p.askForSums(d, unavailable)
	}
}

func (p *pipeline) askForSums(d *Draft, count int) {
	d.Remarks.Open(remark.Checksum, "fill in %s with: ebsmith checksum %s", words.Count(count, "missing checksum"), p.Short(d.File.Path()))
}

// Summed is what came of filling in or verifying the sums of a file that exists.
type Summed struct {
	Change   write.Change
	Outcomes []checksum.Outcome
	Err      error
}

// Sum takes files through the step for checksums alone.
func Sum(ctx context.Context, inputs []workspace.Input, mode checksum.Mode) []Summed {
	results := make([]Summed, len(inputs))
	parallel.Within(len(inputs), filesAtOnce, func(i int) {
		var d Draft
		w, result := inputs[i].Space, &results[i]
		if d.Base, result.Err = w.Read(inputs[i].Path); result.Err != nil {
			return
		}
		d.File, result.Outcomes, result.Err = checksum.Update(ctx, d.Base, w.Finder(), checksum.Options{Mode: mode, Others: otherBuilds(w.Tree, d.Base)})
		if result.Err = storeAdvice(w.Dir, result.Err); result.Err == nil {
			result.Change = d.Change()
		}
	})
	return results
}
