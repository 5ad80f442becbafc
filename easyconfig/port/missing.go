package port

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// portMissing makes what a result lacks, and returns the cycles that it meets.
func (p *planner) portMissing(user *bump.Result, request bump.Request) (cycles remark.List) {
	for _, pick := range user.Missing() {
		if pick.Start == nil || p.tree().Resolve(user.File.Toolchain(), pick.Spec) != nil {
			continue
		}
		spec := p.specOf(pick, user)
		start, _ := pick.Start.Load() // the solver has read it
		if p.needsMPI(start) && !p.hasMPI(spec.Toolchain.Name) {
			continue
		}
		_, cycle := p.ensure(step{job{missing: spec.FileName()}, start}, func() *Item {
			// A toolchain's own parts name the toolchain that is being made, so there is none to port them to yet.
			if !spec.Toolchain.IsSystem() && !p.tree().HasToolchain(spec.Toolchain) || p.isProvidedByNow(pick, user, request) {
				return nil
			}
			item := p.update(start, portRequest(spec, user, request))
			if item != nil && item.Result != nil {
				item.isPort = true
				item.Result.Remarks.Note(remark.Dependency, "ported because %s needs it", user.File.Name())
			}
			return item
		})
		if cycle != nil {
			cycles.Open(remark.Dependency, "a cycle of dependencies: %s", describe(cycle))
		}
	}
	return cycles
}

// needsMPI reports whether a file says so, or has a toolchain that adds nothing else. One on foss may be there for BLAS alone.
func (p *planner) needsMPI(file *easyconfig.File) bool {
	toolchain, _ := p.tree().Options().Facts.Toolchain(file.Toolchain().Name)
	return p.hasMPI(toolchain.Name) && (file.Param("toolchainopts").Get("usempi").Truth() || !slices.ContainsFunc(toolchain.Subtoolchains, p.hasMPI))
}

func (p *planner) hasMPI(name string) bool {
	toolchain, _ := p.tree().Options().Facts.Toolchain(name)
	return len(toolchain.MPIModules) > 0
}

// specOf gives a missing dependency the toolchain at which it is to be built.
func (p *planner) specOf(pick solve.Pick, user *bump.Result) easyconfig.Spec {
	spec := pick.Spec
	spec.Toolchain = cmp.Or(spec.Toolchain, user.File.Toolchain())
	if pick.Toolchain.IsZero() && pick.Start != nil {
		start, _ := pick.Start.Load() // the solver has read it
		spec.Toolchain = bump.Counterpart(p.tree(), start.Toolchain(), spec.Toolchain)
	}
	return spec
}

// isProvidedByNow reports whether the port of an earlier dependency has brought this software along, in whatever version.
func (p *planner) isProvidedByNow(pick solve.Pick, user *bump.Result, request bump.Request) bool {
	if !slices.ContainsFunc(p.items, func(item *Item) bool { return item.Name == pick.Name }) {
		return false
	}
	again, err := bump.File(p.solver, user.Base, request)
	return err == nil && !slices.ContainsFunc(again.Missing(), func(still solve.Pick) bool { return still.Name == pick.Name })
}

// portRequest asks for a missing build. It gets the pins of its user, and the versions that its suffix names.
func portRequest(spec easyconfig.Spec, user *bump.Result, request bump.Request) bump.Request {
	pins := map[string]string{}
	maps.Copy(pins, request.Pins)
	for _, pick := range user.Picks {
		if request.VersionOf(pick.Name) != "" || strings.Contains(spec.Suffix, "-"+pick.Name+"-") {
			pins[pick.Name] = pick.Version
		}
	}
	return bump.Request{Toolchain: spec.Toolchain.String(), Version: spec.Version, Pins: pins, Replace: request.Replace}
}

// lacking names, in build order, the ports and what the results still miss.
func (p *planner) lacking() (names []string) {
	for _, item := range p.items {
		if item.Result == nil {
			continue
		}
		for _, pick := range item.Result.Missing() {
			names = append(names, p.specOf(pick, item.Result).FileName())
		}
		if item.isPort {
			names = append(names, item.Result.File.FileName())
		}
	}
	return text.Distinct(names)
}
