package makefile

import (
	"path"
	"regexp"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// This file tells which of a toolchain's compilers a variable stands for, as many a CC is one for C++.

const compilerVariables = "CC CXX CPP CCC FC F77 F90 F95 FORTRAN COMPILER LD LINK LINKER"

// compilersOf has the programs for which EasyBuild exports each variable.
var compilersOf = map[string]*regexp.Regexp{
	"CC":     regexp.MustCompile(`^(g?cc|clang|ic[cx])(-[\d.]+)?$`),
	"CXX":    regexp.MustCompile(`^((g|c|clang)\+\+|icp[cx])(-[\d.]+)?$`),
	"FC":     regexp.MustCompile(`^(gfortran|ifort|ifx|flang|[fg](77|90|95))(-[\d.]+)?$`),
	"MPICC":  regexp.MustCompile(`^mpii?cc$`),
	"MPICXX": regexp.MustCompile(`^mpi(cxx|c\+\+|CC|icpc)$`),
	"MPIFC":  regexp.MustCompile(`^mpi(f77|f90|i?fort)$`),
}

var plainFlag = regexp.MustCompile(`^-[\w=+.,-]+$`)

// noteCompilers leaves a variable empty if the Makefiles differ in it, as the command line sets it for all of them.
func (m *makefile) noteCompilers() {
	if m.Compilers == nil {
		m.Compilers = map[string]string{}
	}
	inherited := map[string]string{}
	for name, program := range map[string]string{"CC": "cc", "CXX": "c++", "FC": "gfortran"} {
		if m.variables[name].origin == fromEnvironment {
			inherited[name] = program
		}
	}
	m.with(inherited, func() {
		for name := range strings.FieldsSeq(compilerVariables) {
			if m.variables[name] == nil || name == "FC" && inherited[name] != "" {
				continue
			}
			value := toolchainCommand(name, m.value(name))
			if known, isSet := m.Compilers[name]; isSet && known != value {
				value = ""
			}
			m.Compilers[name] = value
		}
	})
}

// toolchainCommand returns a variable's command with the toolchain's compiler, or "" if it had better stay as it is.
func toolchainCommand(name, command string) string {
	words := strings.Fields(plain(command))
	if len(words) == 0 || !survey.IsKnown(words[0]) {
		return map[string]string{"CC": "$CC", "CXX": "$CXX"}[name]
	}
	var kept []string
	for variable, programs := range compilersOf {
		if programs.MatchString(path.Base(words[0])) {
			kept = []string{"$" + variable}
		}
	}
	for _, word := range words[1:] {
		switch {
		case kept == nil:
		case strings.Contains(command, doubt) && compilersOf[kept[0][1:]].MatchString(path.Base(word)): // it is either of two
		case strings.Contains(command, doubt) || !plainFlag.MatchString(word):
			return ""
		default:
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
