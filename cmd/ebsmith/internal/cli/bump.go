package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

type bumpCmd struct {
	Inputs []string `arg:"" name:"file-or-name" help:"Easyconfigs, names of software in the tree, or easystacks."`

	Toolchain     string   `short:"t" placeholder:"TOOLCHAIN" help:"GCCcore/13.2.0, system, or a generation such as 2024a, which keeps each file's level."`
	Version       string   `variable:"-" placeholder:"V" help:"New version of the software, or latest."`
	Versionsuffix *string  `placeholder:"S" help:"New versionsuffix."`
	Dep           []string `placeholder:"NAME[=VERSION]" help:"Pin a dependency, or add it if absent; repeatable."`
	BuildDep      []string `placeholder:"NAME[=VERSION]" help:"The same for a build dependency."`
	DropDep       []string `placeholder:"NAME" help:"Remove a dependency; repeatable."`
	ReplaceDep    []string `placeholder:"OLD=NEW" help:"Swap a dependency for another, in the files that have it; repeatable."`
	Pin           []string `placeholder:"NAME=VERSION" help:"Set a software's version wherever the run meets it, without adding it anywhere; repeatable."`
	Ext           []string `placeholder:"NAME=VERSION" help:"Pin an extension or a component, or add an extension; repeatable."`
	UpdateExts    bool     `help:"Move the extensions to their newest releases."`
	Recursive     bool     `help:"Port the missing dependencies too."`
	InPlace       bool     `help:"Replace the base with the result, under the new name."`

	Output outputFlags `embed:"" group:"Output"`
	Fetch  fetchFlags  `embed:"" group:"Fetching"`
	Index  indexFlags  `embed:"" group:"Release indexes"`
}

func (*bumpCmd) Help() string {
	return `Examples:

    ebsmith bump UCC-CUDA --toolchain 2023b
    ebsmith bump zlib-1.3.1-GCCcore-13.3.0.eb --version 1.3.2
    ebsmith bump GROMACS --toolchain 2025b --recursive --out new
    ebsmith bump */*/*-14.3.0.eb --pin libxml2=2.14.6 --in-place
    ebsmith bump production.yaml --toolchain 2025b --recursive`
}

func (c *bumpCmd) Run(s *session) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	s.useNetwork(c.Fetch, c.Index)
	var inputs []workspace.Input
	for _, name := range c.Inputs {
		inputs = append(inputs, workspace.Input{Path: s.Full(name), Shown: name})
	}
	var jobs []job
	for _, group := range workspace.BySettings(inputs) {
		w, err := s.OpenAt(group[0].Home(), slices.DeleteFunc(slices.Clone(c.Inputs), origin.IsSoftwareName)...)
		if err != nil {
			return err
		}
		asked := origin.Bump{Request: request, Recursive: c.Recursive, InPlace: c.InPlace, UpdateExtensions: c.UpdateExts}
		for _, in := range group {
			asked.Inputs = append(asked.Inputs, in.Shown)
		}
		jobs = append(jobs, job{w, asked})
	}
	return s.carryOut(c.Output, jobs...)
}

func (c *bumpCmd) request() (bump.Request, error) {
	request := bump.Request{
		Toolchain: c.Toolchain, Version: c.Version, Suffix: c.Versionsuffix, Drop: c.DropDep,
		Deps: wantedDeps(c.Dep, c.BuildDep),
	}
	var extErr, pinErr, replaceErr error
	request.Exts, extErr = pairs("--ext needs NAME=VERSION", c.Ext)
	request.Pins, pinErr = pairs(pinUsage, c.Pin)
	request.Replace, replaceErr = pairs("--replace-dep needs OLD=NEW", c.ReplaceDep)
	if err := cmp.Or(extErr, pinErr, replaceErr); err != nil {
		return request, err
	}
	for _, dep := range request.Deps {
		if slices.Contains(c.DropDep, dep.Name) {
			return request, fmt.Errorf("%s cannot be both asked for and dropped", dep.Name)
		}
	}
	switch {
	case c.InPlace && c.Output.Out != "":
		return request, errors.New("--in-place and --out exclude each other")
	case c.Toolchain+c.Version == "" && c.Versionsuffix == nil && len(request.Deps)+len(c.DropDep)+len(c.Ext)+len(c.Pin)+len(c.ReplaceDep) == 0 && !c.UpdateExts:
		return request, errors.New("nothing to change; give --toolchain, --version, --dep or --pin (see --help)")
	}
	return request, nil
}
