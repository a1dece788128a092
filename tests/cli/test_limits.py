"""Input past a limit of docs/limits.md is refused by name, under a cap on memory and CPU time."""

import functools
import gzip
import io
import os
import subprocess
import tarfile

from command_line import CommandLineTest

MEBIBYTES = 600
CPU_SECONDS = 60
PROFILE = b"events: A\nfn=main\n1 5\n"


@functools.cache
def caps():
    """A sanitizer cannot start under a limit on addresses, and has one of its own."""
    limits = f"ulimit -t {CPU_SECONDS}; ulimit -v {MEBIBYTES << 10};"
    if subprocess.run(["sh", "-c", limits + '"$FP_CLI" --help'], capture_output=True).returncode == 0:
        return limits
    return f"ulimit -t {CPU_SECONDS}; export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb={3 * MEBIBYTES};"


class LimitsTest(CommandLineTest):
    def run_capped(self, data, *args, name="input"):
        (self.scratch / name).write_bytes(data)
        command = ["sh", "-c", caps() + 'exec "$FP_CLI" functions "$@"', "sh", self.scratch / name, *args]
        environment = {**os.environ, "XDG_CONFIG_HOME": str(self.scratch)}
        return subprocess.run(command, capture_output=True, text=True, timeout=600, env=environment)

    def assert_refused(self, cause, data, *args, **options):
        done = self.run_capped(data, *args, **options)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(done.stderr, cause)
        self.assertLess(len(done.stderr), 1000)

    def assert_read(self, data, *args):
        done = self.run_capped(data, *args)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_stack_depth(self):
        self.assert_refused("input.*1,?000,?000", b"a;" * 1_000_000 + b"a 1\n")

    def test_endless_line(self):
        """Ten gigabytes, of which little may be read."""
        line = gzip.compress(b"x" * (1 << 20)) * 10_000
        self.assert_refused("input.*Line 4 .*64 MiB", gzip.compress(PROFILE) + line)

    def test_nesting_in_json(self):
        def event(depth):
            return b'[{"ph":"X","name":"a","ts":1,"dur":1,"args":{"a":%s}}]' % (b"[" * depth + b"]" * depth)

        self.assert_read(event(997))
        self.assert_refused("input.*1,?000 levels", event(998))
        self.assert_refused("input.*1,?000 levels", event(1_000_000))

    def test_nesting_in_metadata(self):
        depth = 100_000
        tsdl = b"/* CTF 1.8 */ trace { byte_order = le; packet.header := " + b"struct { " * depth
        ctf2 = b'\x1e{"type":"preamble","version":2}\n\x1e{"a":' + b"[" * depth
        for metadata in (tsdl, ctf2):
            (self.scratch / "stream").write_bytes(bytes(8))
            self.assert_refused("metadata.*nested more than 32", metadata, name="metadata")

    def test_formulas(self):
        def nested(depth):
            return f"--define=x={'(' * depth}A{')' * depth}"

        self.assert_read(PROFILE, nested(32), "--metric=x")
        self.assert_refused("32 deep", PROFILE, nested(33), "--metric=x")
        self.assert_read(PROFILE, "--define=x=" + "+A" * 5000, "--metric=x")
        self.assert_refused("10,?000", PROFILE, "--define=x=" + "+A" * 5001, "--metric=x")
        self.assert_refused("1,?000", PROFILE, *(f"--define=x{i}=A" for i in range(1001)), "--metric=x1000")

    def test_event_types(self):
        def columns(count):
            return b"events: %s\nfn=a\n1 1\n" % b" ".join(b"E%d" % i for i in range(count))

        self.assert_read(columns(200))
        self.assert_refused("input: line 1: .*200", columns(201))
        self.assert_refused("input.*1,?000", b"".join(b"a 1 1.0: 1 e%d:\n" % i for i in range(1001)))

    def test_hosts(self):
        self.assert_refused("input: line 1: .*1,?000", b"1001\n0 1 1 2\n")

    def test_archives_in_archives(self):
        data = PROFILE
        for _ in range(65):
            packed, entry = io.BytesIO(), tarfile.TarInfo("a")
            entry.size = len(data)
            with tarfile.open(fileobj=packed, mode="w") as archive:
                archive.addfile(entry, io.BytesIO(data))
            data = packed.getvalue()
        self.assert_refused("input.*64 archives", data)
