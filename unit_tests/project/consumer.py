"""Configures, builds and runs small CMake projects that use Heddle, in a temporary folder."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from build_tree import BACKENDS, CMAKE, COMPILER, CONFIGURATION, DIRECTORY, FLAGS, INTERPRETER, SOURCE, Result, run

CONSUMERS = Path(__file__).resolve().parent / "consumers"
JOBS = f"-j{os.environ.get('CMAKE_BUILD_PARALLEL_LEVEL') or os.cpu_count()}"
AS_KOKKOS = 'add_subdirectory("${checkout}" kokkos)\n'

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

# Clean C++17, in which each function has something that C++20 deprecates.
CXX17_SOURCE = """
enum Axis { x = 1 };
enum Field { density = 2 };
struct Tally {
  int count = 0, slots[2] = {};
  void operator+=(const volatile Tally& other) volatile { count += other.count; }
  int read() const { return [=] { return count; }(); }
  int next(int i) const { return slots[++i, 0]; }
  static double mixed() { return x * density + x * 0.5; }
};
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
        self.succeeds(run(CMAKE, "--build", self.folder / "build", "--target", target, JOBS))

    def build_and_run(self, program: str) -> str:
        self.build(program)
        return self.succeeds(run(self.folder / "build" / program))

    def prints(self, program: Path, text: str, *arguments: str, backends: list[str] = BACKENDS) -> None:
        """Runs a program that was built for these back ends, unless it needs a GPU and there is none."""
        can_run = INTERPRETER or (shutil.which("nvidia-smi") and run("nvidia-smi", "-L").returncode == 0)
        if "CUDA" in backends and not can_run:
            self.assertIn(b".nv_fatbin", program.read_bytes())
            print(f"{program.name} holds GPU code, but there is no GPU to run it")
        else:
            self.assertIn(text, self.succeeds(run(program, *arguments)))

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
    moved_to = "moved prefix"

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        result = install(cls.folder / "original")
        assert result.returncode == 0, result.stdout
        cls.prefix = (cls.folder / "original").rename(cls.folder / cls.moved_to)

    def find(self, body: str, *options: str) -> Result:
        return self.configure(f'set(CMAKE_PREFIX_PATH "{self.prefix}")\n{body}', *options)


def copy_checkout(destination: Path) -> Path:
    """Copies the files of the working tree, committed or not, that git does not ignore."""
    listing = run("git", "-C", SOURCE, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    assert listing.returncode == 0, listing.stdout
    for name in listing.stdout.split("\0"):
        if (SOURCE / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, destination / name)
    return destination


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
