"""Text follows the locale. What programs read is the same, byte for byte, in every one."""

import json
import os
import re
import struct
import sys
from unittest import mock

from command_line import PIPELINE, ROOT, CommandLineTest

DATA = ROOT / "tests/data"
RPC = ROOT / "data/examples/rpc"
GERMAN, FRENCH = "de_DE.UTF-8", "fr_FR.UTF-8"
WIRE_FAILED = 6


class LocaleTest(CommandLineTest):
    def run_in(self, locale, *args, status=0):
        with mock.patch.dict(os.environ, LC_ALL=locale):
            return self.run_cli(*args, status=status)

    def assert_same(self, *args, keep=lambda text: text):
        with self.subTest(args=args):
            expected = keep(self.run_in("C.UTF-8", *args).stdout)
            self.assertTrue(expected)
            for locale in (GERMAN, FRENCH):
                self.assertEqual(keep(self.run_in(locale, *args).stdout), expected, locale)

    def nameless_threads(self):
        path = self.scratch / "nameless.json"
        events = [
            {"ph": "X", "name": "work", "pid": 1, "tid": tid, "ts": 0.5, "dur": 1234.5}
            for tid in (2, 3)
        ]
        events.append({"ph": "C", "name": "load", "pid": 1, "ts": 1.5, "args": {"now": 0.25}})
        path.write_text(json.dumps(events))
        return path

    def test_text_is_local(self):
        path = self.nameless_threads()
        german = self.run_in(GERMAN, "flame", path, "--group", "thread").stdout
        self.assertRegex(german, r"1,23\sms +50,0\s%")
        self.assertIn("unbenannt (2)", self.run_in(GERMAN, "info", path).stdout)
        self.assertIn("Temps", self.run_in(FRENCH, "event-types", path).stdout)
        self.assertIn("Impossible d’ouvrir", self.run_in(FRENCH, "info", "absent", status=1).stderr)

    def test_every_reader(self):
        inputs = [DATA / "perf/perf-script.txt.xz", DATA / "counters/trace", DATA / "lossy"]
        for path in [*inputs, self.nameless_threads(), *sorted(DATA.glob("cases/*/input*"))]:
            self.assert_same("flame", path, "--format", "callgrind")
            self.assert_same("info", path, "--format", "json")

    def test_costs(self):
        for path in (PIPELINE, self.nameless_threads(), *DATA.glob("cases/folded-frac*/input*")):
            for kind in ("json", "folded", "callgrind"):
                self.assert_same("flame", path, "--group", "thread", "--format", kind)
            for kind in ("json", "csv"):
                self.assert_same("functions", path, "--format", kind)
                self.assert_same("functions", path, "--baseline", path, "--format", kind)
            self.assert_same("event-types", path, "--format", "json")

    def test_derived_types(self):
        quarter = (PIPELINE, "--define", "Q=0.25 time", "--metric", "Q", "--from", "+0.1s")
        self.assert_same("flame", *quarter, "--format", "callgrind")
        self.assert_same("functions", *quarter, "--format", "csv")
        profile = self.scratch / "callgrind.out"
        profile.write_text("events: Ir Bcm Bim\nfn=main\n1 1000 2 3\ntotals: 1000 2 3\n")
        self.assert_same("flame", profile, "--metric", "Bm", "--format", "callgrind")

    def test_times(self):
        for path in (PIPELINE, self.nameless_threads(), DATA / "ftrace/trace.txt.xz"):
            self.assert_same("timeline", path, "--format", "json")
        self.assert_same("events", PIPELINE, "--limit", 500, "--format", "json")
        self.assert_same("sync", RPC, "--format", "json")
        thread = next(t for t in self.json("info", PIPELINE)["threads"] if t["name"] == "stage-a")
        self.assert_same("critical-path", PIPELINE, "--thread", thread["tid"], "--format", "json")
        self.assert_same("flame", PIPELINE, "--critical-path", thread["tid"], "--format", "folded")

    def test_svg_geometry(self):
        def shapes(svg):
            return re.findall(r"<(?:svg|rect|path) [^>]*>", re.sub(r"(?s)<defs>.*</defs>", "", svg))

        self.assert_same("flame", PIPELINE, "--format", "svg", keep=shapes)

    def test_the_decoding_process_is_translated(self):
        cause = b"libbabeltrace2's ctf plugin is not installed\0"
        answer = struct.pack("5I", WIRE_FAILED, 0, 0, len(cause), 0) + cause
        helper = self.scratch / "helper"
        helper.write_text(
            f"#!{sys.executable}\nimport os\nwhile os.read(0, 4096): os.write(0, {answer!r})\n"
        )
        helper.chmod(0o755)
        with mock.patch.dict(os.environ, FLAMEPATH_CTF_HELPER=str(helper)):
            done = self.run_in(GERMAN, "info", PIPELINE, "--decoder", "babeltrace", status=1)
        self.assertIn("ist nicht installiert", done.stderr)
