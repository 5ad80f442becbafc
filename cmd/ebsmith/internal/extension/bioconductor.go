package extension

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// bioconductorOfFile returns the release that a file's extensions come from, or "".
func bioconductorOfFile(file *easyconfig.File) string {
	for _, list := range file.SourceLists()[1:] {
		if release := needs.BioconductorOf(list); release != "" {
			return release
		}
	}
	return ""
}

// chooseBioconductor returns the Bioconductor release to take packages from. That is the one
// in the file's addresses, unless the file is named after another now, or has moved to an R
// that it was not made for. The addresses then follow.
func (b *bundle) chooseBioconductor(rVersion string) (string, error) {
	present := bioconductorOfFile(b.file)
	if present == "" || strings.Trim(present, "0123456789.") != "" { // none, or an alias such as "release"
		return present, nil
	}
	wanted, reason := b.file.Version(), "the easyconfig's version"
	if b.Base.Version() != bioconductorOfFile(b.Base) {
		suited, err := b.Client.BioconductorFor(b.ctx, rVersion)
		if err != nil && needs.R.Version(b.Base, b.Trees) != rVersion {
			b.Remarks.Open(remark.Extension, "check that Bioconductor %s is the release for R %s: %v", present, rVersion, err)
		}
		if err != nil || slices.Contains(suited, present) {
			return present, nil
		}
		wanted, reason = suited[len(suited)-1], "the release for R "+rVersion
	}
	if wanted == present {
		return present, nil
	}
	var edits []text.Edit
	for _, param := range []string{"exts_default_options", "exts_list"} {
		for address := range b.file.Param(param).Strings() {
			if upstream.BioconductorIn(address.Text()) != present {
				continue
			}
			more, err := b.file.SetString(address, strings.Replace(address.Text(), "/packages/"+present+"/", "/packages/"+wanted+"/", 1))
			edits = append(edits, more...)
			if err != nil {
				return "", err
			}
		}
	}
	b.Remarks.Note(remark.Extension, "Bioconductor: %s -> %s, %s", present, wanted, reason)
	return wanted, b.apply(edits)
}
