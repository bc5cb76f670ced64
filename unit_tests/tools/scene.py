"""Runs the program of scenes.cpp."""

import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

PROGRAM = os.environ["SCENES"]
TOOL = os.environ["LOGGING_TOOL"]
REFUSED = 3
"""The status when initialize throws."""


@dataclass
class Run:
    status: int
    output: str
    errors: str

    @property
    def spaces(self) -> list[str]:
        """The default execution and memory space, which the tour prints."""
        return next(line.split()[1:] for line in self.output.splitlines() if line.startswith("spaces "))


class SceneTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def play(self, *arguments: str | bytes, status: int | None = 0, **variables: str) -> Run:
        """Runs in a new folder, with no setting or launcher's variable inherited. The output must be UTF-8."""
        foreign = ("HEDDLE_", "KOKKOS_", "OMPI_", "MV2_", "MVP_", "PMI", "PALS_", "FLUX_", "SLURM_", "JSM_", "ALPS_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env={**inherited, "HEDDLE_NUM_THREADS": "1", **variables},
            capture_output=True,
            timeout=300,
            check=False,
        )
        run = Run(done.returncode, done.stdout.decode(), done.stderr.decode())
        if status is not None:
            self.assertEqual(run.status, status, run.errors)
        return run
