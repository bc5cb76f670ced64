"""Reads the blocks of code in the README and docs/, with the marks that docs/developing.md describes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
MARKS = {"given", "declarations", "needs", "prints", "fails", "file", "refused", "output", "varies", "checked_by"}
MARK = re.compile(r"<!-- *(\w*):? *(.*?) *-->")
FENCED = re.compile(r"^((?: *<!--[^\n]*-->\n)*)( *)```([^\n]*)\n(.*?)^\2```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str
    marks: list[tuple[str, str]]
    outputs: list["Block"] = field(default_factory=list)  # The later blocks that show what this code prints.

    def marked(self, name: str) -> list[str]:
        return [value for mark, value in self.marks if mark == name]

    @property
    def is_program(self) -> bool:
        return re.search(r"\bint main\(", self.code) is not None

    @property
    def needs(self) -> set[str]:
        """The options that must be on, without their Heddle_ENABLE_."""
        named = {word for value in self.marked("needs") for word in value.upper().split()}
        return named | ({"KOKKOS_COMPAT"} if re.search(r"\bKokkos(::|_)", self.code) else set())

    def pattern_of(self, line: str) -> str:
        """A regular expression for a line of this output. `...` is any text; see also the mark `varies`."""
        words = line.replace("... ", "...").split()  # Clang puts a quotation mark where g++ has a space.
        pattern = r"\s+".join(map(re.escape, words)).replace(re.escape("..."), ".*")
        pattern = pattern.replace("Check", "(?:Check|Cuda)")  # Its name when it poses as CUDA.
        if self.marked("varies"):
            pattern = re.sub(r"\d+(\\\.\d+)?", r"[\\d.]+", re.sub("OpenMP|Host", "[A-Za-z]+", pattern))
        return pattern

    def missing_from(self, printed: str) -> str | None:
        """The first line of this output that is not a whole line of `printed`, in the same order."""
        remaining = iter(printed.splitlines())
        for line in filter(str.strip, self.code.splitlines()):
            pattern = self.pattern_of(line)
            if not any(re.fullmatch(pattern, candidate.strip()) for candidate in remaining):
                return line
        return None


def pages() -> list[Path]:
    return [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    blocks = [
        Block(page, text.count("\n", 0, found.start(4)) + 1, found[3], found[4], MARK.findall(found[1]))
        for found in FENCED.finditer(text)
    ]
    code = None
    for block in blocks:
        if block.language == "cpp":
            code = block
        elif block.marked("output") and code is not None:
            code.outputs.append(block)
    return blocks


def code_of(page: Path) -> list[Block]:
    """The C++ that is compiled with the tests. A block marked `file` has a test of its own."""
    return [block for block in blocks_of(page) if block.language == "cpp" and not block.marked("file")]


def tested_code() -> dict[str, Block]:
    """The blocks that are run or must be refused, by the names of their tests."""
    found: dict[str, Block] = {}
    for page in pages():
        chosen = [block for block in code_of(page) if block.is_program or block.marked("refused")]
        found |= {f"{page.stem.lower()}_{number}": block for number, block in enumerate(chosen, 1)}
    return found


def output_checked_by(test: str) -> Block:
    """The output that a page marks as checked by the script `test`, which is that script's `__file__`."""
    path = Path(test).resolve().relative_to(SOURCE).as_posix()
    (block,) = (block for page in pages() for block in blocks_of(page) if path in block.marked("checked_by"))
    return block
