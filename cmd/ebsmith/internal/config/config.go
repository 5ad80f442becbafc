// Package config finds and strictly decodes .ebsmith.toml, and reads single options of EasyBuild's own configuration.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// FileName is what a settings file is called.
const FileName = ".ebsmith.toml"

// FactsFileName is what the synced facts are called.
const FactsFileName = ".ebsmith-facts.tsv"

// format is the newest version of the file's layout. A file that names none has version 1.
const format = 1

// Settings are the contents of one file. The zero value stands for no file.
type Settings struct {
	Format int               `toml:"format"`
	Robot  []string          `toml:"robot"`
	Arch   string            `toml:"arch"`
	Env    map[string]string `toml:"env"`

	Site    facts.Site `toml:"site"`
	Bump    Bump       `toml:"bump"`
	Fetch   Fetch      `toml:"fetch"`
	Lint    Lint       `toml:"lint"`
	Compat  Compat     `toml:"compat"`
	New     New        `toml:"new"`
	Indexes Indexes    `toml:"indexes"`

	path, factsPath string
	read            ReadFunc
	facts           *facts.Set
}

// ReadFunc reads a file, from disk or from a commit.
type ReadFunc func(path string) ([]byte, error)

// Find loads the settings file in dir or in the nearest folder above it, and likewise the synced facts.
func Find(dir string, read ReadFunc) (*Settings, error) {
	settings := &Settings{read: read, facts: facts.Builtin()}
	path, src, err := nearest(dir, FileName, read)
	if settings.path = path; path != "" {
		err = settings.decode(strings.TrimPrefix(src, text.BOM))
	}
	if err != nil {
		return nil, err
	}
	if err := settings.Bump.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if settings.factsPath, src, err = nearest(dir, FactsFileName, read); settings.factsPath != "" {
		if settings.facts, err = facts.Read(src); err != nil {
			err = fmt.Errorf("%s cannot be used: %w; `ebsmith facts sync` writes it anew", settings.factsPath, err)
		}
	}
	if err != nil || path == "" {
		return settings, err
	}
	if settings.facts, err = settings.facts.Extend(settings.Site); err != nil {
		return nil, fmt.Errorf("%s: [site]: %w", path, err)
	}
	return settings, nil
}

// FactsPlace returns where facts that are synced in a folder go: beside the settings, or without any into it.
func FactsPlace(dir string) string {
	settings, _, _ := nearest(dir, FileName, os.ReadFile)
	earlier, _, _ := nearest(dir, FactsFileName, os.ReadFile)
	if settings == "" {
		return filepath.Join(dir, FactsFileName)
	}
	if len(filepath.Dir(earlier)) > len(filepath.Dir(settings)) { // it would hide one beside the settings
		return earlier
	}
	return filepath.Join(filepath.Dir(settings), FactsFileName)
}

// nearest reads the file of a name in dir or in the nearest folder above it. Without one, the path is "".
func nearest(dir, name string, read ReadFunc) (path, src string, err error) {
	for ; ; dir = filepath.Dir(dir) {
		content, err := read(filepath.Join(dir, name))
		switch {
		case err == nil:
			return filepath.Join(dir, name), string(content), nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", "", err
		case dir == filepath.Dir(dir):
			return "", "", nil
		}
	}
}

func (s *Settings) decode(src string) error {
	meta, err := toml.Decode(src, s)
	if s.Format > format {
		return fmt.Errorf("%s: format %d needs a newer ebsmith; this one reads format %d", s.path, s.Format, format)
	}
	var parse toml.ParseError
	if errors.As(err, &parse) {
		return fmt.Errorf("%s:%d: %s", s.path, parse.Position.Line, parse.Message)
	} else if err != nil {
		return fmt.Errorf("%s: %s", s.path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("%s:%d: unknown key %s", s.path, lineOf(src, unknown[0]), unknown[0])
	}
	return nil
}

// lineOf finds a key by its parts in turn, as the decoder keeps no positions.
func lineOf(src string, key toml.Key) int {
	lines, at := strings.Split(src, "\n"), 0
	for _, part := range key {
		for i := at; i < len(lines); i++ {
			if left, _, _ := strings.Cut(lines[i], "="); strings.Contains(left, part) && !strings.Contains(left, "#") {
				at = i
				break
			}
		}
	}
	return at + 1
}

// Path returns where the settings were read, or "".
func (s *Settings) Path() string { return s.path }

// FactsPath returns where the facts were read, or "" for the built-in ones.
func (s *Settings) FactsPath() string { return s.factsPath }

// ResolveAll turns paths in the settings, which count from their folder, into full ones.
func (s *Settings) ResolveAll(paths []string) []string {
	var full []string
	for _, path := range paths {
		full = append(full, s.resolve(path))
	}
	return full
}

func (s *Settings) resolve(path string) string {
	if below, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), below)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(s.path), path)
}

// Facts returns EasyBuild's facts together with those that the site declares.
func (s *Settings) Facts() *facts.Set {
	if s.facts == nil {
		return facts.Builtin()
	}
	return s.facts
}
