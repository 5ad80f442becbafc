package migrate

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// updateEasystacks gives each easystack the names of the results. One that an earlier run has written may have been
// edited since, so only its entries that still name a base are changed.
func (s *survey) updateEasystacks(plan *draft.Plan, ported *port.Plan) error {
	for _, stack := range s.easystacks {
		results := map[string]*easyconfig.File{}
		for i, base := range stack.Bases {
			if base == nil {
				continue
			}
			switch item := ported.ByBase[s.nodeOf(base)]; {
			case item.State == port.Blocked:
				plan.Remarks.Note(remark.Value, "%s is blocked, so its entry stays as it is", stack.Entries[i].FileName)
			case item.Result != nil:
				results[base.FileName()] = item.Result.File
			default:
				results[base.FileName()], _ = s.w.Load(item.Path) // it has been read for the graph
			}
		}
		update := origin.Update{
			Path: stack.Destination(s.w, s.To), DropsOrigins: true,
			ResultOf: func(base *easyconfig.File) *easyconfig.File { return results[base.FileName()] },
		}
		var err error
		if workspace.IsFile(update.Path) {
			stack, err = origin.ReadEasystack(&draft.Plan{}, s.w, s.w.Short(update.Path))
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
