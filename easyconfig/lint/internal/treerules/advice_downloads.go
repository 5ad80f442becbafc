package treerules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// DownloadAdvice declares the rules that compare what is said of one download with what is said of another.
func DownloadAdvice() []lint.Rule {
	extension := func(name, file, digit string) string {
		return "    ('" + name + "', '1.1', {\n        'sources': [" + file + "],\n        'checksums': ['" + strings.Repeat(digit, 64) + "'],\n    }),\n"
	}
	bundle := func(secondFile, secondDigit string) lint.Example {
		return lint.Example{Text: "exts_list = [\n" + extension("reed", "'v1.1.zip'", "a") + extension("sedge", secondFile, secondDigit) + "]\n"}
	}
	good := bundle("{'download_filename': 'v1.1.zip', 'filename': SOURCE_ZIP}", "b")
	return lint.Together(lint.NeedsValues, checkClaims, lint.Rule{
		ID: "same-file-name", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
		Finds: "One file name for two downloads with different checksums, in one easyconfig or in two of one software.",
		Why:   "EasyBuild stores both in one place, and takes the first for the second. One of the sums then never matches.",
		Bad:   bundle("'v1.1.zip'", "b"), Good: good,
	}, lint.Rule{
		ID: "same-checksum", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopeTree, Site: true,
		Finds: "One checksum for two different downloads of an easyconfig.",
		Why:   "One was copied, or a server gave the same answer to every name.",
		Bad:   bundle("'sedge.zip'", "a"), Good: good,
	})
}

// A claim is a source with the SHA256 sums that an easyconfig accepts for it.
type claim struct {
	*easyconfig.Source
	file *easyconfig.File
	sums []easyconfig.Value
}

// claimIndex holds the first claim of each version, by file name and by sum.
type claimIndex struct{ byName, bySum map[string][]*claim }

// claimsOf returns all that a file says of its downloads. The slice is shared.
func claimsOf(p *lint.Pass, file *easyconfig.File) []claim {
	return lint.SharedNearby(p, claimsKey{file}, func() []claim { return readClaims(file) })
}

type claimsKey struct{ file *easyconfig.File }

func readClaims(file *easyconfig.File) (claims []claim) {
	for _, list := range file.SourceLists() {
		for i := range list.Sources {
			source := &list.Sources[i]
			if source.Kind != easyconfig.KindSource || source.Name == "" {
				continue
			}
			if c := (claim{source, file, source.SHA256Sums()}); c.sums != nil {
				claims = append(claims, c)
			}
		}
	}
	return claims
}

func newClaimIndex() claimIndex { return claimIndex{map[string][]*claim{}, map[string][]*claim{}} }

func (x claimIndex) add(c *claim) {
	const enough = 8 // claims for one key, as one that disagrees makes the finding
	keep := func(known []*claim) []*claim {
		if len(known) == enough || slices.ContainsFunc(known, func(k *claim) bool { return k.Name == c.Name && k.version() == c.version() && k.agreesWith(c) }) {
			return known
		}
		return append(known, c)
	}
	x.byName[c.Name] = keep(x.byName[c.Name])
	for _, sum := range c.sums {
		x.bySum[sum.Text()] = keep(x.bySum[sum.Text()])
	}
}

func (c *claim) version() string { return cmp.Or(c.List.Owner.Version, c.file.Version()) }

func (c *claim) agreesWith(other *claim) bool {
	return slices.ContainsFunc(c.sums, func(sum easyconfig.Value) bool { return slices.ContainsFunc(other.sums, sum.Equal) })
}

func (c *claim) place() text.Span {
	if c.List.Scope != easyconfig.TopLevel && !c.List.Owner.Entry.Span().Contains(c.Spec.Site()) {
		return c.List.Owner.Entry.Index(0).Site()
	}
	return c.Spec.Site()
}

