"""What --heddle-profile prints."""

import re
import signal
import unittest

from scene import Run, SceneTest

PROFILE = "--heddle-profile"
FIGURES = {"Kernels": 5, "Other kernels": 5, "Regions": 5, "Fences": 5, "Copies": 4, "Peak memory": 3}


def table(run: Run, title: str) -> dict[str, list[float]]:
    """The figures of each row, by the words after them."""
    block = next(block for block in run.output.split("\n\n") if block.startswith(title + "\n"))
    rows = [line.split() for line in block.splitlines()[2:]]
    return {" ".join(row[FIGURES[title] :]): [float(word) for word in row[: FIGURES[title]]] for row in rows}


class Profile(SceneTest):
    def test_counts_kernels_regions_copies_and_memory(self) -> None:
        run = self.play(PROFILE, "tour")
        execution, memory = run.spaces
        kernels = table(run, "Kernels")
        for name, count in [("for {} step", 5), ("reduce {} norm", 3), ("scan {} offsets", 1)]:
            self.assertEqual(kernels[name.format(execution)][2], count)
        seconds = [row[0] for row in kernels.values()]
        self.assertEqual(seconds, sorted(seconds, reverse=True))
        self.assertEqual(set(table(run, "Regions")), {"region solve", "section overlap"})
        self.assertEqual(table(run, "Fences")["all settle"][2], 1)
        self.assertEqual(table(run, "Copies")[f"{memory} -> Host field -> saved"][2:], [2, 16000])
        peaks = table(run, "Peak memory")
        self.assertEqual(peaks[f"{memory} temporary"][1:], [300, 3])
        self.assertEqual(peaks[f"{memory} (all labels)"][1], 16300 if memory == "Host" else 8300)

    def test_is_off_unless_asked_for(self) -> None:
        self.assertNotIn("profile", self.play("tour").output)
        self.assertNotIn("profile", self.play(f"{PROFILE}=no", "tour", HEDDLE_PROFILE="1").output)
        self.assertIn("Kernels", self.play("tour", HEDDLE_PROFILE="1").output)

    def test_leads_with_the_slowest_kernels_and_ends_with_the_rest(self) -> None:
        run = self.play(PROFILE, "long_run", "30")
        *slowest, (words, in_all) = table(run, "Kernels").items()
        rest = table(run, "Other kernels").values()
        self.assertEqual((len(slowest), len(rest), words, in_all[2]), (20, 10, "(10 more, under Other kernels)", 10))
        self.assertGreaterEqual(min(row[0] for _, row in slowest), max(row[0] for row in rest))
        self.assertIn("over 30 launches", run.output)

    def test_gives_each_unlabelled_kernel_a_short_name_of_its_own(self) -> None:
        names = [name.split(maxsplit=2)[2] for name in table(self.play(PROFILE, "unlabelled"), "Kernels")]
        self.assertEqual(len(set(names)), 4)
        self.assertEqual(sum(name.startswith("Wordy<") for name in names), 2)
        self.assertLessEqual(max(map(len, names)), 84)

    def test_times_lie_within_each_other(self) -> None:
        run = self.play(PROFILE, "naps")
        kernels = table(run, "Kernels")
        self.assertEqual({name.split(maxsplit=2)[2] for name in kernels}, {"nap", "by hand"})
        for row in kernels.values():
            self.assertGreaterEqual(row[0], 0.02)
        seconds, percent, calls, *_ = table(run, "Regions")["region again"]
        self.assertEqual(calls, 2)
        self.assertGreaterEqual(seconds, 0.04)
        self.assertLessEqual(percent, 100)

    def test_counts_the_launches_of_all_threads(self) -> None:
        run = self.play(PROFILE, "threads")
        self.assertEqual([row[2] for row in table(run, "Kernels").values()], [300])
        self.assertEqual(table(run, "Regions")["region thread"][2], 3)

    def test_a_label_cannot_break_a_line_or_drive_the_terminal(self) -> None:
        run = self.play(PROFILE, "labels", "two\nlines", "\x1b[2J", b"\xff", "größe %s%n")
        expected = {r"two\nlines", r"\x1b[2J", r"\xff", "größe %s%n"}
        self.assertEqual(set(table(run, "Regions")), {f"region {label}" for label in expected})

    def test_a_rank_labels_every_line(self) -> None:
        lines = self.play(PROFILE, "naps", OMPI_COMM_WORLD_RANK="12").output.splitlines()
        self.assertGreater(len(lines), 5)
        self.assertEqual([line for line in lines if not line.startswith("[rank 12] ")], [])

    def test_endless_labels_take_bounded_memory_and_lose_no_call(self) -> None:
        run = self.play(PROFILE, "--heddle-trace=/dev/null", "long_run", "40000")
        self.assertLess(int(re.findall(r"grew by (\d+) KiB", run.output)[0]), 1024)
        for title in ["Kernels", "Regions"]:
            rows = table(run, title)
            self.assertLess(len(rows), 4100)
            self.assertEqual(sum(row[2] for row in rows.values()), 40000)
        self.assertEqual(table(run, "Peak memory")["Host (other labels)"][1:], [1, 40000 - 4096])

    def test_is_printed_once_however_the_program_ends(self) -> None:
        for how, status, words in [
            ("exit", 0, "exit, without finalize"),
            ("abort", -signal.SIGABRT, "an error"),
            ("throw", -signal.SIGABRT, "an error"),
            ("fork", 0, "finalize"),
        ]:
            with self.subTest(how):
                run = self.play(PROFILE, "ending", how, status=status)
                self.assertEqual(re.findall("from initialize to (.*)", run.output), [words])
                self.assertIn("never ended: left open", run.output)
                self.assertIn({"abort": "giving up", "throw": "uncaught"}.get(how, ""), run.errors)


if __name__ == "__main__":
    unittest.main()
