package pep

import (
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/pypi"
)

// IsWheel reports whether a file name is that of a wheel.
func IsWheel(file string) bool { return strings.HasSuffix(file, ".whl") }

// IsPureWheel reports whether a file name is that of a wheel for every platform.
func IsPureWheel(file string) bool { return strings.HasSuffix(file, "-none-any.whl") }

// Installs reports whether the wheel of that file name can be installed in e.
func (e Environment) Installs(wheel string) bool {
	info, err := pypi.ParseWheelName(wheel)
	return err == nil && slices.ContainsFunc(info.Platforms, func(tag pypi.PEP425Tag) bool {
		return e.runsOn(tag.Platform) && e.interprets(tag.Python, tag.ABI)
	})
}

func (e Environment) runsOn(platform string) bool {
	glibc := strings.HasPrefix(platform, "manylinux") || strings.HasPrefix(platform, "linux")
	return platform == "any" || glibc && strings.HasSuffix(platform, "_"+e.Arch)
}

func (e Environment) interprets(python, abi string) bool {
	major, minor := e.majorMinor()
	if own := "cp" + major + minor; python == own && strings.TrimRight(abi, "mu") == own {
		return true
	}
	// Wheels for the stable ABI, and those with no ABI, name the oldest Python that they serve.
	oldest, found := strings.CutPrefix(python, "py"+major)
	if !found {
		oldest, found = strings.CutPrefix(python, "cp"+major)
	}
	needed, _ := strconv.Atoi(oldest) // "py3" names no minor version, and serves them all
	have, _ := strconv.Atoi(minor)
	return found && needed <= have && (abi == "none" || abi == "abi3")
}
