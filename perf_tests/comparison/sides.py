"""Builds Heddle, and this folder's kernels against one install, and times them."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from rounds import ComparisonError, run

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]


def build(source: Path, folder: Path, *options: str) -> None:
    # A cache from another run may name another compiler or install. What is compiled already is kept if it still fits.
    (folder / "CMakeCache.txt").unlink(missing_ok=True)
    run(["cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", *options])
    run(["cmake", "--build", folder, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))])


def install_heddle(folder: Path) -> Path:
    """Builds this checkout for this processor, and returns the prefix that it is installed in."""
    build(CHECKOUT, folder / "build", "-DHeddle_ENABLE_NATIVE_ARCH=ON")
    run(["cmake", "--install", folder / "build", "--prefix", folder / "prefix"])
    return folder / "prefix"


@dataclass
class Case:
    name: str
    set: str
    description: str


class Side:
    """The kernels, built against the Kokkos package under a prefix."""

    def __init__(self, prefix: Path, folder: Path, flags: str) -> None:
        build(HERE, folder, f"-DLIBRARY_PREFIX={prefix}", f"-DCMAKE_CXX_FLAGS={flags}")
        self.folder, self.program = folder, folder / "heddle_comparison"
        self.version, self.compiler = (folder / "versions").read_text(encoding="utf-8").splitlines()

    def threads(self) -> int:
        return int(run([self.program, "--threads"]).output.split()[-1])

    def cases(self) -> list[Case]:
        return [Case(*line.split("\t")) for line in run([self.program, "--list"]).output.splitlines() if "\t" in line]

    def seconds(self, case: str) -> float:
        """Each case has a process of its own, so that it does not inherit another's heap."""
        for line in run([self.program, case]).output.splitlines():
            if line.startswith(f"{case} "):
                return float(line.split()[1])
        raise ComparisonError(f"{self.program} gave no time for {case}")

    def compile_seconds(self, source: Path, *flags: str) -> float:
        entries = json.loads((self.folder / "compile_commands.json").read_text(encoding="utf-8"))
        entry = next(entry for entry in entries if Path(entry["file"]).resolve() == source)
        command = shlex.split(entry["command"])
        command[command.index("-o") + 1] = "timed.o"  # The build's own object stays as it is.
        return run([*command, *flags], Path(entry["directory"])).processor_seconds
