package report

import (
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// Easystack writes one that lists the files in their order, by the names under which eb finds them.
func Easystack(w io.Writer, files []*graph.Node) error {
	names := make([]string, len(files))
	for i, n := range files {
		names[i] = n.FileName()
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(map[string][]string{"easyconfigs": names})
}
