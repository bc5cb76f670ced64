"""scripts/bench-compare gives the right ratio, noise, page and exit status for good files and bad."""

import io
import json
import math
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from unittest import mock

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/bench-compare"
Row = dict[str, Any]


def runs(name: str, *times: Any, unit: str = "ns", **more: Any) -> list[Row]:
    common = {"name": name, "run_name": name, "run_type": "iteration", "time_unit": unit, **more}
    return [{**common, "real_time": time, "cpu_time": 5} for time in times]


def aggregates(name: str, count: int, **values: float) -> list[Row]:
    common = {"run_name": name, "run_type": "aggregate", "repetitions": count, "time_unit": "ns"}
    return [{**common, "name": f"{name}_{key}", "aggregate_name": key, "real_time": values[key]} for key in values]


def without(rows: list[Row], *keys: str) -> list[Row]:
    return [{key: value for key, value in row.items() if key not in keys} for row in rows]


STEADY = runs("triad", 99, 100, 101)


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.texts: list[str] = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="bench compare ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.folder)

    def expect(self, status: int, *arguments: str) -> str:
        """Returns the output, with each run of spaces as one."""
        captured = io.StringIO()
        with (
            mock.patch.multiple(sys, argv=[str(SCRIPT), *arguments], stdout=captured, stderr=captured),
            self.assertRaises(SystemExit) as ended,
        ):
            runpy.run_path(str(SCRIPT))
        output = captured.getvalue()
        self.assertEqual(ended.exception.code, status, output)
        self.assertNotIn("Traceback", output)
        return re.sub(" +", " ", output)

    def write(self, name: str, rows: list[Row]) -> str:
        (self.folder / name).write_text(json.dumps({"context": {}, "benchmarks": rows}, indent=1))
        return name

    def compare(self, status: int, base: list[Row], new: list[Row], *options: str) -> str:
        return self.expect(status, self.write("base.json", base), self.write("new.json", new), *options)


