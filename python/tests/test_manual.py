"""The module of docs/python.md."""

from pathlib import Path

import manual
import numpy as np
import probe
import pytest

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_it_works_from_a_cold_start(run_script):
    assert run_script("import manual; x = manual.zeros(2) + 3; manual.scale(x, 2); print(x)") == "[6. 6.]"


def test_the_page_quotes_its_error():
    with pytest.raises(TypeError) as error:
        manual.scale(np.zeros(3, np.float32), 2)
    signature = str(error.value).partition("1. ")[2].partition(" ->")[0]
    assert f"\n{signature}\n" in PAGE


def test_the_page_quotes_the_error_of_from_array():
    with pytest.raises(TypeError) as error:
        probe.explain_vector(np.zeros(3, np.float32))
    assert f"\n{error.value}\n" in PAGE
