"""Any number of modules that hold Heddle load into one process, as Python's extensions do."""

import ctypes
import os
import shutil
import tempfile
import unittest

PLUGIN = os.environ["PLUGIN"]


class Plugins(unittest.TestCase):
    def test_many_load_and_run(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for number in range(40):
                copy = ctypes.CDLL(shutil.copy(PLUGIN, f"{folder}/{number}.so"))
                self.assertEqual(copy.count_odd(2000), 1000)

    @unittest.skipUnless(os.environ["OPTIMISED"] == "1", "only an optimiser moves a call out of a loop")
    def test_a_loop_does_not_look_up_the_worker(self) -> None:
        plugin = ctypes.CDLL(PLUGIN)
        self.assertEqual(plugin.count_odd(1_000_000), 500_000)
        self.assertLess(plugin.count_lookups(), 10_000)


if __name__ == "__main__":
    unittest.main()
