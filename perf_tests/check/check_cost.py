#!/usr/bin/env python3
"""Measures what Check costs beside Serial, in time and in peak memory, at one size and at ten times that.

Takes cost.cpp as built with Check and as built without. Exits 1 if a limit is passed, and 2 if a program fails.
"""

import argparse
import subprocess
import sys

KERNELS = ["triad", "stencil1d", "stencil2d", "stencil3d"]
MOST_TIME, MOST_MEMORY = 20, 10
MOST_GROWTH = 15  # At ten times the size, with room for the caches.


def measure(program: str, kernel: str, elements: int) -> tuple[float, float]:
    """The seconds of a launch, and the peak MiB."""
    try:
        run = subprocess.run([program, kernel, str(elements)], stdout=subprocess.PIPE, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{program} failed on {kernel}: {error}", file=sys.stderr)
        sys.exit(2)
    seconds, kib = run.stdout.split()
    return float(seconds), float(kib) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checked", help="heddle_check_cost from a build with Check")
    parser.add_argument("serial", help="heddle_check_cost from a build without it")
    parser.add_argument("--elements", type=int, default=3_000_000, help="the smaller size (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest counts (default: %(default)s)")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")

    misses = []
    print("kernel     elements  ns each  x time  x memory")
    for kernel in KERNELS:
        costs = []
        for elements in (args.elements, 10 * args.elements):
            runs = [
                [measure(side, kernel, elements) for side in (args.checked, args.serial)] for _ in range(args.rounds)
            ]
            checked, serial = (min(side) for side in zip(*runs, strict=True))
            time, memory = checked[0] / serial[0], checked[1] / serial[1]
            print(f"{kernel:9} {elements:9} {checked[0] / elements * 1e9:8.1f} {time:7.1f} {memory:9.1f}", flush=True)
            if time > MOST_TIME or memory > MOST_MEMORY:
                misses.append(f"{kernel} at {elements} elements costs too much")
            costs.append(checked)
        if any(large > MOST_GROWTH * small for small, large in zip(*costs, strict=True)):
            misses.append(f"{kernel} grows faster than its size")
    print("\n".join(misses) or "All within the limits")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
