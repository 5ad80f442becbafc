package easyconfig

import (
	"strings"
)

// Toolchain names a toolchain and its version.
type Toolchain struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// System returns the toolchain that stands for the operating system's compiler.
func System() Toolchain { return Toolchain{"system", "system"} }

// IsSystem reports whether t is the system toolchain.
func (t Toolchain) IsSystem() bool { return t.Name == "system" }

// IsZero reports whether no toolchain is named.
func (t Toolchain) IsZero() bool { return t.Name == "" }

func (t Toolchain) String() string {
	if t.IsSystem() {
		return t.Name
	}
	return t.Name + "/" + t.Version
}

// toolchainOf reads a dict, a pair, or the True that once stood for SYSTEM.
func toolchainOf(v Value) Toolchain {
	name, version := v.Get("name").Or(v.Index(0)), v.Get("version").Or(v.Index(1))
	if v.Kind() == Bool && v.Truth() || name.Text() == "system" {
		return System()
	}
	return Toolchain{name.Text(), version.scalar()}
}

// Spec identifies one build of one software, and so one easyconfig.
type Spec struct {
	Name      string
	Version   string
	Toolchain Toolchain
	Suffix    string
}

// AsToolchain returns the toolchain that a file of this build defines, if it defines one.
func (s Spec) AsToolchain() Toolchain { return Toolchain{Name: s.Name, Version: s.FullVersion()} }

// FullVersion joins version, toolchain and suffix, as in a module's name.
func (s Spec) FullVersion() string {
	if s.Toolchain.IsSystem() || s.Toolchain.IsZero() {
		return s.Version + s.Suffix
	}
	return s.Version + "-" + s.Toolchain.Name + "-" + s.Toolchain.Version + s.Suffix
}

// FileName returns the name of the easyconfig.
func (s Spec) FileName() string { return s.Name + "-" + s.FullVersion() + ".eb" }

// String returns the module's name, such as zlib/1.3.1-GCCcore-13.3.0.
func (s Spec) String() string { return s.Name + "/" + s.FullVersion() }

// Folder returns where a tree keeps the files of a software, such as u/UCX.
func Folder(software string) string {
	letter := strings.ToLower(software[:min(1, len(software))])
	if letter < "a" || letter > "z" {
		letter = "0"
	}
	return letter + "/" + software
}
