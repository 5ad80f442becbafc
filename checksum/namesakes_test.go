package checksum

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

func noOthers() []*easyconfig.File { return nil }

func TestRename(t *testing.T) {
	eachCase(t, "rename.txtar", func(w *world, c textCase) {
		base, file := w.parse("1.0", c.before), w.parse("2.0", c.before)
		for range 2 {
			var renamings []Renaming
			file, renamings = Rename(base, file, noOthers)
			w.wantText(file, c.after)
			for _, r := range renamings {
				if r.Err != nil || r.Source.Name == r.Old {
					w.Errorf("%s became %s: %v", r.Old, r.Source.Name, r.Err)
				}
			}
		}
	})
}

func TestAWheelIsNotRenamed(t *testing.T) {
	w := newWorld(t)
	const body = "\nsources = ['$URL/%(version)s/lark-1-py3-none-any.whl']"
	file, renamings := Rename(w.parse("1.0", body), w.parse("2.0", body), noOthers)
	w.wantText(file, body)
	if len(renamings) != 1 || renamings[0].Err == nil {
		t.Errorf("got %+v", renamings)
	}
}

func TestANewVersionOfAnExtensionLosesItsSum(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"the address stays":     {"\nexts_list = [('reed', version, {'sources': ['r.tgz'], 'checksums': ['%s']})]", ""},
		"only the name moves":   {"\nexts_list = [('reed', version, {'sources': [{'download_filename': 'old', 'filename': version + '.tgz'}], 'checksums': ['%s']})]", ""},
		"another has that file": {"\nsources = ['2.0.tgz']\nexts_list = [('reed', version, {'sources': [version + '.tgz'], 'checksums': [\n    '%s']})]", "<2.0.tgz>"},
	} {
		t.Run(name, func(t *testing.T) {
			w, before := newWorld(t), fmt.Sprintf(c.body, "<old>")
			renewed, _, err := Renew(t.Context(), w.parse("1.0", before), w.parse("2.0", before), w.finder, Options{})
			if err != nil {
				t.Fatal(err)
			}
			w.wantText(renewed, fmt.Sprintf(c.body, c.want))
		})
	}
}

func TestUpdateDoubtsAStoredNamesake(t *testing.T) {
	const (
		byVersion    = "\nsource_urls = ['$URL/' + version]\nsources = ['w.tgz']\nchecksums = ['%s']"
		byCommit     = "\nsource_urls = ['$URL/abc']\nsources = ['w.tgz']\nchecksums = ['%s']"
		commitInName = "\nsources = [{'filename': 'w.tgz', 'download_filename': '0a1b2c3.tgz'}]\nchecksums = ['%s']"
		dead         = "\nsource_urls = ['$URL/gone/' + version]\nsources = ['w.tgz']\nchecksums = ['%s']"
	)
	for name, c := range map[string]struct {
		body, sum, want    string
		mode               Mode
		offline, knowsLast bool
		status             Status
	}{
		"a gap":                             {body: byVersion, want: "<2.0/w.tgz>", status: Added},
		"a gap, offline":                    {body: byVersion, offline: true, status: Unavailable},
		"a gap, and only the mirror":        {body: dead, status: Unavailable},
		"an address with no version":        {body: byCommit, knowsLast: true, want: "<abc/w.tgz>", status: Added},
		"a copied sum":                      {body: byVersion, sum: "<old>", want: "<old>", status: Differs},
		"a copied sum, by force":            {body: byVersion, sum: "<old>", mode: Force, want: "<2.0/w.tgz>", status: Replaced},
		"a copied sum, offline":             {body: byVersion, sum: "<old>", offline: true, knowsLast: true, want: "<old>", status: Unavailable},
		"a version edited by hand, offline": {body: byVersion, sum: "<old>", offline: true, want: "<old>", status: Unavailable},
		"the same, at a dead address":       {body: dead, sum: "<old>", want: "<old>", status: Unavailable},
		"no version anywhere, offline":      {body: byCommit, sum: "<old>", offline: true, want: "<old>", status: Verified},
		"a commit edited by hand":           {body: commitInName, want: "<0a1b2c3.tgz>", status: Added},
		"a commit, offline":                 {body: commitInName, offline: true, want: "<old>", status: Added},
		"the right sum is not forced":       {body: byVersion, sum: "<2.0/w.tgz>", mode: Force, offline: true, want: "<2.0/w.tgz>", status: Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.put("sources/w/wren/w.tgz", "old")
			w.restart(fetch.Options{Offline: c.offline})
			w.finder.Mirror = w.url + "/mirror"
			options := Options{Mode: c.mode}
			if c.knowsLast {
				options.Others = func() []*easyconfig.File { return []*easyconfig.File{w.parse("1.0", fmt.Sprintf(byVersion, "<old>"))} }
			}
			file, outcomes, err := Update(t.Context(), w.parse("2.0", fmt.Sprintf(c.body, c.sum)), w.finder, options)
			if err != nil {
				t.Fatal(err)
			}
			w.wantStatuses(outcomes, c.status)
			w.wantText(file, fmt.Sprintf(c.body, c.want))
			if stored, _ := os.ReadFile(filepath.Join(w.folder, "sources/w/wren/w.tgz")); string(stored) != "old" {
				t.Errorf("the stored file now holds %q", stored)
			}
		})
	}
}

