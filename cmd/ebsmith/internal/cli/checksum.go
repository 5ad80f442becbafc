package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type checksumCmd struct {
	Paths       []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders to search."`
	Check       bool     `xor:"mode" help:"Only verify; change no easyconfig."`
	Force       bool     `xor:"mode" variable:"-" short:"f" help:"Replace a sum that differs, and remove one that belongs to no file."`
	Alternative bool     `xor:"mode" help:"Keep a sum that differs, and add the file's beside it."`

	fetchFlags `embed:"" group:"Fetching"`
}

// checksumBatch is how many easyconfigs are finished and reported before the next are begun.
const checksumBatch = 256

func (*checksumCmd) Help() string {
	return `Examples:

    ebsmith checksum zlib-1.3.1-GCCcore-14.3.0.eb
    ebsmith checksum --check --refetch easybuild/easyconfigs`
}

func (c *checksumCmd) Run(s *session) error {
	s.useNetwork(c.fetchFlags, indexFlags{})
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	if c.Refetch && slices.ContainsFunc(inputs, func(in workspace.Input) bool { return in.Space.Finder().Client.Offline() }) {
		return errors.New("--refetch needs the network, which --offline forbids")
	}
	for batch := range slices.Chunk(inputs, checksumBatch) {
		results := draft.Sum(s.ctx, batch, c.mode())
		var changes []write.Change
		for _, result := range results {
			if err := s.skip(result.Err); err != nil {
				return err
			}
			if result.Change.After != result.Change.Before {
				changes = append(changes, result.Change)
			}
		}
		if _, err := s.write(changes); err != nil {
			return err
		}
		for i, result := range results {
			if result.Err == nil {
				c.print(s, batch[i], result.Outcomes)
			}
		}
	}
	return nil
}

func (c *checksumCmd) mode() checksum.Mode {
	switch {
	case c.Check:
		return checksum.Check
	case c.Force:
		return checksum.Force
	case c.Alternative:
		return checksum.AddAlternative
	}
	return checksum.Fill
}

// print puts what was changed and what is wrong on standard output, and advice and a tally on standard error.
func (c *checksumCmd) print(s *session, in workspace.Input, outcomes []checksum.Outcome) {
	advice := draft.Adviser{Dir: s.Dir, Exhaustive: c.Refetch}
	tally := map[string]int{}
	for _, outcome := range outcomes {
		// When asked to test the addresses, a file that only the mirror has is what the caller is looking for.
		if outcome.Status.NeedsPerson() || outcome.SameAs != "" || outcome.IsShadowed() || outcome.Mirrored && c.Refetch {
			s.leaveOpen()
		}
		if finding := advice.Describe(outcome); finding != "" {
			fmt.Fprintln(s.stdout, text.Printable(fmt.Sprintf("%s:%d: %s", in.Shown, outcome.Line, finding)))
		}
		for _, note := range advice.On(outcome) {
			s.note("%s:%d: %s: %s", in.Shown, outcome.Line, report.Label(note), note.Text)
		}
		tally[tallyWord(outcome.Status)]++
	}
	for _, note := range advice.Closing() {
		s.note("%s: note: %s", in.Shown, note.Text)
	}
	var counts []string
	for _, word := range []string{"written", "removed", "verified", "not checked", "open"} {
		if tally[word] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", tally[word], word))
		}
	}
	if counts == nil {
		counts = []string{"needs no checksums"}
	}
	s.note("%s: %s", in.Shown, strings.Join(counts, ", "))
}

func tallyWord(status checksum.Status) string {
	switch {
	case status.NeedsPerson():
		return "open"
	case status == checksum.Verified:
		return "verified"
	case status == checksum.Removed:
		return "removed"
	case status == checksum.Skipped, status == checksum.Unused:
		return "not checked"
	}
	return "written"
}
