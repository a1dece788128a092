"""Trace folders as tar and zip files."""

import io
import os
import shutil
import signal
import subprocess
import tarfile
import time
import zipfile
from unittest import mock

from command_line import PIPELINE, CommandLineTest


class Archives(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.scratch / "tmp"
        self.temporary.mkdir()
        patch = mock.patch.dict(os.environ, TMPDIR=str(self.temporary))
        patch.start()
        self.addCleanup(patch.stop)

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def pack(self, name, kind, folder=PIPELINE):
        return shutil.make_archive(str(self.scratch / name), kind, folder.parent, folder.name)

    def tar(self, files):
        with tarfile.open(self.scratch / "files.tar", "w") as archive:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
        return self.scratch / "files.tar"

    def test_same_as_the_folder(self):
        expected = self.folded(PIPELINE)
        self.assertIn("stage_b;back_off", expected)
        for kind in ("tar", "gztar", "zip"):
            self.assertEqual(self.folded(self.pack("trace", kind)), expected, kind)

    def test_one_host_in_two_archives(self):
        parts = [self.pack(name, "tar", PIPELINE / "trace" / name) for name in ("ust", "kernel")]
        self.assertEqual(self.folded(*parts, "--sysroot", PIPELINE / "sysroot", "--metric", "cpu"),
                         self.folded(PIPELINE, "--metric", "cpu"))

    def test_entries_stay_inside(self):
        self.assertEqual(self.folded(self.tar({"../../stacks": b"main;parse 3\n"})), {"main;parse": 3})
        self.assertFalse((self.scratch / "stacks").exists())

    def test_messages_name_the_archive(self):
        path = self.tar({"notes/a": b"", "notes/b": b""})
        self.assertIn(f"{path}/notes", self.run_cli("info", path, status=1).stderr)

    def test_cut_short(self):
        path = self.tar({"stacks": b"main;parse 3\n" * 1000})
        os.truncate(path, 512 + 13 * 100)
        self.assertIn("Only the start", self.run_cli("info", path).stderr)

    def test_damaged_header(self):
        path = self.tar({"a": b"main;a 1\n", "b": bytes(2048), "c": b"main;c 3\n"})
        data = bytearray(path.read_bytes())
        data[1024 + 3] ^= 0xFF
        path.write_bytes(data)
        self.assertEqual(self.folded(path), {"main;a": 1, "main;c": 3})
        [warning] = self.json("info", path)["warnings"]
        self.assertRegex(warning, "damaged at byte 1,?024")

    def test_names_that_the_locale_cannot_spell(self):
        with zipfile.ZipFile(self.scratch / "files.zip", "w") as archive:
            archive.writestr("ü/übung", "main;a 1\n")
        for path in (self.scratch / "files.zip", self.tar({"ü/übung": b"main;a 1\n"})):
            with mock.patch.dict(os.environ, LC_ALL="C"):
                self.assertEqual(self.folded(path), {"main;a": 1})
                self.assertEqual(self.json("info", path)["warnings"], [])

    def test_links_within_it(self):
        folder = shutil.copytree(PIPELINE, self.scratch / "run")
        (folder / "sysroot").rename(folder / "binaries")
        (folder / "sysroot").symlink_to("binaries")
        os.link(next(folder.glob("trace/ust/**/metadata")), folder / "a-copy")
        path = self.pack("run", "tar", folder)
        self.assertEqual(self.folded(path), self.folded(PIPELINE))
        self.assertEqual(self.json("info", path)["warnings"], self.json("info", PIPELINE)["warnings"])

    def test_links_lead_nowhere_else(self):
        outside = self.scratch / "outside"
        outside.mkdir()
        (outside / "stacks").write_text("main;secret 1\n")
        path = self.tar({"stacks": b"main;a 1\n"})
        with tarfile.open(path, "a") as archive:
            for name, destination in (("out", outside), ("up", "../../outside"), ("out/link", "/stacks")):
                entry = tarfile.TarInfo(name)
                entry.type, entry.linkname = tarfile.SYMTYPE, str(destination)
                archive.addfile(entry)
        self.assertEqual(self.folded(path), {"main;a": 1})
        self.assertIn("lead out of it", self.run_cli("info", path).stderr)
        self.assertEqual(os.listdir(outside), ["stacks"])

    def test_in_a_folder(self):
        folder = self.scratch / "run"
        shutil.copytree(PIPELINE / "sysroot", folder / "sysroot")
        self.pack("run/trace", "gztar", PIPELINE / "trace")
        self.assertEqual(self.folded(folder), self.folded(PIPELINE))

    def test_too_large(self):
        entry = tarfile.TarInfo("huge")
        entry.size = 1 << 40
        (self.scratch / "huge.tar").write_bytes(entry.tobuf(tarfile.GNU_FORMAT) + bytes(4096))
        self.assertIn("unpacks to more than", self.run_cli("info", self.scratch / "huge.tar", status=1).stderr)

    def test_a_signal_removes_the_folder(self):
        start = self.tar({"stacks": bytes(8 << 20)}).read_bytes()[: 4 << 20]
        with subprocess.Popen([os.environ["FP_CLI"], "info", "-"], stdin=subprocess.PIPE) as cli:
            cli.stdin.write(start)
            cli.stdin.flush()
            while not list(self.temporary.glob("*/stacks")) and cli.poll() is None:
                time.sleep(0.02)
            cli.terminate()
            self.assertEqual(cli.wait(timeout=60), -signal.SIGTERM)
