package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Dir is the full path of the folder that a call is made in.
type Dir string

// Full makes a path absolute.
func (d Dir) Full(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(string(d), path)
}

// FullAll makes paths absolute, and drops the empty ones.
func (d Dir) FullAll(paths []string) []string {
	var full []string
	for _, path := range paths {
		if path != "" {
			full = append(full, d.Full(path))
		}
	}
	return full
}

// Short makes a path below the folder relative, for messages.
func (d Dir) Short(path string) string { return strings.TrimPrefix(path, string(d)+"/") }

// InDiff names a file in a diff's header, where only a relative path can stand.
func (d Dir) InDiff(path string) string {
	if short := d.Short(path); !filepath.IsAbs(short) {
		return short
	}
	return filepath.Base(path)
}

// IsFile reports whether a path leads to a plain file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return cmp.Or(errFirst, errSecond) == nil && os.SameFile(first, second)
}

// IOError words a failure by the user's path, not by a system call and a temporary name. It passes on nil.
func IOError(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
