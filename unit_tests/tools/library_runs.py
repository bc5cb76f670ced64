"""A tool library is loaded, and sees what Kokkos would show it."""

import ctypes.util
import re
import unittest

from scene import PROGRAM, REFUSED, TOOL, Run, SceneTest

LOAD = f"--kokkos-tools-libs={TOOL}"


def calls(run: Run) -> list[str]:
    return [line.removeprefix("tool: ") for line in run.output.splitlines() if line.startswith("tool: ")]


class Library(SceneTest):
    def assert_nested(self, lines: list[str]) -> None:
        """Each kernel ends, with the id that the tool gave it, before the next begins."""
        events = [line.split() for line in lines if re.match("(begin|end) (for|reduce|scan)", line)]
        self.assertTrue(events)
        for begin, end in zip(events[::2], events[1::2], strict=True):
            self.assertEqual((begin[0], end), ("begin", ["end", begin[1], begin[-1]]))

    def test_starts_and_ends_in_order(self) -> None:
        start = ["init 0 20240906 0", "settings 1 fencing", "interface 1", f"arguments <{PROGRAM.replace(' ', '_')}>"]
        *first, version, compiler, last = calls(self.play(LOAD, "--kokkos-tools-args="))
        self.assertEqual((first, last), (start, "finalize"))
        self.assertRegex(version, r"^metadata Heddle Version=\d+\.\d+")
        self.assertRegex(compiler, "^metadata Compiler=.")

    def test_variables_reach_a_program_that_passes_no_arguments(self) -> None:
        run = self.play("tour", START="settings", KOKKOS_TOOLS_LIBS=TOOL, HEDDLE_PROFILE="1", HEDDLE_TRACE="t.json")
        self.assertIn("finalize", calls(run))
        self.assertIn("Kernels", run.output)
        self.assertIn("norm", (self.folder / "t.json").read_text())

    def test_initialize_starts_what_tools_initialize_did_not(self) -> None:
        run = self.play(LOAD, "--heddle-trace=t.json", "tour", START="tools first", HEDDLE_PROFILE="1")
        self.assertEqual([call.split()[0] for call in calls(run) if re.match("init|final", call)], ["init", "finalize"])
        self.assertEqual(run.output.count("Heddle's profile"), 1)
        self.assertIn("norm", (self.folder / "t.json").read_text())

        variables = {"START": "tools first", "HEDDLE_TRACE": "a", "KOKKOS_TOOLS_LIBS": TOOL}
        run = self.play("--heddle-profile", "--heddle-trace=b", "tour", status=0, **variables)
        self.assertEqual(sum(call.startswith("init") for call in calls(run)), 1)
        self.assertRegex(run.output, "reduce .* norm")
        self.assertRegex(run.errors, 'warning: the trace file "b" is not used.*"a"')

    def test_every_spelling_loads_it(self) -> None:
        for flag in ["--heddle-tools-libs", "--kokkos-tools-library"]:
            self.assertIn("finalize", calls(self.play(f"{flag}={TOOL}")))
        for name in ["KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY", "HEDDLE_TOOLS_LIBS"]:
            self.assertIn("finalize", calls(self.play(status=0, **{name: TOOL})))
        self.assertEqual(calls(self.play(f"{LOAD};second.so")).count("finalize"), 1)

    def test_only_the_flag_puts_the_program_before_the_arguments(self) -> None:
        self.assertRegex(calls(self.play(LOAD, "--kokkos-tools-args=-c  3"))[3], r"^arguments <[^>]+> <-c> <3>$")
        self.assertRegex(calls(self.play(LOAD, '--kokkos-tools-args="-c 3"'))[3], r"^arguments <[^>]+> <-c> <3>$")
        self.assertIn("arguments <-c> <3>", calls(self.play(LOAD, KOKKOS_TOOLS_ARGS="-c 3")))

    def test_help_is_printed_in_place_of_the_run(self) -> None:
        lines = calls(self.play(LOAD, "--kokkos-tools-help", "tour"))
        self.assertEqual(lines[4:], [f"help for {PROGRAM}", "finalize"])
        self.assertIn("No tool", self.play("--kokkos-tools-help", "tour").output)

    def test_sees_each_kind_of_event(self) -> None:
        run = self.play(LOAD, "tour")
        lines = calls(run)
        execution, memory = run.spaces
        device = {"Serial": 0, "OpenMP": 1}.get(execution, 2)
        memory = {"Check": "CudaCheck"}.get(memory, memory)
        for start, count in [
            (f"begin for 'step' on {device}.1 ", 5),
            (f"begin reduce 'norm' on {device}.1 ", 3),
            (f"begin scan 'offsets' on {device}.1 ", 1),
            (f"begin fence 'settle' on {device}.0 ", 1),
            (f"allocate {memory} 'field' 8000", 1),
            (f"free {memory} 'temporary' ", 3),
            (f"copy {memory} 'field' to Host 'saved' 8000", 2),
            ("end copy", 2),
            ("metadata case=tour", 1),
            ("sync 'pair' device", 1),
            ("modify 'pair' host", 1),
        ]:
            self.assertEqual(sum(line.startswith(start) for line in lines), count, start)
        scopes = [line for line in lines if re.match("create|push|start|pop|stop|destroy", line)]
        self.assertEqual(scopes, ["create 'overlap'", "push 'solve'", "start 77", "pop", "stop 77", "destroy 77"])
        self.assert_nested(lines)

    def test_gets_global_fences_unless_it_declines(self) -> None:
        lines = calls(self.play(LOAD, "tour"))
        for number, line in enumerate(lines):
            if re.match("(begin|end) (for|reduce|scan)|push|pop", line):
                self.assertIn("Kokkos Profile Tool Fence", lines[number - 2], line)

        lines = calls(self.play(LOAD, "tour", LOGGING_TOOL_UNFENCED="1"))
        first = next(number for number, line in enumerate(lines) if "Tool Fence" in line)
        self.assertEqual(lines[first - 1], "event 'please fence'")

    def test_kernels_of_several_threads_do_not_overlap(self) -> None:
        lines = calls(self.play(LOAD, "threads"))
        self.assertEqual(sum("'step'" in line for line in lines), 300)
        self.assert_nested(lines)

    def test_a_region_left_open_is_closed_before_finalize(self) -> None:
        run = self.play(LOAD, "ending", "return")
        self.assertEqual(calls(run)[-2:], ["pop", "finalize"])
        self.assertIn("never popped", run.errors)

    def test_works_beside_the_profile(self) -> None:
        run = self.play(LOAD, "--heddle-profile", "tour")
        self.assert_nested(calls(run))
        self.assertRegex(run.output, r"section +overlap")

    def test_what_is_no_tool_is_refused(self) -> None:
        (self.folder / "text.so").write_text("no library\n" * 20)
        for path, why in [
            ("./absent.so", "No such file"),
            ("./text.so", "cannot be loaded"),
            (ctypes.util.find_library("m"), "defines no kokkosp_ function"),
        ]:
            errors = self.play(f"--kokkos-tools-libs={path}", "tour", status=REFUSED).errors
            self.assertRegex(errors, f'the tool library "{path}".*{why}')

    def test_variables_that_disagree_are_refused(self) -> None:
        run = self.play(status=REFUSED, KOKKOS_TOOLS_LIBS=TOOL, KOKKOS_PROFILE_LIBRARY="other.so")
        self.assertRegex(run.errors, "KOKKOS_TOOLS_LIBS.*KOKKOS_PROFILE_LIBRARY")


if __name__ == "__main__":
    unittest.main()
