"""What pip installs."""

import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import heddle


def ask(option):
    return subprocess.check_output([sys.executable, "-m", "heddle", option], text=True).strip()


def test_the_prefix_has_the_headers_the_library_and_both_packages():
    prefix = Path(ask("--prefix"))
    assert prefix == heddle.prefix()
    assert prefix.is_relative_to(sys.prefix)
    for file in "include/heddle/core.hpp", "include/Kokkos_Core.hpp", "lib/cmake/Kokkos/KokkosConfig.cmake":
        assert (prefix / file).is_file()
    assert [path.name for path in prefix.glob("lib/libheddle.*")] == ["libheddle.so"]


def test_the_version_is_the_librarys():
    assert f"Heddle {ask('--version')}\n" in subprocess.check_output(heddle.prefix() / "bin/heddle-info", text=True)


def test_scikit_build_core_is_told_of_the_prefix():
    assert heddle in [entry.load() for entry in entry_points(group="cmake.prefix")]
