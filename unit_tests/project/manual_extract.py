"""Writes the manual's C++ as sources for one build, and prints the names of its tests as a CMake list.

    manual_extract.py FOLDER --known OPTION... --on OPTION...

A program gets a file of its own, and a block that must be refused gets none. All others share fragments.cpp.
"""

import argparse
import re
from pathlib import Path

from manual_blocks import MARKS, Block, code_of, pages, tested_code

INCLUDE = re.compile(r"^ *#include .*$", re.MULTILINE)


def located(block: Block, code: str) -> str:
    """The code, so that messages point into the page, or into `app.cpp` if that is what the page shows."""
    if any("app.cpp" in output.code for output in block.outputs):
        return f'#line 1 "app.cpp"\n{code}'
    return f'#line {block.line} "{block.page}"\n{code}'


def faults(block: Block, known: set[str]) -> list[str]:
    """As #error, so that a mistake in a page stops only the manual's targets, and not the configure."""
    found = [f"the mark '{name}' is not known" for name, _ in block.marks if name not in MARKS]
    found += [f"there is no option Heddle_ENABLE_{name}" for name in sorted(block.needs - known)]
    if not block.is_program and (block.marked("prints") or block.marked("fails")):
        found.append("only a block with a main function is run")
    if block.outputs and not block.is_program and not block.marked("refused"):
        found.append("only a program or a refused block has an output")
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

    def is_built(block: Block) -> bool:
        # nvcc is slow, so it gets only what no other build can take.
        return block.needs <= on and bool(block.needs & {"CUDA", "INTERPRETER"}) == ("CUDA" in on)

    blocks = [block for page in pages() for block in code_of(page)]
    errors = [fault for block in blocks for fault in faults(block, known)]
    pieces = [block for block in blocks if is_built(block) and not block.is_program and not block.marked("refused")]
    write(arguments.folder / "fragments.cpp", "".join(errors) + fragments(pieces))

    tests = {name: block for name, block in tested_code().items() if is_built(block)}
    for name, block in tests.items():
        if block.is_program:
            write(arguments.folder / f"{name}.cpp", located(block, block.code))
    print(";".join(name if block.is_program else f"refused:{name}" for name, block in tests.items()), end="")


if __name__ == "__main__":
    main()
