"""The scripts of perf_tests/comparison, with small programs in the place of the two builds."""

import contextlib
import importlib
import io
import re
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from build_tree import SOURCE, run

SCRIPTS = SOURCE / "perf_tests/comparison"
sys.path.insert(0, str(SCRIPTS))
compare, rounds, sides = (importlib.import_module(name) for name in ("compare", "rounds", "sides"))


class InAFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def program(self, name: str, code: str) -> Path:
        path = self.folder / name
        path.write_text(f"#!{sys.executable}\nimport sys\n{code}\n")
        path.chmod(0o755)
        return path


class Kernels(InAFolder):
    def compare(self, heddle: dict[str, str], kokkos: dict[str, str], only: str = "typical") -> str:
        """Each side prints what it is given for a case."""
        both = []
        for name, times in (("heddle", heddle), ("kokkos", kokkos)):
            answers = {case: f"{case} {time}" for case, time in times.items()}
            answers["--list"] = "\n".join(f"{case}\ttypical\tWhat {case} does" for case in times)
            side = sides.Side.__new__(sides.Side)  # With nothing to build.
            side.program, side.version = self.program(name, f"print({answers}[sys.argv[1]])"), "5.0.2"
            both.append(side)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.results = compare.compare(both, re.compile(only), 2, self.folder)
        return output.getvalue()

    def test_the_table_has_ratios_and_names_the_slower_cases(self) -> None:
        table = self.compare({"fast": "2e-6", "slow": "0.004"}, {"fast": "1.6e-5", "slow": "0.002"})
        self.assertIn("| `fast` | What fast does | 2 µs | 16 µs | 8.00 | 8.00 to 8.00 |", table)
        self.assertIn("Geometric mean: 2.00. Under 0.95: slow.", table)

    def test_the_chart_keeps_names_as_text(self) -> None:
        self.compare({"a<b&c": "1"}, {"a<b&c": "3"})
        self.assertIn("a<b&c", [element.text for element in ElementTree.parse(self.folder / "typical.svg").iter()])

    def test_a_time_that_is_missing_or_not_positive_is_an_error(self) -> None:
        for kokkos in ({"sum": "0"}, {"sum": "nan"}, {"sum": "inf"}, {"other": "1"}):
            with self.assertRaisesRegex(rounds.ComparisonError, "sum"):
                self.compare({"sum": "1"}, kokkos)

    def test_a_pattern_that_matches_nothing_is_an_error(self) -> None:
        with self.assertRaisesRegex(rounds.ComparisonError, "no case or set matches 'summ'"):
            self.compare({"sum": "1"}, {"sum": "1"}, "summ")

    def test_a_case_under_its_floor_is_named(self) -> None:
        self.compare({"triad_256": "1", "dot_256": "1"}, {"triad_256": "2", "dot_256": "100"})
        self.assertEqual([text.split()[0] for text in compare.under_floors(self.results)], ["triad_256"])

    def test_the_sides_take_turns_to_go_first(self) -> None:
        order: list[str] = []
        rounds.alternate(order.append, "hk", 3)
        self.assertEqual("".join(order), "hkkhhk")

    def test_a_prefix_without_kokkos_is_named(self) -> None:
        for prefix in (self.folder, self.folder / "missing"):
            result = run(sys.executable, "-B", SCRIPTS / "compare.py", prefix, "--out", self.folder / "out")
            self.assertEqual(result.returncode, 2, result.stdout)
            self.assertIn(str(prefix), result.stdout.replace("Building both sides in " + str(self.folder), ""))


class Programs(InAFolder):
    def compare(self, heddle: str, kokkos: str) -> tuple[int, str]:
        programs = self.program("heddle", heddle), self.program("kokkos", kokkos)
        script = SCRIPTS / "compare_programs.py"
        result = run(sys.executable, "-B", script, "--rounds=1", *programs, "-n", "two words", stdin="deck")
        return result.returncode, result.stdout

    def test_both_get_the_arguments_and_input_and_more_memory_fails(self) -> None:
        small = "assert sys.argv[1:] == ['-n', 'two words'] and sys.stdin.read() == 'deck'"
        large = f"{small}; held = b'x' * (200 << 20)"
        self.assertEqual([self.compare(small, large)[0], self.compare(large, small)[0]], [0, 1])

    def test_a_small_program_is_not_charged_for_the_script(self) -> None:
        output = run(
            sys.executable, "-B", SCRIPTS / "compare_programs.py", "--rounds=1", "/bin/true", "/bin/true"
        ).stdout
        self.assertRegex(output, r"\| [0-4] MiB \| [0-4] MiB \|")

    def test_a_side_that_fails_is_named_with_its_message(self) -> None:
        status, output = self.compare("pass", "sys.exit('no input')")
        self.assertEqual(status, 2)
        self.assertRegex(output, "no input\n.*kokkos -n two words ended with status 1")


if __name__ == "__main__":
    unittest.main()
