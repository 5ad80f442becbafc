package easyconfig

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// ReadsHost reports whether the file asks for something that differs from one machine or user to the next, besides the CPU.
func (f *File) ReadsHost() bool {
	return slices.ContainsFunc(eval.ModuleOf(f).Tokens, func(t syntax.Token) bool {
		return t.Kind == syntax.TokName && slices.Contains(hostNames, t.Text(f.Source()))
	})
}

var hostNames = strings.Fields("environ getenv expandvars expanduser HOME USER OS_NAME OS_TYPE OS_VERSION SYS_PYTHON_VERSION")
