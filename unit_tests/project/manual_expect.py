"""Runs a program of the manual, and checks it against the lines `prints TEXT` and `fails TEXT` of a file."""

import subprocess
import sys
from pathlib import Path


def find_fault(command: list[str], expected: Path) -> str | None:
    marks = [line.partition(" ") for line in expected.read_text(encoding="utf-8").splitlines()]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    print(result.stdout)
    if (result.returncode != 0) != any(mark == "fails" for mark, _, _ in marks):
        return f"it ends with the status {result.returncode}"
    missing = [text for _, _, text in marks if text not in result.stdout]
    return f"it does not print {missing}" if missing else None


if __name__ == "__main__":
    if fault := find_fault(sys.argv[2:], Path(sys.argv[1])):
        sys.exit(f"{sys.argv[-1]}: {fault}")
