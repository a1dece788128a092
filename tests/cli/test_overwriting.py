"""Output never replaces input, and an export that is cut short leaves nothing."""

import ctypes
import errno
import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

from command_line import PIPELINE, CommandLineTest


class Inputs(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.trace = shutil.copytree(PIPELINE, self.scratch / "run")

    def write(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def assert_kept(self, target, *args):
        """By its own name, and by both kinds of link."""
        old = target.read_bytes()
        hard, soft = self.scratch / "hard.svg", self.scratch / "soft.svg"
        os.link(target, hard)
        soft.symlink_to(target)
        for name in (target, hard, soft):
            with self.subTest(target=target, name=name):
                done = self.run_cli("flame", *args, "-f", "folded", "-o", name, status=2)
                self.assertIn("not overwritten", done.stderr)
                self.assertEqual(name.read_bytes(), old)
        hard.unlink()
        soft.unlink()

    def test_files_of_a_folder(self):
        metadata = next(self.trace.glob("**/metadata"))
        stream = max(metadata.parent.iterdir(), key=lambda path: path.stat().st_size * (path != metadata))
        for target in (metadata, stream, self.trace / "truth.json"):
            self.assert_kept(target, self.trace)
        self.assert_kept(stream, metadata)

    def test_baseline(self):
        after, before = self.write("after", "a;b 2\n"), self.write("old/before", "a;b 1\n")
        self.assert_kept(after, after)
        self.assert_kept(before, after, "--baseline", before)
        self.assert_kept(before, after, "--baseline", before.parent)

    def test_symbols_and_sources(self):
        listing = next(self.trace.glob("sysroot/**/*.nm"))
        source = next(self.trace.glob("src/*.c"))
        self.assert_kept(listing, self.trace / "trace", "--sysroot", self.trace / "sysroot")
        self.assert_kept(source, self.trace / "trace", "--sysroot", self.trace / "sysroot")
        self.assert_kept(listing, self.trace / "trace", "--symbols", listing)
        self.assert_kept(listing, self.write("a", "a;b 1\n"), "--baseline", self.trace / "trace",
                         "--baseline-symbols", listing)

    def test_binary(self):
        binary = self.write("program", "code")
        self.assert_kept(binary, self.write("profile", f"events: Ir\nob={binary}\nfn=f\n1 5\n"))

    def test_event_types(self):
        types = self.write("config/flamepath/event-types.ini", "[Flamepath]\nVersion=1\n")
        self.assert_kept(types, self.trace)

    def test_standard_input(self):
        path = self.write("stacks", "a;b 1\n")
        with path.open() as stdin:
            done = subprocess.run([os.environ["FP_CLI"], "info", "-", "-o", path], stdin=stdin, capture_output=True)
        self.assertEqual((done.returncode, path.read_text()), (2, "a;b 1\n"))

    def test_a_file_that_a_link_in_the_folder_leads_to(self):
        target = self.write("elsewhere/notes", "mine")
        (self.trace / "notes").symlink_to(target)
        self.assert_kept(target, self.trace)

    def test_a_sysroot_that_leads_out_of_the_folder(self):
        target = self.write("disk/out.folded", "old")
        shutil.copytree(PIPELINE / "trace", self.scratch / "disk/another")
        shutil.rmtree(self.trace / "sysroot")
        alone = self.json("info", self.trace)
        (self.trace / "sysroot").symlink_to(target.parent)
        self.run_cli("info", self.trace, "-f", "json", "-o", target)
        self.assertEqual(json.loads(target.read_text()), alone)

    def test_a_descriptor_is_appended_to(self):
        stacks = self.write("stacks", "a;b 1\n")
        for name, number in (("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("log", 1)):
            for target, status, text in (("log", 0, "old\na;b 1\n"), ("stacks", 2, "a;b 1\n")):
                if target == "stacks" and name in ("/dev/stderr", "log"):
                    continue
                with self.subTest(name=name, target=target):
                    self.write("log", "old\n")
                    done = subprocess.run(["sh", "-c", f'"$FP_CLI" flame "$0" -f folded -o {name} {number}>>{target}', stacks],
                                          cwd=self.scratch, capture_output=True)
                    self.assertEqual((done.returncode, (self.scratch / target).read_text()), (status, text))

    def test_a_link_stays_a_link(self):
        stacks, link, target = self.write("stacks", "a;b 1\n"), self.scratch / "latest", self.scratch / "new"
        for way in ("new", target):
            link.symlink_to(way)
            for _ in range(2):
                self.run_cli("flame", stacks, "-f", "folded", "-o", link)
                self.assertEqual((link.is_symlink(), target.read_text()), (True, "a;b 1\n"))
            link.unlink()
            target.unlink()
        link.symlink_to(link)
        self.run_cli("flame", stacks, "-o", link, status=1)

    def test_a_picture_in_the_folder_is_replaced(self):
        target = self.write("run/flame.svg", "old")
        target.chmod(0o660)
        self.run_cli("flame", self.trace, "-o", target)
        self.assertIn("<svg", target.read_text())
        self.assertEqual(target.stat().st_mode & 0o777, 0o660)

    def test_an_earlier_export_in_the_folder(self):
        try:
            os.setxattr(self.scratch, "user.test", b"")
        except OSError:
            self.skipTest("the file system has no extended attributes")
        ctf = next(self.trace.glob("**/metadata")).parent
        self.run_cli("info", ctf, "-o", ctf / "info.txt")
        self.assertEqual(self.json("info", self.trace)["warnings"], self.json("info", PIPELINE)["warnings"])

        folder = self.write("json/a.json", '[{"ph":"X","name":"f","ts":0,"dur":1}]').parent
        target = folder / "all.json"
        for _ in range(2):
            self.run_cli("timeline", folder, "-o", target)
            self.assertEqual(self.folded(folder), {"f": 1000})
        self.assert_kept(target, target)
        target.write_text("the user's own")
        self.assert_kept(target, folder)


def act_as_document_portal():
    """From now on, this process can make neither a folder nor a file without a name."""
    allow, fail, masked_equal = 0x7FFF0000, 0x50000 | errno.EOPNOTSUPP, 7
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    unnamed = struct.pack("IIQQ", 2, masked_equal, os.O_TMPFILE, os.O_TMPFILE)
    for call, condition in ((b"mkdir", None), (b"mkdirat", None), (b"openat", unnamed)):
        number = seccomp.seccomp_syscall_resolve_name(call)
        assert seccomp.seccomp_rule_add_array(rules, fail, number, int(bool(condition)), condition) == 0
    assert seccomp.seccomp_load(rules) == 0


class Interruption(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.source, self.folder = self.scratch / "stacks", self.scratch / "out"
        self.folder.mkdir()
        self.target = self.folder / "stacks.folded"
        self.target.write_text("old")
        self.command = [os.environ["FP_CLI"], "flame", self.source, "-o", self.target]

    def assert_untouched(self):
        self.assertEqual(list(self.folder.iterdir()), [self.target])
        self.assertEqual(self.target.read_text(), "old")

    def test_limit_on_file_size(self):
        self.source.write_text("".join(f"main;f{i} 1\n" for i in range(1000)))
        done = subprocess.run(self.command, capture_output=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)))
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assert_untouched()

    def is_writing(self, pid):
        try:
            return any(os.readlink(fd).startswith(str(self.folder.resolve())) for fd in Path(f"/proc/{pid}/fd").iterdir())
        except OSError:
            return False

    def test_signals(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
            self.interrupt((signal.SIGINT, signal.SIGTERM, signal.SIGKILL))
        except OSError:
            self.interrupt((signal.SIGINT, signal.SIGTERM))

    def test_where_only_plain_files_can_be_made(self):
        try:
            subprocess.run(["true"], preexec_fn=act_as_document_portal)
        except subprocess.SubprocessError:
            self.skipTest("seccomp is not available")
        self.interrupt((signal.SIGINT, signal.SIGTERM), act_as_document_portal)
        self.source.write_text("a;b 1\n")
        subprocess.run(self.command, preexec_fn=act_as_document_portal, check=True)
        self.assertEqual(list(self.folder.iterdir()), [self.target])
        self.assertEqual(self.target.read_text(), "a;b 1\n")

    def interrupt(self, numbers, restrict=lambda: None):
        # Each of 20,000 leaves repeats a caller's long name, so the export would take 2 GB.
        leaves = "".join(f"fn=f{i}\n1 1\nfn=(1)\ncfn=f{i}\ncalls=1 1\n1 1\n" for i in range(20000))
        self.source.write_text(f"events: Ir\nfn=(1) {'m' * 100000}\n1 1\n{leaves}")
        for number in numbers:
            with self.subTest(number), subprocess.Popen(
                self.command, preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), restrict())
            ) as cli:
                while cli.poll() is None and not self.is_writing(cli.pid):
                    time.sleep(0.001)
                cli.send_signal(number)
                self.assertEqual(cli.wait(), -number)
                self.assert_untouched()
