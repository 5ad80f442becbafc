package draft

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// deadAddressesShown keeps a bundle readable whose thousand extensions are each tried in an archive first.
const deadAddressesShown = 10

// Adviser words the outcomes of one easyconfig, and says nothing twice.
type Adviser struct {
	Dir        workspace.Dir
	Exhaustive bool // name every dead address

	dead             int
	differs, surplus bool
	instructions     map[string]bool
}

// Describe words a change or a problem, and is "" for anything else.
func (a *Adviser) Describe(o checksum.Outcome) string {
	name := outcomeName(o)
	switch o.Status {
	case checksum.Added:
		return fmt.Sprintf("%s: added %s", name, o.SHA256)
	case checksum.Replaced:
		return fmt.Sprintf("%s: replaced %s with %s", name, o.Recorded, o.SHA256)
	case checksum.Alternative:
		return fmt.Sprintf("%s: added %s as an alternative to %s", name, o.SHA256, o.Recorded)
	case checksum.Missing:
		return fmt.Sprintf("%s has no checksum; its SHA256 is %s", name, o.SHA256)
	case checksum.Differs:
		return fmt.Sprintf("%s differs: recorded is %s, but %s has %s", name, o.Recorded, a.whereFrom(o.Copy), o.SHA256)
	case checksum.Unavailable:
		return fmt.Sprintf("%s %s", name, release.WhyUnavailable(a.Dir.Short, o.Err))
	case checksum.Unwritten:
		if o.SHA256 == "" {
			return "the checksums are still those of the old files; replace them by hand: " + a.Dir.Short(o.Err.Error())
		}
		return fmt.Sprintf("%s: write its SHA256 %s by hand: %s", name, o.SHA256, a.Dir.Short(o.Err.Error()))
	case checksum.Surplus:
		return fmt.Sprintf("the checksum %s belongs to no file, and shifts those after it", o.Recorded)
	case checksum.Removed:
		return fmt.Sprintf("removed the checksum %s, which belongs to no file", o.Recorded)
	}
	return ""
}

func outcomeName(o checksum.Outcome) string {
	switch {
	case o.Name == "":
		return "a file"
	case o.Arch != "":
		return o.Name + " (" + o.Arch + ")"
	}
	return o.Name
}

func (a *Adviser) whereFrom(file checksum.Copy) string {
	if file.URL != "" {
		return file.URL
	}
	return a.Dir.Short(file.Path)
}

func (a *Adviser) sumOrigin(o checksum.Outcome) string {
	return cmp.Or(a.whereFrom(o.Copy), "the release index")
}

// storeAdvice words a failure of the disk by the user's path.
func storeAdvice(dir workspace.Dir, err error) error {
	if disk := new(fetch.StoreError); errors.As(err, &disk) {
		return fmt.Errorf("%w (--sourcepath names another folder)", workspace.IOError("write", dir.Short(disk.Path), err))
	}
	return err
}

// On returns the remarks on an outcome besides its description.
func (a *Adviser) On(o checksum.Outcome) (notes remark.List) {
	for _, failure := range o.Dead {
		a.dead++
		if a.Exhaustive || o.Mirrored || a.dead <= deadAddressesShown {
			notes.Note(remark.Checksum, "dead address %s", failure)
		}
	}
	name := outcomeName(o)
	switch {
	case o.Mirrored:
		notes.Note(remark.Checksum, "%s came from the mirror %s; none of the easyconfig's own addresses has it", name, o.URL)
	case len(notes) > 0:
		notes.Note(remark.Checksum, "%s came from %s instead", name, o.URL)
	}
	if o.IsShadowed() {
		notes.Open(remark.Checksum, "%s is another file of the same name, which EasyBuild will take and refuse; give the source a 'filename' of its own, or move that file away", a.Dir.Short(o.Shadowed))
	} else if o.Shadowed != "" {
		notes.Note(remark.Checksum, "%s is another file of the same name; it is left in place, and EasyBuild will use it instead of downloading", a.Dir.Short(o.Shadowed))
	}
	switch {
	case o.SameAs != "":
		notes.Open(remark.Checksum, "%s has the same contents as %s; check that its address leads to the right file", name, o.SameAs)
	case o.Weak:
		notes.Note(remark.Checksum, "%s matches %s, but upstream wants its SHA256, %s", name, o.Recorded, o.SHA256)
	case o.Status == checksum.Unused:
		notes.Note(remark.Checksum, "the last checksum, %s, belongs to no file", o.Recorded)
	case o.Status == checksum.Skipped && o.Recorded == "None":
		notes.Note(remark.Checksum, "%s is not verified, as its checksum is None", name)
	}
	a.differs = a.differs || o.Status == checksum.Differs
	a.surplus = a.surplus || o.Status == checksum.Surplus
	return append(notes, a.instruct(o.Instructions)...)
}

func (a *Adviser) instruct(instructions string) (notes remark.List) {
	if instructions == "" || a.instructions[instructions] {
		return nil
	}
	if a.instructions == nil {
		a.instructions = map[string]bool{}
	}
	a.instructions[instructions] = true
	notes.Note(remark.Checksum, "download it by hand into the sourcepath; the easyconfig says:")
	for line := range strings.Lines(strings.TrimSpace(instructions)) {
		notes.Note(remark.Checksum, "%s", strings.TrimRight("> "+strings.Join(strings.Fields(line), " "), " "))
	}
	return notes
}

// Closing returns the notes on all the outcomes together.
func (a *Adviser) Closing() (notes remark.List) {
	if a.dead > deadAddressesShown && !a.Exhaustive {
		notes.Note(remark.Checksum, "%d addresses were dead in all; checksum --check --refetch names each", a.dead)
	}
	if a.differs {
		notes.Note(remark.Checksum, "find out why a file differs; then --force replaces its sum, --alternative accepts both, and --refetch downloads it again")
	}
	if a.surplus {
		notes.Note(remark.Checksum, "--force removes a checksum that belongs to no file")
	}
	return notes
}
