"""Builds the benchmarks of two git revisions, and runs them in turns. The working tree is never touched."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import results
from .results import CannotCompare, Results, Row
from .text import printable

TARGET = "heddle_benchmarks"
OPTIONS = ("-DCMAKE_BUILD_TYPE=Release", "-DHeddle_ENABLE_BENCHMARKS=ON", "-DHeddle_ENABLE_NATIVE_ARCH=ON")


class Progress:
    """One line that is rewritten on a terminal; elsewhere, a line for each stage and every ten seconds."""

    def __init__(self) -> None:
        self.stage, self.shown_at = "", 0.0

    def show(self, stage: str, detail: str = "") -> None:
        line = printable(f"{stage}: {detail}" if detail else stage)
        if sys.stderr.isatty():
            start = "\n" if self.stage not in ("", stage) else "\r"
            print(f"{start}{line[: shutil.get_terminal_size().columns - 1]}\033[K", end="", file=sys.stderr, flush=True)
        elif stage != self.stage or time.monotonic() > self.shown_at + 10:
            print(line, file=sys.stderr, flush=True)
            self.shown_at = time.monotonic()
        self.stage = stage

    def end(self) -> None:
        if self.stage and sys.stderr.isatty():
            print(file=sys.stderr)
        self.stage = ""


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise CannotCompare(f"cannot run {command[0]}: {error.strerror}") from error


def run_or_stop(purpose: str, *command: str | Path) -> str:
    done = run(*command)
    if done.returncode != 0:
        raise CannotCompare(f"cannot {purpose}: {' '.join(done.stderr.split())}")
    return done.stdout


def resolve(repository: Path, revision: str) -> str:
    done = run(
        "git", "-C", repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )
    if done.returncode != 0:
        why = f" ({done.stderr.strip()})" if done.stderr.strip() else ""
        raise CannotCompare(f"cannot read {revision}: it is neither a file nor a revision of {repository}{why}")
    return done.stdout.strip()


@dataclass
class Side:
    """A revision, and the rows that its benchmarks have given so far."""

    revision: str
    commit: str
    program: Path = Path()
    names: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    context: Row = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)

    @property
    def label(self) -> str:
        return self.revision if self.commit.startswith(self.revision) else f"{self.revision} ({self.commit[:7]})"

    def build(self, repository: Path, work: Path, options: Sequence[str], progress: Progress) -> None:
        """A commit that was built before with the same settings is not built again."""
        settings = json.dumps([*options, os.environ.get("CXX"), os.environ.get("CXXFLAGS")])
        folder = work / f"{self.commit[:12]}-{hashlib.sha256(settings.encode()).hexdigest()[:8]}"
        source, build, log = folder / "source", folder / "build", folder / "build.log"
        stage = f"Building {self.label}"
        progress.show(stage)
        if not source.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                archive, unpacked = Path(scratch, "source.tar"), Path(scratch, "source")
                run_or_stop(f"export {self.label}", "git", "-C", repository, "archive", "-o", archive, self.commit)
                unpacked.mkdir()
                run_or_stop(f"unpack {self.label}", "tar", "-xf", archive, "-C", unpacked)
                unpacked.rename(source)

        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        run_or_stop("run cmake", "cmake", "--version")
        with log.open("w", encoding="utf-8") as out:
            for arguments in (
                ["-S", str(source), "-B", str(build), *OPTIONS, *options],
                ["--build", str(build), "--target", TARGET, "--parallel", jobs],
            ):
                with subprocess.Popen(
                    ["cmake", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
                ) as cmake:
                    for line in cmake.stdout or ():
                        out.write(line)
                        if step := re.match(r"\[ *(\d+%|\d+/\d+)\]", line):
                            progress.show(stage, step[1])
                if cmake.returncode != 0:
                    raise CannotCompare(f"cannot build {TARGET} of {self.label}; the reason is in {log}")
        self.program = build / "perf_tests" / TARGET
        listed = run_or_stop(f"list the cases of {self.label}", self.program, "--benchmark_list_tests=true")
        self.names = listed.splitlines()

    def run_case(self, name: str, seconds: float) -> None:
        """In a process of its own, so that the runs also differ in where their memory lies."""
        pattern = re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", name)
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out.json")
            flags = f"--benchmark_filter=^{pattern}$", f"--benchmark_min_time={seconds}", f"--benchmark_out={out}"
            done = run(self.program, *flags)
            try:
                document = json.loads(out.read_bytes())
                rows, self.context = document["benchmarks"], document["context"]
            except (OSError, ValueError, KeyError):
                rows = []
        if not rows or (done.returncode != 0 and not any(row.get("error_occurred") for row in rows)):
            last_words = done.stderr.strip().rpartition("\n")[2]
            reason = f"{TARGET} ended with status {done.returncode}. {last_words}".strip()
            rows = [{"name": name, "run_type": "iteration", "error_occurred": True, "error_message": reason}]
        if any(row.get("error_occurred") for row in rows):
            self.failed.add(name)
        self.rows += rows

    def document(self) -> Row:
        return {"context": self.context, "benchmarks": self.rows}

    def results(self, metric: str) -> Results:
        return results.parse(self.label, self.document(), metric)


def run_in_turns(
    sides: Sequence[Side], names: Sequence[str], rounds: int, seconds: float, stage: str, progress: Progress
) -> None:
    """The two runs of a case are back to back, and who goes first changes, so that drift falls on both alike."""
    start = time.monotonic()
    for round_number in range(rounds):
        for number, name in enumerate(names):
            done = round_number * len(names) + number
            left = (time.monotonic() - start) * (rounds * len(names) - done) / done if done else 0
            detail = f"case {number + 1} of {len(names)}, " + (f"about {left:.0f} s left, " if done else "") + name
            progress.show(f"{stage} {round_number + 1} of {rounds}", detail)
            paired = all(name in side.names for side in sides)
            for side in sides[:: -1 if round_number % 2 else 1]:
                if name in side.names and name not in side.failed and (paired or round_number == 0):
                    side.run_case(name, seconds)
