package cmake

import "strings"

// builtins are the commands of CMake and of its modules that bear on what is needed or installed.
var builtins map[string]func(*run, words) flow

func init() {
	builtins = map[string]func(*run, words) flow{
		"return": func(r *run, args words) flow {
			r.propagate(args)
			return r.leave(r.caller)
		},
		"break":    func(r *run, _ words) flow { return r.leave(r.loop) },
		"continue": func(r *run, _ words) flow { return r.leave(r.pass) },
		"message": func(r *run, args words) flow {
			if args.at(0) == "FATAL_ERROR" || args.at(0) == "SEND_ERROR" {
				return r.stop()
			}
			return onward
		},
		"cmake_language": func(r *run, args words) flow {
			if args.at(0) == "CALL" && !strings.EqualFold(args.at(1), "cmake_language") {
				return r.call(strings.ToLower(args.at(1)), args.from(2))
			}
			r.isPartial = r.isPartial || args.at(0) == "EVAL"
			return onward
		},

		"include": (*run).include, "include_guard": (*run).includeGuard, "add_subdirectory": (*run).addSubdirectory,
		"project": (*run).beginProject, "cmake_minimum_required": (*run).minimumRequired, "cmake_policy": (*run).policy,

		"set": plain((*run).assign), "unset": plain((*run).unset), "option": (*run).option, "cmake_dependent_option": plain((*run).dependentOption),
		"list": plain((*run).list), "string": plain((*run).string), "math": plain((*run).math), "separate_arguments": plain((*run).separate),
		"cmake_parse_arguments": plain((*run).parseArguments), "get_filename_component": plain((*run).pathPart), "file": plain((*run).file),
		"execute_process": plain((*run).probe), "exec_program": plain((*run).probe), "try_compile": plain((*run).tryCompile), "try_run": plain((*run).tryCompile),
		"cmake_host_system_information": plain((*run).describeHost), "cmake_path": plain((*run).changePath),
		"set_property": plain((*run).setProperty), "get_property": plain((*run).getProperty), "get_directory_property": plain((*run).getDirectoryProperty),
		"set_target_properties": plain((*run).setTargetProperties), "get_target_property": plain((*run).getTargetProperty),

		"find_package": (*run).findPackage, "find_dependency": (*run).findPackage, "find_package_handle_standard_args": (*run).handleStandardArgs,
		"find_library": (*run).findLibrary, "find_path": (*run).findHeader, "find_file": (*run).findHeader, "find_program": (*run).findProgram,
		"pkg_check_modules": (*run).checkModules, "pkg_search_module": (*run).searchModule,
		"check_include_file": plain((*run).checkHeader), "check_include_file_cxx": plain((*run).checkHeader), "check_include_files": plain((*run).checkHeader),
		"check_library_exists": plain((*run).checkLibrary), "enable_language": (*run).enableLanguage, "check_language": plain((*run).checkLanguage),
		"set_package_properties": plain((*run).setPackageProperties), "feature_summary": (*run).featureSummary,
		"select_library_configurations": plain((*run).selectLibrary),

		"fetchcontent_declare": plain((*run).declareContent), "fetchcontent_makeavailable": plain((*run).makeAvailable),
		"fetchcontent_populate": plain((*run).populate), "externalproject_add": plain((*run).externalProject),
		"cpmaddpackage": plain((*run).addPackage), "cpmfindpackage": plain((*run).findOrAddPackage),

		"add_executable": plain((*run).addExecutable), "add_library": plain((*run).addLibrary), "add_custom_target": plain((*run).addCustomTarget),
		"cuda_add_executable": plain((*run).addExecutable), "cuda_add_library": plain((*run).addLibrary),
		"qt_add_executable": plain((*run).addExecutable), "qt6_add_executable": plain((*run).addExecutable),
		"target_link_libraries": (*run).link, "link_libraries": (*run).linkAll, "install": plain((*run).install),
		"include_directories": (*run).useFolders, "target_include_directories": (*run).useTargetFolders,
	}
}

// plain adapts a command that always lets the run go on.
func plain(do func(*run, words)) func(*run, words) flow {
	return func(r *run, args words) flow {
		do(r, args)
		return onward
	}
}

// isIdle tells the commands that set no variable.
var isIdle = oneOf(`add_compile_definitions add_compile_options add_custom_command add_definitions add_dependencies add_feature_info add_link_options
	add_test cmake_pop_check_state cmake_print_variables cmake_push_check_state cmake_reset_check_state configure_file configure_package_config_file
	define_property enable_testing export fetchcontent_getproperties find_package_message generate_export_header link_directories
	mark_as_advanced remove_definitions set_directory_properties set_source_files_properties set_tests_properties source_group
	target_compile_definitions target_compile_features target_compile_options target_link_directories target_link_options target_precompile_headers
	target_sources write_basic_package_version_file`)

// isStandard reports whether a command comes with CMake, and so makes no library and reads no option of the project.
func isStandard(name string) bool {
	family, _, _ := strings.Cut(name, "_")
	return isStandardFamily(family)
}

var isStandardFamily = oneOf("check get cmake cpack ctest gtest test aux site build bison flex doxygen pkg fortrancinterface externalproject processorcount qt qt5 qt6 protobuf write variable")
