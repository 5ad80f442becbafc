package cli

import (
	"fmt"
	"io"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint/rules"
)

type factsCmd struct {
	Show factsShowCmd `cmd:"" default:"withargs" help:"Say which EasyBuild's facts are in use (the default)."`
	Sync factsSyncCmd `cmd:"" help:"Store the facts of the eb on PATH, with the site's own easyblocks and toolchains."`
}

type factsShowCmd struct {
	Format string `enum:"text,json" default:"text" help:"Output format: text or json."`
}

func (c *factsShowCmd) Run(s *session) error {
	w, err := s.Open()
	if err != nil {
		return err
	}
	shown := report.NewFacts(w.Settings, rules.LaterRelease(w.Tree), s.Dir)
	if c.Format == "json" {
		return report.JSON(s.stdout, shown)
	}
	_, err = io.WriteString(s.stdout, shown.String())
	return err
}

type factsSyncCmd struct{}

// Run reads no settings, as they may name a parent that only the new facts have, and the old facts may be damaged.
func (*factsSyncCmd) Run(s *session) error {
	table, leftOut, err := config.AskEasyBuild(s.ctx)
	if err != nil {
		return err
	}
	synced, err := facts.Read(table)
	if err != nil {
		return fmt.Errorf("the answer of eb cannot be used: %w", err)
	}
	path := config.FactsPlace(string(s.Dir))
	if _, err := s.write([]write.Change{{After: write.File{Path: path, Text: table}, Replaces: true}}); err != nil {
		return err
	}
	for _, note := range leftOut {
		s.note("open: %s", note)
		s.leaveOpen()
	}
	s.note("wrote %s for EasyBuild %s; commit it, so that the hook and the Action need no EasyBuild", s.Short(path), synced.Release())
	return nil
}
