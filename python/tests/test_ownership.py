"""Elements live as long as any View or array of them, and no longer."""

import time
import weakref

import numpy as np
import probe
import pytest


def test_a_view_keeps_its_array_alive():
    given = np.arange(3.0)
    watch = weakref.ref(given)
    probe.keep(given)
    del given
    assert watch() is not None
    assert probe.kept().tolist() == [0, 1, 2]
    probe.drop()
    assert watch() is None


@pytest.mark.parametrize("name", ["count_up", "last", "vector"])
def test_a_call_lets_go_of_its_argument(name):
    given = np.zeros(3)
    watch = weakref.ref(given)
    getattr(probe, name)(given)
    del given
    assert watch() is None


def test_an_array_is_an_owner_of_its_view():
    part = probe.untouched(100)[10:]
    assert probe.owners() == 2
    del part
    assert probe.owners() == 1


def test_an_array_outlives_its_view():
    made = probe.untouched(100)
    made[:] = 5
    probe.drop()
    probe.untouched(100)[:] = 6
    assert set(made) == {5}


def test_an_array_that_goes_back_and_forth_keeps_its_first_allocation():
    values = probe.untouched(100)
    for _ in range(1000):
        values = probe.vector(values)
    assert probe.owners() == 2
    probe.keep(values[10:20])
    assert probe.label() == "made"


def test_a_thread_lets_go_without_the_gil_while_its_holder_waits_for_it():
    given = np.zeros(3)
    watch = weakref.ref(given)
    probe.keep(given)
    del given
    probe.drop_on_a_thread()
    deadline = time.monotonic() + 30
    while watch() is not None and time.monotonic() < deadline:
        time.sleep(0.001)
    assert watch() is None


def test_wrapped_memory_keeps_its_parent_alive():
    buffer = probe.Buffer()
    watch, values = weakref.ref(buffer), buffer.view()
    del buffer
    assert watch() is not None
    assert values.tolist() == [1, 2, 3]
    del values
    assert watch() is None


def test_a_view_that_could_dangle_is_not_returned():
    probe.untouched(3)
    for function in probe.Buffer().dangling, probe.rewrapped:
        with pytest.raises(RuntimeError, match="does not own its memory"):
            function()


def test_a_view_with_no_memory_is_an_array_only_if_it_is_empty():
    probe.drop()
    assert probe.kept().shape == (0,)
    with pytest.raises(RuntimeError, match="a View with no memory"):
        probe.unallocated_scalar()
