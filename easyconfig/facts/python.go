package facts

import "strings"

// PythonName returns the form of a Python project's name under which all its spellings are equal (PEP 503):
// lower case, with one "-" for each run of "-", "_" and ".".
func PythonName(name string) string {
	name = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".", "-")
	for strings.Contains(name, "--") {
		name = strings.ReplaceAll(name, "--", "-")
	}
	return name
}
