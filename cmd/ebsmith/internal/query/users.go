package query

import "github.com/ebsmith/ebsmith/easyconfig/graph"

// UsersOfSoftware is Users for all builds of a software, or for those of a generation. Where the generation
// has none of its own, as with CUDA, it returns the generation's files that use any.
func (q *Query) UsersOfSoftware(software, generation string, indirect bool) ([]*graph.Node, error) {
	builds, err := q.builds(software)
	if err != nil {
		return nil, err
	}
	if own := within(generation, builds); len(own) > 0 {
		return q.Users(own, "", indirect)
	}
	return q.Users(builds, generation, indirect)
}

// Users returns the files that have one of the builds as a dependency, a build dependency or their toolchain,
// sorted by path. A generation keeps only its own files.
func (q *Query) Users(builds []*graph.Node, generation string, indirect bool) ([]*graph.Node, error) {
	if err := q.checkGeneration(generation); err != nil {
		return nil, err
	}
	usage := graph.NewUsage(graph.All, q.readable(q.graph.All()))
	if indirect {
		return within(generation, usage.AllUsers(builds...)), nil
	}
	return within(generation, usage.Users(builds...)), nil
}
