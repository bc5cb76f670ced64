"""Kernels carry exactly the launch bounds that their policy gives, and none by default."""

import re
import tempfile
import unittest
from pathlib import Path

import build_tree

KERNELS = build_tree.SOURCE / "unit_tests/cuda/ptx/kernels.cpp"
# for and reduce on ranges, boxes, teams and sparse grids, and scan on ranges.
PATTERNS = {(body, walker) for body in ("For", "Reduce") for walker in ("Range", "Box", "League", "Sparse")} | {
    ("Scan", "Range")
}


def checked(result: build_tree.Result) -> str:
    if result.returncode != 0:
        raise AssertionError(result.stdout)
    return result.stdout


class LaunchBounds(unittest.TestCase):
    directives: dict[str, dict[str, int]]
    report: str

    @classmethod
    def setUpClass(cls) -> None:
        nvcc = Path(build_tree.NVCC)
        with tempfile.TemporaryDirectory() as folder:
            ptx = Path(folder, "kernels.ptx")
            launcher = [str(build_tree.SOURCE / "bin/heddle-nvcc"), f"--nvcc={nvcc}", build_tree.COMPILER]
            includes = [f"-I{path}" for path in build_tree.INCLUDE_DIRS]
            checked(build_tree.run(*launcher, "-DHEDDLE_DETAIL_NVCC=compute_90", *includes, "-ptx", KERNELS, "-o", ptx))
            cls.directives = {
                name: {key: int(value) for key, value in re.findall(r"\.(maxntid|minnctapersm|maxnreg) (\d+)", head)}
                for name, head in re.findall(r"\.entry (\S+)\((.*?)\{", ptx.read_text(), re.DOTALL)
            }
            hungry = ",".join(name for name in cls.directives if "Hungry" in name)
            cls.report = checked(
                build_tree.run(nvcc.with_name("ptxas"), "-v", "-arch=sm_90", "-e", hungry, ptx, "-o", f"{ptx}.cubin")
            )

    def expect(self, functor: str, wanted: dict[str, int]) -> None:
        kernels = {name: found for name, found in self.directives.items() if f"ProbeI{len(functor)}{functor}E" in name}
        for body, walker in sorted(PATTERNS):
            with self.subTest(body=body, walker=walker):
                matches = [found for name, found in kernels.items() if re.search(f"{body}Body.*{walker}", name)]
                self.assertEqual(matches, [wanted])

    def test_no_bounds_by_default(self) -> None:
        self.expect("Unset", {})
        self.expect("Zeros", {})

    def test_a_thread_limit_alone(self) -> None:
        self.expect("Threads96", {"maxntid": 96})

    def test_both_bounds(self) -> None:
        self.expect("Threads160Blocks3", {"maxntid": 160, "minnctapersm": 3})

    def test_a_kernel_that_a_host_kernel_launches_is_compiled(self) -> None:
        self.assertEqual([found for name, found in self.directives.items() if "FromHostKernel" in name], [{}])

    def resources(self, functor: str) -> tuple[int, int]:
        """The registers, and the bytes of spills."""
        pattern = rf"properties for \S*HungryI\d+{functor}E\S*\n.*?(\d+) bytes spill stores.*?Used (\d+) registers"
        found = re.search(pattern, self.report, re.DOTALL)
        assert found, self.report
        return int(found[2]), int(found[1])

    def test_a_hungry_kernel_gets_its_registers(self) -> None:
        registers, spills = self.resources("Unset")
        self.assertGreater(registers, 128)
        self.assertEqual(spills, 0)

    def test_the_same_kernel_spills_under_a_bound(self) -> None:
        registers, spills = self.resources("Threads1024")
        self.assertLessEqual(registers, 64)
        self.assertGreater(spills, 0)


if __name__ == "__main__":
    unittest.main()
