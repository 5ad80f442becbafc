package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Table writes rows in aligned columns. Text from an easyconfig cannot break out of its row.
func Table(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, text.Printable(strings.Join(row, "\t")))
	}
	return table.Flush()
}

// JSON writes one indented value.
func JSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
