"""Heddle in a project on the real TriBITS, which TRIBITS_DIR names: as a package of it, and pre-installed."""

import os
import shutil
import unittest
from pathlib import Path

from build_tree import CMAKE, COMPILER, SOURCE, run
from consumer import CONSUMERS, JOBS, ConsumerTest, install

CTEST = Path(CMAKE).with_name("ctest")


class Tribits(ConsumerTest):
    def setUp(self) -> None:
        self.project, self.tree, self.prefix = (self.folder / name for name in ("suite", "suite-build", "prefix"))
        for folder in (self.project, self.tree, self.prefix):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(Path(__file__).with_suffix(""), self.project)
        (self.project / "packages/library").symlink_to(SOURCE)

    def configure_suite(self, library: str, *settings: str) -> str:
        settings += (
            f"LIBRARY={library}",
            f"CONSUMERS={CONSUMERS}",
            f"Suite_TRIBITS_DIR={os.environ['TRIBITS_DIR']}",
            f"CMAKE_INSTALL_PREFIX={self.prefix}",
            "CMAKE_BUILD_TYPE=NONE",
            "Suite_ENABLE_Solver=ON",
            "Solver_ENABLE_TESTS=ON",
        )
        options = [f"-D{setting}" for setting in settings]
        return self.succeeds(run(CMAKE, "-GNinja", "-S", self.project, "-B", self.tree, *options, CXX=COMPILER))

    def build_and_test(self) -> str:
        self.succeeds(run(CMAKE, "--build", self.tree, JOBS))
        output = self.succeeds(run(CTEST, "--test-dir", self.tree, "--output-on-failure"))
        self.assertRegex(output, r"Solver_program \.+ +Passed")
        return output

    def serves_its_users(self) -> None:
        """The project's install, and its build tree, give a user of Solver all that it needs."""
        self.succeeds(run(CMAKE, "--install", self.tree))
        (self.folder / "user.cpp").write_text(
            "int solve(int, char**);\nint main(int n, char** v) { return solve(n, v); }"
        )
        for place in (self.prefix / "lib/cmake", self.tree / "cmake_packages"):
            body = f"""
                find_package(Solver REQUIRED NO_DEFAULT_PATH PATHS "{place}/Solver")
                add_executable(user user.cpp)
                target_link_libraries(user PRIVATE Solver::all_libs)"""
            self.succeeds(self.configure(body, "-USolver_DIR"))
            self.assertRegex(self.build_and_run("user"), "sum 4950|Kokkos 5")

    def test_as_the_package_heddle_with_its_tests(self) -> None:
        tests = ("Heddle_ENABLE_TESTS=ON", "HEDDLE_TEST_AREAS=policy", "Heddle_policy.threads_7_DISABLE=ON")
        output = self.configure_suite("Heddle", "Suite_ENABLE_OpenMP=ON", "TPL_ENABLE_HWLOC=ON", *tests)
        self.assertIn("Solver sees OPENMP;SERIAL, and Kokkos_ENABLE_OPENMP=\n", output)
        self.assertIn("HWLOC", self.components())
        self.assertRegex(self.build_and_test(), r"Heddle_policy\.threads_2 \.+ +Passed")
        listing = self.succeeds(run(CTEST, "--test-dir", self.tree, "-N", "-L", "Heddle"))
        self.assertIn("Heddle_policy.threads_3", listing)
        self.assertNotIn("threads_7", listing)
        self.serves_its_users()

    def test_as_the_package_kokkos(self) -> None:
        self.assertIn("Solver sees OPENMP;SERIAL", self.configure_suite("Kokkos", "Suite_ENABLE_OpenMP=ON"))
        output = self.configure_suite("Kokkos", "Suite_ENABLE_OpenMP=OFF", "BUILD_SHARED_LIBS=ON")
        self.assertIn("Solver sees SERIAL, and Kokkos_ENABLE_OPENMP=OFF", output)
        self.assertNotIn("HWLOC", self.components())
        self.assertIn("out of 1\n", self.build_and_test())
        self.serves_its_users()

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc")
    def test_the_tpl_cuda_turns_the_back_end_on(self) -> None:
        self.assertIn("Solver sees CUDA;SERIAL", self.configure_suite("Kokkos", "TPL_ENABLE_CUDA=ON"))
        self.succeeds(run(CMAKE, "--build", self.tree, JOBS))

    def test_pre_installed_under_both_names(self) -> None:
        external = self.folder / "external"
        self.succeeds(install(external))
        for library in ("Heddle", "Kokkos"):
            with self.subTest(library):
                self.setUp()
                self.configure_suite(library, f"TPL_ENABLE_{library}=ON", f"CMAKE_PREFIX_PATH={external}")
                self.build_and_test()
                self.assertEqual(list(self.tree.glob("packages/library/libheddle*")), [])
                self.serves_its_users()

    def components(self) -> str:
        cache = (self.tree / "CMakeCache.txt").read_text().splitlines()
        return next(line for line in cache if line.startswith("Heddle_COMPONENTS:"))


if __name__ == "__main__":
    unittest.main()
