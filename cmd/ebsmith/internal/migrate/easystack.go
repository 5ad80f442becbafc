package migrate

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// updateEasystacks gives each easystack the names of the results. One that an earlier run has written may have been
// edited since, so only its entries that still name a base are changed.
func (p *porter) updateEasystacks(plan *draft.Plan) error {
	for _, stack := range p.easystacks {
		results := map[string]*easyconfig.File{}
		for i, base := range stack.Bases {
			if base == nil {
				continue
			}
			switch item := p.byBase[port{base: p.nodeOf(base)}]; {
			case item.State == Blocked:
				plan.Remarks.Note(remark.Value, "%s is blocked, so its entry stays as it is", stack.Entries[i].FileName)
			case item.Draft != nil:
				results[base.FileName()] = item.Draft.File
			default:
				results[base.FileName()], _ = p.w.Load(item.Path) // it has been read for the graph
			}
		}
		update := origin.Update{
			Path: stack.Destination(p.w, p.To), DropsOrigins: true,
			ResultOf: func(base *easyconfig.File) *easyconfig.File { return results[base.FileName()] },
		}
		var err error
		if workspace.IsFile(update.Path) {
			stack, err = origin.ReadEasystack(&draft.Plan{}, p.w, p.w.Short(update.Path))
		}
		if err == nil {
			err = stack.AddTo(plan, update)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
