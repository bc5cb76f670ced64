#!/usr/bin/env python3
"""Compiles cuda_kernels.cpp for sm_90, and prints what ptxas gives each of Heddle's kernels and its plain twin.

Exits 1 if a kernel of Heddle's spills more, has a launch bound, or takes too many registers; 2 if there is no report.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# Each quarter of an sm_90 multiprocessor has 512 registers for each lane, given out in steps, and holds up to 16 warps.
LANE_REGISTERS, STEP, MOST_WARPS = 512, 8, 16


class NoReport(Exception):
    pass


@dataclass(frozen=True)
class Resources:
    registers: int
    local_bytes: int  # The stack frame, which holds the spills.
    spill_bytes: int
    bounded: bool


Pairs = dict[str, tuple[Resources, Resources]]
"""For each body, the plain kernel and Heddle's."""


def read_pairs(ptx: str, report: str) -> Pairs:
    heads = dict(re.findall(r"\.entry (\S+)\((.*?)\{", ptx, re.DOTALL))
    kernels: dict[str, dict[bool, Resources]] = {}
    pattern = r"Compiling entry function '(\S+)'.*?(\d+) bytes stack frame, (\d+) bytes spill stores.*?Used (\d+) reg"
    for symbol, stack, spills, registers in re.findall(pattern, report, re.DOTALL):
        if mangled := re.search(r"6paired(\d+)(\w+)", symbol):
            bounded = re.search(r"\.(maxntid|reqntid|minnctapersm|maxnreg)", heads[symbol]) is not None
            sides = kernels.setdefault(mangled[2][: int(mangled[1])], {})
            sides[not symbol.startswith("_ZN6heddle")] = Resources(int(registers), int(stack), int(spills), bounded)
    if not kernels:
        raise NoReport("ptxas reported no kernel")
    for body, sides in kernels.items():
        if len(sides) != 2 or not all(side.registers for side in sides.values()):
            raise NoReport(f"{body}: one kernel of the pair is missing, or has no registers")
    return {body: (sides[True], sides[False]) for body, sides in sorted(kernels.items())}


def allowed_registers(plain: int) -> int:
    """As many as leave room for the plain kernel's warps, or else one step more than it takes."""
    given = -(-plain // STEP) * STEP
    warps = min(MOST_WARPS, LANE_REGISTERS // given)
    return max(LANE_REGISTERS // warps // STEP * STEP, given + STEP)


def faults(plain: Resources, own: Resources) -> list[str]:
    most = allowed_registers(plain.registers)
    checks = {
        "a launch bound that nobody asked for": own.bounded,
        "spills": own.spill_bytes > plain.spill_bytes,
        "local memory": own.local_bytes > plain.local_bytes and own.spill_bytes <= plain.spill_bytes,
        f"over {most} registers": own.registers > most,
    }
    return [fault for fault, found in checks.items() if found]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise NoReport(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder that is configured for CUDA; nvcc must be on the PATH")
    includes = f"-I{ROOT / 'core'}", f"-I{parser.parse_args().build / 'include'}"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            ptx = Path(scratch, "kernels.ptx")
            flags = "-DHEDDLE_DETAIL_NVCC=compute_90", "-O3", "-DNDEBUG", *includes
            run(ROOT / "bin/heddle-nvcc", "g++", *flags, "-ptx", HERE / "cuda_kernels.cpp", "-o", ptx)
            pairs = read_pairs(ptx.read_text(), run("ptxas", "-v", "-arch=sm_90", ptx, "-o", f"{ptx}.cubin"))
    except (NoReport, OSError) as error:
        print(f"cannot count registers: {error}", file=sys.stderr)
        return 2

    print(f"{'':18}{'Registers':>16}{'Bytes spilt':>16}\n{'':18}" + f"{'plain':>8}{'Heddle':>8}" * 2)
    for body, (plain, own) in pairs.items():
        found = faults(plain, own)
        numbers = f"{plain.registers:8}{own.registers:8}{plain.spill_bytes:8}{own.spill_bytes:8}"
        print(f"{body:18}{numbers}" + (f"  FAILED: {', '.join(found)}" if found else ""))
    return 1 if any(faults(*pair) for pair in pairs.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
