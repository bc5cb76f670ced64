#!/usr/bin/env python3
"""Runs heddle_gate under callgrind, and prints the instructions that each hot path takes for an element.

Exits 1 if Heddle takes over 2% more than the plain loop and its allowance, and 2 if the counts cannot be had.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ALLOWED_PERCENT = 2
SPACES = ("Serial", "OpenMP")
SETTINGS = "HEDDLE_|KOKKOS_|OMP_|HWLOC_"
MACHINE = "package:1 l3:1(size=33554432) l2:1(size=524288) l1d:1(size=32768) core:1 pu:1"
"""Caches decide the blocks of fills and scans, so every machine poses as this one."""

Counts = dict[str, dict[str, float]]
"""For each case, the instructions for an element: "plain", each space, and the "allowance"."""


class NoCounts(Exception):
    pass


def read_counts(dumps: list[str]) -> Counts:
    counts: Counts = {}
    for dump in dumps:
        title = re.search(r"^desc: Trigger: Client Request: (\S+) (\S+) (\d+) (\d+)$", dump, re.MULTILINE)
        total = re.search(r"^totals: (\d+)$", dump, re.MULTILINE)
        if title:
            sides = counts.setdefault(title[1], {"allowance": int(title[4])})
            sides[title[2]] = int(total[1]) / int(title[3]) if total else 0
    if not counts:
        raise NoCounts("callgrind counted no case")
    for case, sides in counts.items():
        for side in ("plain", *SPACES):
            if not sides.get(side):
                raise NoCounts(f"{case}: the {side} count is missing or zero")
    return counts


def run_callgrind(program: str, folder: Path) -> list[str]:
    """The text of each dump, in order."""
    # Heddle's own settings could change its paths, and binding at the start keeps the loader out of the counts.
    environment = {name: value for name, value in os.environ.items() if not re.match(SETTINGS, name)}
    environment |= {"LD_BIND_NOW": "1", "OMP_NUM_THREADS": "1", "HWLOC_SYNTHETIC": MACHINE}
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("callgrind.out*"):
        old.unlink()
    command = ["valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", "--callgrind-out-file=callgrind.out"]
    status = subprocess.run([*command, Path(program).resolve()], cwd=folder, env=environment, check=False).returncode
    if status != 0:
        raise NoCounts(f"{program} ended with status {status}")
    return [path.read_text() for path in sorted(folder.glob("callgrind.out.*"), key=lambda path: int(path.suffix[1:]))]


def judge(counts: Counts) -> tuple[list[str], bool]:
    """The lines of the table, and whether every case passes."""
    lines = [f"{'Instructions for an element':28}{'plain':>9}" + "".join(f"{space:>19}" for space in SPACES)]
    passed = True
    for case, sides in counts.items():
        excess = {space: 100 * (sides[space] / sides["plain"] - 1) for space in SPACES}
        most = sides["plain"] * (1 + ALLOWED_PERCENT / 100) + sides["allowance"]
        within = all(sides[space] <= most for space in SPACES)
        passed &= within
        cells = "".join(f"{sides[space]:10.3f}{excess[space]:+8.1f}%" for space in SPACES)
        remark = f"  allowed {sides['allowance']:g} more" if sides["allowance"] else ""
        lines.append(f"{case:28}{sides['plain']:9.3f}{cells}" + (remark if within else f"  FAILED: over {most:.3f}"))
    return lines, passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="heddle_gate")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the dumps here, for callgrind_annotate")
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            counts = read_counts(run_callgrind(args.program, args.keep or Path(scratch)))
    except (NoCounts, OSError) as error:
        print(f"cannot count instructions: {error}", file=sys.stderr)
        return 2
    lines, passed = judge(counts)
    print("\n".join(lines))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
