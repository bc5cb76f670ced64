"""The build tree under test, as CMake describes it in the file that HEDDLE_BUILD_SETTINGS names."""

import configparser
import os
import shlex
import subprocess
from pathlib import Path

_parser = configparser.ConfigParser(interpolation=None)
_parser.read_string(Path(os.environ["HEDDLE_BUILD_SETTINGS"]).read_text())
_settings = _parser["build"]

SOURCE = Path(__file__).resolve().parents[2]
DIRECTORY = Path(_settings["directory"])
CONFIGURATION = _settings["configuration"]
CMAKE = _settings["cmake"]
COMPILER = _settings["compiler"]
NVCC = _settings["nvcc"]
FLAGS = _settings["flags"]
BACKENDS = _settings["backends"].split(";")
INTERPRETER = _settings.getboolean("interpreter", False)
BACKEND_FOLDERS = _settings["backend_folders"].split(";")
INCLUDE_DIRS = list(dict.fromkeys(Path(entry) for entry in _settings["include_dirs"].split(";") if entry))

Result = subprocess.CompletedProcess[str]


def run(*command: str | Path, stdin: str = "", **environment: str) -> Result:
    """Runs a command with messages in English; its standard error joins its output."""
    return subprocess.run(
        command,
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "LC_ALL": "C", **environment},
        check=False,
    )


def run_compiler(*arguments: str | Path, stdin: str = "") -> Result:
    """Runs the compiler as a user of this build would."""
    includes = [f"-I{folder}" for folder in INCLUDE_DIRS]
    return run(COMPILER, "-std=c++20", *shlex.split(_settings["openmp_flags"]), *includes, *arguments, stdin=stdin)
