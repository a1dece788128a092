"""Exports read back to what they were made from, and a failed one changes no file."""

import json
from decimal import Decimal

from command_line import PIPELINE, CommandLineTest

TRUTH = json.loads((PIPELINE / "truth.json").read_text())
START, END = TRUTH["range"]["start_ns"], TRUTH["range"]["end_ns"]


class Export(CommandLineTest):
    def totals(self, *args, keys=("self", "total")):
        rows = self.json("functions", *args)["functions"]
        return {row["name"]: [row[key] for key in keys] for row in rows}

    def test_stacks_read_back(self):
        for name in ("tree.folded", "tree.callgrind"):
            with self.subTest(name):
                self.run_cli("flame", PIPELINE, "-o", self.scratch / name)
                self.assertEqual(self.totals(self.scratch / name), self.totals(PIPELINE))

    def test_timeline_reads_back(self):
        target, keys = self.scratch / "timeline.json", ("self", "total", "calls")
        for limits in ((), ("--from", START + 10**8 + 1, "--to", END - 10**8)):
            self.run_cli("timeline", PIPELINE, *limits, "-o", target)
            self.assertEqual(self.json("info", target)["warnings"], [])
            back = self.totals(target, keys=keys)
            calls = {name: row for name, row in back.items() if not name.startswith("[")}
            self.assertEqual(calls, self.totals(PIPELINE, *limits, keys=keys))

    def test_timeline_has_the_path_to_the_nanosecond(self):
        options = ("--critical-path", TRUTH["target"]["tid"], "--from", START, "--to", END)
        text = self.run_cli("timeline", PIPELINE, *options).stdout
        events = json.loads(text, parse_float=Decimal)["traceEvents"]
        [pid] = [e["pid"] for e in events if e.get("args") == {"name": "Critical path"}]
        spans = [e for e in events if e["pid"] == pid and e["ph"] == "X"]
        self.assertEqual(
            [START] + [(s["ts"] + s["dur"]) * 1000 for s in spans],
            [s["ts"] * 1000 for s in spans] + [END],
        )
        self.assertRegex(max(spans, key=lambda s: s["dur"])["name"], r"^stage-b .*\[timer\]$")
        starts, ends = ([e["id"] for e in events if e["ph"] == phase] for phase in "sf")
        self.assertTrue(starts)
        self.assertEqual(starts, ends)

    def test_timeline_keeps_arguments_counters_and_flows(self):
        source = self.scratch / "in.json"
        source.write_text("""[
            {"ph":"X","name":"send","pid":1,"tid":1,"ts":0,"dur":10,"args":{"to":["a",{"n":1.5,}],"loss":NaN}},
            {"ph":"X","name":"pack","pid":1,"tid":1,"ts":1,"dur":1,"args":{"n":1}},
            {"ph":"X","name":"pack","pid":1,"tid":1,"ts":2,"dur":4,"args":{"n":2}},
            {"ph":"X","name":"take","pid":1,"tid":2,"ts":7,"dur":3},
            {"ph":"s","name":"job","id":4,"pid":1,"tid":1,"ts":5},
            {"ph":"f","name":"job","id":4,"pid":1,"tid":2,"ts":8,"bp":"e"},
            {"ph":"C","name":"heap","pid":1,"ts":1,"args":{"used":3}},
            {"ph":"C","name":"heap","pid":1,"ts":9,"args":{"used":4.5}}]""")
        text = self.run_cli("timeline", source, "--from", 4000).stdout
        events = json.loads(text, parse_constant=self.fail)["traceEvents"]
        self.assertCountEqual(
            [(e["ph"], e["name"], e["ts"], e.get("args")) for e in events if e["ph"] in "BCsf"],
            [("B", "send", 4, {"to": ["a", {"n": 1.5}], "loss": "NaN"}), ("B", "pack", 4, {"n": 2}),
             ("B", "take", 7, None), ("s", "job", 5, None), ("f", "job", 8, None),
             ("C", "heap", 4, {"used": 3}), ("C", "heap", 9, {"used": 4.5})],
        )

    def test_failure_keeps_the_old_file(self):
        source, target = self.scratch / "in.folded", self.scratch / "out.json"
        source.write_text("main 1\n")
        target.write_text("precious")
        self.assertIn("no times", self.run_cli("timeline", source, "-o", target, status=1).stderr)
        self.assertEqual(target.read_text(), "precious")
        self.assertEqual(sorted(self.scratch.iterdir()), [source, target])
