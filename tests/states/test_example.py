"""Thread states and raw events of the example, against what its workload logged."""

import json

from command_line import PIPELINE, CommandLineTest

TRUTH = json.loads((PIPELINE / "truth.json").read_text())
SLEEP = next(phase for phase in TRUTH["critical_path"] if phase["state"] == "timer")


def during(phase):
    return "--thread", phase["tid"], "--from", phase["start_ns"], "--to", phase["end_ns"]


class States(CommandLineTest):
    def test_each_phase_has_its_state(self):
        for phase in TRUTH["critical_path"]:
            length = phase["end_ns"] - phase["start_ns"]
            states = self.json("flame", PIPELINE, *during(phase))["nodes"][0]["states"]
            cpu = sum(self.folded(PIPELINE, "--metric", "cpu", *during(phase)).values())
            off_cpu = sum(self.folded(PIPELINE, "--metric", "off_cpu", *during(phase)).values())
            self.assertEqual(cpu + off_cpu, length)
            self.assertGreater(states["wait-timer"] if phase is SLEEP else cpu, 0.95 * length)

    def test_busiest_thread(self):
        stacks = self.folded(PIPELINE, "--metric", "cpu", "--group", "thread")
        self.assertIn(f"({TRUTH['most_cpu']['tid']});", max(stacks, key=stacks.get))


class Events(CommandLineTest):
    def test_all(self):
        times = [event["time"] for event in self.json("events", PIPELINE)["events"]]
        recorded = TRUTH["hosts"]["demo"]["recorded"]
        self.assertEqual(len(times), recorded["ust"]["events"] + recorded["kernel"]["events"])
        self.assertEqual(times, sorted(times))

    def test_sleep(self):
        events = self.json("events", PIPELINE, *during(SLEEP))["events"]
        own = [event["event"] for event in events if event["tid"] == SLEEP["tid"]]
        self.assertIn("syscall_entry_clock_nanosleep", own)
        self.assertIn("sched_switch", own)
        others = [event for event in events if event["tid"] != SLEEP["tid"]]
        self.assertIn("sched_waking", [event["event"] for event in others])
        for event in others:
            self.assertIn(SLEEP["tid"], event["fields"].values())

    def test_match_and_limit(self):
        decoy = TRUTH["call_counts"][-1]
        arguments = "events", PIPELINE, "--thread", decoy["tid"], "--match", "FUNC_ENTRY"
        lines = self.run_cli(*arguments).stdout.splitlines()
        self.assertEqual(len(lines), sum(decoy["calls"].values()))
        self.assertIn(f"context.vtid={decoy['tid']}", lines[0])
        self.assertEqual(self.run_cli(*arguments, "--limit", 2).stdout.splitlines(), lines[:2])
        self.run_cli(*arguments, "--limit", 0, status=2)
