"""The scripts of perf_tests/gate fail what they should, and never pass for want of a count."""

import importlib
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "perf_tests/gate"))
instructions = importlib.import_module("instructions")
registers = importlib.import_module("registers")


def dumps(allowance: int = 0, **totals: int) -> list[str]:
    return [f"desc: Trigger: Client Request: triad {side} 100 {allowance}\ntotals: {totals[side]}\n" for side in totals]


class Instructions(unittest.TestCase):
    def test_two_percent_is_the_limit_on_each_space(self) -> None:
        for serial, openmp, passes in (400, 407, True), (409, 400, False), (200, 409, False):
            lines, passed = instructions.judge(instructions.read_counts(dumps(plain=400, Serial=serial, OpenMP=openmp)))
            self.assertEqual((passed, "FAILED" in lines[1]), (passes, not passes))
            self.assertEqual(lines[1].split()[:3], ["triad", "4.000", f"{serial / 100:.3f}"])

    def test_an_allowance_is_shown_and_is_a_limit_too(self) -> None:
        for openmp, remark in (707, "allowed 3 more"), (709, "FAILED: over 7.080"):
            lines, passed = instructions.judge(instructions.read_counts(dumps(3, plain=400, Serial=400, OpenMP=openmp)))
            self.assertEqual((passed, lines[1].endswith(remark)), (openmp == 707, True))

    def test_a_count_that_is_zero_or_missing_is_an_error(self) -> None:
        for given in dumps(plain=0, Serial=1, OpenMP=1), dumps(plain=1, Serial=0, OpenMP=1), dumps(plain=1, Serial=1):
            self.assertRaisesRegex(instructions.NoCounts, "triad", instructions.read_counts, given)
        self.assertRaises(instructions.NoCounts, instructions.read_counts, [])


OWN = "N6heddle6kernel"


def kernel(name: str, used: int, stack: int = 0, spills: int = 0, bound: str = "") -> tuple[str, str]:
    """Its PTX, and what ptxas says of it."""
    symbol = f"_Z{name}IN6paired5triadEEvv"
    return f".entry {symbol}(\n)\n{bound}\n{{\n}}\n", (
        f"ptxas info    : Compiling entry function '{symbol}' for 'sm_90'\n"
        f"    {stack} bytes stack frame, {spills} bytes spill stores, {spills} bytes spill loads\n"
        f"ptxas info    : Used {used} registers, used 0 barriers\n"
    )


class Registers(unittest.TestCase):
    def expect(self, faults: list[str], plain_registers: int, own: tuple[str, str]) -> None:
        ptx, report = map("".join, zip(kernel("12plain_kernel", plain_registers), own, strict=True))
        self.assertEqual(registers.faults(*registers.read_pairs(ptx, report)["triad"]), faults)

    def test_registers_keep_the_occupancy_or_take_one_step_more(self) -> None:
        self.expect([], 12, kernel(OWN, 32))
        self.expect(["over 32 registers"], 12, kernel(OWN, 33))
        self.expect([], 30, kernel(OWN, 40))
        self.expect([], 130, kernel(OWN, 168))
        self.expect(["over 168 registers"], 130, kernel(OWN, 169))

    def test_bounds_spills_and_local_memory_fail(self) -> None:
        self.expect(["a launch bound that nobody asked for"], 12, kernel(OWN, 12, bound=".maxntid 1024, 1, 1"))
        self.expect(["spills"], 130, kernel(OWN, 64, stack=400, spills=400))
        self.expect(["local memory"], 12, kernel(OWN, 12, stack=16))

    def test_half_a_pair_is_an_error(self) -> None:
        self.assertRaisesRegex(registers.NoReport, "triad", registers.read_pairs, *kernel(OWN, 12))
        self.assertRaises(registers.NoReport, registers.read_pairs, "", "")


if __name__ == "__main__":
    unittest.main()
