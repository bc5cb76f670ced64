"""examples/python, against the heat equation's exact solutions."""

import subprocess
import sys

import heat
import numpy as np
import pytest


def error_on(points):
    x = np.linspace(0, 1, points)
    start = np.outer(np.sin(np.pi * x), np.sin(2 * np.pi * x))
    field = start.copy()
    heat.diffuse(field, time=0.01)
    return np.abs(field - start * np.exp(-5 * np.pi**2 * 0.01)).max()


def test_the_error_is_small_and_falls_with_the_square_of_the_spacing():
    coarse, fine = error_on(17), error_on(33)
    assert fine < 1e-3
    assert coarse / fine == pytest.approx(4, rel=0.15)


def test_the_history_starts_with_the_heat_that_was_given():
    field = np.zeros((11, 11))
    field[5, 5] = 100
    history = heat.diffuse(field, time=0.05)
    assert history[[0, -1]] == pytest.approx([1, field.sum() / 100])


@pytest.mark.parametrize(("shape", "time"), [((5, 6), 1), ((2, 2), 1), ((5, 5), -1), ((5, 5), np.nan), ((5, 5), 1e30)])
def test_a_senseless_problem_is_refused(shape, time):
    with pytest.raises(ValueError, match="diffuse"):
        heat.diffuse(np.zeros(shape), time)


def test_the_program_draws_a_plot(tmp_path):
    plot = tmp_path / "heat.png"
    subprocess.run([sys.executable, "-m", "heat", "--points", "33", "--plot", plot], check=True)
    assert plot.read_bytes().startswith(b"\x89PNG")
