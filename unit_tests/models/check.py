"""Runs each model, and then its controls: with one line's memory order relaxed, the model must find a fault.

Usage: check.py <the program heddle_models> [model]...
"""

import re
import subprocess
import sys
from pathlib import Path

from controls import CONTROLS, Control

SOURCE = Path(__file__).resolve().parents[2]


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def lines_at(program: str, sites: list[str]) -> dict[str, list[tuple[Path, int]]]:
    """The lines of the project that each site was inlined through, from the innermost."""
    output = run("llvm-symbolizer", f"--obj={program}", "--functions=none", *sites).stdout if sites else ""
    found = {}
    for site, frames in zip(sites, output.split("\n\n"), strict=False):
        places = [(Path(file).resolve(), int(line)) for file, line in re.findall(r"^(.+):(\d+):\d+$", frames, re.M)]
        found[site] = [(file.relative_to(SOURCE), line) for file, line in places if file.is_relative_to(SOURCE)]
    return found


def fault_in(program: str, result: subprocess.CompletedProcess[str]) -> str | None:
    match = re.search(r"^fault (\S+) (\S+) (.*)$", result.stdout, re.M)
    if match is None:
        return None
    places = lines_at(program, [site for site in match.group(1, 2) if site != "0"])
    return match[3] + "".join(f", at {lines[0][0]}:{lines[0][1]}" for lines in places.values() if lines)


def sites_of(control: Control, reached: dict[str, list[tuple[Path, int]]]) -> list[str]:
    text = (SOURCE / control.file).read_text().splitlines()
    wanted = {(Path(control.file), number) for number, line in enumerate(text, 1) if control.text in line}
    return [site for site, lines in reached.items() if wanted.intersection(lines)]


def check(program: str, model: str) -> list[str]:
    """What is wrong with the model or its controls."""
    result = run(program, model)
    runs = re.search(r"^runs (\d+)$", result.stdout, re.M)
    if result.returncode != 0 or runs is None:
        return [fault_in(program, result) or f"it ended with {result.returncode}\n{result.stdout}{result.stderr}"]
    print(f"{model}: no fault in {int(runs[1]):,} runs", flush=True)

    reached = lines_at(program, re.findall(r"^site (\S+)$", result.stdout, re.M))
    problems = [] if CONTROLS.get(model) else ["it has no control"]
    for control in CONTROLS.get(model, []):
        if not (sites := sites_of(control, reached)):
            problems.append(f"it reached no ordered operation at {control}")
        elif fault := fault_in(program, run(program, model, *sites)):
            print(f"  relaxing {control}: {fault}", flush=True)
        else:
            problems.append(f"it found no fault after relaxing {control}")
    return problems


def main(program: str, *chosen: str) -> int:
    failed = False
    for model in chosen or sorted({*run(program).stdout.split(), *CONTROLS}):
        for problem in check(program, model):
            print(f"{model} FAILED: {problem}", flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
