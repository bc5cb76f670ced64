"""The core header stays light, and every header compiles on its own."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from build_tree import BACKEND_FOLDERS, INCLUDE_DIRS, SOURCE, Result, run_compiler

LINE_BUDGET = 25_000
REFUSAL = "is not supported, as Heddle has no"


def public_headers() -> list[str]:
    """Each header as an #include names it."""
    names = {path.relative_to(root).as_posix() for root in INCLUDE_DIRS for path in root.rglob("*.h*")}
    names = {name for name in names if not name.startswith("heddle/backends/")}
    names.discard("heddle/mpi.hpp")  # It needs an option, and the example of scripts/test-mpi includes it first.
    for folder in BACKEND_FOLDERS:
        names |= {f"heddle/{path.relative_to(SOURCE)}" for path in (SOURCE / "backends" / folder).rglob("*.hpp")}
    return sorted(names)


def include_alone(header: str, *flags: str) -> Result:
    return run_compiler(*flags, "-x", "c++", "-", stdin=f"#include <{header}>\n")


class Weight(unittest.TestCase):
    def test_core_header_is_within_its_budget(self) -> None:
        result = include_alone("heddle/core.hpp", "-E", "-P")
        self.assertEqual(result.returncode, 0, result.stdout[-2000:])
        lines = sum(1 for line in result.stdout.splitlines() if line.strip())
        print(f"<heddle/core.hpp> preprocesses to {lines} non-blank lines")
        self.assertLess(lines, LINE_BUDGET)


class OlderStandard(unittest.TestCase):
    def test_headers_can_be_found_by_preprocessing_but_do_not_compile(self) -> None:
        def as_cxx17(step: str) -> Result:
            return include_alone("heddle/core.hpp", step, "-std=c++17")

        self.assertEqual(as_cxx17("-E").returncode, 0)
        errors = [line for line in as_cxx17("-fsyntax-only").stdout.splitlines() if "error:" in line]
        self.assertIn("heddle: compile as C++20", errors[0])
        self.assertLessEqual(len(errors), 5)


class StandAlone(unittest.TestCase):
    def test_each_header_compiles_alone(self) -> None:
        headers = public_headers()
        self.assertIn("heddle/core.hpp", headers)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = pool.map(lambda header: include_alone(header, "-fsyntax-only", "-DHEDDLE_LEAN_INCLUDES"), headers)
        for header, result in zip(headers, results, strict=True):
            with self.subTest(header):
                if f"{header} {REFUSAL}" in result.stdout:
                    self.assertEqual(result.stdout.count("error:"), 1, result.stdout[:2000])
                else:
                    self.assertEqual(result.returncode, 0, result.stdout[:2000])


if __name__ == "__main__":
    unittest.main()
