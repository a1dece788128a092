"""Event types, on a trace of tests/data/counters/touch.c, which faults in 100 and 1000 pages."""

from command_line import ROOT, CommandLineTest

COUNTERS = ROOT / "tests/data/counters"
TRACE = (COUNTERS / "trace", "--symbols", COUNTERS / "touch.nm")
FAULTS = {"main;few;touch": 100, "main;many;touch": 1000}


class EventTypes(CommandLineTest):
    def save(self, text):
        file = self.scratch / "config/flamepath/event-types.ini"
        file.parent.mkdir(parents=True)
        file.write_text(text)

    def types(self, *args):
        return {row["name"]: row for row in self.json("event-types", *args)["event_types"]}

    def picture(self, *args):
        self.run_cli("flame", *TRACE, *args, "-o", self.scratch / "flame.png")
        return (self.scratch / "flame.png").read_bytes()

    def test_counter_contexts(self):
        self.assertEqual(self.folded(*TRACE, "--metric", "perf_thread_page_fault"), FAULTS)
        self.assertEqual(self.folded(*TRACE, "--metric", "page_faults"), FAULTS)

    def test_listing(self):
        types = self.types(*TRACE, "--define", "X = 2*page_faults+Zz + 50calls", "--define", "Y=Zz")
        self.assertEqual(types["calls"]["origin"], "real")
        self.assertEqual(types["X"]["total"], 2500)
        self.assertEqual(types["X"]["normalized"], "2 page_faults + 50 calls")
        self.assertEqual(types["X"]["expanded"], "50 * calls + 2 * perf_thread_page_fault")
        self.assertEqual(types["X"]["shares"], {"calls": 0.12, "perf_thread_page_fault": 0.88})
        self.assertEqual(types["X"]["absent"], ["Zz"])
        self.assertIsNone(types["Y"]["total"])

    def test_errors_name_the_type(self):
        for definition, words in [("X=calls + * 2", "character 9"), ("X=2 X", "X → X"), ("X=Zz", "unavailable"),
                                  ("X=calls/time", "ratio")]:
            with self.subTest(definition):
                done = self.run_cli("flame", *TRACE, "-m", "X", "--define", definition, "-f", "folded", status=2)
                self.assertIn("“X”", done.stderr)
                self.assertIn(words, done.stderr)
        self.run_cli("flame", *TRACE, "--define", "calls=time", status=2)
        self.run_cli("flame", *TRACE, "--define", "X", status=2)

    def test_overflow(self):
        done = self.run_cli("functions", *TRACE, "-m", "X", f"--define=X={2**62} calls", status=1)
        self.assertIn("“X”", done.stderr)

    def test_absent_name_warns(self):
        self.assertIn("Zz", self.run_cli("functions", *TRACE, "-m", "X", "--define=X=calls+Zz").stderr)

    def test_saved_types(self):
        self.save("[Flamepath]\nVersion=1\n[Type kB]\nFormula=4 page_faults\n")
        self.assertEqual(self.folded(*TRACE, "-m", "kB")["main;few;touch"], 400)
        self.assertEqual(self.folded(*TRACE, "-m", "kB", "--define=kB=page_faults"), FAULTS)

    def test_damaged_file_warns(self):
        self.save("rubbish")
        self.assertIn("event-types.ini", self.run_cli("event-types", *TRACE).stderr)

    def test_color_by(self):
        self.assertNotEqual(self.picture("--color-by", "page_faults"), self.picture("--color-by", "calls"))
        self.run_cli("flame", *TRACE, "--color-by", "Zz", "-f", "svg", status=2)
