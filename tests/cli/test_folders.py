"""What a folder opens as, and what is said of files that give nothing."""

import gzip
import json
import marshal
import shutil

from command_line import PIPELINE
from text_input import TextInputTest


def slices(name, microseconds):
    return json.dumps({"traceEvents": [{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 0, "dur": microseconds}]})


class Folders(TextInputTest):
    def test_many_files_of_one_format(self):
        (self.scratch / "lib/src").mkdir(parents=True)
        for i in range(300):
            self.write(slices("Frontend", 2), f"lib/src/{i}.json" if i % 2 else f"{i}.json")
            self.write("\x7fELF\0\0", f"{i}.o")
        self.write('[{"directory": "/", "file": "a.c"}]', "compile_commands.json")
        self.write("name: build\nevents: push\n", "ci.yml")
        (self.scratch / "latest.json").symlink_to("0.json")
        self.assertEqual(self.stacks(self.scratch), {"Frontend": 300 * 2000})
        self.assertEqual(self.warnings(self.scratch), "")

    def test_the_sums_of_clang_are_not_counted_again(self):
        events = [{"ph": "X", "name": "Frontend", "tid": 1, "ts": 0, "dur": 5},
                  {"ph": "X", "name": "Total Frontend", "tid": 2, "ts": 0, "dur": 5, "args": {"count": 1, "avg ms": 0}},
                  {"ph": "X", "name": "Total Recall", "tid": 3, "ts": 0, "dur": 1}]
        self.write(json.dumps(events), "a.json")
        self.assertEqual(self.stacks(self.scratch), {"Frontend": 5000, "Total Recall": 1000})

    def test_folded_stacks(self):
        self.write("a;b 1\n", "1.folded")
        self.write("a;b 2\n", "2.folded")
        self.write("phase 1\nstep 2\n", "run.log")
        self.assertEqual(self.stacks(self.scratch), {"a;b": 3})

    def test_a_bad_file_costs_only_itself(self):
        self.write(slices("f", 1), "good.json")
        self.write('{"traceEvents": [{"ph', "cut.json")
        (self.scratch / "broken.json.gz").write_bytes(gzip.compress(b"[]")[:11])
        self.assertEqual(self.stacks(self.scratch), {"f": 1000})
        for name in ("cut.json", "broken.json.gz"):
            self.assertIn(name, self.warnings(self.scratch))

    def test_what_is_left_out_is_named(self):
        self.write(slices("f", 1), "trace.json")
        self.write("a;b 1\n", "other.folded")
        self.assertEqual(self.stacks(self.scratch), {"f": 1000})
        self.assertIn("other.folded", self.warnings(self.scratch))
        self.write("events: Ir\nfn=f\n1 5\n", "profile")
        self.assertIn("different formats", self.run_cli("info", self.scratch, status=1).stderr)

    def test_a_profile_beside_ctf_is_named(self):
        folder = shutil.copytree(PIPELINE, self.scratch / "run")
        self.write("events: Ir\nfn=f\n1 5\n", "run/callgrind.out.7")
        self.assertIn("callgrind.out.7", self.warnings(folder))

    def test_other_traces_beside_those_known_by_name(self):
        ctf = shutil.copytree(PIPELINE, self.scratch / "ctf")
        (self.scratch / "valgrind").mkdir()
        profile = self.write("events: Ir\nfn=f\n1 5\n", "valgrind/callgrind.out.7")
        for folder in (ctf, profile.parent):
            with self.subTest(folder.name):
                self.assertNotIn("also holds", self.warnings(folder))
                other = self.write(slices("g", 1), f"{folder.name}/other.json")
                self.assertIn(f"also holds “{other}”", self.warnings(folder))
                self.assertNotIn("also holds", self.run_cli("info", folder, other).stderr)

    def test_a_file_that_several_paths_lead_to_is_read_once(self):
        first = self.write("a;b 1\n", "1.folded")
        self.write("a;b 2\n", "2.folded")
        (self.scratch / "link").symlink_to(first)
        for paths in ((self.scratch, first), (first, self.scratch), (self.scratch, self.scratch)):
            self.assertEqual(self.stacks(*paths), {"a;b": 3})
        self.assertEqual(self.stacks(first, self.scratch / "link"), {"a;b": 1})

    def test_a_folder_named_twice_is_read_once(self):
        self.assertEqual(self.stacks(PIPELINE, PIPELINE), self.stacks(PIPELINE))


class NothingToRead(TextInputTest):
    def test_other_formats_are_named(self):
        for name, conversion, data in (
            ("Zipkin", "", b'[{"id": "1", "name": "get", "traceId": "a", "timestamp": 1}]'),
            ("Jaeger", "", b'{"data": [{"traceID": "a", "spans": [{"operationName": "get"}]}]}'),
            ("OTLP", "", b'{"resourceSpans": []}'),
            ("Firefox", "", b'{"meta": {"preprocessedProfileVersion": 48}, "threads": []}'),
            ("cProfile", "pyprof2calltree", marshal.dumps({("a.py", 1, "f"): (1, 1, 0.5, 0.5, {})})),
            ("JFR", "jfrconv", b"FLR\0\0\2\0\1"),
            ("Sysprof", "", (0xFDCA975E).to_bytes(4, "little") + bytes(252)),
            ("uftrace", "uftrace dump --chrome", b"Ftrace!\0\4\0\0\0"),
            ("heaptrack", "heaptrack_print", gzip.compress(b"v 10400 3\nX ./program\nI 1000 3e1\n")),
        ):
            (self.scratch / "input").write_bytes(data)
            for path in (self.scratch / "input", self.scratch):
                with self.subTest(name=name, path=path):
                    self.assertRegex(self.run_cli("info", path, status=1).stderr, f"{name}.*does not read.*{conversion}")

    def test_no_events_is_an_error(self):
        for text in ('{"name": "package", "version": 1}', '[{"a": 1}]', '{"traceEvents": []}', "[]"):
            with self.subTest(text):
                self.assertIn("input.txt", self.run_cli("flame", self.write(text), status=1).stderr)

    def test_advice_fits_the_format(self):
        wakeup = " a-1 [000] .... 1.000000: sched_wakeup: comm=b pid=2 prio=120 target_cpu=000\n"
        for text, advice in (
            ('[{"ph": "i", "name": "mark", "ts": 1}]', "no slices"),
            ("# tracer: nop\n" + wakeup, "function_graph"),
            ("a;b 0\n", "above zero"),
        ):
            with self.subTest(text):
                said = self.run_cli("flame", self.write(text)).stderr
                self.assertIn(advice, said)
                self.assertNotIn("-finstrument-functions", said)

    def test_files_get_no_advice_on_packets(self):
        files = [self.write(slices("f", 1), name) for name in ("a.json", "b.json")]
        done = self.run_cli("sync", *files)
        self.assertNotIn("net_dev_queue", done.stdout + done.stderr)
