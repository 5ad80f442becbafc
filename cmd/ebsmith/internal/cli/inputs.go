package cli

import (
	"errors"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// openListed is OpenInputs, with the files that an easystack lists in its place. An entry that is not there makes the status 1.
func (s *session) openListed(args []string) (files []workspace.Input, err error) {
	inputs, err := s.OpenInputs(args)
	for _, in := range inputs {
		if !easystack.IsFileName(in.Path) {
			files = append(files, in)
			continue
		}
		src, err := workspace.ReadText(in.Path)
		if err != nil {
			return nil, err
		}
		stack, err := easystack.Parse(in.Shown, src)
		if err != nil {
			return nil, err
		}
		for _, entry := range stack.Entries {
			if path, err := in.Space.LocateEntry(in.Shown, entry); err == nil {
				files = append(files, workspace.Input{Path: s.Full(path), Shown: path, Named: true, Space: in.Space})
			} else {
				s.note("%s:%d: no tree has %s", in.Shown, entry.Line, entry.FileName)
				s.leaveOpen()
			}
		}
	}
	if err == nil && len(inputs) == 0 {
		err = errNoEasyconfig(args)
	}
	return files, err
}

// errNoEasyconfig keeps a wrong folder from passing for one without faults.
func errNoEasyconfig(folders []string) error {
	return errors.New("there is no easyconfig in " + strings.Join(folders, " or "))
}
