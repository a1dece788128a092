"""Critical paths of the example. Expected values come from its truth.json."""

import json
from xml.etree import ElementTree

from command_line import PIPELINE, CommandLineTest

TRUTH = json.loads((PIPELINE / "truth.json").read_text())
START, END = TRUTH["range"]["start_ns"], TRUTH["range"]["end_ns"]
MAIN = TRUTH["target"]["tid"]
RANGE = ("--from", START, "--to", END)
PATH = ("critical-path", PIPELINE, "--thread", MAIN, *RANGE)
SLEEP = next(phase for phase in TRUTH["critical_path"] if phase["state"] == "timer")


class CriticalPath(CommandLineTest):
    def check_choices(self, name, *trace):
        """Types each choice that the refusal offers, and returns them."""
        error = self.run_cli("critical-path", *trace, "--thread", name, status=2).stderr
        choices = [line.split(",")[0].split() for line in error.split("matches")[1].splitlines()[1:] if "," in line]
        self.assertEqual(len(set(map(tuple, choices))), len(choices))
        for choice in choices[:2]:
            self.json("critical-path", *trace, "--thread", *choice)
        return choices

    def test_an_ambiguous_name_is_answered_with_ids(self):
        part = PIPELINE, "--load-from", "+1s", "--load-to", "+1.5s"
        tids = [[str(t["tid"])] for t in self.json("info", *part)["threads"] if t["name"] == "lttng-consumerd"]
        self.assertCountEqual(self.check_choices("lttng-consumerd", *part), tids)
        self.assertRegex(self.check_choices("lttng-consumerd", PIPELINE.parent / "rpc")[0][0], r"^\w+:\d+$")

    def test_time_outside_the_loaded_range_needs_a_wider_one(self):
        start, end = SLEEP["start_ns"], SLEEP["end_ns"]
        part = "critical-path", PIPELINE, "-t", MAIN, "--load-from", start + 10**8, "--load-to", end
        self.assertNotIn("Load a wider range", self.run_cli(*part).stdout)
        text = self.run_cli(*part, "--from", start).stdout
        self.assertIn("Load a wider range", text)
        self.assertNotIn("Record", text)

    def test_recorded_switches_are_not_asked_for(self):
        path = self.scratch / "perf.txt"
        path.write_text(
            "sh 1/1 [0] 1.0: sched:sched_switch: sh:1 [120] S ==> cat:2 [120]\n"
            "cat 2/2 [0] 2.0: sched:sched_switch: cat:2 [120] S ==> job:7 [120]\n"
            "job 7/7 [0] 3.0: sched:sched_switch: job:7 [120] S ==> sh:1 [120]\n"
        )
        text = self.run_cli("critical-path", path, "-t", 7, "--from", 10**9).stdout
        self.assertIn("No event tells", text)
        self.assertNotIn("sched_switch", text)

    def test_a_reused_id_is_answered_with_ranges(self):
        path = self.scratch / "perf.txt"
        path.write_text(
            "".join(
                f"sh 1/1 [0] {t}.0: sched:sched_process_fork: comm=sh pid=1 child_comm=job child_pid=7\n"
                f"sh 1/1 [0] {t}.1: sched:sched_switch: sh:1 [120] S ==> job:7 [120]\n"
                f"job 7/7 [0] {t}.2: sched:sched_process_exit: comm=job pid=7 prio=120\n"
                f"job 7/7 [0] {t}.3: sched:sched_switch: job:7 [120] X ==> sh:1 [120]\n"
                for t in (1, 2)
            )
        )
        starts = [choice[:3] for choice in self.check_choices("job", path)]
        self.assertEqual(starts, [["7", "--from", "1000000000"], ["7", "--from", "2000000000"]])

    def test_segments_follow_the_phases(self):
        segments = self.json(*PATH)["segments"]
        self.assertEqual(
            [START] + [s["end"] for s in segments], [s["start"] for s in segments] + [END]
        )
        self.assertNotIn("decoy", {s["name"] for s in segments})
        for phase in TRUTH["critical_path"]:
            start, end = phase["start_ns"], phase["end_ns"]
            found = sum(
                max(0, min(s["end"], end) - max(s["start"], start))
                for s in segments
                if (s["tid"], s["state"]) == (phase["tid"], phase["state"])
            )
            self.assertGreater(found / (end - start), 0.85, phase)

    def test_summary(self):
        path = self.json(*PATH)
        for name in ("by_thread", "by_status", "by_process", "contributors"):
            self.assertEqual(sum(row["time"] for row in path[name]), END - START, name)
        top = path["contributors"][0]
        self.assertEqual((top["function"], top["tid"], top["state"]), ("back_off", SLEEP["tid"], "timer"))
        self.assertAlmostEqual(top["longest"]["start"], SLEEP["start_ns"], delta=10**7)

    def test_every_preempted_segment_says_who_had_the_cpu(self):
        preempted = [s for s in self.json(*PATH)["segments"] if s["state"] == "preempted"]
        self.assertTrue(preempted)
        for segment in preempted:
            held = sum(holder["time"] for holder in segment["preempted_by"])
            self.assertEqual(held + segment["cpu_idle"], segment["end"] - segment["start"])

    def test_text(self):
        self.assertRegex(self.run_cli(*PATH).stdout, r"2\d% in stage_b › back_off, stage-b \(204\), waiting on a timer")

    def test_the_recorded_program_is_the_default(self):
        self.assertEqual(self.json("critical-path", PIPELINE)["thread"]["tid"], MAIN)

    def test_a_part_of_a_wait_blames_whom_the_whole_does(self):
        third = (SLEEP["end_ns"] - SLEEP["start_ns"]) // 3
        part = "--from", SLEEP["start_ns"] + third, "--to", SLEEP["end_ns"] - third
        segments = self.json("critical-path", PIPELINE, "-t", MAIN, *part)["segments"]
        self.assertEqual([(s["tid"], s["state"]) for s in segments], [(SLEEP["tid"], "timer")])

    def test_baseline(self):
        before = "--baseline-from", START, "--baseline-to", SLEEP["start_ns"] - 10**7
        baseline = self.json(*PATH, *before)["baseline"]
        for name in ("by_thread", "by_status", "by_process", "contributors"):
            self.assertEqual(sum(row["before"] for row in baseline[name]), before[3] - START, name)
            self.assertEqual(sum(row["after"] for row in baseline[name]), END - START, name)
        top = baseline["contributors"][0]
        self.assertEqual((top["name"], top["before"]), ("stage_b › back_off, stage-b, timer", 0))
        self.assertAlmostEqual(top["change"], SLEEP["end_ns"] - SLEEP["start_ns"], delta=10**7)
        self.assertRegex(self.run_cli(*PATH, *before).stdout, r"\+\d+ ms +stage_b › back_off")
        scaled = self.json(*PATH, *before, "--normalize")["baseline"]["by_status"]
        self.assertAlmostEqual(sum(row["before"] for row in scaled), END - START, delta=len(scaled))
        self.assertIn("flame", self.run_cli(*PATH, *before, "-f", "svg", status=2).stderr)

    def test_flame_graph(self):
        stacks = self.folded(PIPELINE, "--critical-path", MAIN, *RANGE)
        self.assertEqual(sum(stacks.values()), END - START)
        self.assertAlmostEqual(
            stacks[f"stage-b ({SLEEP['tid']});stage_b;back_off;[timer]"],
            SLEEP["end_ns"] - SLEEP["start_ns"],
            delta=10**7,
        )
        self.assertFalse([stack for stack in stacks if "decoy" in stack])

    def test_pictures(self):
        for name, magic in (("path.png", b"\x89PNG"), ("path.pdf", b"%PDF")):
            self.run_cli(*PATH, "-o", self.scratch / name)
            self.assertEqual((self.scratch / name).read_bytes()[:4], magic)
        svg = ElementTree.fromstring(self.run_cli(*PATH, "--format", "svg").stdout)
        self.assertTrue(svg.tag.endswith("svg"))

    def test_refusals(self):
        self.assertIn("--thread", self.run_cli(*PATH, "--thread", "decoy", status=2).stderr)
        self.run_cli("flame", PIPELINE, "--critical-path", MAIN, "--thread", "decoy", status=2)
        done = self.run_cli("critical-path", PIPELINE / "trace/ust", "-t", MAIN, status=1)
        self.assertIn("sched_switch", done.stderr)
