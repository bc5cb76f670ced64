"""Every link in the manual leads somewhere, and the README lists every page."""

import re
import unittest
from pathlib import Path

from manual_blocks import FENCED, pages

LINK = re.compile(r"\]\(([^)\s:]+)\)")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link."""
    parts = [link.partition("#") for link in LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page)))]
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self) -> None:
        broken = [
            f"{page.name}: {file.name}#{anchor}"
            for page in pages()
            for file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in anchors(file))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self) -> None:
        readme, *others = pages()
        self.assertEqual(set(others) - {file for file, _ in links(readme)}, set())


if __name__ == "__main__":
    unittest.main()
