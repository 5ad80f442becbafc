package cmake

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// read takes the text of the first file, in which a line "-- name" begins a further one.
func read(text string, options ...string) Result { return Read(sourceOf(text, options)) }

func sourceOf(text string, options []string) Source {
	files := map[string]string{}
	for part := range strings.SplitSeq(Lists+"\n"+text, "\n-- ") {
		name, content, _ := strings.Cut(part, "\n")
		files[name] = content
	}
	return Source{Files: slices.Sorted(maps.Keys(files)), Text: func(file string) string { return files[file] }, Start: ".", Options: options}
}

// brief writes "!" after what is required, "?" after what is optional, "~" after what is unknown, and "-" with the switch after what is off.
func brief(all []requirement.Requirement) string {
	var out []string
	for _, r := range all {
		prefix := map[requirement.Kind]string{requirement.PkgConfig: "pc:", requirement.Library: "-l", requirement.Header: "#", requirement.Program: "$"}[r.Kind]
		word := prefix + strings.Join(append([]string{r.String()}, r.Others...), "|")
		if len(r.Signs) > 0 {
			word += fmt.Sprint(r.Signs)
		}
		out = append(out, word+[]string{"!", "?", "~", "-" + r.Switch}[r.Necessity])
	}
	return strings.Join(out, " ")
}

const ownKnot = `
-- cmake/FindKnot.cmake
find_path(KNOT_DIR knot.h)
find_library(KNOT_LIB NAMES knot knot2)
find_package_handle_standard_args(Knot DEFAULT_MSG KNOT_LIB KNOT_DIR)`

