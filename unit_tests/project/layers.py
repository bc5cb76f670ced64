"""Includes run one way: down the levels of the core, and from the back ends to its lower levels."""

import graphlib
import re
import unittest
from pathlib import Path, PurePosixPath

SOURCE = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)

UMBRELLA = "core.hpp"
TOOLS_UMBRELLA = "heddle/space/tools.hpp"
UNDER_BACKENDS = ["base", "machine", "space", "tools", "memory", "runtime", "policy", "reduce"]
LEVELS = [*UNDER_BACKENDS, "parallel", "layout", "view", "copy", UMBRELLA, "graph"]
# What stands on the core. Each may include the core and those before it.
LIBRARIES = ["interop", "containers", "algorithms", "mpi"]
MPI_UMBRELLA = "mpi.hpp"
ENGINES = {"host", "gpu"}
# The core includes these files of a back end before anything of its own.
EARLY_FILES = {"primitives.hpp", "forward.hpp", "locks.hpp"}
# An engine's folders, each of which includes only those before it. The headers beside them are below all, but for
# backend.hpp and the sources, which are above.
ENGINE_PARTS = {
    "host": ["memory", "threads", "teams", "walkers", "kernels", "drivers"],
    "gpu": ["memory", "device", "drivers", "teams", "walkers", "kernels"],
}
PLATFORM_LAYER = ["machine/images.cpp", "machine/system.cpp", "memory/pages.cpp"]
LINUX = re.compile(r"__linux__|__GLIBC__|<linux/|<sched\.h>|<link\.h>|<sys/syscall\.h>")


def engine_level(file: PurePosixPath) -> int:
    parts = ENGINE_PARTS[file.parts[2]]
    if file.parent.name in parts:
        return parts.index(file.parent.name)
    return len(parts) if file.name == "backend.hpp" or file.suffix == ".cpp" else -1


def backend_fault(file: PurePosixPath, header: PurePosixPath) -> str | None:
    level = header.parts[1]
    if file.name in EARLY_FILES:
        early = (level == "backends" and header.name in EARLY_FILES) or header.match("generated/config.hpp")
        return None if early else f"{file.name} comes before the core, and includes nothing of it"
    same_engine = file.parts[2] in ENGINES and file.parts[:3] == header.parts[:3]
    if same_engine and engine_level(header) > engine_level(file):
        return f"the parts of this engine are, from the lowest, {', '.join(ENGINE_PARTS[file.parts[2]])}"
    if level in [*UNDER_BACKENDS, "backends", "generated"] and not header.match("generated/backends.hpp"):
        return None
    return f"back ends stand on {', '.join(UNDER_BACKENDS)} only"


def core_fault(file: PurePosixPath, header: PurePosixPath) -> str | None:
    own, level = file.parts[1], header.parts[1]
    levels = [*LEVELS, *LIBRARIES, MPI_UMBRELLA]
    if own not in levels:
        return f"{own} is not a level"
    if level == "backends":
        # A container's policy brings a walker for each engine.
        walker = own in LIBRARIES and file.name.endswith("_walker.hpp") and header.parts[2] in ENGINES
        return None if walker else "back ends are reached only through the generated headers"
    if level == "generated":
        circular = header.name == "backends.hpp" and own in UNDER_BACKENDS
        return f"back ends stand on {own}, so it cannot include them" if circular else None
    return None if level in levels[: levels.index(own) + 1] else f"{own} cannot include {level}"


def fault(file: str, header: str) -> str | None:
    """Why `file` may not include `header`, if it may not. Both are named as in an #include."""
    if header == TOOLS_UMBRELLA:
        return "it is for programs; include heddle/tools/interface.hpp"
    if header.startswith("heddle/"):
        file = f"heddle/{UMBRELLA}" if file == TOOLS_UMBRELLA else file
        rule = backend_fault if file.startswith("heddle/backends/") else core_fault
        return rule(PurePosixPath(file), PurePosixPath(header))
    return "the library includes only <heddle/...> and system headers" if header.endswith(".hpp") else None


