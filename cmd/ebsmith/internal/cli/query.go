package cli

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// query opens the trees around some paths for questions.
func (s *session) query(paths ...string) (*query.Query, error) {
	w, err := s.Open(paths...)
	if err != nil {
		return nil, err
	}
	return query.New(w), nil
}

// followed returns the edges that a query follows.
func followed(onlyRuntime bool) graph.Kind {
	if onlyRuntime {
		return graph.Loaded
	}
	return graph.All
}

// reportGaps tells what keeps an answer from being complete. A site's tree can have dozens of files that need --env.
func (s *session) reportGaps(q *query.Query) {
	const most = 3
	for _, open := range q.Remarks {
		s.note("%s", open.Text)
		s.leaveOpen()
	}
	for _, err := range q.Unread[:min(len(q.Unread), most)] {
		s.report(err)
	}
	if len(q.Unread) > 0 {
		s.note("the answer leaves out %s that cannot be read; `ebsmith lint` names each", words.Count(len(q.Unread), "file"))
		s.leaveOpen()
	}
}