func TestRequires(t *testing.T) {
	for name, c := range map[string]struct{ text, options, want string }{
		"comments and quotes": {text: "#[=[ ]]\nfind_package(A)]=]\nFIND_PACKAGE (\"B\" # REQUIRED)\n)\nset(x [[\nfind_package(C)]])", want: "B?"},
		"as saved on Windows": {text: "\ufefffind_package(A\r\n\tREQUIRED)\r\n", want: "A!"},
		"versions":            {text: "find_package(A 1.2 REQUIRED)\nfind_package(B 1...<3)\nfind_package(C 2.9 EXACT)\nfind_package(D 1...2.5)", want: "A>=1.2! B>=1,<3? C>=2.9,<2.10? D>=1,<2.6?"},
		"nested references":   {text: "set(n 1)\nset(v1 A B)\nforeach(p ${v${n}})\nfind_package(${p} REQUIRED)\nendforeach()", want: "A! B!"},
		"the platform":        {text: "enable_language(C)\nif(WIN32 OR APPLE)\nfind_package(A)\nelseif(CMAKE_C_COMPILER_ID MATCHES GNU)\nfind_package(B)\nelse()\nfind_package(C)\nendif()", want: "B?"},
		"options":             {text: "option(A \"\" ON)\noption(B \"\")\nif(A)\nfind_package(A REQUIRED)\nendif()\nif(B)\nfind_package(B REQUIRED)\nendif()", want: "A! B-B"},
		"options that are set": {
			text: "option(A \"\" ON)\nif(A)\nfind_package(A REQUIRED)\nelseif(USE_B)\nfind_package(B REQUIRED)\nendif()", options: "-DA:BOOL=OFF -D USE_B=1", want: "B! A-A",
		},
		"a value from the shell": {text: "if(A)\nfind_package(A REQUIRED)\nendif()", options: "-DA=$WANTED", want: "A~"},
		"a preset":               {text: "option(A \"\" ON)\nif(A)\nfind_package(A REQUIRED)\nendif()", options: "--preset=lean", want: "A~"},
		"a dependent option":     {text: "cmake_dependent_option(A \"\" ON \"UNIX;NOT LINUX\" OFF)\nif(A)\nfind_package(A REQUIRED)\nendif()", want: "A-A"},
		"an old option":          {text: "cmake_policy(VERSION 3.10)\nset(A ON)\noption(A \"\" OFF)\nif(A)\nfind_package(A REQUIRED)\nendif()", want: "CMake>=3.10! A-A"},
		"a new option":           {text: "cmake_policy(VERSION 3.13)\nset(A ON)\noption(A \"\" OFF)\nif(A)\nfind_package(A REQUIRED)\nendif()", want: "CMake>=3.13! A!"},
		"a disabled package":     {text: "find_package(A)", options: "-DCMAKE_DISABLE_FIND_PACKAGE_A=ON", want: "A-CMAKE_DISABLE_FIND_PACKAGE_A"},
		"NumPy":                  {text: "find_package(Python3 REQUIRED COMPONENTS Development NumPy)", want: "Python3! NumPy!"},
		"NumPy if it is there":   {text: "find_package(Python3 REQUIRED OPTIONAL_COMPONENTS NumPy)", want: "Python3!"},
		"a probe":                {text: "check_symbol_exists(f f.h HAS)\nif(NOT HAS)\nfind_package(A REQUIRED)\nendif()\nfind_package(B REQUIRED)", want: "A~ B!"},
		"a possible return":      {text: "function(f)\nif($ENV{X})\nreturn()\nendif()\nfind_package(A REQUIRED)\nendfunction()\nf()\nfind_package(B REQUIRED)", want: "A~ B!"},
		"a macro's return":       {text: "macro(m)\nreturn()\nendmacro()\nm()\nfind_package(A REQUIRED)", want: ""},
		"a helper":               {text: "function(need)\ncmake_parse_arguments(a HARD NAME \"\" ${ARGN})\nif(a_HARD)\nfind_package(${a_NAME} REQUIRED)\nendif()\nendfunction()\nneed(NAME A HARD)\nneed(NAME B)", want: "A!"},
		"an error":               {text: "find_library(L knot)\nfind_program(P awl)\nif(NOT L)\nmessage(FATAL_ERROR no)\nendif()", want: "-lknot! $awl?"},
		"a path that is given":   {text: "find_library(L knot REQUIRED)", options: "-DL=$EBROOTKNOT/lib/libknot.a", want: ""},
		"used unchecked":         {text: "find_path(D k.h PATH_SUFFIXES knot)\ninclude_directories(${D})\nfind_package(A)\nadd_executable(x)\ntarget_link_libraries(x A::a)", want: "#k.h|knot/k.h! A!"},
		"a summary":              {text: "find_package(A)\nfind_package(B)\nset_package_properties(B PROPERTIES TYPE REQUIRED)\nfeature_summary(FATAL_ON_MISSING_REQUIRED_PACKAGES)", want: "A? B!"},
		"beside an optional one": {text: "find_package(A)\nif(A_FOUND)\nfind_package(B REQUIRED)\nfind_package(A REQUIRED)\nendif()", want: "A? B?"},
		"one or another":         {text: "find_package(A 2)\nif(NOT A_FOUND)\nfind_package(B REQUIRED)\nendif()", want: "A|B!"},
		"by pkg-config otherwise": {
			text: "find_package(Knot)\nif(NOT Knot_FOUND)\nfind_package(PkgConfig REQUIRED)\npkg_check_modules(K REQUIRED libknot>=2)\nendif()", want: "Knot>=2!",
		},
		"pkg-config": {text: "pkg_check_modules(A REQUIRED IMPORTED_TARGET a>=1.2 \"b = 3\")\npkg_search_module(C c d)", want: "pc:a>=1.2! pc:b>=3,<4! pc:c|d?"},
		"a bundled copy": {
			text: "find_package(A)\nif(NOT A_FOUND)\nadd_subdirectory(extern/a)\nendif()\n-- extern/a/CMakeLists.txt\nproject(a)\nfind_package(B REQUIRED)", want: "A?",
		},
		"a file of its own":  {text: "find_path(D k.h HINTS ${CMAKE_SOURCE_DIR}/inc REQUIRED)\n-- inc/k.h\n", want: ""},
		"tests":              {text: "include(CTest)\nadd_subdirectory(tests)\nif(BUILD_TESTING)\nfind_package(B REQUIRED)\nendif()\n-- tests/CMakeLists.txt\nfind_package(A REQUIRED)", want: "B~"},
		"an own module":      {text: "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\nfind_package(Knot 2 REQUIRED)" + ownKnot, want: "Knot>=2[knot.h knot]!"},
		"an optional module": {text: "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\nfind_package(Knot)" + ownKnot, want: "Knot[knot.h knot]?"},
		"a hollow module":    {text: "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(Simd REQUIRED)\n-- FindSimd.cmake\ntry_compile(Simd_FOUND a b)", want: ""},
		"linked": {
			text: "add_executable(x)\ntarget_link_libraries(x PRIVATE own -lz libgsl.a debug dbg $<$<CONFIG:Debug>:a;b> -pthread)\nadd_library(own)\ntarget_link_libraries(own bz2)\n" +
				"add_library(idle)\ntarget_link_libraries(idle lzma)", want: "-lz! -lgsl! -lbz2! -llzma?",
		},
		"CUDA":           {text: "project(a LANGUAGES CXX Fortran CUDA)", want: "CUDA!"},
		"a part of CUDA": {text: "find_path(D nv.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)", want: "#nv.h[CUDA]!"},
		"CUDA if there":  {text: "check_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\nenable_language(CUDA)\nendif()", want: "CUDA?"},
		"downloads": {
			text: "FetchContent_Declare(a URL https://a.org/a.tgz)\nFetchContent_Declare(b URL https://a.org/b.tgz)\nFetchContent_MakeAvailable(a)\n" +
				"ExternalProject_Add(c URL ${CMAKE_SOURCE_DIR}/c.tgz)\nCPMAddPackage(gh:o/d@1.0)", want: "https://a.org/a.tgz! https://github.com/o/d!",
		},
		"a download otherwise": {text: "FetchContent_Declare(A GIT_REPOSITORY https://a.org/a FIND_PACKAGE_ARGS 2)\nFetchContent_MakeAvailable(A)", want: "A>=2? https://a.org/a~"},
		"a download redirected": {
			text: "FetchContent_Declare(a URL https://a.org/a.tgz)\nFetchContent_MakeAvailable(a)", options: "-DFETCHCONTENT_SOURCE_DIR_A=/a", want: "",
		},
		"an old CMake":        {text: "set(v 2.8.12)\ncmake_minimum_required(VERSION ${v})", want: "CMake>=2.8.12,<4!"},
		"a range":             {text: "cmake_minimum_required(VERSION 3.1...${CMAKE_VERSION})", want: "CMake>=3.1!"},
		"for an older CMake":  {text: "if(CMAKE_VERSION VERSION_LESS 3.12)\ncmake_minimum_required(VERSION 3.1)\nelse()\ncmake_minimum_required(VERSION 3.12)\nendif()", want: "CMake>=3.12!"},
		"an old subdirectory": {text: "cmake_minimum_required(VERSION 3.20)\nadd_subdirectory(tests)\n-- tests/CMakeLists.txt\ncmake_minimum_required(VERSION 3.0)", want: "CMake>=3.20,<4!"},
		"an old policy":       {text: "cmake_minimum_required(VERSION 3.10)\ncmake_policy(SET CMP0042 OLD)", want: "CMake>=3.10,<4!"},
		"no version":          {text: "project(a)\ninstall(FILES a TYPE BIN)", want: "CMake<4!"},
		"its own floor":       {text: "set(CMAKE_POLICY_VERSION_MINIMUM 3.5)\ncmake_minimum_required(VERSION 3.0)", want: "CMake>=3.0!"},
	} {
		if got := read(c.text, strings.Fields(c.options)...); brief(got.Requires) != c.want || got.Flaws != nil {
			t.Errorf("%s: got %s %v, want %s", name, brief(got.Requires), got.Flaws, c.want)
		}
	}
}

