"""What --heddle-trace writes."""

import fcntl
import json
import os
import random
import unittest
from collections import Counter
from typing import Any

from scene import REFUSED, SceneTest

TRACE = "--heddle-trace=trace.json"
Event = dict[str, Any]


class Trace(SceneTest):
    def events(self, category: str | None = None, file: str = "trace.json") -> list[Event]:
        events = json.loads((self.folder / file).read_bytes().decode())["traceEvents"]
        return [event for event in events if category in (None, event.get("cat"))]

    def names(self, category: str) -> list[str]:
        return [event["name"] for event in self.events(category)]

    def assert_nested(self) -> None:
        """Perfetto drops complete events of one thread that overlap in part."""
        spans = [
            (event["tid"], round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000))
            for event in self.events()
            if event["ph"] == "X"
        ]
        for thread, start, stop in spans:
            self.assertFalse([other for other in spans if other[0] == thread and start < other[1] < stop < other[2]])

    def test_names_each_event_by_its_label(self) -> None:
        execution, memory = self.play(TRACE, "tour").spaces
        counts = Counter((event.get("cat"), event["name"], event["ph"]) for event in self.events())
        for key, count in [
            (("parallel_for", "step", "X"), 5),
            (("parallel_reduce", "norm", "X"), 3),
            (("parallel_scan", "offsets", "X"), 1),
            (("region", "solve", "X"), 1),
            (("section", "overlap", "b"), 1),
            (("section", "overlap", "e"), 1),
            (("fence", "settle", "X"), 1),
            (("allocate", "temporary", "i"), 3),
            (("mark", "please fence", "i"), 1),
        ]:
            self.assertEqual(counts[key], count, key)
        self.assertEqual(self.events("parallel_scan")[0]["args"], {"space": execution})
        copy = {"space": "Host", "from": "field", "from_space": memory, "bytes": 8000}
        self.assertEqual([event["args"] for event in self.events("deep_copy")], [copy, copy])
        self.assertEqual(self.events("metadata")[0]["args"], {"value": "tour"})
        self.assertEqual(self.events("memory")[-1]["args"], {"bytes": 0})
        (region,), (scan,) = self.events("region"), self.events("parallel_scan")
        self.assertTrue(region["ts"] <= scan["ts"] <= region["ts"] + region["dur"])
        self.assert_nested()

    def test_any_label_stays_text(self) -> None:
        texts = ['"}],"x":[{"', "back\\slash\\", "a\nb\r\t\x01\x7f", "</script>", "größe 温度 🧵", "x" * 70000]
        self.play(TRACE, "labels", *texts, "with a null")
        for category in ["region", "mark", "allocate", "deep_copy"]:
            self.assertEqual(self.names(category), [*texts, "with\0a null"])
        self.assertEqual(self.names("parallel_for")[1::2], [*texts, "with\0a null"])

    def test_bytes_that_are_not_utf8_are_replaced_and_the_rest_kept(self) -> None:
        generator = random.Random(1)
        edges = bytes.fromhex("41 7f 80 8f 90 9f a0 bf c0 c1 c2 df e0 ed ee ef f0 f4 f5 f8 ff")
        labels = [bytes(generator.choices(edges, k=8)) for _ in range(300)]
        self.play(TRACE, "labels", *labels)
        escaped = [label.decode(errors="surrogateescape") for label in labels]
        expected = ["".join("\ufffd" if "\udc80" <= c <= "\udcff" else c for c in text) for text in escaped]
        self.assertEqual(self.names("mark"), expected)

    def test_each_thread_has_a_track(self) -> None:
        self.play(TRACE, "threads")
        self.assertEqual(list(Counter(event["tid"] for event in self.events("parallel_for")).values()), [100] * 3)
        self.assert_nested()

    def test_each_rank_has_a_file(self) -> None:
        self.play(TRACE, "tour", OMPI_COMM_WORLD_RANK="0")
        self.play(TRACE, "tour", PMI_RANK="1")
        self.play("--heddle-trace=./plain", "tour", SLURM_PROCID="2", SLURM_STEP_NUM_TASKS="3")
        self.play("tour", HEDDLE_TRACE="script.json", SLURM_PROCID="0")
        names = sorted(path.name for path in self.folder.iterdir())
        self.assertEqual(names, ["plain.2", "script.json", "trace.0.json", "trace.1.json"])
        self.assertEqual({event["pid"] for event in self.events(file="trace.1.json")}, {1})

    def test_is_whole_however_the_program_ends(self) -> None:
        for how in ["exit", "abort", "throw", "fork"]:
            with self.subTest(how):
                self.play(TRACE, "ending", how, status=None)
                self.assertEqual(self.names("parallel_for"), ["last"])
                self.assertEqual([event["args"] for event in self.events("region")], [{"unfinished": 1}])
        self.play(TRACE, "ending", "kill", status=None)
        self.assertEqual(self.names("mark"), ["first"])

    def test_can_go_down_a_pipe(self) -> None:
        output = self.play("--heddle-trace=/dev/stdout", "labels", "piped").output
        self.assertIn("piped", [event["name"] for event in json.loads(output)["traceEvents"]])

    def test_a_full_disk_ends_the_trace_but_not_the_work(self) -> None:
        run = self.play(TRACE, "full_disk")
        self.assertEqual(run.errors.count('the trace file "trace.json" cannot be written'), 1)
        self.assertIn("the work is done", run.output)
        self.assertTrue(0 < len(self.events("mark")) < 5000)

    def test_a_file_that_cannot_be_written_is_refused_at_the_start(self) -> None:
        os.mkfifo(self.folder / "pipe")
        with (self.folder / "busy").open("w") as busy:
            fcntl.flock(busy, fcntl.LOCK_EX)
            for path, why in [
                ("absent/trace.json", "No such file"),
                (".", "Is a directory"),
                ("/dev/full", "No space left"),
                ("pipe", "nothing reads"),
                ("busy", "another process"),
            ]:
                errors = self.play(f"--heddle-trace={path}", "tour", status=REFUSED).errors
                self.assertIn(f'the trace file "{path}" cannot be written: {why}', errors)
        for flag in ["--heddle-trace", "--heddle-trace="]:
            self.assertIn("the name of a file", self.play(flag, status=REFUSED).errors)

    def test_a_run_that_does_not_start_leaves_the_folder_as_it_was(self) -> None:
        file, old = self.folder / "trace.json", "precious " * 100000
        for mistake in [{"KOKKOS_TOOLS_LIBS": "./absent.so"}, {"HEDDLE_CACHE_MIB": "some"}, {"MPI_LOCALRANKID": "x"}]:
            file.unlink(missing_ok=True)
            if self.play(TRACE, status=None, **mistake).status == REFUSED:  # Serial alone does not ask for its rank.
                self.assertFalse(file.exists())
            file.write_text(old)
            self.play(TRACE, status=None, **mistake)
            self.assertEqual(file.read_text(), old)
        self.assertIn("nothing to trace", self.play(TRACE).errors)
        self.assertEqual(file.read_text(), old)
        self.play(TRACE, "labels", "new")
        self.assertEqual(self.names("mark"), ["new"])


if __name__ == "__main__":
    unittest.main()
