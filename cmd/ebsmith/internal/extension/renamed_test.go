package extension

import (
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func TestSourcesAreNamedAsTheIndexNamesThem(t *testing.T) {
	s := serve(t)
	s.PyPI("Wren-Song", "2|file wren_song-2.tar.gz")
	s.Page("/v1/release/Wren-Song", `{"download_url": "https://cpan.metacpan.org/authors/id/N/NE/NEWER/Wren-Song-3.tar.gz"}`)
	s.Page("/v1/release/versions/Wren-Song", `{"releases": [{"download_url": "https://cpan.metacpan.org/authors/id/N/NE/NEW/Wren-Song-2.tgz"}]}`)
	for _, c := range []struct{ easyblock, name, body, want string }{
		{"PythonPackage", "Wren-Song", "sources = [SOURCE_TAR_GZ]", "sources = ['wren_song-%(version)s.tar.gz']"},
		{"PythonBundle", "Wren-Song", "exts_list = [(name, version, {'checksums': []})]", "'source_tmpl': 'wren_song-%(version)s.tar.gz'"},
		{"PythonPackage", "Unlisted", "sources = [SOURCE_TAR_GZ]", "sources = [SOURCELOWER_TAR_GZ]"},
		{"PythonPackage", "Nowhere", "sources = [SOURCE_TAR_GZ]", "sources = [SOURCE_TAR_GZ]"},
		{
			"PerlModule", "Wren-Song", "source_urls = ['https://www.cpan.org/authors/id/O/OL/OLD']\nsources = [SOURCE_TAR_GZ]",
			"source_urls = ['https://www.cpan.org/authors/id/N/NE/NEW']\nsources = ['%(name)s-%(version)s.tgz']",
		},
	} {
		request := Request{
			Base: parse(t, source(c.easyblock, c.name, "1", c.body)), File: parse(t, source(c.easyblock, c.name, "2", c.body)),
			Trees: shore(), Client: client(t, s),
		}
		result, err := FollowIndexes(t.Context(), Renaming{request, func(_ *easyconfig.File, source easyconfig.Source) bool {
			return source.Name == "unlisted-2.tar.gz"
		}})
		if err != nil || !strings.Contains(result.File.Source(), c.want) || result.Remarks.HasOpen() {
			t.Errorf("%s: got %v, %v and\n%s\nwant %s", c.name, err, result.Remarks, result.File.Source(), c.want)
		}
	}
}

func TestAPreReleaseCountsWhereNoOtherWillDo(t *testing.T) {
	s := serve(t)
	s.PyPI("sdk", "1", "2|conv==0.50b0|knot", "3rc1")
	s.PyPI("conv", "0.30", "0.40b0", "0.50b0", "0.60b0")
	s.PyPI("knot", "1", "2b1")
	base := source("PythonBundle", "plover", "1", onPython+"exts_list = [('knot', '1'), ('conv', '0.40b0'), ('sdk', '1')]")
	if got := updated(t, s, base, base).File.Source(); !strings.Contains(got, "[('knot', '1'), ('conv', '0.50b0'), ('sdk', '2')]") {
		t.Error(got)
	}
}
