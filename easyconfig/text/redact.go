package text

import (
	"regexp"
	"strings"
	"sync"
)

// Hidden stands where a credential was.
const Hidden = "***"

// An address ends at a blank or at what quotes it, in prose, Python, Markdown, HTML and JSON. JSON's escapes stay whole.
const (
	escaped    = `\\\\|\\u[0-9a-f]{4}`
	innerQuote = `'[^\s,:;)\]}"'\\]`
	ends       = `\s"'<>\\\x1b` + "`"
)

var (
	addresses = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\w+.-]*://(?:[^` + ends + `]|` + innerQuote + `|` + escaped + `)+`)
	})
	// A password may hold what ends an address elsewhere. A port is no password, nor is the end of a string in JSON.
	oddPasswords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^/@:\[` + ends + `]+:(?:[^\s\d/@"\\]|\d+[A-Za-z])(?:[^/@"\\\n]|\\.|"[^\s,:}\]/@\\])*@`)
	})
	// A query is also seen without its address, as in download_filename.
	secretParameters = sync.OnceValue(func() *regexp.Regexp {
		const (
			part  = `token|secret|passw|passphrase|credential|signature|apikey|accesskey|authkey|authoriz|session|hmac|jwt`
			whole = `key|sig|auth|pass|pwd?|code|ticket|pat|sid|license|licence`
			name  = `[\w.%\[\]-]*(?:` + part + `)[\w.%\[\]-]*|(?:[\w.-]*[_.-])?(?:` + whole + `)|\w*key`
		)
		return regexp.MustCompile(`(?i)((?:[?&]|&amp;|\\u0026|%3F|%26)(?:` + name + `)(?:=|%3D))(?:[^&#` + ends + `]|\\\\)*[^&#:;,.)\]` + ends + `]`)
	})
	hostAndPort = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\[[^\]]*\]|[^:]*)(?::\d*)?$`) })
)

// Redact hides the credentials in all addresses of a text: the user and password, and the values of those parameters
// of a query whose names speak of a secret. In HTTP a lone user name goes too, since tokens are often written in its
// place; in FTP and ssh it is a login such as anonymous or git, and stays. JSON stays valid.
func Redact(s string) string {
	if strings.Contains(s, "@") && strings.Contains(s, "://") {
		s = addresses().ReplaceAllStringFunc(oddPasswords().ReplaceAllString(s, "://"+Hidden+"@"), withoutUser)
	}
	if strings.Contains(s, "=") && strings.ContainsAny(s, "?&") || strings.Contains(s, "%3D") {
		s = secretParameters().ReplaceAllString(s, "${1}"+Hidden)
	}
	return s
}

// SplitQuery parts an address's query into what may be written down and the names of the parameters that hold secrets.
func SplitQuery(query string) (public string, secret []string) {
	var kept []string
	for parameter := range strings.SplitSeq(query, "&") {
		if secretParameters().MatchString("?" + parameter) {
			name, _, _ := strings.Cut(parameter, "=")
			secret = append(secret, name)
		} else {
			kept = append(kept, parameter)
		}
	}
	return strings.Join(kept, "&"), secret
}

// withoutUser also sees to the addresses that a query carries.
func withoutUser(address string) string {
	parts := strings.Split(address, "://")
	for i, rest := range parts[1:] {
		authority := rest
		if end := strings.IndexAny(rest, "/?#"); end >= 0 {
			// An unescaped slash in a password makes the address invalid, and then any @ may be the one that ends it.
			if hostAndPort().MatchString(rest[strings.LastIndexByte(rest[:end], '@')+1 : end]) {
				authority = rest[:end]
			}
		}
		at := strings.LastIndexByte(authority, '@')
		hasLogins := strings.HasSuffix(parts[i], "ftp") || strings.HasSuffix(parts[i], "ssh")
		if at >= 0 && (!hasLogins || strings.Contains(authority[:at], ":")) {
			parts[i+1] = Hidden + rest[at:]
		}
	}
	return strings.Join(parts, "://")
}
