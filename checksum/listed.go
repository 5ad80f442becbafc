package checksum

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// WithoutSums returns those of an easyconfig's sources that have no entry, neither there nor in a checksums.json.
func WithoutSums(file *easyconfig.File, sources []easyconfig.Source, finder *Finder) ([]easyconfig.Source, error) {
	if sources = slices.DeleteFunc(slices.Clone(sources), func(s easyconfig.Source) bool { return s.Checksum.Exists() }); len(sources) == 0 {
		return nil, nil
	}
	listed, err := readListed(finder, file.Name(), []string{filepath.Dir(file.Path())})
	return slices.DeleteFunc(sources, func(s easyconfig.Source) bool { return listed[s.Name] != nil }), err
}

// readListed returns the sums of the checksums.json that EasyBuild would find, by file name. All must match.
func readListed(finder *Finder, software string, folders []string) (map[string][]string, error) {
	path := fetch.Place{Location: software, Name: "checksums.json"}.Find(slices.Concat(folders, finder.Trees, finder.Sourcepaths)...)
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return nil, fmt.Errorf("%s is not a JSON object of file names and sums: %w", path, err)
	}
	listed := make(map[string][]string, len(entries))
	for name, entry := range entries {
		listed[name] = listedSums(entry, name, 0)
	}
	return listed, nil
}

// listedSums reads an entry: a sum, a list of entries, or an object that has an entry under the file's name.
func listedSums(entry json.RawMessage, name string, depth int) (sums []string) {
	var (
		sum    string
		items  []json.RawMessage
		byName map[string]json.RawMessage
	)
	switch {
	case depth > 2: // deeper than EasyBuild allows
	case json.Unmarshal(entry, &items) == nil:
		for _, item := range items {
			sums = append(sums, listedSums(item, name, depth+1)...)
		}
	case json.Unmarshal(entry, &sum) == nil:
		sums = []string{sum}
	case json.Unmarshal(entry, &byName) == nil:
		sums = listedSums(byName[name], name, depth+1)
	}
	return sums
}
