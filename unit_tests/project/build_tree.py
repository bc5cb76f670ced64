"""The build tree under test, as CMake describes it in the file that HEDDLE_BUILD_SETTINGS names."""

import configparser
import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

_parser = configparser.ConfigParser(interpolation=None)
_parser.read_string(Path(os.environ["HEDDLE_BUILD_SETTINGS"]).read_text())
_settings = _parser["build"]

SOURCE = Path(__file__).resolve().parents[2]
DIRECTORY = Path(_settings["directory"])
CONFIGURATION = _settings["configuration"]
CMAKE = _settings["cmake"]
COMPILER = _settings["compiler"]
NVCC = _settings["nvcc"]
FLAGS = _settings["flags"]
BACKENDS = _settings["backends"].split(";")
INTERPRETER = _settings.getboolean("interpreter", False)
BACKEND_FOLDERS = _settings["backend_folders"].split(";")
INCLUDE_DIRS = list(dict.fromkeys(Path(entry) for entry in _settings["include_dirs"].split(";") if entry))
MPI_FLAGS = [f"-isystem{entry}" for entry in _settings.get("mpi_include_dirs", "").split(";") if entry]
CONTAINERS = (
    "bitset crs dual_view dyn_rank_view dynamic_view hash memory_pool offset_view scatter_view simd sparse_grid "
    "unordered_map work_graph_policy"
)
ALGORITHMS = "bin_sort nested_sort random sort standard"

Result = subprocess.CompletedProcess[str]


def run(*command: str | Path, stdin: str = "", **environment: str) -> Result:
    """Runs a command with messages in English; its standard error joins its output."""
    return subprocess.run(
        command,
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "LC_ALL": "C", **environment},
        check=False,
    )


def run_compiler(
    *arguments: str | Path, stdin: str = "", compiler: str = COMPILER, first: Sequence[str] = ()
) -> Result:
    """Runs the compiler as a user of this build would. The flags in `first` come before its folders of headers."""
    folders = [f"-I{folder}" for folder in INCLUDE_DIRS]
    openmp = shlex.split(_settings["openmp_flags"])
    if openmp and compiler != COMPILER:
        openmp = ["-fopenmp"]  # Intel's has a flag of its own.
    return run(compiler, "-std=c++20", *openmp, *first, *folders, *arguments, stdin=stdin)


def headers_for_programs() -> list[str]:
    """The headers that a program may include, as an #include names them."""
    names = ["heddle/core.hpp", "heddle/space/tools.hpp", "heddle/interop/mdspan.hpp", "heddle/memory/bad_alloc.hpp"]
    names.append("heddle/graph/graph.hpp")
    names += [f"heddle/containers/{name}.hpp" for name in CONTAINERS.split()]
    names += [f"heddle/algorithms/{name}.hpp" for name in ALGORITHMS.split()]
    if (DIRECTORY / "include/heddle/mpi").exists():
        names.append("heddle/mpi.hpp")
    return names + sorted(path.name for path in (SOURCE / "compat/include").glob("*.hpp"))


def includes(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)