class Verdicts(Scratch):
    def test_a_regression_has_its_ratio_and_noise(self) -> None:
        # Each side's standard error is 1% / sqrt(3), and t is 4.604 at 4 degrees of freedom.
        output = self.compare(1, STEADY, runs("triad", 112.86, 114, 115.14))
        self.assertIn("triad 100 ns 114 ns 1.140 ±3.8% 3, 3 REGRESSION", output)

    def test_an_improvement_passes(self) -> None:
        self.assertIn("0.500 ±3.8% 3, 3 improvement", self.compare(0, STEADY, runs("triad", 49.5, 50, 50.5)))

    def test_a_change_within_the_noise_passes(self) -> None:
        self.assertIn("Too noisy to tell: 1 ", self.compare(0, runs("a", 80, 100, 120), runs("a", 95, 115, 135)))

    def test_noise_above_100_percent_is_a_factor(self) -> None:
        # Each side's standard error is log(2) / sqrt(3).
        self.assertIn("1.000 factor 14 3, 3", self.compare(0, runs("a", 50, 100, 200), runs("a", 50, 100, 200)))

    def test_runs_that_agree_exactly_still_have_the_least_noise(self) -> None:
        self.assertIn("1.010 ±2.0%", self.compare(0, runs("a", 100, 100), runs("a", 101, 101)))
        self.compare(1, runs("a", 100, 100), runs("a", 101, 101), "--least-noise=0.5")

    def test_one_interrupted_run_neither_makes_nor_hides_a_regression(self) -> None:
        self.compare(0, runs("a", 99, 100, 100, 101, 100), runs("a", 99, 100, 900, 101, 100))
        self.compare(1, runs("a", 99, 100, 900, 101, 100), runs("a", 113, 114, 114, 115, 114))

    def test_chance_rarely_passes_for_a_change_and_a_change_is_rarely_missed(self) -> None:
        generator = random.Random(1)

        def side(time: float) -> list[Row]:
            return [row for k in range(400) for row in runs(f"c{k}", *(generator.gauss(time, 3) for _ in range(7)))]

        self.assertGreaterEqual(self.compare(1, side(100), side(114)).count("REGRESSION"), 390)
        same = self.compare(1, side(100) + STEADY, side(100) + runs("triad", 200, 200))
        self.assertGreaterEqual(same.count(" within noise"), 390)

    def test_single_runs_say_that_their_noise_is_assumed(self) -> None:
        self.assertIn("1.140 ±10.0% assumed 1, 1 REGRESSION", self.compare(1, runs("a", 100), runs("a", 114)))
        self.compare(0, runs("a", 100), runs("a", 105))
        self.compare(0, runs("a", 100), runs("a", 114), "--assumed-noise=20")

    def test_a_single_run_is_taken_to_vary_as_the_other_side_does(self) -> None:
        self.compare(0, runs("a", 70, 100, 130), runs("a", 130))

    def test_units_are_converted(self) -> None:
        for unit, time in ("ns", 2e6), ("us", 2e3), ("ms", 2), ("s", 2e-3):
            self.assertIn("2.00 ms 2.00 ms 1.000", self.compare(0, runs("a", 2, unit="ms"), runs("a", time, unit=unit)))
        self.assertIn(" 1000.000 ", self.compare(1, runs("a", 5), runs("a", 5, unit="us")))

    def test_aggregates_alone_give_the_noise(self) -> None:
        base, new = (aggregates("a", 3, mean=time, median=time, stddev=time / 100, cv=0.01) for time in (100, 114))
        self.assertIn("a 100 ns 114 ns 1.140 ±3.8% 3, 3", self.compare(1, base, new))
        old = [without(rows, "run_name", "run_type", "aggregate_name") for rows in (base, new)]
        self.assertIn("a 100 ns 114 ns 1.140 ±3.8% 3, 3", self.compare(1, old[0], old[1]))
        self.assertIn("assumed", self.compare(1, base, aggregates("a", 3, mean=200, stddev=math.nan)))

    def test_aggregates_beside_runs_are_not_cases(self) -> None:
        rows = STEADY + aggregates("triad", 3, mean=100, stddev=0, cv=0) + aggregates("family", 1, BigO=0, RMS=0)
        self.assertIn("Within noise: 1.", self.compare(0, rows, STEADY))

    def test_sizes_are_compared_exactly(self) -> None:
        output = self.compare(1, runs("a", 9, library_code_bytes=1000), runs("a", 9, library_code_bytes=1050))
        self.assertIn("a [library_code_bytes] 1,000 B 1,050 B 1.050 ±2.0% 1, 1 REGRESSION", output)

    def test_the_metric_and_the_filter_choose(self) -> None:
        self.compare(0, STEADY, runs("triad", 200, 200), "--metric=cpu_time")
        self.compare(0, STEADY + runs("b", 0), STEADY, "--filter=^tri")

    def test_each_case_stands_beside_the_nearest_plain_one(self) -> None:
        times = {"sum/8": 5, "sum_plain/8": 10, "sum_of_ints/8": 30, "sum_plain/9": 1, "scan/8": 1}
        file = self.write("one.json", [row for name, time in times.items() for row in runs(name, time)])
        output = self.expect(1, "--plain", file)
        self.assertEqual(
            re.findall(r"^(\S+/\d) .* ns (\S+) ±", output, re.M), [("sum/8", "0.500"), ("sum_of_ints/8", "3.000")]
        )


