"""Checks that a file fails to compile with exactly one error, which holds the text after its opening `// error: `."""

import re
import sys
from pathlib import Path

from build_tree import run_compiler

MARK = "// error: "
ERROR = re.compile(r"^\S.*?:\d+(?::\d+)?: (?:fatal )?error: (.*)$", re.MULTILINE)


def find_fault(source: Path) -> str | None:
    first_line = source.read_text().partition("\n")[0]
    expected = first_line.removeprefix(MARK).strip()
    if not first_line.startswith(MARK) or not expected:
        return f"the first line must be `{MARK}<text>`"

    result = run_compiler("-fsyntax-only", source)
    print(result.stdout)
    errors = ERROR.findall(result.stdout)
    if result.returncode == 0:
        return "it compiles"
    if len(errors) != 1:
        return f"it gives {len(errors)} errors, not one"
    if expected not in errors[0]:
        return f"its error lacks `{expected}`"
    return None


if __name__ == "__main__":
    if fault := find_fault(Path(sys.argv[1])):
        sys.exit(f"{sys.argv[1]}: {fault}")
