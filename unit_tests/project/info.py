"""heddle-info prints what the manual shows."""

import sys
import unittest

from build_tree import run
from manual_blocks import output_checked_by


class Info(unittest.TestCase):
    def test_the_manual_shows_its_lines(self) -> None:
        printed = run(PROGRAM, "--heddle-bind-threads", "--heddle-num-threads=2").stdout
        if "as found by hwloc" not in printed or ", bound" not in printed:
            self.skipTest("the manual shows a machine on which hwloc can bind two threads")
        self.assertIsNone(output_checked_by(__file__).missing_from(printed), printed)


if __name__ == "__main__":
    PROGRAM = sys.argv.pop()
    unittest.main()
