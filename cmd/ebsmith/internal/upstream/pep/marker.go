package pep

import "strings"

// An Environment is CPython on Linux, which is where EasyBuild installs Python packages.
type Environment struct {
	Python string // such as 3.12.3
	Arch   string // such as x86_64
}

// majorMinor returns the first two numbers of the Python version.
func (e Environment) majorMinor() (major, minor string) {
	major, rest, _ := strings.Cut(e.Python, ".")
	minor, _, _ = strings.Cut(rest, ".")
	return major, minor
}

func (e Environment) variable(name string) (value string, known bool) {
	// Old metadata writes os.name for os_name.
	switch strings.ReplaceAll(name, ".", "_") {
	case "python_version":
		major, minor := e.majorMinor()
		return major + "." + minor, true
	case "python_full_version", "implementation_version":
		return e.Python, true
	case "os_name":
		return "posix", true
	case "sys_platform":
		return "linux", true
	case "platform_system":
		return "Linux", true
	case "platform_machine":
		return e.Arch, true
	case "platform_python_implementation", "python_implementation":
		return "CPython", true
	case "implementation_name":
		return "cpython", true
	case "platform_release", "platform_version":
		return "", true
	}
	return "", false
}

const maxMarkerDepth = 100

// A marker evaluates the text of an environment marker while it reads it.
type marker struct {
	rest   string
	env    Environment
	extra  string
	failed bool
}

func (m *marker) accept(token string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(m.rest, " \t"), token)
	if found {
		m.rest = rest
	}
	return found
}

func (m *marker) disjunction(depth int) bool {
	holds := m.conjunction(depth)
	for m.accept("or") {
		holds = m.conjunction(depth) || holds
	}
	return holds
}

func (m *marker) conjunction(depth int) bool {
	holds := m.term(depth)
	for m.accept("and") {
		holds = m.term(depth) && holds
	}
	return holds
}

func (m *marker) term(depth int) bool {
	if depth < maxMarkerDepth && m.accept("(") {
		holds := m.disjunction(depth + 1)
		m.failed = !m.accept(")") || m.failed
		return holds
	}
	left, leftIsExtra := m.operand()
	op := m.operator()
	right, rightIsExtra := m.operand()
	if leftIsExtra || rightIsExtra {
		return compareText(Normalize(left), op, Normalize(right))
	}
	// Operands compare as versions where both are one, else as Python's strings do.
	if c, ok := parseClause(op + right); ok {
		if v, err := ParseVersion(left); err == nil && op != "===" {
			return c.allows(v)
		}
	}
	return compareText(left, op, right)
}

func (m *marker) operand() (value string, isExtra bool) {
	for _, quote := range []string{`"`, `'`} {
		if m.accept(quote) {
			var closed bool
			value, m.rest, closed = strings.Cut(m.rest, quote)
			m.failed = m.failed || !closed
			return value, false
		}
	}
	start := strings.TrimLeft(m.rest, " \t")
	m.rest = strings.TrimLeft(start, "abcdefghijklmnopqrstuvwxyz_.")
	name := start[:len(start)-len(m.rest)]
	if name == "extra" {
		return m.extra, true
	}
	value, known := m.env.variable(name)
	m.failed = m.failed || !known
	return value, false
}

func (m *marker) operator() string {
	for _, op := range []string{"===", "==", "!=", "~=", "<=", ">=", "<", ">", "in"} {
		if m.accept(op) {
			return op
		}
	}
	m.failed = !m.accept("not") || !m.accept("in") || m.failed
	return "not in"
}

func compareText(left, op, right string) bool {
	switch op {
	case "==", "===":
		return left == right
	case "!=":
		return left != right
	case "in":
		return strings.Contains(right, left)
	case "not in":
		return !strings.Contains(right, left)
	case "<":
		return left < right
	case "<=":
		return left <= right
	case ">":
		return left > right
	case ">=":
		return left >= right
	}
	return false
}