class BadInput(Scratch):
    def test_a_terminal_that_knows_only_ascii_gets_the_same_status(self) -> None:
        command = [sys.executable, "-B", str(SCRIPT), self.write("é.json", STEADY), "é.json"]
        done = subprocess.run(
            command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True, check=False
        )
        self.assertEqual((done.returncode, b"1.000  ~3.8%" in done.stdout), (0, True))

    def test_a_bad_value_on_either_side_names_its_case(self) -> None:
        bad: dict[str, list[list[Row]]] = {
            "is zero": [runs("odd", 0), runs("odd", 5, 0.0, 5), aggregates("odd", 3, mean=0, stddev=0)],
            "is not a number": [runs("odd", value) for value in (math.nan, None, "5", True, [5])],
            "is negative": [runs("odd", -5)],
            "is out of range": [runs("odd", value) for value in (math.inf, 10**400, 1e-320)],
            "is missing": [[]],
            "has no real_time": [without(runs("odd", 5), "real_time")],
            'has the time_unit "min"': [runs("odd", 5, unit="min")],
            "failed: wrong result": [runs("odd", 5, error_occurred=True, error_message="wrong result")],
            "was skipped": [runs("odd", 0, skipped=True)],
            "has neither runs": [aggregates("odd", 3, stddev=1)],
        }
        good = STEADY + runs("odd", 5)
        for words, examples in bad.items():
            for rows in examples:
                with self.subTest(rows=rows):
                    output = self.compare(2, STEADY + rows, good)
                    self.assertIn(f"odd: the baseline in base.json {words}", output)
                    self.assertIn("triad 100 ns 100 ns 1.000", output)
            self.assertIn(f"odd: the new result in new.json {words}", self.compare(2, good, STEADY + examples[0]))

    def test_zero_against_zero_is_not_no_change(self) -> None:
        self.assertNotIn("%", self.compare(2, runs("a", 0), runs("a", 0)))

    def test_an_error_outranks_a_regression(self) -> None:
        self.assertIn("REGRESSION", self.compare(2, STEADY, runs("triad", 200, 200) + runs("added", 1)))

    def test_absent_cases_can_be_allowed(self) -> None:
        output = self.compare(0, STEADY + runs("dropped", 1), STEADY + runs("added", 1), "--common")
        self.assertIn("dropped: only in base.json", output)
        self.assertIn("added: only in new.json", output)
        self.compare(2, STEADY + runs("dropped", 0), STEADY, "--common")

    def test_a_case_skipped_on_both_sides_is_noted(self) -> None:
        rows = STEADY + runs("gpu", 0, skipped=True)
        self.assertIn("gpu: skipped on both sides", self.compare(0, rows, rows))

    def test_a_unit_is_never_guessed(self) -> None:
        self.assertIn("triad: new.json gives no time_unit", self.compare(2, STEADY, without(STEADY, "time_unit")))
        self.compare(0, without(STEADY, "time_unit"), without(STEADY, "time_unit"))

    def test_nothing_to_compare_is_an_error(self) -> None:
        self.assertIn("no case to compare", self.compare(2, [], []))
        self.assertIn("no case to compare", self.compare(2, STEADY, STEADY, "--filter=absent"))

    def test_an_unreadable_file_is_named(self) -> None:
        good = self.write("good.json", STEADY)
        whole = (self.folder / good).read_bytes()
        for content in b"", whole[:-9], b"name,real_time\n", b"[]", b'{"benchmarks": [3]}', b'"\xe9"', b"[" * 10**5:
            with self.subTest(content=content[:20]):
                (self.folder / "bad.json").write_bytes(content)
                self.assertIn("cannot read bad.json", self.expect(2, "bad.json", good))
        for absent in "absent.json", "absent", ".":
            self.assertIn(f"cannot read {absent}", self.expect(2, good, absent))

    def test_files_saved_on_windows_read_the_same(self) -> None:
        good = self.write("good.json", STEADY)
        text = (self.folder / good).read_text().replace("\n", "\r\n")
        for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be":
            (self.folder / "saved.json").write_bytes(text.encode(encoding))
            self.assertIn("100 ns 100 ns 1.000", self.expect(0, "saved.json", good))