func TestPlaceAndSwitch(t *testing.T) {
	got := read("option(WITH_KNOT \"\" ON)\nif(WITH_KNOT)\ninclude(cmake/deps.cmake)\nendif()\n-- cmake/deps.cmake\nset(a \"\n\")\n\nfind_package(Knot)").Requires
	if len(got) != 1 || got[0].Place() != "cmake/deps.cmake:4" || got[0].Switch != "WITH_KNOT" {
		t.Errorf("got %+v", got)
	}
}

// Known values are those that CMake 4.4 gives.
func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		`set(v a\;b "c;d" -DX="y z" $(M) "\t\"")`:                                                      "a;b;c;d;-DX=\"y z\";$(M);\t\"",
		"set(v c a b a)\nlist(REMOVE_DUPLICATES v)\nlist(SORT v)\nlist(INSERT v 1 x)":                  "a;x;b;c",
		`string(REGEX REPLACE "^v([0-9]+)\\.(.*)" "\\2-\\1" v v12.3)`:                                  "3-12",
		`math(EXPR v "(7 + 2) / 2 * 3")`:                                                               "12",
		"function(f)\nset(v in PARENT_SCOPE)\nset(w ${v})\nendfunction()\nset(v out)\nf()":             "in",
		"foreach(i RANGE 1 9 2)\nif(i GREATER 5)\nbreak()\nendif()\nlist(APPEND v ${i})\nendforeach()": "1;3;5",
		"if(1 OR 0 AND 0)\nset(v tighter)\nelse()\nset(v equal)\nendif()":                              "equal",
		"if(1 OR 0 OR 0 AND 0)\nset(v pairs)\nendif()":                                                 "pairs",
		"if($ENV{A})\nset(v a b)\nelse()\nset(v a c)\nendif()":                                         "a;" + unknown,
	} {
		if got := newProject(sourceOf(text, nil)).run(world{}).text("v"); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestInstalled(t *testing.T) {
	got := read(`include(GNUInstallDirs)
option(EXTRA "" OFF)
find_package(Knot)
foreach(program main hidden extra knotted helper)
  add_executable(${program} a.c)
endforeach()
add_library(both a.c)
add_library(plain STATIC a.c)
install(TARGETS main both plain RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} FRAMEWORK DESTINATION x OPTIONAL)
set_target_properties(main PROPERTIES OUTPUT_NAME wren)
install(TARGETS helper DESTINATION libexec)
if(EXTRA)
  install(TARGETS extra)
endif()
if(Knot_FOUND)
  install(TARGETS knotted)
endif()
file(GLOB headers inc/*.h)
install(FILES ${headers} TYPE INCLUDE)
install(PROGRAMS tools/run.sh DESTINATION ${CMAKE_INSTALL_PREFIX}/bin RENAME run)
install(FILES a.conf DESTINATION /etc)
install(DIRECTORY inc/wren DESTINATION include)
-- inc/a.h
`, "-DBUILD_SHARED_LIBS=ON").Installed
	if want := "bin/wren lib/libboth.so lib/libplain.a libexec/helper include/a.h bin/run include/wren/"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestUnheeded(t *testing.T) {
	const text = "project(W)\n# OLD was here\noption(NEW \"\")\nif(WIN32)\nfind_package(Knot)\noption(${PROJECT_NAME}_DLL \"\")\nendif()\n-- config.h.in\n#cmakedefine QUIET\n"
	options := strings.Fields("-DOLD=1 -DNEW=1 -Dnew=1 -DW_DLL=1 -DKNOT_STATIC=1 -DQUIET=1 -DCMAKE_X=1 -DOther_ROOT=/a -DBUILD_TESTING=OFF")
	if got := read(text, options...).Unheeded; !slices.Equal(got, []string{"BUILD_TESTING", "OLD", "new"}) {
		t.Errorf("got %v", got)
	}
	if got := read("add_subdirectory(absent)\n"+text, options...).Unheeded; got != nil {
		t.Errorf("with a folder that was not read: got %v", got)
	}
}

func TestFlaws(t *testing.T) {
	for text, want := range map[string]string{
		"set(a)\nset(b \"c)":               "line 2: a quote is not closed",
		"if(A)\nforeach(b)\nendif()":       "line 2: foreach() has no endforeach()",
		"set(a)\n\nendif()":                "line 3: endif() belongs to no block",
		"set(a \x01)":                      "control character",
		"include(deps.inc)\n-- deps.inc\n": "not that of a CMake file",
		"macro(m)\nm()\nendmacro()\nm()":   "nested more than",
		"include(CMakeLists.txt)":          "nested more than",
		strings.Repeat("if(A)\n", 1000):    "nested more than",
		"set(a " + strings.Repeat("x", maxValueBytes/2) + ")\nset(a ${a}${a}${a})": "grows beyond",
		strings.Repeat("#", maxFileBytes+1):                                        "larger than",
		"foreach(i RANGE 2000000000)\nendforeach()\n":                              "million steps",
	} {
		p := newProject(sourceOf(text, nil))
		p.steps = maxSteps - 200_000
		if got := p.read().Flaws; len(got) != 1 || !strings.Contains(got[0].Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, got, want)
		}
	}
}

func TestWorkGrowsWithTheInput(t *testing.T) {
	for _, piece := range []string{
		"find_package(P%[1]d)\nif(P%[1]d_FOUND)\nset(a%[1]d 1)\nendif()\n",
		"if($ENV{A})\nlist(APPEND all file%d.c)\nendif()\n",
		"list(APPEND all a/rather/long/path/to/file%d.c)\n",
		"add_executable(p%[1]d)\ntarget_link_libraries(p%[1]d l%[1]d)\ninstall(TARGETS p%[1]d)\n",
	} {
		steps := func(count int) int {
			var text strings.Builder
			for i := range count {
				fmt.Fprintf(&text, piece, i)
			}
			p := newProject(sourceOf(text.String(), nil))
			p.read()
			return p.steps
		}
		if small, large := steps(500), steps(2000); large > 5*small {
			t.Errorf("%q: %d steps, and %d for four times as much", piece, small, large)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\nfind_package(Knot 1...<2 REQUIRED)" + ownKnot)
	f.Add("function(f a)\nforeach(i IN LISTS ARGN)\nif(NOT (i MATCHES \"[a]\" OR $ENV{B}))\nreturn()\nendif()\nendforeach()\nendfunction()\nf([=[a]=] b\\;c)")
	for _, name := range slices.Sorted(maps.Keys(builtins)) {
		f.Add(name + "()\n" + name + "(a)\n" + name + "(\"\" $ENV{A} \"\" ALIAS)")
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := newProject(sourceOf(text, []string{"-DA=1"}))
		p.steps = maxSteps - 50_000
		result := p.read()
		for _, r := range result.Requires {
			if r.Name == "" || !isKnown(r.Name+r.Switch+r.Bounds.String()) || r.File == "" || r.Line < 1 {
				t.Errorf("got %#v", r)
			}
		}
		if !areKnown(result.Installed) {
			t.Errorf("got %q", result.Installed)
		}
	})
}
