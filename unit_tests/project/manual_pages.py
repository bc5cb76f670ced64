"""Every link in the manual leads somewhere, the README lists every page, and a test stands behind every output."""

import re
import unittest
from pathlib import Path

from manual_blocks import FENCED, SOURCE, Block, blocks_of, pages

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


class Pages(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self) -> None:
        broken = [
            f"{page.name}: {file.name}#{anchor}"
            for page in [*pages(), SOURCE / "CHANGELOG.md", SOURCE / "CONTRIBUTING.md"]
            for file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in anchors(file))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self) -> None:
        readme, *others = pages()
        self.assertEqual(set(others) - {file for file, _ in links(readme)}, set())

    def test_the_citation_and_the_changelog_have_the_version(self) -> None:
        (version,) = re.findall(r"^  VERSION ([\d.]+)$", (SOURCE / "CMakeLists.txt").read_text(), re.MULTILINE)
        self.assertIn(f"\nversion: {version}\n", (SOURCE / "CITATION.cff").read_text())
        self.assertIn(f"\n## {version} ", (SOURCE / "CHANGELOG.md").read_text(encoding="utf-8"))


class Outputs(unittest.TestCase):
    def test_each_block_is_input_or_has_a_test(self) -> None:
        untested = []
        for page in pages():
            blocks = blocks_of(page)
            printed = [output for block in blocks for output in block.outputs]
            for block in blocks:
                scripts = [(SOURCE / path).read_text(encoding="utf-8") for path in block.marked("checked_by")]
                is_read = any(page.name in script or "output_checked_by" in script for script in scripts)
                if block.language not in ("cpp", "cmake", "sh", "yaml") and block not in printed and not is_read:
                    untested.append(f"{page.name}:{block.line}")
        self.assertEqual(untested, [])

    def test_an_output_matches_whole_lines_in_order(self) -> None:
        def missing(shown: str, printed: str, *marks: str) -> str | None:
            return Block(SOURCE, 1, "text", shown, [(mark, "") for mark in marks]).missing_from(printed)

        self.assertIsNone(missing("a  1\n\nc (...)\n", "before\n a 1\nb\nc (x)\n"))
        self.assertEqual(missing("a\nb\n", "b\na\n"), "b")
        self.assertEqual(missing("a\n", "a and more\n"), "a")
        self.assertEqual(missing("took 1.5 s\n", "took 20.25 s\n"), "took 1.5 s")
        self.assertIsNone(missing("took 1.5 s\n", "took 20.25 s\n", "varies"))
        self.assertEqual(missing("took 1.5 s\n", "took 1.5 ms\n", "varies"), "took 1.5 s")


if __name__ == "__main__":
    unittest.main()
