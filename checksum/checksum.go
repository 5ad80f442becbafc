// Package checksum verifies the files that an easyconfig needs, and writes their SHA256 sums into it.
//
// A [Finder] gets each file from the disk or the network, where EasyBuild would. [Update] compares the files with
// the recorded sums and fills in those that are missing. [Renew] does so for a new version of an easyconfig, and
// only for the files that changed with it. Both return the edited easyconfig and write nothing but downloads.
package checksum

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Mode tells what [Update] may change.
type Mode int

// The modes of Update.
const (
	Fill           Mode = iota // add missing sums, and leave those that differ
	Check                      // change nothing
	Force                      // also replace sums that differ, and remove those that belong to no file
	AddAlternative             // also accept a file that differs, beside the recorded one
)

// Options configure [Update] and [Renew].
type Options struct {
	Mode Mode
	// Known holds SHA256 sums by file name, such as those that a release index publishes. These files are not fetched.
	Known map[string]string
	// Folders are searched after the easyconfig's own.
	Folders []string
	// OnDisk, if set, tells the files that are never fetched. One that is not on disk is Skipped.
	OnDisk func(easyconfig.Source) bool
	// Others, if set, reads the other builds of the software, whose sums show which release a stored file is.
	Others func() []*easyconfig.File
	// Keeps, if set, tells Renew of the files whose entries are right although the base lacks them.
	Keeps func(easyconfig.Source) bool
}

// Status is what became of one file's sum.
type Status int

// The statuses of an Outcome.
const (
	Verified    Status = iota // the file matches the recorded sum
	Added                     // the sum was missing, and is written
	Replaced                  // the sum differed, and is replaced
	Alternative               // the sum differed, and the file's is written beside it
	Skipped                   // the entry is None, or the file is not on disk and was not to be fetched
	Missing                   // there is no sum, and the mode forbids writing one
	Differs                   // the file does not match the recorded sum
	Unavailable               // the file could not be had
	Unwritten                 // the sum is known, but the easyconfig has no place where it can be put
	Surplus                   // an entry belongs to no file, and shifts the sums after it
	Unused                    // an entry belongs to no file, and comes last
	Removed                   // an entry belonged to no file, and is removed
)

// NeedsPerson reports whether somebody has to act before the easyconfig's sums can be trusted.
func (s Status) NeedsPerson() bool { return Missing <= s && s <= Surplus }

// An Outcome reports on one file, or on one entry that belongs to none. Its texts are as untrusted as the easyconfig.
type Outcome struct {
	Status Status
	// Name is that of the file. It is empty for an entry without one, and when old sums could not be dropped.
	Name string
	// Line is where the resulting easyconfig names the file, or has the list of checksums.
	Line int
	// Arch is the CPU family that needs the file, if that is not the one that the easyconfig was read for.
	Arch string
	// Recorded is the entry as it was found, as Python code, or "" if there was none.
	Recorded string
	// Weak tells that the entry which the file matches is no SHA256.
	Weak bool
	// SameAs names another file that has the sum which was written for this one. A person should find out why.
	SameAs string
	Copy
	// Err is the cause of Unavailable and Unwritten.
	Err error
	// Instructions tell how to download an unavailable file by hand, if the easyconfig says so.
	Instructions string

	list, index int // find the file again after edits
}

// IsShadowed reports whether the easyconfig has the right sum, which the stored file that EasyBuild will take has not.
func (o Outcome) IsShadowed() bool { return o.Shadowed != "" && o.Status <= Replaced }

// Update verifies every file of an easyconfig, for each CPU family that it names, and edits its sums as far as the
// mode allows. A file that fails does not hold up the others; outcomes come in the order of the easyconfig.
// An error means that the context ended, that a download could not be stored or that checksums.json is unreadable.
func Update(ctx context.Context, file *easyconfig.File, finder *Finder, options Options) (*easyconfig.File, []Outcome, error) {
	return newJob(file, finder, options).run(ctx, file)
}

// job is one call of Update or Renew.
type job struct {
	Options
	finder *Finder
	arches *arches
	// listed holds the sums of checksums.json by file name.
	listed map[string][]string
	// renewal, if set, confines the work to the files that a new version changed.
	renewal *renewal
	others  func() namesakes
}

func newJob(file *easyconfig.File, finder *Finder, options Options) *job {
	options.Folders = append([]string{filepath.Dir(file.Path())}, options.Folders...)
	others := sync.OnceValue(func() namesakes {
		if options.Others == nil {
			return nil
		}
		return namesakesIn(options.Others()...)
	})
	return &job{Options: options, finder: finder, arches: archesOf(file), others: others}
}

// run makes a pass for each CPU family, each on the text that the last one left.
func (j *job) run(ctx context.Context, file *easyconfig.File) (*easyconfig.File, []Outcome, error) {
	var err error
	if j.listed, err = readListed(j.finder, file.Name(), j.Folders); err != nil {
		return nil, nil, err
	}
	var outcomes []Outcome
	seen := map[string]bool{}
	for _, arch := range j.arches.named {
		variant, err := file.ForArch(arch)
		if err != nil {
			return nil, nil, err
		}
		edited, tables, err := j.pass(ctx, variant)
		if err != nil {
			return nil, nil, err
		}
		if edited != variant {
			if file, err = edited.ForArch(j.arches.own); err != nil {
				return nil, nil, err
			}
		}
		for _, table := range tables {
			outcomes = append(outcomes, table.outcomes(arch != j.arches.own, seen)...)
		}
	}
	setLines(file, outcomes)
	return file, outcomes, nil
}

func (j *job) pass(ctx context.Context, file *easyconfig.File) (*easyconfig.File, []*table, error) {
	var tables []*table
	for i, first := range slotsOf(file) {
		tables = append(tables, j.newTable(file, file.SourceLists()[i], i, first))
	}
	markNamesakes(tables)
	// The sums of the files can show that an entry belongs to another file than its position says, and a file that
	// seemed to have None may then be needed after all.
	for range 2 {
		if err := j.obtain(ctx, tables); err != nil {
			return nil, nil, err
		}
		for _, table := range tables {
			table.align()
		}
	}
	for _, table := range tables {
		j.judge(ctx, table)
	}
	j.markTwins(tables)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return write(file, tables), tables, nil
}

func setLines(file *easyconfig.File, outcomes []Outcome) {
	variants := map[string]*easyconfig.File{"": file}
	for i, outcome := range outcomes {
		if variants[outcome.Arch] == nil {
			variants[outcome.Arch], _ = file.ForArch(outcome.Arch)
		}
		lists := variants[outcome.Arch].SourceLists()
		if outcome.list >= len(lists) {
			continue
		}
		list := lists[outcome.list]
		place := list.Checksums
		if outcome.Name != "" || outcome.Err != nil {
			place = list.Sources[outcome.index].Spec
			if list.Scope != easyconfig.TopLevel && !list.Owner.Entry.Span().Contains(place.Site()) {
				place = list.Owner.Entry // a default, which many share
			}
		}
		outcomes[i].Line = file.Lines().Position(place.Site().Start).Line
	}
}
