"""The back end of docs/backends.md, put in a checkout as that page has it, runs the tutorial's programs."""

import unittest

from build_tree import SOURCE, run
from consumer import ConsumerTest, copy_checkout
from manual_blocks import blocks_of


class Guide(ConsumerTest):
    def test_its_back_end_runs_the_tutorial(self) -> None:
        checkout = copy_checkout(self.folder / "heddle")
        for block in blocks_of(SOURCE / "docs/backends.md"):
            for name in block.marked("file"):
                (checkout / name).parent.mkdir(exist_ok=True)
                (checkout / name).write_text(block.code)

        programs = [block for block in blocks_of(SOURCE / "docs/tutorial.md") if block.is_program and not block.needs]
        self.assertTrue(programs)
        body = "add_subdirectory(heddle)\n"
        for number, block in enumerate(programs):
            (self.folder / f"p{number}.cpp").write_text(block.code)
            body += f"add_executable(p{number} p{number}.cpp)\ntarget_link_libraries(p{number} Heddle::heddle)\n"
        self.succeeds(self.configure(body, "-DHeddle_ENABLE_SPAWN=ON", "-DHeddle_ENABLE_OPENMP=OFF"))
        self.build("all")

        flags = ("--heddle-num-threads=3", "--heddle-always-fork", "--heddle-print-configuration")
        for number, block in enumerate(programs):
            output = self.succeeds(run(self.folder / f"build/p{number}", *flags))
            for text in ("the default first:\n  Spawn: 3 threads", *block.marked("prints")):
                self.assertIn(text, output)


if __name__ == "__main__":
    unittest.main()
