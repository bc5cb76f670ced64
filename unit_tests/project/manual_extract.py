"""Writes the manual's C++ as sources for one build, and prints the names of its programs as a CMake list.

    manual_extract.py FOLDER --known OPTION... --on OPTION...

A program gets a file of its own, and one of what it must print. All other blocks share fragments.cpp.
"""

import argparse
import re
from pathlib import Path

from manual_blocks import MARKS, Block, blocks_of, pages

INCLUDE = re.compile(r"^ *#include .*$", re.MULTILINE)


def located(block: Block, code: str) -> str:
    """The code, so that the compiler's messages point into the page."""
    return f'#line {block.line} "{block.page}"\n{code}'


def faults(block: Block, known: set[str]) -> list[str]:
    """As #error, so that a slip in a page stops only the manual's targets, and not the configure."""
    found = [f"the mark '{name}' is not known" for name, _ in block.marks if name not in MARKS]
    found += [f"there is no option Heddle_ENABLE_{name}" for name in sorted(block.needs - known)]
    if not block.is_program and (block.marked("prints") or block.marked("fails")):
        found.append("only a block with a main function is run")
    return [located(block, f'#error "{fault}; see docs/developing.md"\n') for fault in found]


def fragments(blocks: list[Block]) -> str:
    includes, bodies = ["#include <heddle/core.hpp>"], []
    for number, block in enumerate(blocks):
        given = "\n".join(block.marked("given"))
        includes += INCLUDE.findall(f"{given}\n{block.code}")
        body = INCLUDE.sub("", f"{given}\n{located(block, block.code)}")
        if not block.marked("declarations"):
            body = f"void fragment() {{\n{body}}}\n"
        bodies.append(f"namespace block_{number} {{\nusing namespace heddle;\n{body}}}\n")
    return "\n".join([*dict.fromkeys(includes), *bodies])


def write(path: Path, text: str) -> None:
    """Leaves an equal file alone, so that it is not compiled again."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--known", nargs="*", default=[])
    parser.add_argument("--on", nargs="*", default=[])
    arguments = parser.parse_args()
    known, on = set(arguments.known), set(arguments.on)

    errors, pieces, programs = [], [], []
    for page in pages():
        blocks = [block for block in blocks_of(page) if block.language in ("cpp", "c++") and not block.marked("file")]
        errors += [fault for block in blocks for fault in faults(block, known)]
        # nvcc is slow, so it gets only what no other build can take.
        blocks = [block for block in blocks if block.needs <= on and ("CUDA" in block.needs) == ("CUDA" in on)]
        pieces += [block for block in blocks if not block.is_program]
        for number, block in enumerate((block for block in blocks if block.is_program), 1):
            programs.append(f"{page.stem.lower()}_{number}")
            write(arguments.folder / f"{programs[-1]}.cpp", located(block, block.code))
            expected = [f"{mark} {text}\n" for mark, text in block.marks if mark in ("prints", "fails")]
            write(arguments.folder / f"{programs[-1]}.expected", "".join(expected))
    write(arguments.folder / "fragments.cpp", "".join(errors) + fragments(pieces))
    print(";".join(programs), end="")


if __name__ == "__main__":
    main()
