"""Builds without CMake: pkg-config, and Makefile.kokkos from an install and from a checkout."""

import shlex
import unittest
from pathlib import Path

from build_tree import BACKENDS, COMPILER, FLAGS, SOURCE, Result, run
from consumer import CONSUMERS, CXX17_SOURCE, JOBS, ConsumerTest, InstalledTest
from manual_blocks import output_checked_by

# As in Makefiles written for Kokkos, the include comes first, and the object names none of Kokkos' files.
MAKEFILE = f"""
include $(KOKKOS_PATH)/Makefile.kokkos
program: program.o $(KOKKOS_LINK_DEPENDS)
\t$(CXX) $(CXXFLAGS) $< $(KOKKOS_LDFLAGS) $(KOKKOS_LIBS) -o $@
program.o: {CONSUMERS}/kokkos_program.cpp
\t$(CXX) $(CXXFLAGS) $(KOKKOS_CPPFLAGS) $(KOKKOS_CXXFLAGS) -c $< -o $@
old.o: old.cpp
\t$(CXX) -Wall -Wextra -Werror $(KOKKOS_CXXFLAGS) -c $< -o $@
clean: kokkos-clean
\trm -f program program.o
"""


def make(folder: Path, kokkos_path: Path, *arguments: str) -> Result:
    (folder / "Makefile").write_text(MAKEFILE)
    settings = (f"KOKKOS_PATH={kokkos_path}", f"CXX={COMPILER}", f"CXXFLAGS={FLAGS}")
    return run("make", "-C", folder, JOBS, *settings, *arguments)


class Installed(InstalledTest):
    moved_to = "moved"  # Make cannot take a space in a path.

    def compile_with_pkg_config(self, package: str, program: str, *first: str) -> Result:
        path = str(next(self.prefix.rglob("pkgconfig")))
        flags = self.succeeds(run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=path))
        launcher = [self.prefix / "bin/heddle-nvcc"] if "CUDA" in BACKENDS else []
        flags = f"{FLAGS} {flags} -Wl,-rpath,{Path(path).parent}"
        source = CONSUMERS / f"{program}.cpp"
        return run(*launcher, COMPILER, *first, source, *shlex.split(flags), "-o", self.folder / program)

    def test_pkg_config_serves_both_names(self) -> None:
        self.succeeds(self.compile_with_pkg_config("heddle", "heddle_program"))
        self.prints(self.folder / "heddle_program", "sum 4950")
        self.succeeds(self.compile_with_pkg_config("kokkos >= 4.6", "kokkos_program"))
        self.prints(self.folder / "kokkos_program", "Kokkos 50201")

    def test_headers_of_another_configuration_fail_to_link_by_name(self) -> None:
        other = self.folder / "other/heddle/generated/config.hpp"
        other.parent.mkdir(parents=True)
        text = (self.prefix / "include/heddle/generated/config.hpp").read_text()
        other.write_text(text.replace("_".join(["with", *BACKENDS]), "with_OTHER"))
        flags = (f"-I{self.folder}/other", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")
        result = self.compile_with_pkg_config("heddle", "heddle_program", *flags)
        self.fails(result, "_with_OTHER::library_must_match_headers")
        self.assertIsNone(output_checked_by(__file__).missing_from(result.stdout), result.stdout)

    def test_makefile_builds_what_the_install_has(self) -> None:
        self.succeeds(make(self.folder, self.prefix, f"KOKKOS_DEVICES={BACKENDS[0].title()}"))
        self.prints(self.folder / "program", "Kokkos 50201")
        self.succeeds(make(self.folder, self.prefix, "clean"))
        self.fails(make(self.folder, self.prefix, "KOKKOS_DEVICES=HIP"), "KOKKOS_DEVICES asks for HIP")

    def test_makefile_gives_the_flags_of_gcc_to_it_alone(self) -> None:
        is_gcc = "__clang__" not in self.succeeds(run(COMPILER, "-dM", "-E", "-x", "c++", "/dev/null"))
        commands = self.succeeds(make(self.folder, self.prefix, "--dry-run", "--always-make"))
        self.assertEqual("--param=vect-max-version-for-alias-checks" in commands, is_gcc)

    def test_makefile_hides_the_deprecations_of_cxx20_unless_it_is_asked_for(self) -> None:
        (self.folder / "old.cpp").write_text(CXX17_SOURCE)
        self.fails(make(self.folder, self.prefix, "old.o", "KOKKOS_CXX_STANDARD=c++20"), "is deprecated")
        self.succeeds(make(self.folder, self.prefix, "old.o"))


class Checkout(ConsumerTest):
    def test_builds_the_library_once_and_cleans_it_away(self) -> None:
        settings = ("KOKKOS_DEVICES=OpenMP,Serial", "HEDDLE_CMAKE_OPTIONS=-DCMAKE_BUILD_TYPE=None")
        self.succeeds(make(self.folder, SOURCE, *settings))
        self.assertIn("on OpenMP", self.succeeds(run(self.folder / "program")))
        self.assertIn("'program' is up to date", self.succeeds(make(self.folder, SOURCE, *settings)))
        self.succeeds(make(self.folder, SOURCE, *settings, "clean"))
        self.assertEqual(list(self.folder.glob("heddle-build/*")), [])

    def test_a_missing_back_end_is_refused_by_name(self) -> None:
        self.fails(make(self.folder, SOURCE, "KOKKOS_DEVICES=Threads"), "KOKKOS_DEVICES asks for THREADS")


if __name__ == "__main__":
    unittest.main()