func (c *claim) clashesWith(other *claim) bool {
	here, _ := c.Location()
	there, _ := other.Location()
	return here == there && !c.agreesWith(other)
}

func checkClaims(p *lint.Pass) {
	const rename = "give it a 'filename' of its own, with the present one as 'download_filename'"
	claims, earlier := claimsOf(p, p.File), newClaimIndex()
	for i := range claims {
		c := &claims[i]
		if slices.ContainsFunc(earlier.byName[c.Name], c.clashesWith) {
			p.ReportAs("same-file-name", c.place(), "another source of this file is stored as %s too, with another checksum; %s", c.Name, rename)
		} else if other := clashWithRelative(p, c); other != nil {
			p.ReportAs("same-file-name", c.place(), "%s stores another download as %s too; %s", other.file.FileName(), c.Name, rename).
				Soften() // only where both are built
		}
		for _, other := range earlier.bySum[c.sums[0].Text()] {
			isRepeated := other.List.Scope != c.List.Scope && other.version() == c.version() // the software as its own extension
			if other.Name != c.Name && !isRepeated && (other.Origin() != c.Origin() || c.Origin() == "") && len(c.sums)+len(other.sums) == 2 {
				p.ReportAs("same-checksum", c.sums[0].Site(), "%s has the checksum of %s; `ebsmith checksum --check --refetch` tells which is right", c.Name, other.Name)
				break
			}
		}
		if i < len(claims)-1 {
			earlier.add(c)
		}
	}
}

// clashWithRelative leaves out a download that its authors have replaced, for which another name is no cure.
func clashWithRelative(p *lint.Pass, c *claim) *claim {
	if p.Tree == nil {
		return nil
	}
	for _, other := range relativesOf(p).claims().byName[c.Name] {
		if other.file.FileName() != p.File.FileName() && c.clashesWith(other) && other.Origin() != c.Origin() {
			return other
		}
	}
	return nil
}

// CopiedChecksumAdvice compares a download with that of another version.
func CopiedChecksumAdvice() []lint.Rule {
	sum, otherSum := "'"+strings.Repeat("5a", 32)+"'", "'"+strings.Repeat("c3", 32)+"'"
	const tarball = "sources = [SOURCE_TAR_GZ]\n"
	older := map[string]string{"d/Demo/Demo-0.9.eb": "version = '0.9'\n" + tarball + "checksums = [" + sum + "]\n"}
	return []lint.Rule{{
		ID: "checksum-of-other-version", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsTree, Check: checkCopiedChecksum,
		Finds: "A source of the software, an extension or a component whose name follows the version, yet has the checksum of another version's.",
		Why:   "The checksum was copied along with the file, and the download will not match it.",
		Bad:   lint.Example{Text: tarball + "checksums = [" + sum + "]\n", Files: older},
		Good:  lint.Example{Text: tarball + "checksums = [" + otherSum + "]\n", Files: older},
	}}
}

func checkCopiedChecksum(p *lint.Pass) {
	for _, c := range claimsOf(p, p.File) {
		for _, other := range relativesOf(p).claims().bySum[c.sums[0].Text()] {
			if c.isNextVersionOf(other) {
				p.Report(c.sums[0].Site(), "%s has this checksum for %s, so it cannot be right for %s too; `ebsmith checksum --force` renews it",
					other.file.FileName(), other.Name, c.Name)
				break
			}
		}
	}
}

// isNextVersionOf reports whether two sources are written alike, and differ in what they fetch by their versions alone.
func (c *claim) isNextVersionOf(other *claim) bool {
	if c.version() == other.version() || c.List.Owner.Name != other.List.Owner.Name || c.Origin()+c.DownloadName() == other.Origin()+other.DownloadName() {
		return false
	}
	return c.Spec.Equal(other.Spec) && c.DownloadName() != other.DownloadName() ||
		c.Position == 0 && c.Origin() != other.Origin() && strings.ReplaceAll(other.Origin(), other.version(), c.version()) == c.Origin()
}
