package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// Lint is the [lint] table.
type Lint struct {
	lint.Selection
	Strict  bool        `toml:"strict"`
	OnlyNew bool        `toml:"only-new"`
	Paths   []LintPaths `toml:"paths"`
	// Exempt is keyed by rule.
	Exempt map[string]facts.Exemption `toml:"exempt"`
}

// LintPaths is one [[lint.paths]] entry: a choice of rules for the files that match.
type LintPaths struct {
	lint.Selection
	Match []string `toml:"match"`
}

// LintOptions returns the options that the settings decide, with flags having the last word on the rules.
// known holds all rules. top is the folder that the paths of the linter's file system count from.
func (s *Settings) LintOptions(known *lint.Catalogue, top string, flags lint.Selection) (lint.Options, error) {
	if err := s.Lint.validate(known); err != nil {
		return lint.Options{}, fmt.Errorf("%s: %w", s.path, err)
	}
	options := lint.Options{Catalogue: known, Exempt: s.Lint.Exempt}
	options.Rules = func(file string) []lint.Selection {
		layers := []lint.Selection{s.Lint.Selection}
		for _, entry := range s.Lint.Paths {
			if relative, err := filepath.Rel(filepath.Dir(s.path), filepath.Join(top, file)); err == nil && entry.matches(relative) {
				layers = append(layers, entry.Selection)
			}
		}
		return append(layers, flags)
	}
	err := s.addCompat(&options)
	return options, err
}

func (l Lint) validate(known *lint.Catalogue) error {
	if err := l.Validate(known); err != nil {
		return fmt.Errorf("[lint]: %w", err)
	}
	if err := facts.ValidateExemptions(l.Exempt); err != nil {
		return fmt.Errorf("[lint.exempt]: %w", err)
	}
	for i, entry := range l.Paths {
		if err := entry.validate(known); err != nil {
			return fmt.Errorf("[[lint.paths]] number %d: %w", i+1, err)
		}
	}
	return nil
}

func (l LintPaths) validate(known *lint.Catalogue) error {
	if len(l.Match) == 0 {
		return errors.New("match must list at least one pattern")
	}
	for _, pattern := range l.Match {
		if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "/") == "" {
			return fmt.Errorf("%q is not a pattern", pattern)
		}
	}
	return l.Validate(known)
}

func (l LintPaths) matches(relative string) bool {
	return filepath.IsLocal(relative) && slices.ContainsFunc(l.Match, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return matchesStart(strings.Split(path.Clean("/" + pattern)[1:], "/"), strings.Split(relative, "/"))
	})
}

// matchesStart reports whether the parts of a pattern match a path, or a folder that it lies in.
func matchesStart(pattern, names []string) bool {
	// reached[i] says that the parts so far can match the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, part := range pattern {
		next := make([]bool, len(reached))
		for i := range reached {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(part, names[i-1]) // validate has seen the pattern
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}
