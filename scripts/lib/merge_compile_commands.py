"""Prints one compile_commands.json from those named, with the first command for each file that clang can parse."""

import json
import sys
from pathlib import Path

NEEDS_NVCC = "-DHEDDLE_DETAIL_NVCC="


def main(databases: list[str]) -> None:
    chosen: dict[str, dict[str, str]] = {}
    for database in databases:
        for entry in json.loads(Path(database).read_text()):
            if entry["file"] not in chosen or NEEDS_NVCC in chosen[entry["file"]]["command"]:
                chosen[entry["file"]] = entry
    for file, entry in chosen.items():
        if NEEDS_NVCC in entry["command"]:
            print(f"Left to nvcc's own warnings: {file}", file=sys.stderr)
    json.dump([entry for entry in chosen.values() if NEEDS_NVCC not in entry["command"]], sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
