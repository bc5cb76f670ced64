import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def run_script(tmp_path: Path):
    """Runs a program in an interpreter of its own, on 2 threads, and gives what it prints. It must end cleanly."""

    def run(text, *arguments, **environment):
        script = tmp_path / "script.py"
        script.write_text(text)
        environment = {**os.environ, "HEDDLE_NUM_THREADS": "2", "HEDDLE_ALWAYS_FORK": "1", **environment}
        command = [sys.executable, script, *arguments]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.strip()

    return run
