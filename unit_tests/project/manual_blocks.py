"""Reads the blocks of code in the README and docs/, with the marks that docs/developing.md describes."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
MARKS = {"given", "declarations", "needs", "prints", "fails", "file"}
MARK = re.compile(r"<!-- *(\w*):? *(.*?) *-->")
FENCED = re.compile(r"^((?: *<!--[^\n]*-->\n)*)( *)```([^\n]*)\n(.*?)^\2```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str
    marks: list[tuple[str, str]]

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


def pages() -> list[Path]:
    return [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(page, text.count("\n", 0, found.start(4)) + 1, found[3], found[4], MARK.findall(found[1]))
        for found in FENCED.finditer(text)
    ]
