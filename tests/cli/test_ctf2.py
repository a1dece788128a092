import os
import unittest

from command_line import ROOT, CommandLineTest

TRACE = ROOT / "tests/data/ctf2.tar.xz"
HAS_BABELTRACE_2_1 = os.environ["FP_BT_MIP_VERSION"] != "0"


class DecodersTest(CommandLineTest):
    def test_runs_of_calls_give_what_single_events_do(self):
        """Only the direct decoder packs calls into runs, and builds them in parallel."""
        for trace in ("data/examples/pipeline", "data/examples/rpc", "tests/data/lossy",
                      "tests/data/plugin", "tests/data/snapshot-wrapped"):
            with self.subTest(trace):
                direct, babeltrace = (
                    self.run_cli("flame", ROOT / trace, "--group=thread", "--format=folded", "--decoder", decoder).stdout
                    for decoder in ("direct", "babeltrace"))
                self.assertIn(";", direct)
                self.assertEqual(direct, babeltrace)


class Ctf2Test(CommandLineTest):
    def check_counts(self, decoder):
        info = self.json("info", TRACE, "--decoder", decoder)
        self.assertEqual((info["events"], info["decoders"], info["warnings"]), (40037, [decoder], []))
        functions = self.json("functions", TRACE, "--decoder", decoder)["functions"]
        self.assertEqual(sum(f["calls"] for f in functions if f["name"].startswith("step_")), 20000)

    def test_direct(self):
        self.check_counts("direct")

    @unittest.skipUnless(HAS_BABELTRACE_2_1, "needs libbabeltrace2 2.1")
    def test_babeltrace(self):
        self.check_counts("babeltrace")

    @unittest.skipUnless(HAS_BABELTRACE_2_1, "needs libbabeltrace2 2.1")
    def test_decoders_agree(self):
        for command in (["flame", "--group=thread", "--format=folded"], ["events", "--format=json"]):
            direct, babeltrace = (self.run_cli(*command, TRACE, "--decoder", decoder).stdout
                                  for decoder in ("direct", "babeltrace"))
            self.assertGreater(len(direct), 10000)
            for ours, theirs in zip(direct.split("},"), babeltrace.split("},"), strict=True):
                self.assertEqual(ours, theirs)

    @unittest.skipIf(HAS_BABELTRACE_2_1, "needs libbabeltrace2 2.0")
    def test_old_babeltrace_is_named(self):
        done = self.run_cli("info", TRACE, "--decoder=babeltrace", status=1)
        self.assertIn("only from version 2.1", done.stderr)
