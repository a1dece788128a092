"""Chrome trace JSON. Times in the inputs are microseconds, and in the results nanoseconds."""

import gzip
import json

from command_line import CommandLineTest


def event(phase, name, ts, **more):
    return {"ph": phase, "name": name, "ts": ts, "pid": 1, "tid": 1, **more}


class Chrome(CommandLineTest):
    def write(self, content):
        path = self.scratch / "trace"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def warnings(self, path):
        return " ".join(self.json("info", path)["warnings"])

    def test_unsorted_slices_nest(self):
        path = self.write([event("X", "lex", 60, dur=40), event("E", "", 100),
                           event("X", "parse", 30, dur=70), event("B", "compile", 0)])
        self.assertEqual(self.folded(path),
                         {"compile": 30000, "compile;parse": 30000, "compile;parse;lex": 40000})
        self.assertEqual(self.warnings(path), "")

    def test_times_are_exact(self):
        path = self.write('[{"ph":"X","name":"a","ts":1798198461104708.534,"dur":1.001},'
                          '{"ph":"X","name":"b","ts":"1798198461104708.535","dur":1e0}]')
        self.assertEqual(self.folded(path), {"a": 1, "a;b": 1000})
        self.assertEqual(self.json("info", path)["start"], 1798198461104708534)

    def test_overlapping_slices_are_kept(self):
        path = self.write([event("B", "a", 0), event("B", "b", 5), event("E", "a", 10),
                           event("X", "c", 12, dur=1), event("E", "b", 20)])
        self.assertEqual(self.folded(path), {"a": 10000, "b": 14000, "b;c": 1000})

    def test_async_slices_do_not_name_their_process(self):
        path = self.write([event("b", "get", 0, id=1), event("e", "get", 1, id=1)])
        (stack,) = self.folded(path, "--group", "process")
        self.assertEqual(stack, "unnamed (1);get")

    def test_async_slices_nest_only_within_an_id(self):
        path = self.write([event("b", "get", 0, cat="net", id=1), event("b", "put", 1, cat="net", id="0x2"),
                           event("b", "dns", 2, cat="net", id2={"local": 1}), event("e", "dns", 3, cat="net", id=1),
                           event("e", "put", 4, cat="net", id="0x2", tid=2), event("e", "get", 9, cat="net", id=1)])
        self.assertEqual(self.folded(path, "--group", "thread"),
                         {"async net;get": 8000, "async net;get;dns": 1000, "async net;put": 3000})

    def test_names_and_word_ids(self):
        path = self.write({"other": [{"ph": "X"}], "traceEvents": [
            event("X", "a", 0, dur=1, args={"tid": 9, "name": "decoy"}), event("X", "b", 0, dur=2, pid="gpu", tid="queue"),
            {"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "main"}}, {}]})
        self.assertEqual(self.folded(path, "--group", "thread"), {"main (1);a": 1000, "queue;b": 2000})
        self.assertEqual(self.json("info", path)["events"], 3)

    def test_samples(self):
        path = self.write({"traceEvents": [event("P", "", 1, stack=["main", "draw"])],
                           "samples": [{"ts": "2", "tid": 1, "sf": 2, "weight": "3"}, {"ts": 3, "tid": 1, "sf": "x"}],
                           "stackFrames": {"2": {"name": "parse", "parent": "1"}, "1": {"name": "main"},
                                           "x": {"name": "loop", "parent": "x"}}})
        self.assertEqual(self.folded(path), {"loop": 1, "main;draw": 1, "main;parse": 3})

    def test_v8_profile(self):
        names = ["(root)", "run", ""]
        nodes = [{"id": i + 1, "parent": i, "callFrame": {"functionName": n}} for i, n in enumerate(names)]
        chunk = {"cpuProfile": {"nodes": nodes, "samples": [2, 3, 3]}, "timeDeltas": [10, 10, 10]}
        path = self.write([event("P", "Profile", 100, id=1, args={"data": {"startTime": 100}}),
                           event("P", "ProfileChunk", 200, id=1, tid=7, args={"data": chunk})])
        self.assertEqual(self.folded(path, "--thread", 1, "--to", 125000), {"run": 1, "run;(anonymous)": 1})

    def test_faults_are_counted(self):
        path = self.write([event("E", "x", 0), event("B", "open", 1), event("O", "o", 2), event("O", "o", 2),
                           event("X", "late", 1e300, dur=1), event("i", "end", 5)])
        self.assertEqual(self.folded(path), {"open": 4000})
        for part in ("2 × “O”", "1 event has no usable", "1 slice has an end but", "1 slice has no end"):
            self.assertIn(part, self.warnings(path))

    def test_open_and_damaged_lists(self):
        start = "[\r\n" + json.dumps(event("X", "a", 0, dur=1))
        for rest, warning in (("", ""), (",\n", ""), (",]", ""), (',\n{"ph":"X","na', "line 3: the JSON is cut"),
                              (",\n\n{oops}]", "line 4: lexical error")):
            with self.subTest(rest):
                path = self.write(start + rest)
                self.assertEqual(self.folded(path), {"a": 1000})
                self.assertIn(warning, self.warnings(path))
                self.assertEqual(bool(warning), bool(self.warnings(path)))

    def test_long_string_and_compression(self):
        text = json.dumps([event("X", "a", 0, dur=1, args={"blob": "x" * 3_000_000}), event("X", "b", 1, dur=1)])
        (self.scratch / "packed").write_bytes(gzip.compress(text.encode()))
        self.assertEqual(self.folded(self.scratch / "packed"), {"a": 1000, "b": 1000})

    def test_refusals(self):
        for text, cause in (('{"name": "package"}', "traceEvents"), ('[{"args":' + "[" * 2000, "1000 levels")):
            self.assertIn(cause, self.run_cli("info", self.write(text), status=1).stderr)
