package eval

import (
	"cmp"
	"maps"
	"math"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

const needsVariable = "the environment variable %.80s is not set; give it with --env NAME=VALUE"

// StandIn is the value of a variable that is set, but not told. A default that the file gives beats it.
func StandIn(name string) string { return "$" + name }

func (v *Value) isEnviron() bool { return v.Kind == Builtin && v.Str == "os.environ" }

// ownEnvironment returns the environment for a change, which this file alone will see.
func (m *machine) ownEnvironment() map[string]string {
	m.step(len(m.world.Env))
	own := map[string]string{}
	maps.Copy(own, m.world.Env)
	m.world.Env = own
	return own
}

func (m *machine) importNames(node *syntax.Node) {
	for _, alias := range node.Kids {
		m.at = alias
		full := strings.TrimPrefix(node.Text+"."+alias.Text, ".")
		if module, _, _ := strings.Cut(full, "."); module != "os" {
			m.unsupported("importing " + full)
		}
		name, value := alias.Text, m.member(full)
		if len(alias.Kids) > 0 {
			name = alias.Kids[0].Text
		} else if node.Text == "" {
			name, value = "os", m.builtin("os")
		}
		m.bind(m.globals, name, m.here(value))
	}
}

// member gives what a dotted name stands for. Whether a function is modelled shows when it is called.
func (m *machine) member(name string) *Value {
	switch name {
	case "os.sep", "os.path.sep":
		return m.str("/")
	case "os.pathsep", "os.path.pathsep":
		return m.str(":")
	case "os.linesep":
		return m.str("\n")
	}
	if !hasWord("os os.path os.environ os.environ.get os.getenv os.path.join os.path.basename os.path.dirname os.path.split "+
		"os.path.splitext os.path.normpath os.path.isabs os.path.expandvars os.path.expanduser", name) {
		m.unsupported(name)
	}
	return m.builtin(name)
}

func (m *machine) osFunction(args arguments) *Value {
	switch args.function {
	case "os.getenv", "os.environ.get":
		m.checkArguments(args, 1, 2, "default")
		name, fallback := m.text(args.get(0, "")), args.get(1, "default")
		hasDefault := fallback != nil && (fallback.Truth() || fallback.isNumber())
		if value, ok := m.world.Env[name]; ok && (value != StandIn(name) || !hasDefault) {
			return m.str(value)
		}
		if fallback != nil {
			return fallback
		}
		m.unset = name
		return m.none()
	case "os.path.join":
		m.checkArguments(args, 1, math.MaxInt)
		joined := ""
		for _, item := range args.positional {
			if part := m.text(item.Value); strings.HasPrefix(part, "/") || joined == "" {
				joined = part
			} else {
				m.reserve(len(joined), 1)
				joined = strings.TrimSuffix(joined, "/") + "/" + part
			}
		}
		return m.str(joined)
	}
	if name, ok := strings.CutPrefix(args.function, "os.path."); ok {
		return m.pathFunction(name, m.text(m.only(args)))
	}
	return nil
}

func (m *machine) pathFunction(name, p string) *Value {
	folder, file := path.Split(p)
	if trimmed := strings.TrimRight(folder, "/"); trimmed != "" {
		folder = trimmed
	}
	switch name {
	case "basename":
		return m.str(file)
	case "dirname":
		return m.str(folder)
	case "split":
		return m.strings(Tuple, []string{folder, file})
	case "splitext":
		extension := path.Ext(strings.TrimLeft(file, "."))
		return m.strings(Tuple, []string{strings.TrimSuffix(p, extension), extension})
	case "normpath":
		if strings.HasPrefix(p, "//") && !strings.HasPrefix(p, "///") {
			return m.str("/" + path.Clean(p)) // POSIX keeps exactly two
		}
		return m.str(path.Clean(p))
	case "isabs":
		return m.boolean(path.IsAbs(p))
	case "expanduser":
		if home, ok := m.world.Env["HOME"]; ok && (p == "~" || strings.HasPrefix(p, "~/")) {
			p = cmp.Or(strings.TrimRight(home, "/")+p[1:], "/")
		}
		return m.str(p)
	case "expandvars":
		return m.str(m.expandVariables(p))
	}
	return nil
}

// expandVariables replaces $NAME and ${NAME}, and leaves those that are not set.
func (m *machine) expandVariables(s string) string {
	parts := strings.Split(s, "$")
	for i, part := range parts[1:] {
		rest := strings.TrimLeftFunc(part, func(r rune) bool {
			return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
		})
		name := part[:len(part)-len(rest)]
		if braced, ok := strings.CutPrefix(part, "{"); ok && strings.Contains(braced, "}") {
			name, rest, _ = strings.Cut(braced, "}")
		}
		if value, set := m.world.Env[name]; set {
			m.reserve(len(value), 1)
			parts[i+1] = value + rest
		} else {
			parts[i+1] = "$" + part
		}
	}
	return strings.Join(parts, "")
}
