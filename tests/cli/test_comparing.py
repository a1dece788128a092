"""Baselines. Expected values are arithmetic on the small inputs, or from the example's truth.json."""

import csv
import json
import re

from command_line import PIPELINE, CommandLineTest

TRUTH = json.loads((PIPELINE / "truth.json").read_text())
BEFORE = "main 5\nmain;gone 8\nmain;parse 10\nmain;parse;lex 2\n"
AFTER = "main 5\nmain;fresh 5\nmain;parse 40\n"


class Comparing(CommandLineTest):
    def file(self, name, text):
        path = self.scratch / name
        path.write_text(text)
        return path

    def pair(self):
        return self.file("after.folded", AFTER), "--baseline", self.file("before.folded", BEFORE)

    def slices(self, name, *rows):
        events = []
        for tid, thread, function, start, length in rows:
            ids = {"pid": tid, "tid": tid}
            events.append({"ph": "M", "name": "thread_name", "args": {"name": thread}, **ids})
            events.append({"ph": "X", "name": function, "ts": start, "dur": length, **ids})
        return self.file(name, json.dumps(events))

    def lines(self, *args):
        return self.run_cli("flame", *args, "--format", "folded").stdout.splitlines()

    def test_folded_has_both_values(self):
        self.assertEqual(
            self.lines(*self.pair()),
            ["main 5 5", "main;fresh 0 5", "main;gone 8 0", "main;parse 10 40", "main;parse;lex 2 0"],
        )

    def test_a_ratio_that_only_one_side_has_is_ranked_by_its_value(self):
        def profile(name, **misses):
            return self.file(name, "events: A M\n" + "".join(f"fn={f}\n1 100 {m}\n" for f, m in misses.items()))

        after = profile("after", same=10, worse=30, fresh=50, slight=1)
        args = after, "--baseline", profile("before", same=10, worse=10, gone=40), "--define=r=M/A", "--metric=r"
        order = ["fresh", "gone", "worse", "slight", "same"]
        rows = self.json("functions", *args)["functions"]
        self.assertEqual([row["name"] for row in rows], order)
        self.assertIsNone(rows[0]["change"]["self"])
        self.assertEqual([node["name"] for node in self.json("flame", *args)["nodes"] if node["name"] in order], order)
        self.assertRegex(self.run_cli("functions", *args).stdout, r" new .*fresh\n.* removed .*gone\n")

    def test_a_value_of_zero_is_neither_new_nor_removed(self):
        before = self.file("before", "events: A M\nfn=rises\n1 100 0\nfn=falls\n1 100 5\nfn=gone\n1 100 5\n")
        after = self.file("after", "events: A M\nfn=rises\n1 100 5\nfn=falls\n1 100 0\nfn=fresh\n1 100 5\n")
        for command in ("functions", "flame"):
            for metric in ("M", "r", "inverse"):
                with self.subTest(command=command, metric=metric):
                    types = "--define=r=M/A", "--define=inverse=A/M", "--metric", metric
                    text = self.run_cli(command, after, "--baseline", before, *types).stdout
                    self.assertCountEqual(
                        re.findall(r" (new|removed) .* (\w+)$", text, re.M), [("new", "fresh"), ("removed", "gone")]
                    )

    def test_an_unknown_cpu_time_does_not_make_a_function_present(self):
        switch = "sh 1/1 [0] 1.0: sched:sched_switch: cat:2 [120] S ==> sh:1 [120]\n"
        before, after = (
            self.file(name, f"{switch}sh 1/1 [0] 2.0: 5 cycles:\n\t10 {name} (/bin/sh)\n") for name in ("gone", "fresh")
        )
        text = self.run_cli("functions", after, "--baseline", before, "--metric=cycles").stdout
        self.assertRegex(text, r" new .*fresh\n.* removed .*gone\n")

    def test_namesakes_stay_apart(self):
        path = self.file("perf.txt", "shop 1 1.0: 7 cycles:\n\t10 start (/lib/c.so)\n\t20 start (/bin/shop)\n")
        rows = self.json("functions", path, "--baseline", path)["functions"]
        self.assertEqual([(row["name"], row["total"]) for row in rows], [("start", 7)] * 2)

    def test_normalizing_scales_the_baseline_to_the_same_total(self):
        self.assertEqual(
            self.lines(*self.pair(), "--normalize", "--invert"),
            ["fresh;main 0 5", "gone;main 16 0", "lex;parse;main 4 0", "main 10 5", "parse;main 20 40"],
        )

    def test_each_side_keeps_its_own_decimals_and_digits(self):
        after = self.file("a.folded", "big 9007199254740995\n")
        before = self.file("b.folded", "big 9007199254740993\n")
        row = self.json("functions", after, "--baseline", before)["functions"][0]
        self.assertEqual(row["change"]["self"], 2)
        after, before = self.file("a.folded", "f 3\n"), self.file("b.folded", "f 0.25\n")
        self.assertEqual(self.lines(after, "--baseline", before), ["f 0.25 3"])

    def test_functions(self):
        rows = self.json("functions", *self.pair())["functions"]
        self.assertEqual(
            [(r["name"], r["before"]["total"], r["total"], r["change"]["self"]) for r in rows],
            [("parse", 12, 40, 30), ("gone", 8, 0, -8), ("fresh", 0, 5, 5), ("lex", 2, 0, -2), ("main", 25, 50, 0)],
        )
        table = self.run_cli("functions", *self.pair(), "--format", "csv").stdout
        first = next(csv.DictReader(table.splitlines()))
        self.assertEqual([first[f"self_{key}"] for key in ("before", "after", "change")], ["10", "40", "30"])

    def test_tree_as_text_and_json(self):
        text = self.run_cli("flame", *self.pair()).stdout
        self.assertRegex(text, r"25 +50 +\+25 +\+100(\.0)?% +main")
        self.assertRegex(text, r"8 +0 +−8 +removed +gone")
        nodes = self.json("flame", *self.pair())["nodes"]
        self.assertEqual(
            [(n["name"], n["parent"], n["change"]["total"]) for n in nodes],
            [("all", None, 25), ("main", 0, 25), ("parse", 1, 28), ("lex", 2, -2), ("gone", 1, -8), ("fresh", 1, 5)],
        )

    def test_removed_frames_add_a_row_to_a_picture(self):
        heights = []
        for options in ([], ["--show-removed"]):
            self.run_cli("flame", *self.pair(), *options, "-o", self.scratch / "diff.png")
            heights.append(int.from_bytes((self.scratch / "diff.png").read_bytes()[20:24], "big"))
        self.assertLess(*heights)

    def test_two_columns_compare_by_themselves(self):
        both = self.file("both.folded", "main;a 1 4\nmain;b 2 0\n")
        self.assertRegex(self.run_cli("flame", both).stdout, r"2 +0 +−2 +removed +b")
        self.assertEqual(self.lines(both), ["main;a 4"])
        self.assertEqual(self.lines(both, "--baseline", both), ["main;a 1 4", "main;b 2 0"])

    def test_threads_pair_by_name(self):
        after = self.slices("a.json", (1, "io", "read", 0, 3), (2, "pool", "f", 0, 4), (3, "pool", "f", 0, 5))
        before = self.slices("b.json", (7, "pool", "f", 0, 6), (8, "io", "read", 0, 1), (9, "gc", "g", 0, 2))
        self.assertEqual(
            self.lines(after, "--baseline", before, "--group", "thread"),
            ["gc;g 2000 0", "io (1);read 1000 3000", "pool;f 6000 9000"],
        )
        self.assertEqual(self.lines(after, "--baseline", before, "--thread", 1), ["read 1000 3000"])

    def test_threads_of_one_name_in_the_baseline_add_up(self):
        after = self.slices("a.json", (1, "io", "read", 0, 3), (2, "pool", "f", 0, 4))
        before = self.slices("b.json", (7, "pool", "f", 0, 6), (8, "pool", "f", 0, 1), (9, "io", "read", 0, 2))
        self.assertEqual(
            self.lines(after, "--baseline", before, "--group", "thread"),
            ["io (1);read 2000 3000", "pool (2);f 7000 4000"],
        )

    def test_lone_threads_pair_whatever_their_names(self):
        self.assertIn("after.folded;main;parse 10 40", self.lines(*self.pair(), "--group", "thread"))

    def test_two_ranges(self):
        trace = self.slices("t.json", (1, "t", "f", 0, 3), (1, "t", "f", 10, 2), (1, "t", "f", 12, 5))
        ranges = ("--from", 9000, "--baseline-to", 9000)
        self.assertEqual(self.lines(trace, *ranges), ["f 3000 7000"])
        self.assertEqual(self.lines(trace, *ranges, "--define", "X=3 calls", "-m", "X"), ["f 3 6"])
        row = self.json("flame", trace, *ranges)["nodes"][1]
        self.assertEqual((row["before"]["calls"], row["calls"], row["change"]["calls"]), (1, 2, 1))

    def test_two_critical_paths(self):
        start, end = TRUTH["range"]["start_ns"], TRUTH["range"]["end_ns"]
        sleep = next(phase for phase in TRUTH["critical_path"] if phase["state"] == "timer")
        split = sleep["start_ns"] - 10**7
        lines = self.lines(
            *(PIPELINE, "--critical-path", TRUTH["target"]["tid"], "--group", "none"),
            *("--from", split, "--to", end, "--baseline-from", start, "--baseline-to", split),
        )
        rows = {stack: (int(a), int(b)) for stack, a, b in (line.rsplit(" ", 2) for line in lines)}
        self.assertEqual([sum(side) for side in zip(*rows.values())], [split - start, end - split])
        before, after = rows["stage_b;back_off;[timer]"]
        self.assertEqual(before, 0)
        self.assertAlmostEqual(after, sleep["end_ns"] - sleep["start_ns"], delta=10**7)

    def test_deep_stacks(self):
        stack = ";".join(["f"] * 100_000)
        after, before = self.file("a.folded", f"{stack} 2\n"), self.file("b.folded", f"{stack} 1\n")
        self.assertEqual(self.lines(after, "--baseline", before), [f"{stack} 1 2"])

    def test_refusals(self):
        after = self.pair()[0]
        timed = self.slices("t.json", (1, "t", "f", 0, 3))
        for args, status, words in [
            ((after, "--normalize"), 2, "needs a baseline"),
            ((after, "--baseline", self.scratch / "absent"), 1, "In the baseline"),
            ((timed, "--baseline", after), 2, "both sides"),
            ((*self.pair(), "--format", "callgrind"), 2, "no place for a baseline"),
        ]:
            self.assertIn(words, self.run_cli("flame", *args, status=status).stderr)
