package config

import (
	"fmt"

	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
)

// Compat is the [compat] table: which versions may be used together.
type Compat struct {
	Rules    []string             `toml:"rules"`
	Variants []variants.Exception `toml:"variants"`
}

// CompatRules returns the built-in compatibility rules, with those of the site's rule files.
func (s *Settings) CompatRules() (compat.Rules, error) {
	var rules compat.Rules
	for _, path := range s.ResolveAll(s.Compat.Rules) {
		src, err := s.read(path)
		if err != nil {
			return rules, fmt.Errorf("%s: [compat] rules: %w", s.path, err)
		}
		if rules, err = rules.With(path, string(src)); err != nil {
			return rules, err
		}
	}
	return rules, nil
}

// addCompat puts the site's compatibility rules and its exceptions to dep-variants into lint's options.
func (s *Settings) addCompat(options *lint.Options) (err error) {
	for i, exception := range s.Compat.Variants {
		if err := exception.Validate(); err != nil {
			return fmt.Errorf("%s: [[compat.variants]] number %d: %w", s.path, i+1, err)
		}
	}
	options.Variants = s.Compat.Variants
	options.Compatibility, err = s.CompatRules()
	return err
}
