"""to_dlpack and from_dlpack, with NumPy's own implementation on the other side."""

import weakref

import numpy as np
import pytest
from probes.nested import kokkos_probe


class Producer:
    def __init__(self, give):
        self.give = give

    def __dlpack__(self, **options):
        return self.give()


def capsule_of(values):
    return values.__dlpack__(max_version=(1, 0))


@pytest.mark.parametrize(("change", "step"), [("", 2), ("offset", 2), ("no strides", 1)])
def test_a_tensor_comes_back_as_it_went_and_is_deleted_by_its_last_owner(change, step):
    given = np.arange(24.0).reshape(4, 6)[:, ::step]
    watch = weakref.ref(given)
    kokkos_probe.take(capsule_of(given), change)
    back = np.from_dlpack(Producer(kokkos_probe.give))
    assert back.__array_interface__ == given.__array_interface__
    del given
    kokkos_probe.drop()
    assert watch() is not None
    del back
    assert watch() is None


def test_a_const_view_gives_a_read_only_tensor_which_no_mutable_view_takes():
    kokkos_probe.take(capsule_of(np.zeros((2, 2))))
    assert not np.from_dlpack(Producer(kokkos_probe.give_const)).flags.writeable
    with pytest.raises(RuntimeError, match="from_dlpack: expected writable elements"):
        kokkos_probe.take(kokkos_probe.give_const())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("version", "expected DLPack 1, but the tensor has the version 2"),
        ("device", "expected host memory, but the array is in the memory of CUDA device 1"),
        ("lanes", "has float64x2"),
        ("null", "has a null pointer"),
        ("huge", "expected offsets of at most"),
    ],
)
def test_a_refused_tensor_is_deleted(change, words):
    given = np.zeros((4, 6))
    watch = weakref.ref(given)
    with pytest.raises(RuntimeError, match=words):
        kokkos_probe.take(capsule_of(given), change)
    del given
    assert watch() is None
