"""Prints one compile_commands.json from those named, with the first command for each file that clang can parse."""

import json
import sys
from pathlib import Path


def main(databases: list[str]) -> None:
    chosen: dict[str, dict[str, str]] = {}
    for database in databases:
        for entry in json.loads(Path(database).read_text()):
            # Each build has its own copy of a unity source.
            chosen.setdefault(entry["file"].removeprefix(entry["directory"]), entry)
    for key, entry in list(chosen.items()):
        if "__global__" in Path(entry["file"]).read_text():
            print(f"Left to nvcc's own warnings: {entry['file']}", file=sys.stderr)
            del chosen[key]
    json.dump(list(chosen.values()), sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
