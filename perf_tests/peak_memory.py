#!/usr/bin/env python3
"""Compares the peak resident memory of one program built against Heddle and against a peer.

Exits 1 if Heddle's build takes more than the allowed share above the peer's, and 2 if either does not run.
"""

import argparse
import os
import subprocess
import sys


def peak_mib(program: str, arguments: list[str]) -> float:
    try:
        child = subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL)
    except OSError as error:
        print(f"cannot run {program}: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        print(f"{program} ended with status {child.returncode}", file=sys.stderr)
        sys.exit(2)
    return usage.ru_maxrss / 1024  # Linux counts KiB.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--percent", type=float, default=5, help="how much more is allowed (default: 5)")
    parser.add_argument("ours", help="the program built against Heddle")
    parser.add_argument("peer", help="the same program built against the peer")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="given to both")
    args = parser.parse_args()

    ours, peer = (peak_mib(program, args.arguments) for program in (args.ours, args.peer))
    excess = 100 * (ours / peer - 1)
    print(f"Heddle {ours:.1f} MiB, peer {peer:.1f} MiB: {excess:+.2f}% (allowed: {args.percent:+g}%)")
    return 0 if excess <= args.percent else 1


if __name__ == "__main__":
    sys.exit(main())
