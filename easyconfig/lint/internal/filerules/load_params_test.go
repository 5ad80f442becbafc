package filerules

import "testing"

func TestCloseMatch(t *testing.T) {
	known := []string{"sources", "source_urls", "skipsteps", "configopts"}
	for word, want := range map[string]string{"source": "sources", "source_url": "source_urls", "config_opts": "configopts", "srcs": "", "steps": ""} {
		if got := closeMatch(word, known); got != want {
			t.Errorf("closeMatch(%q) = %q, want %q", word, got, want)
		}
	}
}
