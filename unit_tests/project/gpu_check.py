"""scripts/gpu-check and the other scripts' arguments, on a copy with stand-ins for the GPU's tools and the build."""

import shutil
import tempfile
import unittest
from pathlib import Path

from build_tree import SOURCE, Result, run

SYSTEM_TOOLS = ("bash", "dirname", "env", "grep", "mkdir", "nproc", "realpath", "tee", "timeout")
STAND_INS = {
    "nvidia-smi": 'echo "GPU 0: a stand-in"',
    "compute-sanitizer": "echo \"$2 with the cache '${HEDDLE_CACHE_MIB:-}'\"",
    **{tool: f'echo "{tool} $*"' for tool in ("cmake", "ctest", "g++", "ninja", "nvcc", "python3")},
}
PROGRAMS = "build/gpu-check/smoke/perf_tests/gpu"


class GpuCheck(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.root = Path(temporary.name)
        self.logs = self.root / "my logs"
        shutil.copytree(SOURCE / "scripts", self.root / "scripts")
        (self.root / "build/gpu-pack/googletest").mkdir(parents=True)
        for tool, code in STAND_INS.items():
            self.write(f"bin/{tool}", code)
        for tool in SYSTEM_TOOLS:
            (self.root / "bin" / tool).symlink_to(shutil.which(tool) or tool)
        self.write(f"{PROGRAMS}/heddle_gpu_smoke", "echo patterns")
        self.write(f"{PROGRAMS}/heddle_gpu_benchmarks", "echo figures")

    def write(self, name: str, code: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{code}\n")
        path.chmod(0o755)

    def check(self, *arguments: str) -> Result:
        script = self.root / "scripts/gpu-check"
        return run(script, f"--logs={self.logs}", *arguments, PATH=f"{self.root}/bin", CUDA_HOME=str(self.root))

    def log(self, step: str) -> str:
        return (self.logs / f"{step}.log").read_text()

    def test_each_step_has_one_log(self) -> None:
        result = self.check()
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual({path.name for path in self.logs.iterdir()}, {"smoke.log", "tests.log", "sanitizers.log"})
        self.assertRegex(self.log("smoke"), r"(?s)patterns.*figures.*smoke passed")

    def test_the_pool_is_off_under_memcheck_alone(self) -> None:
        self.assertEqual(self.check("sanitizers").returncode, 0)
        runs = {line for line in self.log("sanitizers").splitlines() if "with the cache" in line}
        self.assertEqual(
            runs, {"memcheck with the cache '0'", "racecheck with the cache ''", "synccheck with the cache ''"}
        )

    def test_all_that_is_missing_is_named_before_any_build(self) -> None:
        for tool in ("nvcc", "compute-sanitizer", "nvidia-smi"):
            (self.root / "bin" / tool).unlink()
        shutil.rmtree(self.root / "build/gpu-pack")
        result = self.check()
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stdout, r"(?s)^[^=]*nvcc is.*GoogleTest is.*compute-sanitizer is.*no GPU[^=]*$")

    def test_the_first_step_needs_neither_googletest_nor_the_sanitizer(self) -> None:
        (self.root / "bin/compute-sanitizer").unlink()
        shutil.rmtree(self.root / "build/gpu-pack")
        self.assertEqual(self.check("smoke").returncode, 0)

    def test_a_failure_is_reported_and_the_rest_still_runs(self) -> None:
        self.write(f"{PROGRAMS}/heddle_gpu_smoke", "exit 1")
        self.write("bin/compute-sanitizer", 'test "$2" != racecheck')
        result = self.check()
        self.assertEqual(result.returncode, 1)
        self.assertIn("these steps failed: smoke sanitizers.", result.stdout)
        self.assertIn("figures", self.log("smoke"))

    def test_a_build_that_fails_ends_its_step(self) -> None:
        self.write("bin/cmake", 'test "$1" != --build')
        self.assertEqual(self.check("smoke").returncode, 1)
        self.assertNotIn("patterns", self.log("smoke"))

    def test_a_typo_in_the_arguments_is_named(self) -> None:
        for arguments, message in ((["smok"], "'smok' is not a step"), (["--minutes", "0"], "not '0'")):
            result = self.check(*arguments)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stdout)

    def test_the_test_scripts_refuse_a_typo_before_any_work(self) -> None:
        for script, choices in {
            "test-packaging": "distribution and tribits",
            "test-platforms": "gcc-oldest, gcc-newest, clang-newest, icpx, aarch64 and macos",
            "test-python": "host, check and cuda",
            "test-sanitizers": "asan and tsan",
            "test-speed": "gcc, clang and cuda",
        }.items():
            path, valid = self.root / "scripts" / script, choices.split()[-1]
            result = run(path, valid, "typo", PATH=f"{self.root}/bin")
            self.assertEqual((result.returncode, result.stdout), (2, f"{path}: 'typo' is none of {choices}\n"))


if __name__ == "__main__":
    unittest.main()
