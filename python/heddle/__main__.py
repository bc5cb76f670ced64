"""Prints where Heddle is installed, or its version."""

import argparse
from importlib.metadata import version

from heddle import prefix


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m heddle", description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--prefix", action="store_true", help="the folder that holds include/, lib/ and bin/")
    choice.add_argument("--version", action="store_true", help="the version")
    try:
        print(prefix() if parser.parse_args().prefix else version("heddle-cpp"))
    except FileNotFoundError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
