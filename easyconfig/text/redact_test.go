package text

import "testing"

func TestRedact(t *testing.T) {
	for said, want := range map[string]string{
		"https://ann:secret@example.org/a@b":                    "https://***@example.org/a@b",
		`https://ann:s<e c"r>et@example.org/a`:                  "https://***@example.org/a",
		"https://token@example.org":                             "https://***@example.org",
		"ftp://ann:se/cr@et@example.org/a":                      "ftp://***@example.org/a",
		"https://ann:it's@example.org:8443/a":                   "https://***@example.org:8443/a",
		"unable to access 'https://ann:pw@example.org/r.git/':": "unable to access 'https://***@example.org/r.git/':",
		"http://a.example/get?from=ftp://ann:pw@b.example/x":    "http://a.example/get?from=ftp://***@b.example/x",
		"http://a.example/x?private_token=s3.c-ret: HTTP 404":   "http://a.example/x?private_token=***: HTTP 404",
		"http://a.example/x?v=1&X-Amz-Signature=ab%2F&sig=c#f":  "http://a.example/x?v=1&X-Amz-Signature=***&sig=***#f",
		"{'download_filename': 'archive?api_key=abc'}":          "{'download_filename': 'archive?api_key=***'}",
		`{"url":"https://a:b\\c@example.org/?token=x\n","n":1}`: `{"url":"https://***@example.org/?token=***\n","n":1}`,
		"http://a.example/login?next=%2Fx%3Ftoken%3Dabc":        "http://a.example/login?next=%2Fx%3Ftoken%3D***",
	} {
		if got := Redact(said); got != want || Redact(got) != got {
			t.Errorf("Redact(%q) = %q, want %q", said, got, want)
		}
	}
	for _, harmless := range []string{
		"https://example.org/@scope/a.tgz", "ftp://anonymous@example.org/a", "git+ssh://git@example.org/a", "git@example.org:a/b.git",
		"https://example.org/get.php?file=a.tgz&version=2&author=ann", "['https://example.org','ann@example.org']",
		"http://example.org:8080 by ann@example.org", "http://example.org: ask ann@example.org", `["http://a:b","ann@example.org"]`,
		"https://example.org, by ann@example.org", "'a?token=' + os.getenv('T')", "./configure && key=1 make",
	} {
		if got := Redact(harmless); got != harmless {
			t.Errorf("Redact(%q) = %q", harmless, got)
		}
	}
}
