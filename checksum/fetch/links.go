package fetch

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// Links returns the valid addresses that an HTML page links to, in its order. Relative ones stay relative.
func Links(page []byte) []*url.URL {
	var links []*url.URL
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		if tag.Data == "noscript" {
			tokens.NextIsNotRawText() // no script runs here, so the links in this element count
		}
		for _, attribute := range tag.Attr {
			if attribute.Key != "href" {
				continue
			}
			if link, err := url.Parse(strings.TrimSpace(attribute.Val)); err == nil {
				links = append(links, link)
			}
		}
	}
	return links
}
