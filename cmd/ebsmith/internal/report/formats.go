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

// An ExactDiff is a diff in JSON. It must apply, so it keeps the credentials that all other output hides.
type ExactDiff string

// MarshalJSON spells a diff with credentials in escapes that a reader undoes, but that [text.Redact] takes for no address.
func (d ExactDiff) MarshalJSON() ([]byte, error) {
	var out strings.Builder
	err := JSON(&out, string(d))
	quoted := out.String()
	if text.Redact(quoted) != quoted {
		quoted = strings.NewReplacer("@", `\u0040`, "=", `\u003d`, "%", `\u0025`).Replace(quoted)
	}
	return []byte(quoted), err
}

// JSON writes one indented value.
func JSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
