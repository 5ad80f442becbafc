package upstream

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

// maxFresh bounds how long a reply is reused without asking, whatever its server allows.
const maxFresh = 15 * time.Minute

// A reply is stored as a line of JSON followed by the body as it was sent.
type reply struct {
	Checked time.Time   `json:"checked"`
	Missing bool        `json:"missing,omitempty"`
	Header  http.Header `json:"header,omitempty"`
	CRC     uint32      `json:"crc"`
	body    []byte
}

func newReply(document *fetch.Document) *reply {
	header := http.Header{}
	for _, name := range []string{"Etag", "Last-Modified", "Cache-Control", "Content-Encoding", "Link", "X-Next-Page"} {
		if values := document.Header[name]; values != nil {
			header[name] = values
		}
	}
	return &reply{Header: header, CRC: crc32.ChecksumIEEE(document.Body), body: document.Body}
}

func (r *reply) isFresh() bool {
	var seconds int
	for directive := range strings.SplitSeq(r.Header.Get("Cache-Control"), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
		case "no-cache", "no-store":
			return false
		case "max-age":
			seconds, _ = strconv.Atoi(value)
		}
	}
	age := time.Since(r.Checked)
	return age >= 0 && age < maxFresh && age.Seconds() < float64(seconds)
}

// cachePath hashes the address, which may hold a password.
func (c *Client) cachePath(address string) string {
	sum := sha256.Sum256([]byte(address))
	return filepath.Join(c.options.Cache, hex.EncodeToString(sum[:16]))
}

// load returns the stored reply, or nil if there is none or it is damaged.
func (c *Client) load(address string) *reply {
	if c.options.Cache == "" {
		return nil
	}
	stored, _ := os.ReadFile(c.cachePath(address))
	head, body, _ := bytes.Cut(stored, []byte("\n"))
	cached := &reply{body: body}
	if json.Unmarshal(head, cached) != nil || cached.CRC != crc32.ChecksumIEEE(body) {
		return nil
	}
	return cached
}

// store keeps a reply if it can: a look-up is no worse for a full or read-only cache. The
// file is neither synced nor renamed into place, since its CRC exposes a torn one.
func (c *Client) store(address string, r *reply) {
	head, err := json.Marshal(r)
	if c.options.Cache != "" && err == nil && os.MkdirAll(c.options.Cache, 0o700) == nil {
		_ = os.WriteFile(c.cachePath(address), append(append(head, '\n'), r.body...), 0o600)
	}
}
