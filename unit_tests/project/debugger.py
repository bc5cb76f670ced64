"""gdb prints the Views of debugged.cpp, in the running program and in its core file."""

import os
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from build_tree import CMAKE, DIRECTORY, SOURCE, run

PRINTERS = SOURCE / "tools/gdb/heddle_printers.py"
GDB = ["gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off", "-iex", "set width 0"]
START = ["break stop_here", "run"]
SKIPPED = 77

LINE = 'View "line" [4] = {1, 2, 3, 4}'
MATRIX = "[2 x 3] = {[0,0] = 11, [0,1] = 12, [0,2] = 13, [1,0] = 21, [1,1] = 22, [1,2] = 23}"
VIEWS = {
    "line": LINE,
    "reference": LINE,
    "atomic": LINE,
    "right": f'View "right" {MATRIX}',
    "left": f'View "left" {MATRIX}',
    "strided": f'View "strided" {MATRIX}',
    "fixed": 'View "fixed" [2 x 1 x 2] = {[0,0,0] = 111, [0,0,1] = 112, [1,0,0] = 211, [1,0,1] = 212}',
    "corner": 'View "cube" [2 x 2] = {[0,0] = 231, [0,1] = 232, [1,0] = 331, [1,1] = 332}',
    "block": 'View "right" [2 x 2] = {[0,0] = 12, [0,1] = 13, [1,0] = 22, [1,1] = 23}',
    "column": 'View "right" [2] = {12, 22}',
    "wrapped": "View (unmanaged) [3] = {1, 2, 3}",
    "imported": 'View "(imported)" [3] = {1, 2, 3}',
    "plain_left": "View (unmanaged) [2 x 3] = {[0,0] = 1, [0,1] = 3, [0,2] = 5, [1,0] = 2, [1,1] = 4, [1,2] = 6}",
    "plain_right": "View (unmanaged) [2 x 3] = {[0,0] = 1, [0,1] = 2, [0,2] = 3, [1,0] = 4, [1,1] = 5, [1,2] = 6}",
    "doubled": "View (unmanaged) [3] with an accessor of its own",
    "own_layout": "View (unmanaged) with a layout of its own",
    "dangling": "View (unmanaged) [3] in unreadable memory at 0x40",
    "scalar": 'View "scalar" = {2.5}',
    "empty": 'View "empty" [0 x 3]',
    "unallocated": "View (no data) [0 x 0]",
    "nested": f'View "nested" [1] = {{{LINE}}}',
}
DUAL_STATES = {
    "clean": "in sync",
    "on_host": "host modified",
    "on_device": "device modified",
    "both": "both sides modified",
    "part": "host modified in part",
}


def gdb(*commands: str, files: tuple[str | Path, ...] = (os.environ["PROGRAM"],), printers: Path = PRINTERS) -> str:
    arguments = [argument for command in (f"source {printers}", *commands) for argument in ("-ex", command)]
    return run(*GDB, *arguments, *files).stdout


def prints(expressions: list[str]) -> list[str]:
    return ["up", *(f"print {expression}" for expression in expressions)]


class Printers(unittest.TestCase):
    maxDiff = None

    def values(self, output: str) -> list[str]:
        self.assertNotRegex(output, "Python Exception|Traceback")
        return re.findall(r"^\$\d+ = (.*)$", output, re.M)

    def printed(self, *expressions: str) -> list[str]:
        output = gdb(*START, *prints(list(expressions)))
        self.assertEqual(len(self.values(output)), len(expressions), output)
        return self.values(output)

    def test_views_show_their_labels_extents_and_elements(self) -> None:
        self.assertEqual(dict(zip(VIEWS, self.printed(*VIEWS), strict=True)), VIEWS)

    def test_a_core_file_shows_the_same_with_the_installed_printers(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run(CMAKE, "--install", DIRECTORY, "--prefix", folder)
            core = Path(folder) / "core"
            gdb(*START, f"generate-core-file {core}")
            installed = Path(folder) / "share/heddle/heddle_printers.py"
            output = gdb(*prints(list(VIEWS)), files=(os.environ["PROGRAM"], core), printers=installed)
        self.assertEqual(self.values(output), list(VIEWS.values()), output)

    def test_dual_views_show_which_side_is_modified(self) -> None:
        states = [value.partition(" = ")[0] for value in self.printed(*DUAL_STATES)]
        self.assertEqual(states, [f"DualView ({state})" for state in DUAL_STATES.values()])

    def test_a_large_view_stops_at_the_limit_of_elements(self) -> None:
        self.assertRegex(
            self.printed("-elements 3 -- huge")[0], r'^View "huge" \[16777216\] = {[^,]+(,[^,]+){2}\.\.\.}$'
        )

    def test_device_memory_is_not_read(self) -> None:
        output = gdb(*START, *prints(["far", "wrapped", "wrapped_on_host"]), files=(os.environ["PROGRAM_AS_CUDA"],))
        far, wrapped, on_host = self.values(output)
        self.assertRegex(far, r'^View "far" \[3\] in device memory at 0x\w+$')
        self.assertRegex(wrapped, r"^View \(unmanaged\) \[3\] in device memory at 0x\w+$")
        self.assertEqual(on_host, VIEWS["wrapped"])

    def test_garbage_gives_no_traceback(self) -> None:
        kinds = ("line", "left", "strided", "scalar", "clean")
        values = self.printed(*(f"*(typeof(&{kind}))(garbage + {k})" for kind in kinds for k in range(0, 380, 3)))
        self.assertEqual([value for value in values if not value.startswith(("View ", "DualView "))], [])
        self.assertIn("View <not constructed, or destroyed>", values)

    def test_the_manual_shows_what_gdb_prints(self) -> None:
        shown = re.findall(r"^\(gdb\) print (.*)\n\$\d+ = (.*)$", (SOURCE / "docs/debugging.md").read_text(), re.M)
        self.assertTrue(shown)
        self.assertEqual(self.printed(*(command for command, _ in shown)), [value for _, value in shown])


def obstacle() -> str | None:
    if shutil.which("gdb") is None:
        return "there is no gdb"
    if "True" not in run(*GDB, "-ex", "python import sys; print(sys.version_info >= (3, 10))").stdout:
        return "gdb has no Python 3.10"
    if "ptrace: Operation not permitted" in run(*GDB, "-ex", "run", shutil.which("true") or "true").stdout:
        return "gdb may not trace a process here"
    return None


if __name__ == "__main__":
    if reason := obstacle():
        print(f"Skipped, since {reason}")
        sys.exit(SKIPPED)
    unittest.main()
