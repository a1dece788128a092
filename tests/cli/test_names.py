"""Whatever a trace calls its functions, threads and events stays text in every output."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

from command_line import CommandLineTest

# As the trace has them, and as they are shown.
NAMES = {
    b"<b>&amp;</text><script>": "<b>&amp;</text><script>",
    b"\"q\",'r'\\ %s%n": "\"q\",'r'\\ %s%n",
    b"\x1b[31mred\x07\x7f": "␛[31mred␇␡",
    b"bad\xff\xc2\x9b": "bad��",
    b"=1+1": "=1+1",
    b"@SUM(A1)": "@SUM(A1)",
    b"semi;colon 7": "semi;colon 7",
    b"two\nfn=lines\r": "two␊fn=lines␍",
    b"(1) pdf) Tj": "(1) pdf) Tj",
    b"//no:comment": "//no:comment",
}
SHOWN = set(NAMES.values())
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def quote(name):
    return b'"%s"' % re.sub(rb'[\x00-\x1f"\\]', lambda found: b"\\u%04x" % found[0][0], name)


class NamesTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        events = []
        for tid, name in enumerate(map(quote, NAMES), 1):
            events.append(b'{"ph":"X","pid":1,"tid":%d,"ts":0,"dur":100,"name":%s}' % (tid, name))
            events.append(b'{"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":%s}}' % (tid, name))
        self.trace = self.scratch / os.fsdecode(b"<i>\x1b[1m\xff.json")
        self.trace.write_bytes(b"[%s]" % b",".join(events))

    def output(self, *args, status=0):
        done = subprocess.run([os.environ["FP_CLI"], *args], capture_output=True, timeout=300)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotRegex(done.stderr.decode(), CONTROL)
        return done.stdout

    def text(self, *args):
        text = self.output(*args).decode().replace("\r\n", "\n")
        self.assertNotRegex(text, CONTROL)
        return text

    def functions(self, path):
        return {row["name"] for row in json.loads(self.text("functions", path, "--format=json"))["functions"]}

    def read_back(self, command, kind):
        (self.scratch / "copy").write_text(self.text(command, self.trace, "--format", kind))
        return self.functions(self.scratch / "copy")

    def test_terminal(self):
        for command in ("info", "flame", "functions"):
            text = self.text(command, self.trace)
            for name in SHOWN:
                self.assertIn(name, text, command)

    def test_messages(self):
        self.trace.write_bytes(b"a;b 1\n\x1b\n")
        self.output("info", self.trace)
        self.trace.write_bytes(b"\x1b")
        self.output("info", self.trace, status=1)

    def test_json(self):
        self.assertEqual(self.functions(self.trace), SHOWN)
        info = json.loads(self.text("info", self.trace, "--format=json"))
        self.assertEqual({thread["name"] for thread in info["threads"]}, SHOWN)
        self.assertIn("semi;colon", str(json.loads(self.text("flame", self.trace, "--format=json"))))

    def test_csv(self):
        rows = list(csv.reader(io.StringIO(self.text("functions", self.trace, "--format=csv"))))
        self.assertEqual({row[0] for row in rows[1:]}, {"'" * (name[0] in "=@") + name for name in SHOWN})
        self.assertEqual({len(row) for row in rows}, {len(rows[0])})

    def test_exports_read_back(self):
        self.assertEqual(self.read_back("flame", "callgrind"), SHOWN)
        self.assertEqual(self.read_back("timeline", "json"), SHOWN)
        self.assertEqual(self.read_back("flame", "folded"), {name.replace(";", ":") for name in SHOWN})

    def test_svg(self):
        for command in ("flame", "timeline"):
            root = ElementTree.fromstring(self.text(command, self.trace, "--format=svg"))
            self.assertFalse({"b", "i", "script"} & {node.tag.split("}")[-1] for node in root.iter()})

    def test_png(self):
        """Pango would warn of bad text, and warnings are fatal."""
        for command in ("flame", "timeline"):
            self.assertEqual(self.output(command, self.trace, "--format=png")[:4], b"\x89PNG")

    def test_pdf(self):
        if shutil.which("pdftotext") is None:
            self.skipTest("pdftotext is not installed")
        for command in ("flame", "timeline"):
            pdf = self.output(command, self.trace, "--format=pdf", "--width=4000")
            done = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
            self.assertEqual(done.stderr, b"")
            for name in filter(str.isascii, SHOWN):
                self.assertIn(name, done.stdout.decode(), command)

    def test_fields_of_raw_events(self):
        names = [name for name in NAMES if b"\n" not in name]
        self.trace.write_bytes(b"".join(b" a-1 [000] 1.0: note: text=%s\n" % name for name in names))
        text = self.text("events", self.trace)
        self.assertIn("␛[31mred␇␡", text)
        self.assertIn("<script>", str(json.loads(self.text("events", self.trace, "--format=json"))))
