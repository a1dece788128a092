"""info, flame and functions on the example, against what its workload logged."""

import json
import xml.dom.minidom

from command_line import PIPELINE, CommandLineTest

TRUTH = json.loads((PIPELINE / "truth.json").read_text())
SLEEP = next(phase for phase in TRUTH["critical_path"] if phase["state"] == "timer")


class Results(CommandLineTest):
    def test_info(self):
        info = self.json("info", PIPELINE)
        recorded = TRUTH["hosts"]["demo"]["recorded"]
        self.assertEqual(info["events"], recorded["ust"]["events"] + recorded["kernel"]["events"])
        self.assertEqual(info["start"], recorded["kernel"]["first_ns"])
        self.assertEqual(info["end"], recorded["kernel"]["last_ns"])
        self.assertEqual(info["warnings"], [])
        self.assertEqual({t["tid"]: t["name"] for t in info["threads"] if t["has_stacks"]},
                         {t["tid"]: t["thread"] for t in TRUTH["call_counts"]})

    def test_functions(self):
        for thread in TRUTH["call_counts"]:
            rows = self.json("functions", PIPELINE, "--thread", thread["thread"])["functions"]
            self.assertEqual({row["name"]: row["calls"] for row in rows}, thread["calls"])

    def test_range(self):
        start = SLEEP["start_ns"] + 10_000_000
        offset = start - TRUTH["hosts"]["demo"]["recorded"]["kernel"]["first_ns"]
        stacks = self.folded(PIPELINE, "--thread", "demo:204", "--group", "thread",
                             "--from", f"+{offset}ns", "--to", start + 1000)
        self.assertEqual(stacks, {"stage-b (204);stage_b;back_off": 1000})

    def test_invert(self):
        stacks = self.folded(PIPELINE, "--thread", "decoy", "--invert", "--metric", "calls")
        self.assertEqual(stacks["hash_candidate;search_forever;decoy"], 12)

    def test_tree(self):
        nodes = self.json("flame", PIPELINE)["nodes"]
        back_off = next(node for node in nodes if node["name"] == "back_off")
        self.assertEqual(nodes[back_off["parent"]]["name"], "stage_b")
        self.assertAlmostEqual(back_off["total"], 400e6, delta=5e6)
        call = back_off["statistics"]["duration"]["max_call"]
        self.assertAlmostEqual(call["start"], SLEEP["start_ns"], delta=1e6)
        self.assertRegex(self.run_cli("flame", PIPELINE).stdout, r"40\d ms .* 1 +back_off\n")

    def test_cpu_time_is_unknown_without_a_kernel_trace(self):
        rows = self.json("functions", PIPELINE / "trace/ust", "--metric", "cpu")["functions"]
        self.assertEqual({row["self"] for row in rows}, {None})

    def test_pictures(self):
        for name, magic in (("a.png", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")):
            self.run_cli("flame", PIPELINE, "-o", self.scratch / name)
            self.assertTrue((self.scratch / name).read_bytes().startswith(magic))
        xml.dom.minidom.parse(str(self.scratch / "a.svg"))

    def test_absent_tid(self):
        done = self.run_cli("flame", PIPELINE, "--thread", "99999", "--format", "folded")
        self.assertEqual(done.stdout, "")
        self.assertIn("99999", done.stderr)

    def test_no_calls(self):
        done = self.run_cli("flame", PIPELINE / "trace/kernel")
        self.assertIn("-finstrument-functions", done.stderr)


class Mistakes(CommandLineTest):
    def test_wrong_calls(self):
        for culprit, *args in (
            ("fly", "fly", PIPELINE),
            ("path", "flame"),
            ("--nope", "flame", PIPELINE, "--nope"),
            ("svg", "info", PIPELINE, "--format", "svg"),
            ("cpus", "flame", PIPELINE, "--group", "cpus"),
            ("nobody", "flame", PIPELINE, "--thread", "nobody"),
            ("joules", "flame", PIPELINE, "--metric", "joules"),
            ("1.5", "flame", PIPELINE, "--from", "1.5"),
            ("earlier", "flame", PIPELINE, "--from", "+2s", "--to", "+1s"),
        ):
            with self.subTest(culprit):
                self.assertIn(culprit, self.run_cli(*args, status=2).stderr)

    def test_bad_input(self):
        (self.scratch / "notes").write_text("Dear diary\n")
        for path in (self.scratch / "absent", self.scratch, self.scratch / "notes"):
            self.assertIn(str(path), self.run_cli("info", path, status=1).stderr)

    def test_unwritable_output(self):
        target = self.scratch / "absent/a.svg"
        self.assertIn(str(target), self.run_cli("flame", PIPELINE, "-o", target, status=1).stderr)

    def test_an_input_is_not_overwritten(self):
        path = self.scratch / "a.folded"
        path.write_text("main;parse 3\n")
        self.assertIn("is an input", self.run_cli("flame", path, "--invert", "-o", path, status=2).stderr)
        self.assertEqual(path.read_text(), "main;parse 3\n")

    def test_a_failed_export_keeps_a_linked_file(self):
        (self.scratch / "old").write_text("old")
        link = self.scratch / "link.svg"
        link.symlink_to("old")
        self.run_cli("flame", PIPELINE, "--define", "R=cpu/time", "--metric", "R", "-o", link, status=2)
        self.assertEqual(link.read_text(), "old")
        self.run_cli("flame", PIPELINE, "-o", link)
        self.assertTrue((self.scratch / "old").read_text().startswith("<?xml"))
        self.assertEqual({path.name for path in self.scratch.iterdir()}, {"old", "link.svg"})
