"""Lets two modes of the heat equation decay, and compares the result with the exact solution."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from heat import diffuse

Array = NDArray[np.float64]
TIME = 0.01
MODES = [(1, 1), (3, 5)]


def exact(points: int, time: float) -> Array:
    x = np.linspace(0, np.pi, points)
    field = np.zeros((points, points))
    for m, n in MODES:
        field += np.outer(np.sin(m * x), np.sin(n * x)) * np.exp(-(m**2 + n**2) * np.pi**2 * time)
    return field


def exact_heat(times: Array) -> Array:
    """The integral of `exact` over the square, for odd modes."""
    parts = [4 / (m * n * np.pi**2) * np.exp(-(m**2 + n**2) * np.pi**2 * times) for m, n in MODES]
    return np.asarray(np.sum(parts, axis=0))


def draw(start: Array, end: Array, history: Array, path: Path) -> None:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    before, after, curve = figure.subplots(1, 3)
    limit = np.abs(start).max()
    for axes, field, time in (before, start, 0), (after, end, TIME):
        image = axes.imshow(field.T, origin="lower", extent=(0, 1, 0, 1), cmap="RdBu_r", vmin=-limit, vmax=limit)
        axes.set(title=f"Temperature at t = {time}", xlabel="x", ylabel="y")
    figure.colorbar(image, ax=after)
    marks = np.linspace(0, TIME, 11)
    curve.plot(np.linspace(0, TIME, len(history)), history, label="computed")
    curve.plot(marks, exact_heat(marks), "o", label="exact")
    curve.set(title="Total heat", xlabel="t")
    curve.legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m heat", description=__doc__)
    parser.add_argument("--points", type=int, default=129, help="on each side (default: %(default)s)")
    parser.add_argument("--plot", type=Path, default="heat.png", help="the picture to write (default: %(default)s)")
    options = parser.parse_args()
    if options.points < 3:
        parser.error("--points is at least 3")

    field = exact(options.points, 0)
    history = diffuse(field, TIME)
    print(f"{len(history) - 1} steps; the largest error is {np.abs(field - exact(options.points, TIME)).max():.1e}")
    draw(exact(options.points, 0), field, history, options.plot)
    print(f"Wrote {options.plot}")


if __name__ == "__main__":
    main()
