"""Prints one compile_commands.json from those named, with the first command for each file that clang can parse."""

import json
import re
import sys
from pathlib import Path

Entry = dict[str, str]


def sources_of(entry: Entry) -> list[Path]:
    """The files that a unit includes, or the entry's own file if it is no unit."""
    file = Path(entry["file"])
    return [Path(name) for name in re.findall(r'^#include "(/.+\.cpp)"', file.read_text(), re.MULTILINE)] or [file]


def needs_own_run(source: Path) -> bool:
    """The checks for unused aliases and for repeated includes look only at the file that is compiled. Tests do without."""
    if source.name.endswith("_test.cpp"):
        return False
    text = source.read_text()
    includes = re.findall(r"^#include (\S+)", text, re.MULTILINE)
    return len(includes) != len(set(includes)) or re.search(r"^namespace \w+ =", text, re.MULTILINE) is not None


def is_for_nvcc(source: Path) -> bool:
    """Whether CUDA's keywords stand in it, outside comments and strings."""
    return re.search(r'^[^/"\n]*__(global|device)__', source.read_text(), re.MULTILINE) is not None


def main(databases: list[str]) -> None:
    chosen: list[Entry] = []
    seen: set[Path] = set()
    for entry in (entry for database in databases for entry in json.loads(Path(database).read_text())):
        sources = [source for source in sources_of(entry) if source not in seen]
        seen.update(sources)
        alone = [source for source in sources if not is_for_nvcc(source)]
        for source in set(sources) - set(alone):
            print(f"Left to nvcc's own warnings: {source}", file=sys.stderr)
        if sources and alone == sources:
            chosen.append(entry)
            alone = [source for source in sources if str(source) != entry["file"] and needs_own_run(source)]
        for source in alone:
            chosen.append(
                {**entry, "file": str(source), "command": entry["command"].replace(entry["file"], str(source))}
            )
    json.dump(chosen, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
