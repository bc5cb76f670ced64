"""The runtime from the first import to exit, each time in a new interpreter."""

import pytest

IMPORTS = """
import numpy as np
import probe
from probes.nested import kokkos_probe
"""

POOL = """
import multiprocessing, sys

def work(values):
    probe.count_up(values)
    return probe.vector(values), probe.threads()

if __name__ == "__main__":
    if sys.argv[2] == "heddle":
        probe.count_up(probe.untouched(100_000))
    else:
        assert probe.foreign_parallel_region() == 2 and not probe.is_initialized()
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        results = pool.map_async(work, [np.zeros(100_000)] * 4).get(timeout=100)
    assert all(np.array_equal(values, np.arange(100_000)) for values, _ in results)
    print(max(threads for _, threads in results), probe.threads())
"""


def test_modules_share_one_runtime_which_starts_on_first_use(run_script):
    script = """
print(probe.is_initialized(), kokkos_probe.is_initialized())
probe.count_up(np.zeros(3))
print(probe.is_initialized(), kokkos_probe.is_initialized(), kokkos_probe.label_of(probe.untouched(3)))
"""
    assert run_script(IMPORTS + script) == "False False\nTrue True made"


def test_threads_may_race_to_the_first_use(run_script):
    script = """
from concurrent.futures import ThreadPoolExecutor
arrays = [np.zeros(10_000) for _ in range(64)]
with ThreadPoolExecutor(4) as pool:
    list(pool.map(probe.count_up, arrays))
print({values.sum().item() for values in arrays})
"""
    assert run_script(IMPORTS + script) == "{49995000.0}"


def test_a_failed_start_gives_its_own_error(run_script):
    script = """
try:
    probe.count_up(np.zeros(3))
except RuntimeError as error:
    print(error)
"""
    assert "HEDDLE_NUM_THREADS" in run_script(IMPORTS + script, HEDDLE_NUM_THREADS="many")


def test_exit_with_live_views_is_clean_and_runs_the_hooks(run_script):
    script = """
import atexit
atexit.register(lambda: probe.count_up(probe.vector(np.zeros(3))))
cycle = [probe.untouched(100), kokkos_probe.shared(3)]
cycle.append(cycle)
probe.keep(np.zeros(3))
kokkos_probe.take(np.zeros((2, 2)).__dlpack__(max_version=(1, 0)))
probe.print_at_exit()
"""
    assert run_script(IMPORTS + script) == "the hook ran"


def test_an_imported_array_may_outlive_finalize(run_script):
    assert run_script(IMPORTS + "probe.keep(np.zeros(3)); probe.finalize(); probe.drop(); print('over')") == "over"


@pytest.mark.parametrize(
    ("method", "before", "threads"),
    [("fork", "heddle", "1 2"), ("fork", "openmp", "1 2"), ("spawn", "heddle", "2 2"), ("forkserver", "heddle", None)],
)
def test_multiprocessing(run_script, method, before, threads):
    # Whether the fork server imports the main module depends on Python's version.
    assert run_script(IMPORTS + POOL, method, before) in ([threads] if threads else ["1 2", "2 2"])