class Pages(Scratch):
    def test_the_chart_places_each_ratio_and_the_page_needs_nothing_else(self) -> None:
        base = runs("same", 10) + runs("faster", 10) + runs("slower", 10)
        self.compare(1, base, runs("same", 10) + runs("faster", 5) + runs("slower", 20), "--html=out/page.html")
        page = Page(self.folder / "out/page.html")
        slower, faster, same = (float(found["cx"] or "") for tag, found in page.tags if tag == "circle")
        self.assertGreater(slower, same)
        self.assertAlmostEqual(slower - same, same - faster, places=0)
        self.assertLessEqual({"2.000", "0.500", "±10.0% assumed"}, set(page.texts))
        self.assertFalse([found for _, found in page.tags if found.keys() & {"src", "href"}])

    def test_names_stay_text(self) -> None:
        name = 'sort<int, &amp;>/"é"</td><script>alert(1)</script>'
        output = self.compare(2, runs(name, 1) + runs("\x1b[2J\n\ud800", 1) + runs("<img>", 0), runs(name, 1))
        self.assertIn(r"\x1b[2J\n\ud800", output)
        page = Page(self.folder / "bench-compare.html")
        self.assertIn(name, page.texts)
        self.assertFalse({"script", "img"} & {tag for tag, _ in page.tags})

    def test_a_failure_replaces_an_earlier_page(self) -> None:
        self.compare(0, STEADY, STEADY)
        self.expect(2, "base.json", "absent.json")
        self.assertNotIn("triad", Page(self.folder / "bench-compare.html").texts)

    def test_a_page_that_cannot_be_written_is_an_error_and_no_input_is_lost(self) -> None:
        self.assertIn("cannot write", self.compare(2, STEADY, STEADY, "--html=."))
        self.assertIn("would overwrite", self.compare(2, STEADY, STEADY, "--html=./base.json"))
        self.expect(0, "base.json", "new.json")


STAND_IN = """#!/bin/sh
# Stands in for heddle_benchmarks, and logs each run.
if [ "$1" = --benchmark_list_tests=true ]; then echo 'sum(1)/8'; exit; fi
[ "$1" = '--benchmark_filter=^sum\\(1\\)/8$' ] || exit 9
echo TIME >>"LOG"
[ TIME != crash ] || exit 3
echo '{"context": {}, "benchmarks": [{"name": "sum(1)/8", "real_time": TIME, "time_unit": "ns"}]}' >"${3#*=}"
"""
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(StandIn NONE)
file(COPY heddle_benchmarks DESTINATION perf_tests)
add_custom_target(heddle_benchmarks)
"""


class Revisions(Scratch):
    def git(self, *arguments: str) -> str:
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            [*command, *arguments], cwd=self.folder, capture_output=True, text=True, check=True
        ).stdout

    def commit(self, time: str, project: str = PROJECT) -> None:
        program = self.folder / "heddle_benchmarks"
        program.write_text(STAND_IN.replace("TIME", time).replace("LOG", str(self.folder / "log")))
        program.chmod(0o755)
        (self.folder / "CMakeLists.txt").write_text(project)
        self.git("init", "--quiet")
        self.git("add", program.name, "CMakeLists.txt")
        self.git("commit", "--quiet", "--message", time)

    def test_they_run_in_turns_and_a_regression_is_confirmed(self) -> None:
        self.commit("10")
        self.commit("20")
        (self.folder / "heddle_benchmarks").write_text("An edit that is not committed.")
        output = self.expect(1, "HEAD~", "HEAD", "--repository=.", "--rounds=2")
        self.assertIn("sum(1)/8 10.0 ns 20.0 ns 2.000 ±2.0% 4, 4 REGRESSION", output)
        self.assertRegex(output, r"(?s)Building HEAD~.*Round 2 of 2.*Confirming")
        self.assertEqual((self.folder / "log").read_text().split(), ["10", "20", "20", "10"] * 2)
        self.assertEqual(self.git("status", "--short", "--untracked-files=no"), " M heddle_benchmarks\n")
        self.expect(0, "build/bench-compare/new.json", "build/bench-compare/base.json")

    def test_each_failure_is_named(self) -> None:
        self.commit("10")
        self.commit("crash")
        self.commit("10", "not CMake")
        self.assertRegex(self.expect(2, "HEAD~2", "HEAD~", "--repository=."), r"sum\(1\)/8: the new .* status 3")
        self.assertRegex(self.expect(2, "HEAD", "HEAD~2", "--repository=."), r"cannot build .* of HEAD .*build.log")
        self.assertIn("cannot read v9: it is neither a file nor", self.expect(2, "HEAD", "v9", "--repository=."))


if __name__ == "__main__":
    unittest.main()
