package github

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// An Address is where git finds a repository on a server.
type Address struct {
	Host string
	// Repository is OWNER/NAME.
	Repository string

	prefix string // all before the owner
}

var addressPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:https?|ssh|git)://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/:]*@)?([^/:]+):/?)([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)
})

// ParseAddress reads the address of a git remote. The result is zero for any other form, such as a local folder.
func ParseAddress(address string) Address {
	match := addressPattern().FindStringSubmatch(address)
	if match == nil {
		return Address{}
	}
	return Address{Host: strings.ToLower(match[2] + match[3]), Repository: match[4], prefix: match[1]}
}

// Owner returns the account that has the repository.
func (a Address) Owner() string { return Head{Repository: a.Repository}.Owner() }

// Sibling returns the address of another OWNER/NAME on the same server, reached in the same way.
func (a Address) Sibling(repository string) string { return a.prefix + repository + ".git" }

// Host returns the name of the server whose API the client asks.
func (c *Client) Host() string {
	server, _ := url.Parse(ServerURL(c.transport.base.String())) // New has parsed the API's address
	return strings.ToLower(server.Hostname())
}
