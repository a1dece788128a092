"""Input past a limit of docs/limits.md is refused by name, under a cap on memory and CPU time."""

import functools
import gzip
import io
import json
import os
import subprocess
import tarfile

from command_line import CommandLineTest

MEBIBYTES = 600
CPU_SECONDS = 60
PROFILE = b"events: A\nfn=main\n1 5\n"


@functools.cache
def caps(mebibytes):
    """A sanitizer cannot start under a limit on addresses, and has one of its own."""
    limits = f"ulimit -t {CPU_SECONDS}; ulimit -v {mebibytes << 10};"
    if subprocess.run(["sh", "-c", limits + '"$FP_CLI" --help'], capture_output=True).returncode == 0:
        return limits
    return f"ulimit -t {CPU_SECONDS}; export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb={3 * mebibytes};"


class LimitsTest(CommandLineTest):
    def run_capped(self, data, *args, name="input", verb="functions", mebibytes=MEBIBYTES):
        (self.scratch / name).write_bytes(data)
        command = ["sh", "-c", caps(mebibytes) + 'exec "$FP_CLI" "$@"', "sh", verb, self.scratch / name, *args]
        environment = {**os.environ, "XDG_CONFIG_HOME": str(self.scratch)}
        return subprocess.run(command, capture_output=True, text=True, timeout=600, env=environment)

    def assert_refused(self, cause, data, *args, **options):
        done = self.run_capped(data, *args, **options)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(done.stderr, cause)
        self.assertLess(len(done.stderr), 1000)

    def assert_read(self, data, *args, **options):
        done = self.run_capped(data, *args, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_stack_depth(self):
        self.assert_refused("input.*1,?000,?000", b"a;" * 1_000_000 + b"a 1\n")

    def skip_under_sanitizer(self):
        if "ulimit -v" not in caps(MEBIBYTES):
            self.skipTest("Flamepath cannot see a sanitizer's cap on memory")

    def test_more_stacks_than_fit(self):
        """Two bytes of text make a stack, so the limit of 2^30 lies far past any cap."""
        self.skip_under_sanitizer()
        stacks = b"".join(b"r%d;" % i + b"a;" * 1000 + b"a 1\n" for i in range(10_000))
        for mebibytes in (300, MEBIBYTES):
            self.assert_refused("input.*memory", stacks, mebibytes=mebibytes)

    def test_more_threads_than_fit(self):
        self.skip_under_sanitizer()
        self.assert_refused("input.*memory", b"".join(b"a %d 1.0: 1 cycles: 1 f (/a)\n" % i for i in range(10**6)))

    def test_threads(self):
        self.skip_under_sanitizer()
        lines = b"".join(b"a %d 1.0: 1 cycles:\n" % (i + 1) for i in range(10**6 + 1))
        self.assert_refused("input.*1,?000,?000 threads", lines, mebibytes=3000)

    def test_memory_that_runs_out_after_the_load(self):
        """One stack in 3,000 threads is quick to read, but makes 30,000,000 nodes by thread."""
        self.skip_under_sanitizer()
        frames = {i: {"name": "f", "parent": i - 1} if i > 1 else {"name": "f"} for i in range(1, 10_001)}
        samples = [{"pid": 1, "tid": tid, "ts": tid, "sf": 10_000, "weight": 1} for tid in range(3000)]
        data = json.dumps({"traceEvents": [], "stackFrames": frames, "samples": samples}).encode()
        self.assertEqual(self.run_capped(data, verb="info", mebibytes=300).returncode, 0)
        for mebibytes in (200, 300):
            cause = "input: The trace does not fit in .* Record less"
            self.assert_refused(cause, data, "--group=thread", verb="flame", mebibytes=mebibytes)

    def test_many_event_types_cost_what_their_samples_do(self):
        """A cost for each of 450 types in each of 36,000 nodes would take 125 MiB in every table."""
        self.skip_under_sanitizer()
        stacks = [[b"f%d_%d" % (i, depth) for depth in range(20)] for i in range(1800)]
        data = b"".join(
            b"a 1 1.0: %d e%d:\n%s\n" % (i + 1, i % 450, b"".join(b"\t1 %s (/a)\n" % f for f in reversed(stack)))
            for i, stack in enumerate(stacks)
        )
        options = {"verb": "flame", "mebibytes": 300}
        done = self.run_capped(data, "--metric=e7", "--format=folded", "--group=none", **options)
        expected = {f"{b';'.join(stacks[i]).decode()} {i + 1}" for i in range(7, 1800, 450)}
        self.assertEqual(set(done.stdout.splitlines()), expected, done.stderr)
        done = self.run_capped(data, "--baseline", self.scratch / "input", "--group=thread", **options)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_inversion(self):
        """Calls nested n deep have n(n + 1)/2 frames, and as many inverted nodes if all differ."""

        def nested(depth, n_names):
            call = b'{"ph":"X","name":"f%d","ts":%d,"dur":%d}'
            return b"[%s]" % b",".join(call % (i % n_names, i, 2 * (depth - i)) for i in range(depth))

        self.assert_refused("too deep to invert", nested(20_000, 1), "--invert", verb="flame")
        self.assert_refused("too deep to invert", nested(6325, 6325), "--invert", verb="flame")
        self.assert_read(nested(3000, 2), "--invert", verb="flame")
        self.assert_read(nested(500, 500), "--invert", verb="flame")
        if "ulimit -v" in caps(MEBIBYTES):
            self.assert_refused("too deep to invert", nested(3000, 3000), "--invert", verb="flame")

    def test_archive_entries(self):
        """They are counted before most are made: unpacking would stop at a file inside a file."""

        def pack(*names):
            return gzip.compress(b"".join(tarfile.TarInfo(name).tobuf() for name in names))

        folder = tarfile.TarInfo("d")
        folder.type = tarfile.DIRTYPE
        folders = gzip.compress(folder.tobuf() * 1000)
        self.assert_refused("input.*1,?000,?000 files", folders * 20 + pack("a", "a/b") + folders * 980)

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
