package cli

import (
	"os"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/lsp"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

type lspCmd struct {
	Stdio bool `hidden:"" help:"Editors pass this, and it is the only way."`

	Fetch fetchFlags `embed:"" group:"Fetching"`
}

func (c *lspCmd) Run(s *session) error {
	s.useNetwork(c.Fetch, indexFlags{})
	s.Progress = workspace.Progress{}
	if orderly := lsp.Serve(s.ctx, s.Call, ownVersion(), os.Stdin, s.stdout.raw); !orderly {
		s.leaveOpen()
	}
	return nil
}
