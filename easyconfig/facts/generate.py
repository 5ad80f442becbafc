"""Write the facts of the EasyBuild that loads this file as its hooks, to the file that EBSMITH_FACTS_OUT names.

`ebsmith facts sync` runs it. Only names and values are written, and no easyconfig is loaded.
It runs on Python 3.6, whose annotations must be strings, and with EasyBuild 4.9 and 5.
"""
import bisect
import functools
import hashlib
import importlib
import inspect
import itertools
import math
import os
import pkgutil
import sys
import types
from typing import Iterable, Iterator, Mapping, Sequence

import easybuild.easyblocks
import easybuild.tools.version
from easybuild.framework.easyblock import EasyBlock
from easybuild.framework.easyconfig import MANDATORY, parser, templates
from easybuild.framework.easyconfig.constants import EASYCONFIG_CONSTANTS
from easybuild.framework.easyconfig.default import DEFAULT_CONFIG
from easybuild.framework.easyconfig.format import format as layout
from easybuild.framework.easyconfig.format import pyheaderconfigobj as header
from easybuild.framework.easyconfig.licenses import EASYCONFIG_LICENSES_DICT
from easybuild.tools.config import DEFAULT_MODULECLASSES, module_classes
from easybuild.tools.filetools import STRING_ENCODING_CHARMAP
from easybuild.tools.options import EasyBuildOptions
from easybuild.tools.toolchain.utilities import search_toolchain

Row = Sequence[str]
Option = Sequence[object]  # default, help text, category

FORMAT = 1
# These describe the machine that reads an easyconfig, not the release.
HOST_CONSTANTS = {"ARCH", "HOME", "OS_NAME", "OS_TYPE", "OS_VERSION", "SYS_PYTHON_VERSION"}
# A toolchain version that is newer than any real one.
FUTURE = 3000


def words(names: "Iterable[str] | None") -> str:
    return " ".join(names or ())


