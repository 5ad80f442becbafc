package fill_test

import (
	"fmt"
	"log"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/templates"
)

func Example() {
	template, err := templates.Builtin().Lookup("CMakeMake")
	if err != nil {
		log.Fatal(err)
	}
	form, err := fill.New(templates.Builtin(), template, fill.Software{
		Name: "Plover", Version: "1.4.2", Description: `Counts "waders".`,
		URL: "https://github.com/example/plover/archive/refs/tags/v1.4.2.tar.gz",
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(form.Text(easyconfig.Toolchain{Name: "GCC", Version: "14.3.0"}))
	// Output:
	// easyblock = 'CMakeMake'
	//
	// name = 'Plover'
	// version = '1.4.2'
	//
	// homepage = 'https://github.com/example/plover'
	// description = """Counts "waders"."""
	//
	// toolchain = {'name': 'GCC', 'version': '14.3.0'}
	//
	// github_account = 'example'
	// source_urls = [GITHUB_LOWER_SOURCE]
	// sources = [V_VERSION_TAR_GZ]
	// checksums = ['']
	//
	// sanity_check_paths = {
	//     'files': ['bin/plover'],
	//     'dirs': [],
	// }
	//
	// moduleclass = 'tools'
}
