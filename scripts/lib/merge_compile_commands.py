"""Writes two compile_commands.json from those named, with the first command for each file that clang can parse.

usage: merge_compile_commands.py FOLDER DATABASE...

FOLDER/units lists the files as the unity build groups them. FOLDER/alone lists each source of a unit, except tests.
"""

import json
import re
import sys
from pathlib import Path

Entry = dict[str, str]


def sources_of(entry: Entry) -> list[Path]:
    """The files that a unit includes, or the entry's own file if it is no unit."""
    file = Path(entry["file"])
    return [Path(name) for name in re.findall(r'^#include "(/.+\.cpp)"', file.read_text(), re.MULTILINE)] or [file]


def is_foreign(source: Path) -> bool:
    """nanobind's own sources are compiled with each project that uses it."""
    return "site-packages" in source.parts


def is_for_nvcc(source: Path) -> bool:
    """Whether it, or a header beside it that it includes, has CUB or CUDA's keywords outside comments and strings."""
    if source.parent.name == "as_cuda":  # Check defines the keywords away.
        return False
    text = source.read_text()
    headers = [source.parent.parent / name for name in re.findall(r'^#include "(.+\.hpp)"', text, re.MULTILINE)]
    text += "".join(header.read_text() for header in headers if header.parent == source.parent)
    return re.search(r'^#include <cub/|^[^/"\n]*__(global|device)__', text, re.MULTILINE) is not None


def entry_for(source: Path, unit: Entry) -> Entry:
    return {**unit, "file": str(source), "command": unit["command"].replace(unit["file"], str(source))}


def main(folder: Path, databases: list[str]) -> None:
    units: list[Entry] = []
    alone: list[Entry] = []
    seen: set[Path] = set()
    for entry in (entry for database in databases for entry in json.loads(Path(database).read_text())):
        sources = [source for source in sources_of(entry) if source not in seen and not is_foreign(source)]
        seen.update(sources)
        parsable = [entry_for(source, entry) for source in sources if not is_for_nvcc(source)]
        if len(parsable) < len(sources):
            print("Left to nvcc's own warnings:", *filter(is_for_nvcc, sources), sep="\n  ", file=sys.stderr)
            units += parsable
        elif sources:
            units.append(entry)
            alone += [own for own in parsable if own != entry and not own["file"].endswith("_test.cpp")]
    for name, entries in (("units", units), ("alone", alone)):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "compile_commands.json").write_text(json.dumps(entries))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