def leaves(value: object) -> Iterator[object]:
    if type(value) is dict:
        value = list(value.items())
    elif type(value) is types.CodeType:
        value = value.co_consts
    if type(value) in (list, tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def is_plain(leaf: object) -> bool:
    return leaf is None or type(leaf) in (bool, int, str) or type(leaf) is float and math.isfinite(leaf)


@functools.lru_cache(maxsize=None)
def spelled_out() -> "set[object]":
    """Return the texts and numbers that stand in the code of EasyBuild and the easyblocks, once those are loaded."""
    found = {None, True, False, ""}
    for name, module in list(sys.modules.items()):
        loader = getattr(module, "__loader__", None)
        if name.startswith("easybuild.") and hasattr(loader, "get_code"):
            found.update(filter(is_plain, leaves(loader.get_code(getattr(loader, "name", name)))))
    return found


def literal(value: object, otherwise: str = "None") -> str:
    """Return Python for a value that the code spells out.

    The facts get committed, and a value that was computed may come from the environment or from a private file.
    """
    return repr(value) if all(is_plain(leaf) and leaf in spelled_out() for leaf in leaves(value)) else otherwise


def leave_out(name: str, error: Exception) -> None:
    print(f"ebsmith: {name} is left out: {error!r}", file=sys.stderr)


def mandatory(options: Mapping[str, Option]) -> str:
    return words(sorted(name for name, option in options.items() if option[2] == MANDATORY))


def constants() -> Iterator[Row]:
    values = header.build_easyconfig_constants_dict()
    for name in sorted(values.keys() - HOST_CONSTANTS):
        # Those for templates, such as SOURCE_TAR_GZ, are put together from fixed parts.
        yield name, literal(values[name], "''") if name in EASYCONFIG_CONSTANTS else repr(values[name])


def flatten(names: object) -> Iterator[str]:
    if isinstance(names, str):
        yield names
    elif isinstance(names, (list, tuple)):
        for item in names:
            yield from flatten(item)


def deprecated_below(toolchain: type) -> str:
    """Return the oldest major version that is not deprecated: '' if none is, '*' if all are."""
    class Supported:
        def __getitem__(self, major: int) -> bool:
            return not toolchain(version=f"{major}.0").is_deprecated()

    major = bisect.bisect_left(Supported(), True, 1, FUTURE)
    return {1: "", FUTURE: "*"}.get(major, str(major))


def toolchain_options(toolchain: type) -> str:
    instance = toolchain(version=f"{FUTURE}.0")
    instance.set_options({})  # makes it collect the options of its compilers
    return words(sorted(instance.options))


def toolchains(option_sets: "dict[str, str]") -> Iterator[Row]:
    """Yield a row for each name. NVHPC has a current and a legacy class, whose facts are merged.

    Many share their options, so each set is entered in option_sets under its first toolchain.
    """
    classes = sorted(search_toolchain("")[1], key=lambda c: (c.NAME, c.__name__))
    for name, group in itertools.groupby(classes, lambda c: c.NAME):
        variants = list(group)

        def merged(attribute: str) -> str:
            return words(dict.fromkeys(flatten([getattr(c, attribute, None) for c in variants])))

        try:
            yield (
                name,
                merged("SUBTOOLCHAIN"),
                merged("COMPILER_MODULE_NAME"),
                merged("MPI_MODULE_NAME"),
                deprecated_below(variants[0]),
                option_sets.setdefault(toolchain_options(variants[0]), name),
            )
        except Exception as error:  # as for easyblocks
            leave_out(f"the toolchain {name}", error)


def site_toolchains() -> "list[str]":
    framework = os.path.dirname(os.path.dirname(os.path.realpath(easybuild.tools.version.__file__)))
    files = ((c.NAME, os.path.realpath(inspect.getfile(c))) for c in search_toolchain("")[1])
    return sorted({name for name, file in files if not file.startswith(framework + os.sep)})


def easyblock_classes() -> "dict[str, type]":
    package = easybuild.easyblocks
    classes = {}
    for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        try:
            for name, block in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
                if issubclass(block, EasyBlock) and block.__module__ == found.name:
                    block.extra_options()
                    classes[name] = block
        except Exception as error:  # one broken easyblock of a site need not cost it the others
            leave_out(found.name, error)
    return classes


def defaults(block: type) -> "dict[str, str]":
    return {name: literal(option[0]) for name, option in block.extra_options().items()}


def easyblocks(classes: "dict[str, type]") -> Iterator[Row]:
    """Yield a row for each class, with only those parameters that it does not share with a base."""
    for name, block in sorted(classes.items()):
        ancestors = [c.__name__ for c in block.__mro__[1:] if issubclass(c, EasyBlock) and c is not EasyBlock]
        own = defaults(block)
        # An easyblock need not pass on the parameters of its parents.
        base = next((a for a in ancestors if a in classes and defaults(classes[a]).keys() <= own.keys()), "")
        inherited = defaults(classes[base]) if base else {}
        yield (
            name,
            "generic" if ".generic." in block.__module__ else "",
            words(ancestors),
            base,
            mandatory(block.extra_options()),
            *(f"{key}={value}" for key, value in sorted(own.items()) if inherited.get(key) != value),
        )


def table(module: types.ModuleType, name: str) -> "dict[str, object]":
    """Return one of EasyBuild's tables. Release 4 has some as lists of pairs, and lacks others."""
    return dict(getattr(module, name, {}))


def template_names() -> Iterator[str]:
    yield from templates.TEMPLATE_NAMES_CONFIG
    yield from table(templates, "TEMPLATE_NAMES_DYNAMIC")
    yield from table(templates, "TEMPLATE_NAMES_EASYBLOCK_RUN_STEP")
    yield from table(templates, "TEMPLATE_NAMES_EASYCONFIG")
    yield from (name + "lower" for name in templates.TEMPLATE_NAMES_LOWER)
    for prefix in table(templates, "TEMPLATE_SOFTWARE_VERSIONS").values():
        yield from (prefix + part for part in ("majver", "minver", "shortver", "ver"))


def eb_options() -> Iterator[Row]:
    """Yield the names of eb's options. A switch also has a form with enable- and one with disable-."""
    parser = EasyBuildOptions(go_args=[], go_useconfigfiles=False).parser
    options = [*parser.option_list, *(option for group in parser.option_groups for option in group.option_list)]
    names = {name.lstrip("-") for option in options for name in str(option).split("/")}
    switches = {name for name in names if "disable-" + name in names}
    yield "eb-switches", words(sorted(switches))
    yield "eb-options", words(sorted(names - {prefix + name for name in switches for prefix in ("", "enable-", "disable-")}))


def sections() -> "dict[str, Iterable[Row]]":
    classes = easyblock_classes()
    option_sets: "dict[str, str]" = {}
    toolchain_rows = list(toolchains(option_sets))
    return {
        "lists": [
            ("release", str(easybuild.tools.version.VERSION)),
            ("module-classes", words(dict.fromkeys([*(name for name, _ in DEFAULT_MODULECLASSES), *module_classes()]))),
            ("licenses", words(sorted(EASYCONFIG_LICENSES_DICT))),
            ("steps", words(step[0] for step in EasyBlock.get_steps())),
            ("templates", words(sorted(set(template_names())))),
            ("last-parameters", words(layout.LAST_PARAMS)),
            ("site-toolchains", words(site_toolchains())),
            *eb_options(),
        ],
        "first-parameters": [[words(group)] for group in layout.GROUPED_PARAMS],
        "constants": constants(),
        "alternative-constants": sorted(table(templates, "ALTERNATIVE_EASYCONFIG_TEMPLATE_CONSTANTS").items()),
        "parameters": sorted((name, literal(option[0])) for name, option in DEFAULT_CONFIG.items()),
        "alternative-parameters": sorted(table(parser, "ALTERNATIVE_EASYCONFIG_PARAMETERS").items()),
        "deprecated-parameters": sorted((old, new) for old, (new, _) in table(parser, "DEPRECATED_EASYCONFIG_PARAMETERS").items()),
        "removed-parameters": sorted(parser.REPLACED_PARAMETERS.items()),
        "alternative-templates": sorted(table(templates, "ALTERNATIVE_EASYCONFIG_TEMPLATES").items()),
        "software-templates": sorted(table(templates, "TEMPLATE_SOFTWARE_VERSIONS").items()),
        "class-name-characters": sorted(item for item in STRING_ENCODING_CHARMAP.items() if len(item[0]) == 1),
        "toolchains": toolchain_rows,
        "toolchain-options": [(name, options) for options, name in option_sets.items()],
        "easyblocks": easyblocks(classes),
    }


def start_hook() -> None:
    """EasyBuild calls this once it is configured, and would go on to build."""
    lines = [f"ebsmith facts, format {FORMAT}", "Written by `ebsmith facts sync`. DO NOT EDIT."]
    for title, rows in sections().items():
        lines += ["", f"[{title}]", *("\t".join(row).rstrip() for row in rows)]
    body = "\n".join(lines) + "\n"
    with open(os.environ["EBSMITH_FACTS_OUT"], "w", encoding="utf-8") as out:
        out.write(f"{body}\n[end]\n{hashlib.sha256(body.encode()).hexdigest()}\n")
    sys.exit(0)
