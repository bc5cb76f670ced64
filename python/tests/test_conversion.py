"""Which arrays become Views, and what is said of the others."""

import array
import resource

import numpy as np
import probe
import pytest
from numpy.lib.stride_tricks import as_strided


def grid():
    return np.arange(24.0).reshape(4, 6)


def frozen(values):
    values.flags.writeable = False
    return values


def shifted(dtype, offset):
    """Four elements that start some bytes past a multiple of 64."""
    memory = np.zeros(256, np.uint8)
    return np.frombuffer(memory, dtype, 4, -memory.ctypes.data % 64 + offset)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("vector", np.arange(5.0)),
        ("vector", np.arange(5.0)[::-1][:1]),
        ("const_vector", frozen(np.arange(5.0))),
        ("right", grid()),
        ("right", grid()[1:2, :3]),
        ("left", grid().T),
        ("left", np.arange(3.0)[None, :]),
        ("strided", grid()[1::2, ::4]),
        ("strided", grid().T[1:, 1:]),
        ("const_strided", np.broadcast_to(np.arange(3.0), (4, 3))),
        ("points", np.arange(6, dtype=np.float32).reshape(2, 3)),
        ("scalar", np.array(7, np.int32)),
        ("flags", np.array([True, False, True])),
        ("octets", np.arange(250, 255, dtype=np.uint8)),
        ("few_octets", np.ones(32767, np.uint8)),
        ("complexes", np.array([1 + 2j, 3 - 4j])),
        ("std_complexes", np.array([1 + 2j, 3 - 4j], np.complex64)),
    ],
)
def test_an_array_comes_back_at_the_same_address(name, given):
    for function in name, f"explain_{name}":
        back = getattr(probe, function)(given)
        np.testing.assert_array_equal(back, given, strict=True)
        assert back.ctypes.data == given.ctypes.data
        assert back.flags.writeable == (not name.startswith("const"))


@pytest.mark.parametrize(
    ("name", "given", "signature", "reason"),
    [
        ("vector", np.zeros(3, np.float32), "dtype=float64", "expected elements of float64, but the array has float32"),
        ("const_vector", np.arange(3), "dtype=float64", "expected elements of float64, but the array has int64"),
        ("flags", np.zeros(3, np.uint8), "dtype=bool", "expected elements of bool, but the array has uint8"),
        ("vector", grid(), "shape=(*)", "expected rank 1, but the array has rank 2"),
        ("vector", np.zeros((1,) * 9), "shape=(*)", "has rank 9"),
        ("points", np.zeros((2, 4), np.float32), "shape=(*, 3)", "expected the shape (*, 3), but the array has (2, 4)"),
        ("vector", np.zeros(6)[::2], "order='C'", "in C's order, but the array has the shape (3) and the strides (2)"),
        ("right", grid().T, "order='C'", "in C's order"),
        ("right", grid()[:, :3], "order='C'", "in C's order"),
        ("left", grid(), "order='F'", "in Fortran's order"),
        ("const_strided", grid()[::-1], "strides='not negative'", "expected no negative stride"),
        ("strided", as_strided(grid(), (4, 6), (0, 8)), "no overlap", "elements that do not overlap"),
        ("strided", as_strided(grid(), (4, 6), (40, 8)), "no overlap", "elements that do not overlap"),
        ("vector", frozen(np.zeros(3)), "writable=True", "expected writable elements, but the array is read-only"),
        ("octets", b"abc", "writable=True", "is read-only"),
        ("vector", shifted(np.float64, 4), "aligned=8", "aligned to 8 bytes, but the array is off by 4"),
        ("complexes", shifted(np.complex128, 8), "aligned=16", "aligned to 16 bytes"),
        ("vector", np.zeros(3, np.dtype(float).newbyteorder()), "dtype=float64", "byte order"),
        ("vector", np.zeros(3, "f8, u1")["f0"], "order='C'", "a whole number of elements apart"),
        ("vector", np.zeros(3, "M8[s]"), "dtype=float64", "expected an array that DLPack can share"),
        ("few_octets", np.zeros(32768, np.uint8), "dtype=uint8", "expected offsets of at most 32767"),
        ("const_vector", [1.0, 2.0], "ndarray", "expected an array, but got list"),
    ],
)
def test_a_refusal_names_what_was_expected(name, given, signature, reason):
    for function, words in (name, signature), (f"explain_{name}", reason):
        with pytest.raises(TypeError) as error:
            getattr(probe, function)(given)
        assert words in str(error.value)


def test_an_array_on_another_device_is_refused_before_it_is_asked_for():
    class OnRocm:
        __dlpack__ = None

        def __dlpack_device__(self):
            return 10, 0

    with pytest.raises(TypeError, match="device='cpu'"):
        probe.vector(OnRocm())
    with pytest.raises(TypeError, match="expected host memory, but the array is in .* device type 10"):
        probe.explain_vector(OnRocm())


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (0, 0)])
@pytest.mark.parametrize("name", ["right", "left", "strided"])
def test_an_empty_array_may_have_any_strides(name, shape):
    assert getattr(probe, name)(np.zeros(shape)[::-1, ::-2].T).shape == np.zeros(shape)[::-1, ::-2].T.shape


def test_cpp_reads_and_writes_the_right_elements():
    for part in grid()[1::2, 2::3], grid().T[1:4], np.broadcast_to(np.arange(3.0), (4, 3)):
        assert probe.sum(part) == part.sum()
    values = np.full(1002, -1.0)
    probe.count_up(values[1:-1])
    assert values.tolist() == [-1, *range(1000), -1]


def test_a_buffer_is_an_array_too():
    values = array.array("d", [9, 9, 9])
    probe.count_up(values)
    assert values.tolist() == [0, 1, 2]


def test_a_producer_from_before_dlpack_1_is_taken():
    values = np.ones(3)

    class Old:
        __dlpack_device__ = values.__dlpack_device__

        def __dlpack__(self, stream=None):
            return values.__dlpack__(stream=stream)

    probe.count_up(Old())
    assert values.tolist() == [0, 1, 2]


def test_a_producer_is_forbidden_to_copy_and_its_own_error_is_kept():
    class Failing:
        def __dlpack_device__(self):
            return 1, 0

        def __dlpack__(self, **options):
            raise LookupError(options)

    with pytest.raises(LookupError, match="'copy': False"):
        probe.count_up(Failing())


def test_overloads_are_told_apart_even_when_another_argument_converts():
    assert probe.which(np.zeros(3), 1) == "double"
    assert probe.which(np.zeros((1, 3), np.float32), 1) == "points"


def test_views_go_in_standard_containers():
    assert (probe.size_if_any(None), probe.size_if_any(np.zeros(4))) == (0, 4)
    assert [len(part) for part in probe.reverse([np.zeros(1), np.zeros(2), np.zeros(3)])] == [3, 2, 1]


def test_a_gibibyte_is_not_copied_either_way():
    def peak_mib():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    count, before = 2**30 // 8, peak_mib()
    given = np.empty(count)
    probe.keep(given)
    assert probe.address() == given.ctypes.data
    made = probe.untouched(count)
    assert (made.nbytes, made.ctypes.data) == (2**30, probe.address())
    assert peak_mib() - before < 64
    probe.drop()
