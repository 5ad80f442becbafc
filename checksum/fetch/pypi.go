package fetch

import (
	"context"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// resolvePyPI turns the address that PYPI_SOURCE spells, which PyPI no longer serves for every file, into the one
// that its index lists, and returns the SHA256 published there. Any other address comes back as it is, and so does
// one that the index does not know.
func (c *Client) resolvePyPI(ctx context.Context, address string) (resolved, sha256 string) {
	const site = "pypi.python.org"
	prefix, rest, found := strings.Cut(address, site+"/packages/source/")
	if !found {
		return address, ""
	}
	project := facts.PythonName(path.Base(path.Dir(rest)))
	index, err := c.Get(ctx, prefix+site+"/simple/"+project+"/", nil)
	if err != nil {
		return address, ""
	}
	for _, link := range Links(index.Body) {
		kind, sum, _ := strings.Cut(link.Fragment, "=")
		if kind != "sha256" && kind != "md5" || path.Base(link.Path) != path.Base(rest) {
			continue
		}
		if kind == "sha256" {
			sha256 = strings.ToLower(sum)
		}
		link.Fragment = ""
		return index.address.ResolveReference(link).String(), sha256
	}
	return address, ""
}
