"""Times one job on two libraries in turns, and says how much faster the first is."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

Side = TypeVar("Side")
Sample = TypeVar("Sample")


class ComparisonError(Exception):
    """A side did not build or run, or gave no usable time."""


@dataclass
class Run:
    output: str
    seconds: float
    processor_seconds: float


def run(command: Sequence[str | Path], folder: Path | None = None, given: bytes = b"") -> Run:
    """Runs a command on the input `given`, with its threads bound to cores unless the environment says otherwise."""
    environment = {"OMP_PROC_BIND": "spread", "OMP_PLACES": "cores", **os.environ, "CCACHE_DISABLE": "1"}
    with TemporaryFile() as source, TemporaryFile() as output, TemporaryFile() as errors:
        source.write(given)
        source.seek(0)
        start = time.perf_counter()
        try:
            child = subprocess.Popen(command, cwd=folder, env=environment, stdin=source, stdout=output, stderr=errors)
        except OSError as error:
            raise ComparisonError(f"cannot run {command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        text, complaints = (file.read().decode(errors="replace") for file in (output, errors))
    if child.returncode != 0:
        words = " ".join(map(str, command))
        raise ComparisonError(f"{text[-2000:]}{complaints[-4000:]}{words} ended with status {child.returncode}")
    return Run(text, seconds, usage.ru_utime + usage.ru_stime)


def alternate(
    sample: Callable[[Side], Sample], sides: Sequence[Side], rounds: int
) -> tuple[list[Sample], list[Sample]]:
    """Samples both sides in each round. They take turns to go first."""
    samples: tuple[list[Sample], list[Sample]] = ([], [])
    for number in range(rounds):
        for side in (number % 2, 1 - number % 2):
            samples[side].append(sample(sides[side]))
    return samples


@dataclass
class Result:
    """The seconds of each round, on Heddle and on Kokkos."""

    name: str
    heddle: list[float]
    kokkos: list[float]

    def __post_init__(self) -> None:
        if not all(0 < seconds < math.inf for seconds in self.heddle + self.kokkos):
            raise ComparisonError(f"{self.name} has no time on one side")

    @property
    def speedup(self) -> float:
        """The ratio of the best rounds, since noise only adds time."""
        return min(self.kokkos) / min(self.heddle)

    @property
    def ratios(self) -> list[float]:
        return [kokkos / heddle for heddle, kokkos in zip(self.heddle, self.kokkos, strict=True)]

    def cells(self) -> list[str]:
        """Heddle's time, Kokkos' time, the speed-up, and the range of the speed-ups of single rounds."""
        spread = f"{min(self.ratios):.2f} to {max(self.ratios):.2f}"
        return [duration(min(self.heddle)), duration(min(self.kokkos)), f"{self.speedup:.2f}", spread]


HEADINGS = ["Heddle", "Kokkos", "Speed-up", "Range"]


def duration(seconds: float) -> str:
    seconds = float(f"{seconds:.3g}")
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((pair for pair in units if seconds >= pair[0]), (1e-9, "ns"))
    return f"{seconds / size:g} {unit}"


def print_row(*cells: str) -> None:
    """Prints a row of a Markdown table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headings(*cells: str) -> None:
    print_row(*cells)
    print(f"|{'---|' * len(cells)}")


def positive(text: str) -> int:
    """A type of argument for argparse."""
    if (number := int(text)) < 1:
        raise ValueError
    return number
