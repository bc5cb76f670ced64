#!/usr/bin/env python3
"""Run heddle_many_cores under valgrind's memory trace, and count what each launch costs on that many threads.

Each thread is taken to have a cache of its own that never fills. A line crosses when a thread uses it after another
wrote it. The counts include the OpenMP runtime, and need no more than one core. Exits 2 if they cannot be had.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

LINE_BYTES = 64
CALLER = 1


@dataclass
class Cost:
    instructions: int = 0  # Of the caller, with its own share of the iterations.
    to_caller: int = 0
    crossings: int = 0


def count(trace: Iterable[str]) -> dict[str, Cost]:
    costs: dict[str, Cost] = {}
    holders: dict[int, set[int]] = {}  # The threads that have each line since it was last written.
    cost, thread = Cost(), CALLER
    for text in trace:
        if text.startswith("I "):
            cost.instructions += thread == CALLER
        elif text.startswith((" L ", " S ", " M ")):
            line = int(text[3 : text.index(",")], 16) // LINE_BYTES
            if line in holders and thread not in holders[line]:
                holders[line].add(thread)
                cost.crossings += 1
                cost.to_caller += thread == CALLER
            if text[1] != "L":
                holders[line] = {thread}
        elif switch := re.search(r"SCHED\[(\d+)\]: +acquired lock", text):
            thread = int(switch[1])
        elif text.startswith("begin "):
            cost = costs[text.split()[1]] = Cost()
        elif text == "end\n":
            cost = Cost()
    return costs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="heddle_many_cores, built without AVX-512")
    parser.add_argument("--threads", type=int, default=128)
    args = parser.parse_args()
    settings = {"OMP_NUM_THREADS": str(args.threads), "OMP_WAIT_POLICY": "passive", "OMP_PROC_BIND": "false"}
    settings |= {"HEDDLE_ALWAYS_FORK": "1", "LD_BIND_NOW": "1"}
    command = ["valgrind", "--tool=lackey", "--trace-mem=yes", "--trace-sched=yes", "--fair-sched=yes"]
    try:
        with subprocess.Popen(
            [*command, args.program.absolute()], env=os.environ | settings, stderr=subprocess.PIPE, text=True
        ) as run:
            costs = count(run.stderr or ())
    except OSError as error:
        print(f"cannot count: {error}", file=sys.stderr)
        return 2
    if run.returncode != 0 or not costs:
        print(f"{args.program} ended with status {run.returncode}, after {len(costs)} launches", file=sys.stderr)
        return 2
    print(f"{'launch':24}{'instructions of the caller':>28}{'lines to the caller':>22}{'lines in all':>15}")
    for name, cost in costs.items():
        print(f"{name:24}{cost.instructions:28}{cost.to_caller:22}{cost.crossings:15}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
