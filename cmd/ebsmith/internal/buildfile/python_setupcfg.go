package buildfile

import "strings"

// A setupConfig has the values of setup.cfg by section and key.
type setupConfig map[string]map[string]string

// parseSetupConfig reads as Python's configparser does: a value goes on, across blank lines and comments, for as long as
// lines are indented more deeply than its key. Libraries for INI files end it at the first blank line.
func parseSetupConfig(text string) setupConfig {
	config := setupConfig{}
	var section, key string
	var value []string
	var keyIndent int
	finish := func() {
		if key != "" && config[section] != nil {
			config[section][key] = strings.Join(value, "\n")
		}
		key = ""
	}
	for line := range strings.Lines(text) {
		content, indent := strings.TrimSpace(line), len(line)-len(strings.TrimLeft(line, " \t"))
		switch at := strings.IndexAny(content, "=:"); {
		case content == "" || content[0] == '#' || content[0] == ';':
		case key != "" && indent > keyIndent:
			value = append(value, content)
		case content[0] == '[':
			finish()
			section, _, _ = strings.Cut(content[1:], "]")
			config[section] = map[string]string{}
		case at > 0:
			finish()
			key, value, keyIndent = strings.TrimSpace(content[:at]), []string{strings.TrimSpace(content[at+1:])}, indent
		}
	}
	finish()
	return config
}

// option also takes the spelling with dashes, as setuptools does.
func (c setupConfig) option(section, key string) string {
	if value, ok := c[section][key]; ok {
		return value
	}
	return c[section][strings.ReplaceAll(key, "_", "-")]
}

// setupList splits a value of setup.cfg into requirements. It fails if they are kept in a file that cannot be read.
func (r *reader) setupList(value string) (lines []string, ok bool) {
	if names, isFile := strings.CutPrefix(value, "file:"); isFile {
		return r.requirementFiles(strings.Split(names, ","))
	}
	if strings.Contains(value, "\n") {
		return strings.Split(value, "\n"), true
	}
	return strings.Split(value, ";"), true
}

func (r *reader) requirementFiles(names []string) (lines []string, ok bool) {
	for _, name := range names {
		text := r.text(strings.TrimSpace(name))
		if text == "" {
			return nil, false
		}
		lines = append(lines, strings.Split(text, "\n")...)
	}
	return lines, true
}
