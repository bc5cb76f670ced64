"""Arrays on a device, and the order of streams."""

import numpy as np
import probe
import pytest
from probes.nested import kokkos_probe

pytestmark = pytest.mark.skipif(not hasattr(probe, "on_device"), reason="this build has no device")
OWN_MEMORY, PINNED, MANAGED = 12 if probe.space == "Check" else 2, 3, 13


class Spy:
    def __init__(self, array):
        self.array, self.streams = array, []
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, *, stream, **options):
        self.streams.append(stream)
        return self.array.__dlpack__(stream=stream, **options)


def test_each_memory_is_named_as_dlpack_does():
    kinds = [make(3).__dlpack_device__() for make in (probe.on_device, probe.pinned, probe.shared)]
    assert kinds == [(OWN_MEMORY, 0), (PINNED, 0), (MANAGED, 0)]
    assert type(kokkos_probe.shared(3)) is type(probe.shared(3))


@pytest.mark.parametrize("make", ["on_device", "shared"])
def test_kernels_write_to_a_device_array(make):
    values = getattr(probe, make)(100)
    probe.count_up_on_device(probe.device_vector(values))
    assert probe.to_host(values).tolist() == list(range(100))


def test_host_and_device_refuse_each_others_arrays():
    with pytest.raises(TypeError, match="device='cpu'"):
        probe.vector(probe.on_device(3))
    with pytest.raises(TypeError, match="expected the memory of .* device 0, but the array is in host memory"):
        probe.explain_device_vector(np.zeros(3))


def test_an_array_on_a_second_device_is_refused(run_script):
    if probe.space != "Check":
        pytest.skip("only Check is sure to have two devices")
    script = """
import probe
try:
    probe.explain_device_vector(probe.on_device(3, device=1))
except TypeError as error:
    print(error)
"""
    assert "device 0, but the array is in the memory of emulated device 1" in run_script(script)


def test_a_producer_is_given_the_stream_that_kernels_use():
    on_device, pinned = Spy(probe.on_device(3)), Spy(probe.pinned(3))
    probe.device_vector(on_device)
    probe.vector(pinned)
    assert (on_device.streams, pinned.streams) == ([probe.stream()], [None])


def test_a_consumer_sees_work_that_was_queued_after_the_return():
    values = probe.pinned(100)
    probe.queue_count_up_pinned()
    assert np.from_dlpack(values).tolist() == list(range(100))


def test_a_call_leaves_no_work_on_its_arguments():
    values = probe.pinned(100)
    seen = np.from_dlpack(values)
    probe.count_up_pinned(values)
    assert seen.tolist() == list(range(100))


def test_a_call_leaves_no_work_on_views_inside_a_container():
    arrays = [probe.pinned(100), probe.pinned(100)]
    seen = [np.from_dlpack(values) for values in arrays]
    probe.count_up_all_pinned(arrays)
    assert [values.tolist() for values in seen] == [list(range(100))] * 2


@pytest.mark.skipif(probe.space != "Check", reason="only Check holds work back until it is waited for")
@pytest.mark.parametrize(("stream", "launches"), [(-1, 0), (None, 1), (1, 1), (2, 1), (0x7000, 1)])
def test_only_the_stream_minus_one_is_not_ordered(stream, launches):
    values = probe.pinned(100)
    before = probe.launches()
    probe.queue_count_up_pinned()
    values.__dlpack__(stream=stream)
    assert probe.launches() - before == launches


@pytest.mark.parametrize(("stream", "error"), [(0, ValueError), (-2, ValueError), ("default", TypeError)])
def test_a_stream_that_dlpack_forbids_is_refused(stream, error):
    with pytest.raises(error, match="a stream is"):
        probe.on_device(3).__dlpack__(stream=stream)


def test_exit_with_live_views_and_queued_work_is_clean(run_script):
    script = "import probe; live = probe.on_device(9), probe.pinned(9); probe.queue_count_up_pinned(); print('over')"
    assert run_script(script) == "over"
