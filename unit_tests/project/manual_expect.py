"""Checks a block of the manual against what its page says that it prints.

manual_expect.py NAME COMMAND...    runs the block's program
manual_expect.py NAME               compiles a block that must be refused
"""

import os
import subprocess
import sys

from manual_blocks import Block, tested_code
from manual_extract import fragments


def run(command: list[str], setting: str = "") -> subprocess.CompletedProcess[str]:
    environment = os.environ | dict(word.split("=", 1) for word in setting.split())
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment, check=False
    )
    print(result.stdout)
    return result


def missing_line(output: Block, printed: str) -> list[str]:
    line = output.missing_from(printed)
    return [f"{output.page.name}:{output.line} shows a line that is not printed: {line}"] if line else []


def faults_of_program(block: Block, command: list[str]) -> list[str]:
    result = run(command)
    if (result.returncode != 0) != bool(block.marked("fails")):
        return [f"it ends with the status {result.returncode}"]
    faults = [f"it does not print {text}" for text in block.marked("prints") if text not in result.stdout]
    for output in block.outputs:
        (setting,) = output.marked("output")
        faults += missing_line(output, (run(command, setting) if setting else result).stdout)
    return faults


def faults_of_refusal(block: Block) -> list[str]:
    from build_tree import run_compiler  # Only these tests are given the build's settings.

    result = run_compiler("-fsyntax-only", "-x", "c++", "-", stdin=fragments([block]))
    print(result.stdout)
    if result.returncode == 0:
        return ["it compiles"]
    return [fault for output in block.outputs for fault in missing_line(output, result.stdout)]


if __name__ == "__main__":
    _, name, *command = sys.argv
    block = tested_code()[name]
    if faults := faults_of_program(block, command) if command else faults_of_refusal(block):
        sys.exit(f"{block.page.name}:{block.line}: {'; '.join(faults)}")
