"""Configures, builds and runs small CMake projects that use Heddle, in a temporary folder."""

import os
import tempfile
import unittest
from pathlib import Path

from build_tree import CMAKE, COMPILER, CONFIGURATION, DIRECTORY, FLAGS, SOURCE, Result, run

CONSUMERS = Path(__file__).resolve().parent / "consumers"

# An old policy level and C++17, as most existing projects have.
PREAMBLE = f"""
cmake_minimum_required(VERSION 3.13)
project(consumer CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(checkout "{SOURCE}")

function(expect name value)
  if(NOT "${{${{name}}}}" STREQUAL "${{value}}")
    message(FATAL_ERROR "${{name}} is '${{${{name}}}}', not '${{value}}'")
  endif()
endfunction()

function(add_program name library)
  add_executable(${{name}} "{CONSUMERS}/${{name}}.cpp")
  target_link_libraries(${{name}} PRIVATE ${{library}})
  target_compile_options(${{name}} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wold-style-cast -Werror)
endfunction()
"""


class ConsumerTest(unittest.TestCase):
    """The projects of one class share a build tree, so CMake examines the compiler only once."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="heddle-")
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)

    def configure(self, body: str, *options: str, keep_settings: bool = False) -> Result:
        (self.folder / "CMakeLists.txt").write_text(PREAMBLE + body)
        forget = [] if keep_settings else ["-UKokkos_*", "-UHeddle_*", "-UCMAKE_CUDA_*"]
        build = self.folder / "build"
        return run(CMAKE, "-S", self.folder, "-B", build, *forget, *options, CXX=COMPILER, CXXFLAGS=FLAGS)

    def build(self, target: str) -> None:
        self.succeeds(run(CMAKE, "--build", self.folder / "build", "--target", target, f"-j{os.cpu_count()}"))

    def build_and_run(self, program: str) -> str:
        self.build(program)
        return self.succeeds(run(self.folder / "build" / program))

    def succeeds(self, result: Result) -> str:
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def fails(self, result: Result, message: str) -> None:
        self.assertNotEqual(result.returncode, 0, result.stdout)
        self.assertIn(message, " ".join(result.stdout.split()))  # CMake wraps its messages


def install(prefix: Path, **environment: str) -> Result:
    return run(CMAKE, "--install", DIRECTORY, "--config", CONFIGURATION, "--prefix", prefix, **environment)


class InstalledTest(ConsumerTest):
    """Has the build under test in a prefix that was moved after the install."""

    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        result = install(cls.folder / "original")
        assert result.returncode == 0, result.stdout
        cls.prefix = (cls.folder / "original").rename(cls.folder / "moved prefix")

    def find(self, body: str, *options: str) -> Result:
        return self.configure(f'set(CMAKE_PREFIX_PATH "{self.prefix}")\n{body}', *options)


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
