"""Says where Heddle's headers, library and CMake packages are installed."""

from pathlib import Path

__all__ = ["prefix"]


def prefix() -> Path:
    """The folder that holds include/, lib/ and bin/: a value for CMAKE_PREFIX_PATH, Heddle_ROOT or Kokkos_ROOT."""
    # An editable install has two folders, of which one is the checkout's.
    for folder in map(Path, __path__):
        if (folder / "lib/cmake/Heddle").is_dir():
            return folder
    raise FileNotFoundError(f"heddle: no library is installed in {', '.join(__path__)}; install Heddle with pip")
