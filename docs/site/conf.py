"""Sphinx's settings for the manual. The checkout is the source folder, so links are the same as in the repository."""

import re
from typing import Any

project = html_title = "Heddle"
root_doc = "README"
include_patterns = ["*.md", "docs/*.md"]
extensions = ["myst_parser"]
myst_heading_anchors = 4

html_theme = "furo"
html_extra_path = ["../../build/reference/html"]  # Doxygen's pages.
html_show_copyright = html_show_sourcelink = False

SIDEBAR = {
    "Start": "tutorial mistakes installing building kokkos limits",
    "Kernels and data": "runtime placement patterns boxes-and-teams views values containers algorithms",
    "Further parts": "cuda graphs mpi python sparse simd mdspan frameworks",
    "Bugs and speed": "checking check-as-cuda debugging profiling vectorising performance",
    "Reference": "names ../CHANGELOG",
    "Working on Heddle": "../CONTRIBUTING developing benchmarks backends architecture",
}


def add_navigation(_app: Any, page: str, source: list[str]) -> None:
    """Adds the links that exist only in the site."""
    link = f'<a href="{"../" * page.count("/")}api/index.html">API reference</a>'
    source[0] = re.sub(r"\b(The|an) API reference", rf"\1 {link}", source[0])
    if page == root_doc:
        for caption, names in SIDEBAR.items():
            entries = "".join(f"docs/{name}\n" for name in names.split())
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def setup(app: Any) -> None:
    app.connect("source-read", add_navigation)
