#!/usr/bin/env python3
"""Times the sparse and the linear sum of sparse.cpp in Heddle and in Taichi, taking turns, on the same threads.

Needs `pip install taichi`. Exits 1 if Heddle misses a target, and 2 if a side does not run or gives a wrong sum.
"""

import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

EDGE = 256
LENGTH = 128 << 20
BLOCK_EDGES = (8, 16, 32)  # Taichi is given each, and its best counts.


@dataclass(frozen=True)
class Case:
    name: str
    count: int
    gain_over_atomics: float  # What Taichi's authors reported for their own scratch reductions on a CPU.


CASES = (Case("sparse", EDGE**3, 53), Case("linear", LENGTH, 22))


def give_up(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def heddle_ms(program: str, benchmark: str, threads: int, seconds: float) -> float:
    flags = [f"--benchmark_filter=^{benchmark}/memory", f"--benchmark_min_time={seconds}", "--benchmark_format=json"]
    environment = {**os.environ, "HEDDLE_NUM_THREADS": str(threads)}
    try:
        output = subprocess.run([program, *flags], env=environment, capture_output=True, text=True, check=True).stdout
        (result,) = json.loads(output)["benchmarks"]
    except (OSError, subprocess.CalledProcessError, ValueError, KeyError) as error:
        give_up(f"{program} did not run {benchmark}: {error}")
    if result.get("error_occurred"):
        give_up(f"{benchmark}: {result['error_message']}")
    return float(result["real_time"]) / 1e6


def start_taichi(threads: int) -> Any:
    os.environ["TI_SKIP_VERSION_CHECK"] = "ON"  # It would report to its makers.
    try:
        ti = importlib.import_module("taichi")
    except ImportError as error:
        give_up(f"cannot import Taichi ({error}); run `pip install taichi`")
    ti.init(arch=ti.cpu, cpu_max_num_threads=threads, offline_cache=False)
    return ti


def taichi_sum(ti: Any, block_edge: int | None) -> Callable[[], float]:
    """A function that sums the benchmark's values: those of the sparse grid, or with no edge those of the line."""
    values, total = ti.field(ti.f32), ti.field(ti.f32, shape=())
    if block_edge is None:
        ti.root.dense(ti.i, LENGTH).place(values)
        box = [(0, LENGTH)]
    else:
        ti.root.pointer(ti.ijk, 2 * EDGE // block_edge).dense(ti.ijk, block_edge).place(values)
        box = [(EDGE // 2, 3 * EDGE // 2)] * 3
    last = len(box) - 1

    # Taichi takes a kernel's `-> None` for the type of a value to return, so these two have no annotations.
    def fill():  # type: ignore[no-untyped-def]
        for cell in ti.grouped(ti.ndrange(*box)):
            values[cell] = ti.select(cell[last] % 16 == 0, 1.0, 0.0)

    def add():  # type: ignore[no-untyped-def]
        total[None] = 0.0
        for cell in ti.grouped(values):
            total[None] += values[cell]

    ti.kernel(fill)()
    add_kernel = ti.kernel(add)

    def run() -> float:
        add_kernel()
        return float(total[None])

    return run


def taichi_ms(run: Callable[[], float], count: int, seconds: float) -> float:
    if 16 * run() != count:  # This also compiles the kernel.
        give_up("Taichi's sum is wrong")
    runs, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds or runs == 0:
        run()
        runs += 1
    return 1e3 * elapsed / runs


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", help="heddle_benchmarks, from a build for the host")
    parser.add_argument("--threads", type=positive, default=len(os.sched_getaffinity(0)), help="default: every core")
    parser.add_argument("--rounds", type=positive, default=5, help="turns; the median counts (default: 5)")
    parser.add_argument("--seconds", type=float, default=0.2, help="the least for each timing (default: 0.2)")
    args = parser.parse_args()

    ti = start_taichi(args.threads)
    met = True
    for case in CASES:
        peers = {edge: taichi_sum(ti, edge) for edge in (BLOCK_EDGES if case.name == "sparse" else [None])}
        times: dict[str, list[float]] = {}
        for _ in range(args.rounds):
            for way in ("scratch", "atomic"):
                ours = heddle_ms(args.benchmarks, f"{case.name}_sum_{way}", args.threads, args.seconds)
                times.setdefault(f"Heddle, {way}", []).append(ours)
            for edge, run in peers.items():
                name = f"Taichi, blocks of {edge}^3" if edge else "Taichi"
                times.setdefault(name, []).append(taichi_ms(run, case.count, args.seconds))

        print(f"\n{case.name} sum of {case.count:,} floats on {args.threads} threads")
        median = {name: statistics.median(ms) for name, ms in times.items()}
        for name, ms in times.items():
            print(f"  {name:<24}{median[name]:10.2f} ms   ({min(ms):.2f} to {max(ms):.2f})")
        over_atomics = median["Heddle, atomic"] / median["Heddle, scratch"]
        over_taichi = min(ms for name, ms in median.items() if name.startswith("Taichi")) / median["Heddle, scratch"]
        print(f"  scratch is {over_atomics:.1f}x as fast as atomics (target: {case.gain_over_atomics}x)")
        print(f"  and {over_taichi:.2f}x as fast as Taichi (target: above 1x)")
        met = met and over_atomics >= case.gain_over_atomics and over_taichi > 1
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