def library_includes() -> dict[str, list[str]]:
    roots = {"heddle": "core/heddle", **{f"heddle/{folder}": folder for folder in ["backends", *LIBRARIES]}}
    return {
        f"{prefix}/{path.relative_to(SOURCE / root).as_posix()}": INCLUDE.findall(path.read_text())
        for prefix, root in roots.items()
        for path in sorted((SOURCE / root).rglob("*.[ch]pp"))
    }


class Layers(unittest.TestCase):
    def test_the_library_keeps_the_rules(self) -> None:
        includes = library_includes()
        self.assertIn("heddle/core.hpp", includes)
        faults = [
            f"{file} includes {header}: {reason}"
            for file, headers in includes.items()
            for header in headers
            if (reason := fault(file, header))
        ]
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_only_the_platform_layer_knows_linux(self) -> None:
        folders = ["core", "backends", "compat", *LIBRARIES]
        files = (path for folder in folders for path in (SOURCE / folder).rglob("*.[ch]pp"))
        knowing = {path.relative_to(SOURCE).as_posix() for path in files if LINUX.search(path.read_text())}
        self.assertEqual(knowing, {f"core/heddle/{file}" for file in PLATFORM_LAYER})

    def test_no_headers_include_each_other(self) -> None:
        graphlib.TopologicalSorter(library_includes()).prepare()

    def test_the_rules_catch_each_kind_of_breach(self) -> None:
        for file, header in [
            ("heddle/base/a.hpp", "heddle/space/b.hpp"),
            ("heddle/machine/a.cpp", "heddle/space/b.hpp"),
            ("heddle/space/a.hpp", "heddle/tools/b.hpp"),
            ("heddle/tools/a.cpp", "heddle/memory/b.hpp"),
            ("heddle/memory/a.cpp", "heddle/runtime/b.hpp"),
            ("heddle/layout/a.hpp", "heddle/view/b.hpp"),
            ("heddle/tools/a.cpp", "heddle/space/tools.hpp"),
            ("heddle/view/a.cpp", "heddle/core.hpp"),
            ("heddle/view/a.hpp", "heddle/compat/b.hpp"),
            ("heddle/view/a.hpp", "../copy/b.hpp"),
            ("heddle/core.hpp", "heddle/backends/serial/backend.hpp"),
            ("heddle/core.hpp", "heddle/containers/b.hpp"),
            ("heddle/core.hpp", "heddle/graph/b.hpp"),
            ("heddle/containers/a.hpp", "heddle/algorithms/b.hpp"),
            ("heddle/algorithms/a.hpp", "heddle/mpi/b.hpp"),
            ("heddle/algorithms/a.hpp", "heddle/compat/b.hpp"),
            ("heddle/algorithms/a.hpp", "heddle/backends/host/b.hpp"),
            ("heddle/backends/host/a.hpp", "heddle/containers/b.hpp"),
            ("heddle/containers/a.hpp", "heddle/backends/host/b.hpp"),
            ("heddle/containers/a_walker.hpp", "heddle/backends/cuda/b.hpp"),
            ("heddle/space/a.cpp", "heddle/generated/backends.hpp"),
            ("heddle/backends/host/a.hpp", "heddle/view/b.hpp"),
            ("heddle/backends/host/teams/a.hpp", "heddle/backends/host/drivers/b.hpp"),
            ("heddle/backends/gpu/a.hpp", "heddle/backends/gpu/kernels/b.hpp"),
            ("heddle/backends/gpu/kernels/a.hpp", "heddle/backends/gpu/backend.hpp"),
            ("heddle/backends/serial/forward.hpp", "heddle/base/macros.hpp"),
            ("heddle/backends/serial/primitives.hpp", "heddle/backends/host/engine.hpp"),
        ]:
            with self.subTest(file=file, header=header):
                self.assertIsNotNone(fault(file, header))


if __name__ == "__main__":
    unittest.main()
