"""A loaded range equals a selected one. The reference is --from and --to on the whole trace."""

import json
import random
import subprocess

from command_line import PIPELINE, ROOT, CommandLineTest

DATA = ROOT / "tests/data"


class RangesTest(CommandLineTest):
    def check(self, *trace, count=4, paths=()):
        """Ranges of any length, each with every cost and statistic, and the paths of some threads."""
        info = self.json("info", *trace)
        length = info["end"] - info["start"]
        chance = random.Random(1)
        for i in range(count):
            first = chance.randrange(length - 1)
            last = first + 1 + chance.randrange(max((length - first - 1) // 10 ** (i % 3), 1))
            if i % 2:
                first, last = info["start"] + first, info["start"] + last
            else:
                first, last = f"+{first}ns", f"+{last}ns"
            commands = [("flame", "--group=thread", "--format=json"), ("flame", "--format=callgrind")]
            commands += [("flame", "--critical-path", thread, "--format=folded") for thread in paths]
            for command in commands:
                with self.subTest(command=command, first=first, last=last):
                    selected = self.run_cli(*command, *trace, "--from", first, "--to", last).stdout
                    loaded = self.run_cli(*command, *trace, "--load-from", first, "--load-to", last).stdout
                    if "--format=callgrind" in command:
                        # Its names are numbered in the order in which they are met.
                        selected, loaded = selected.splitlines()[-1], loaded.splitlines()[-1]
                    self.assertEqual(loaded, selected)

    def test_calls_and_waits(self):
        threads = self.json("info", PIPELINE)["threads"]
        self.check(PIPELINE, count=8, paths=[next(t["tid"] for t in threads if t["name"] == "pipeline")])

    def test_several_hosts(self):
        rpc = PIPELINE.parent / "rpc"
        self.check(rpc, count=6, paths=["client:218"])
        self.check(rpc, "--reference=backend", "--offset=client=-20s", count=2)

    def test_lost_events(self):
        self.check(DATA / "lossy")

    def test_a_wrapped_snapshot(self):
        self.check(DATA / "snapshot-wrapped")

    def test_counters(self):
        self.check(DATA / "counters/trace")

    def test_libbabeltrace2(self):
        self.check(DATA / "rotation", "--decoder=babeltrace", count=2)

    def test_text_formats(self):
        self.check(DATA / "perf/perf-script.txt.xz", count=2)
        self.check(DATA / "ftrace/trace.txt.xz", count=2)

    def test_slices_in_json(self):
        path = self.scratch / "trace.json"
        path.write_text('[{"ph":"X","name":"a","ts":0,"dur":90},{"ph":"X","name":"b","ts":10,"dur":20}]')
        self.assertEqual(self.folded(path, "--load-from=+25us", "--load-to=+40us"), {"a": 10_000, "a;b": 5000})

    def test_only_whole_flows_are_exported(self):
        events = [{"ph": "X", "name": "a", "pid": 1, "tid": tid, "ts": 0, "dur": 100} for tid in (1, 2)]
        for name, start, end in (("into", 20, 40), ("inside", 41, 50), ("out", 51, 80)):
            events.append({"ph": "s", "name": name, "id": start, "pid": 1, "tid": 1, "ts": start})
            events.append({"ph": "f", "name": name, "id": start, "pid": 1, "tid": 2, "ts": end, "bp": "e"})
        path = self.scratch / "trace.json"
        path.write_text(json.dumps(events))
        for bounds in (("--from=+30us", "--to=+60us"), ("--load-from=+30us", "--load-to=+60us")):
            exported = json.loads(self.run_cli("timeline", path, "--format=json", *bounds).stdout)["traceEvents"]
            self.assertEqual([event["name"] for event in exported if event["ph"] == "s"], ["inside"])

    def test_a_profile_with_no_times_is_loaded_whole(self):
        path = self.scratch / "stacks.folded"
        path.write_text("a;b 3\n")
        self.assertIn("has no times", self.run_cli("info", path, "--load-to=+1s").stderr)
        self.assertEqual(self.folded(path, "--load-to=+1s"), {"a;b": 3})

    def test_millions_of_scheduler_events(self):
        """Only a trace this long is trimmed while it is read."""
        subprocess.run(["tar", "-xf", DATA / "busy.tar.xz", "-C", self.scratch], check=True)
        self.check(self.scratch, count=2)
