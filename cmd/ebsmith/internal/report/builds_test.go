package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

func TestAnswersOnATerminal(t *testing.T) {
	w, err := workspace.Call{Dir: ".", Robot: []string{"../../../../golden/testdata/demo"}}.Open()
	if err != nil {
		t.Fatal(err)
	}
	q := query.New(w)
	builds, _ := q.List([]string{"UCX-CUDA", "CUDA"}, "", "")
	users, _ := q.Users(query.UsersOf{Software: []string{"UCX"}, Kinds: graph.All})
	file, _ := q.Files([]string{"UCC-CUDA-1.2.0-GCCcore-12.3.0-CUDA-12.1.1.eb"})
	var out strings.Builder
	_ = BuildsTable(&out, builds)
	_ = BuildsByGeneration(&out, users, Screen{})
	_ = NeedsTree(&out, q.Deps(file, graph.All), Screen{})
	const want = `
NAME      GENERATION  TOOLCHAIN       VERSIONS
CUDA      -           system          12.1.1, 12.4.0, 12.5.0
UCX-CUDA  2023a       GCCcore/12.3.0  1.14.1-CUDA-12.1.1
          2023b       GCCcore/13.2.0  1.15.0-CUDA-12.4.0, 1.15.0-CUDA-12.5.0
2023a: 4 files
  halo-0.8-GCCcore-12.3.0.eb
  OpenMPI-4.1.5-GCC-12.3.0.eb
  UCC-1.2.0-GCCcore-12.3.0.eb
  UCX-CUDA-1.14.1-GCCcore-12.3.0-CUDA-12.1.1.eb
2023b: 4 files
  OpenMPI-4.1.6-GCC-13.2.0.eb
  UCC-1.2.0-GCCcore-13.2.0.eb
  UCX-CUDA-1.15.0-GCCcore-13.2.0-CUDA-12.4.0.eb
  UCX-CUDA-1.15.0-GCCcore-13.2.0-CUDA-12.5.0.eb
UCC-CUDA/1.2.0-GCCcore-12.3.0-CUDA-12.1.1
├─ GCCcore/12.3.0 (toolchain)
│  └─ binutils/2.40 (build)
├─ binutils/2.40-GCCcore-12.3.0 (build)  + GCCcore, binutils
├─ UCC/1.2.0-GCCcore-12.3.0  + GCCcore, binutils
│  └─ UCX/1.14.1-GCCcore-12.3.0  + GCCcore, binutils
├─ CUDA/12.1.1
├─ UCX-CUDA/1.14.1-GCCcore-12.3.0-CUDA-12.1.1  + GCCcore, binutils, UCX and 1 more
└─ NCCL/2.18.3-GCCcore-12.3.0-CUDA-12.1.1  + GCCcore, binutils, CUDA and 1 more
`
	if diff := cmp.Diff(want[1:], out.String()); diff != "" {
		t.Error(diff)
	}
}