func TestAPatchFromANewAddressGetsANewSum(t *testing.T) {
	const body = "\npatches = ['$URL/' + version + '/fix.patch']\nchecksums = ['%s']"
	w, before := newWorld(t), fmt.Sprintf(body, "<1.0/fix.patch>")
	w.put("sources/w/wren/fix.patch", "1.0/fix.patch")
	renewed, outcomes, err := Renew(t.Context(), w.parse("1.0", before), w.parse("2.0", before), w.finder, Options{})
	if err != nil {
		t.Fatal(err)
	}
	w.wantText(renewed, fmt.Sprintf(body, "<2.0/fix.patch>"))
	if len(outcomes) != 1 || outcomes[0].Shadowed == "" {
		t.Errorf("nothing tells of the stored file: %+v", outcomes)
	}
}

func TestABarePatchFollowsItsAddressOnlyIfItIsDownloaded(t *testing.T) {
	for name, c := range map[string]struct {
		folder, patch, lies, want string
		isShadowed                bool
	}{
		"nowhere on disk":             {patch: "fix.patch", want: "<2.0/fix.patch>"},
		"the old download is stored":  {patch: "fix.patch", lies: "sources/w/wren", want: "<2.0/fix.patch>", isShadowed: true},
		"beside the easyconfig":       {patch: "fix.patch", lies: ".", want: "<old>"},
		"a site's, in the sourcepath": {folder: "gone/", patch: "fix.patch", lies: "sources/w/wren", want: "<old>"},
		"named for a version":         {patch: "wren-1.0_fix.patch", lies: "sources/w/wren", want: "<old>"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if c.lies != "" {
				w.put(filepath.Join(c.lies, c.patch), "old")
			}
			body := "\nsource_urls = ['$URL/" + c.folder + "' + version]\npatches = ['" + c.patch + "']\nchecksums = ['%s']"
			before := fmt.Sprintf(body, "<old>")
			renewed, outcomes, err := Renew(t.Context(), w.parse("1.0", before), w.parse("2.0", before), w.finder, Options{})
			if err != nil {
				t.Fatal(err)
			}
			w.wantText(renewed, fmt.Sprintf(body, c.want))
			if slices.ContainsFunc(outcomes, Outcome.IsShadowed) != c.isShadowed {
				t.Errorf("outcomes: %+v", outcomes)
			}
		})
	}
}

func TestAnArchiveAmongThePatchesGetsANewSum(t *testing.T) {
	const body = "\nsource_urls = ['$URL/' + version]\npatches = [('data.tar.gz', '.')]\nchecksums = ['%s']"
	w, before := newWorld(t), fmt.Sprintf(body, "<1.0/data.tar.gz>")
	w.put("sources/w/wren/data.tar.gz", "1.0/data.tar.gz")
	renewed, _, err := Renew(t.Context(), w.parse("1.0", before), w.parse("2.0", before), w.finder, Options{})
	if err != nil {
		t.Fatal(err)
	}
	w.wantText(renewed, fmt.Sprintf(body, "<2.0/data.tar.gz>"))
}

func TestTheMirrorDoesNotVouchForANameWithoutTheVersion(t *testing.T) {
	w := newWorld(t)
	w.finder.Mirror = w.url + "/mirror"
	_, outcomes := w.update(w.parse("2.0", "\nsource_urls = ['$URL/gone/' + version]\nsources = ['w.tgz', 'lib-3.1.tgz']\n"+
		"checksums = ['<mirror/w/wren/w.tgz>', '<mirror/w/wren/lib-3.1.tgz>']"), Check)
	w.wantStatuses(outcomes, Unavailable, Verified)
}
