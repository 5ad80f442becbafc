package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
)

// Alternatives returns the exceptions to dep-variants in the first of some trees that lies in a checkout with upstream's tests,
// or nil. After an error, the built-in ones serve.
func Alternatives(trees []string, read ReadFunc) (*variants.Alternatives, error) {
	for _, tree := range trees {
		if !strings.HasSuffix("/"+tree, "/easybuild/easyconfigs") {
			continue
		}
		path := filepath.Join(tree, variants.AlternativesPath)
		src, err := read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var alternatives *variants.Alternatives
		if err == nil {
			alternatives, err = variants.ReadAlternatives(string(src))
		}
		if err != nil {
			return nil, fmt.Errorf("the exceptions to dep-variants in %s cannot be read, so the built-in ones are used: %w", path, err)
		}
		return alternatives, nil
	}
	return nil, nil
}
