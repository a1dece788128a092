"""Cuts and corrupts a sample of every format. FP_DAMAGE_SEED and FP_DAMAGE_ROUNDS try more."""

import gzip
import io
import json
import lzma
import os
import random
import shutil
import struct
import subprocess
import tarfile
import zipfile
from typing import NamedTuple

from command_line import ROOT, CommandLineTest

SEEDS = ROOT / "tests/fuzz/seeds"
ROUNDS = int(os.environ.get("FP_DAMAGE_ROUNDS", "6"))
JUNK = b"\xff?\x01"
STACKS = "".join(f"main;f{i % 7};g{i} {i * i}\n" for i in range(1, 200)).encode()


def write_ctf_2(folder):
    """Two packets of 4096 bytes, with 50 calls each."""

    def structure(**members):
        integer = {"type": "fixed-length-unsigned-integer", "byte-order": "little-endian"}
        return {"type": "structure", "member-classes": [
            {"name": name, "field-class": {**integer, "length": bits, "roles": roles}}
            for name, (bits, *roles) in members.items()]}

    fragments = [
        {"type": "preamble", "version": 2},
        {"type": "trace-class", "environment": {"domain": "ust"},
         "packet-header-field-class": structure(magic=(32, "packet-magic-number"))},
        {"type": "clock-class", "id": "c", "frequency": 10**9},
        {"type": "data-stream-class", "default-clock-class-id": "c",
         "packet-context-field-class": structure(content=(32, "packet-content-length"), size=(32, "packet-total-length")),
         "event-record-header-field-class": structure(id=(8, "event-record-class-id"), time=(64, "default-clock-timestamp")),
         "event-record-common-context-field-class": structure(vpid=(32,), vtid=(32,))},
        *({"type": "event-record-class", "id": i, "name": f"lttng_ust_cyg_profile:func_{name}",
           "payload-field-class": structure(addr=(64,))} for i, name in enumerate(("entry", "exit"))),
    ]
    (folder / "metadata").write_text("".join(f"\x1e{json.dumps(fragment)}\n" for fragment in fragments))
    with (folder / "stream").open("wb") as stream:
        for start in (100, 200):
            events = b"".join(struct.pack("<BQIIQ", i % 2, start + i, 7, 7, 0x1000) for i in range(100))
            stream.write(struct.pack("<III4084s", 0xC1FC1FC1, 8 * (12 + len(events)), 8 * 4096, events))


class Outcome(NamedTuple):
    tree: object  # None after an error
    messages: list[str]


class DamageTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(os.environ.get("FP_DAMAGE_SEED", "1"))

    def use(self, path, data, *args):
        """From now on, `path` is damaged and `args` are opened."""
        self.path, self.data, self.args = path, data, args or (path,)
        self.clean = self.open(data)
        self.assertTrue(self.clean.tree, self.clean.messages)

    def open(self, data):
        self.path.write_bytes(data)
        command = [os.environ["FP_CLI"], "flame", "--format=json", *self.args]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        messages = done.stderr.splitlines()
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertTrue(all(line.startswith(("flamepath-cli: ", "  ")) for line in messages), messages)
        if done.returncode == 0:
            return Outcome(json.loads(done.stdout), messages)
        self.assertIn("sample", done.stderr)
        return Outcome(None, messages)

    def assert_told(self, data, place="", outcome=None):
        """There is an error, or a new warning that names the file and `place`."""
        outcome = outcome or self.open(data)
        news = "\n".join(line for line in outcome.messages if line not in self.clean.messages)
        if outcome.tree is not None:
            self.assertRegex(news, f"sample.*{place}", data[-200:])

    def assert_told_or_harmless(self, data):
        outcome = self.open(data)
        if outcome.tree != self.clean.tree:
            self.assert_told(data, outcome=outcome)

    def some(self, places):
        places = list(places)
        return self.chance.sample(places, min(ROUNDS, len(places)))

    def flips(self):
        for at in self.some(range(len(self.data))):
            data = bytearray(self.data)
            data[at] ^= 1 << self.chance.randrange(8)
            yield bytes(data)

    def check_lines(self):
        """A cut between lines, or a changed digit or letter, may leave a valid file."""
        data = self.data
        for at in self.some(i for i in range(1, len(data)) if data[i - 1] != ord("\n")):
            line = data.count(b"\n", 0, at) + 1
            self.assert_told(data[:at], rf"line {line}\b")
        lines = data.split(b"\n")
        for i in self.some(i for i, line in enumerate(lines[:-1]) if not line.startswith(b"#")):
            self.assert_told(b"\n".join([*lines[:i], JUNK, *lines[i + 1 :]]), rf"line {i + 1}\b")
        for flipped in self.flips():
            self.open(flipped)

    def test_lines(self):
        for name in ("callgrind/calls", "callgrind/cycle", "folded/counts", "ftrace/events", "ftrace/graph",
                     "perf-script/samples", "perf-script/scheduler", "messages/three"):
            with self.subTest(name):
                self.use(self.scratch / "sample", (SEEDS / name).read_bytes())
                self.check_lines()

    def test_symbol_files(self):
        trace = self.scratch / "trace"
        trace.write_text("a 1 1.0: 1 cycles:\n\tffffffff81000110 [unknown] ([kernel.kallsyms])\n\n")
        for name in ("nm", "kallsyms", "perf-map"):
            with self.subTest(name):
                path = self.scratch / "sample"
                self.use(path, (SEEDS / "symbols" / name).read_bytes(), trace, "--symbols", path)
                self.check_lines()

    def test_chrome(self):
        self.use(self.scratch / "sample", (SEEDS / "chrome/events").read_bytes())
        for at in self.some(range(1, len(self.data) - 1)):
            self.assert_told(self.data[:at], r"(line|byte) \d")
        for at in self.some(i for i, byte in enumerate(self.data) if byte in b"{}[]"):
            self.assert_told(self.data[:at] + JUNK + self.data[at + 1 :], r"(line|byte) \d")
        for flipped in self.flips():
            self.open(flipped)

    def test_packed(self):
        """Each has a checksum, so no change may go unseen."""
        tar, zip = io.BytesIO(), io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w") as archive:
            entry = tarfile.TarInfo("stacks")
            entry.size = len(STACKS)
            archive.addfile(entry, io.BytesIO(STACKS))
        with zipfile.ZipFile(zip, "w") as archive:
            archive.writestr(zipfile.ZipInfo("stacks"), STACKS)
        # Level 0 stores the text as it is, so that only the checksum can show a change.
        for name, data in (("gz", gzip.compress(STACKS, mtime=0)), ("stored.gz", gzip.compress(STACKS, 0, mtime=0)),
                           ("xz", lzma.compress(STACKS)), ("zip", zip.getvalue()),
                           ("tar.gz", gzip.compress(tar.getvalue() + bytes(1 << 20), 0, mtime=0))):
            with self.subTest(name):
                self.use(self.scratch / "sample", data)
                for at in self.some(range(1, min(len(data), len(STACKS)))):
                    self.assert_told(data[:at]) if name != "zip" else self.assert_told_or_harmless(data[:at])
                for flipped in self.flips():
                    self.assert_told_or_harmless(flipped)
                if b"g99 9801" in data:
                    self.assert_told(data.replace(b"g99 9801", b"g99 9802"))
        self.use(self.scratch / "sample", tar.getvalue())
        for at in self.some(range(1, 512 + len(STACKS))):
            self.assert_told(self.data[:at])

    def check_ctf(self, folder, stream):
        """A stream has no checksum, and metadata cut between declarations is valid."""
        self.use(folder / stream, (folder / stream).read_bytes(), folder)
        for at in self.some(i for i in range(len(self.data)) if i % 4096):
            self.assert_told(self.data[:at], r"(byte \d|no whole packet)")
        self.assert_told(JUNK + self.data[len(JUNK) :], r"(byte \d|no whole packet)")
        for flipped in self.flips():
            self.open(flipped)
        self.path.write_bytes(self.data)

        self.use(folder / "metadata", (folder / "metadata").read_bytes(), folder)
        for at in self.some(range(len(self.data))):
            self.assert_told_or_harmless(self.data[:at])
        for flipped in self.flips():
            self.open(flipped)

    def test_cut_metadata_never_reaches_libbabeltrace2(self):
        folder = shutil.copytree(ROOT / "tests/data/plugin", self.scratch / "sample")
        self.use(folder / "metadata", (folder / "metadata").read_bytes(), folder, "--decoder=babeltrace")
        self.assert_told(self.data[:4830], "byte 4096")

    def test_ctf_1(self):
        self.check_ctf(shutil.copytree(ROOT / "tests/data/plugin", self.scratch / "sample"), "channel0_0")

    def test_ctf_2(self):
        folder = self.scratch / "sample"
        folder.mkdir()
        write_ctf_2(folder)
        self.check_ctf(folder, "stream")
