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
                              (",\n\n{oops}]", f"line 4: What starts at byte {len(start) + 4} is not a whole event")):
            with self.subTest(rest):
                path = self.write(start + rest)
                self.assertEqual(self.folded(path), {"a": 1000})
                self.assertIn(warning, self.warnings(path))
                self.assertEqual(bool(warning), bool(self.warnings(path)))

    def test_long_string_and_compression(self):
        text = json.dumps([event("X", "a", 0, dur=1, args={"blob": "x" * 3_000_000}), event("X", "b", 1, dur=1)])
        (self.scratch / "packed").write_bytes(gzip.compress(text.encode()))
        self.assertEqual(self.folded(self.scratch / "packed"), {"a": 1000, "b": 1000})

    def between(self, middle, layout='{"traceEvents":[\n%s,\n%s,\n%s\n]}'):
        return self.write(layout % (json.dumps(event("X", "a", 0, dur=1)), middle, json.dumps(event("X", "z", 9, dur=2))))

    def test_bare_words_are_values(self):
        for word in ("NaN", "nan", "-nan", "-nan(ind)", "inf", "-Infinity", "+INF", "1.#INF00", "-1.#IND", "None", "0x1F"):
            with self.subTest(word):
                path = self.between('{"ph":"X","name":"m","args":{"x": %s,"y":[%s]},"ts":4,"dur":3}' % (word, word))
                self.assertEqual(self.folded(path), {"a": 1000, "m": 3000, "z": 2000})
                self.assertEqual(self.warnings(path), "")

    def test_a_time_that_is_no_number_costs_its_event(self):
        for times, key in (('"ts":NaN,"dur":1', "ts"), ('"ts":4,"dur":inf', "dur"), ('"ts":4,"dur":1.#INF', "dur")):
            path = self.between('{"ph":"X","name":"m","pid":1,"tid":1,%s}' % times)
            self.assertEqual(self.folded(path), {"a": 1000, "z": 2000})
            self.assertIn(f"no usable “{key}”", self.warnings(path))

    def test_strings(self):
        for written, name in ((r"a\"b\\c\/\u00e9\ud83d\ude00", 'a"b\\c/é😀'), (r"\ud83dx", "\ufffdx"),
                              ("a\tb\x01\nc", "a␉b␁␊c"), (r"C:\new\src\a.c", r"C:\new\src\a.c"),
                              (r"C:\users", r"C:\users"), ("C:\\src\\", "C:\\src\\"), ('say "hi" now', 'say "hi" now'),
                              ('load "a"', 'load "a"'), (r'{\"ph\":\"X\"},', '{"ph":"X"},')):
            for middle in ('{"ph":"X","name":"%s","ts":4,"dur":3}', '{"ph":"X","ts":4,"dur":3,"name" : "%s"}'):
                with self.subTest(middle % written):
                    path = self.between(middle % written)
                    self.assertEqual(self.folded(path), {"a": 1000, name: 3000, "z": 2000})
                    self.assertEqual(self.warnings(path), "")

    def test_layouts(self):
        for layout in ("%s\n%s\n%s\n", "%s,\r\n%s,\r\n%s,", "[,%s,,%s\n%s,,]", '{"traceEvents":[\n,%s\n,%s\n,%s],}',
                       "[%s]\n[%s,%s]", '{"traceEvents":[%s]}{"a":{},"traceEvents":[%s,null,%s],"b":[{"ph":"i","ts":1}]}',
                       '{"about":"' + "x" * 600_000 + '","traceEvents":[%s,%s,%s]}'):
            with self.subTest(layout[:40]):
                path = self.between('{"ph":"X",,"name":"m","ts":4,"dur":3,"args":{"a":[1,],},}', layout)
                self.assertEqual(self.folded(path), {"a": 1000, "m": 3000, "z": 2000})
                self.assertEqual(self.warnings(path), "")

    def test_an_event_that_is_cut_anywhere_costs_only_itself(self):
        whole = '{"ph":"X","name":"m","ts":4,"dur":3,"args":{"list":[1,{"b":"c"}],"d":"e"}}'
        for joint in (",\n", "\n", ""):
            events = [json.dumps(event("X", "a", 10 * n, dur=1)) + "," + whole[:n] + joint for n in range(1, len(whole))]
            for start, end in (('{"traceEvents":[', "]}"), ("", "")):
                with self.subTest(joint=joint, start=start):
                    path = self.write(start + "".join(events) + json.dumps(event("X", "z", 0, dur=2)) + end)
                    self.assertEqual(self.folded(path), {"a": 1000 * len(events), "z": 2000})
                    self.assertIn(f"problems in {len(events) - 10} more", self.warnings(path))

    def test_events_that_are_torn_inside_an_array(self):
        whole = json.dumps(event("X", "a", 0, dur=1)).replace('"ts": 0', '"ts": %d')
        for tear in ('"args":{"Input Dims":[', '"args":{"d":[[1,2],[', '"stack":[', '"stack":["main",', '"other":['):
            for n_tears, n_between in ((1, 3), (40, 100), (1, 20_000)):
                for start, joint, end in (('{"traceEvents":[', ",\n", '],"x":1}'), ('{"traceEvents":[', ",", "]}\n"),
                                          ("[", ",\n", "]"), ("", "\n", "")):
                    with self.subTest(tear=tear, n_tears=n_tears, n_between=n_between, start=start, joint=joint):
                        n = n_tears * n_between + 1
                        torn = '{"ph":"X","name":"m","ts":4,"dur":3,' + tear
                        events = ((torn if i % n_between == 1 else "") + whole % (2 * i) for i in range(n))
                        path = self.write(start + joint.join(events) + end)
                        done = self.run_cli("flame", path, "-f", "folded")
                        self.assertEqual(done.stdout, f"a {1000 * n}\n")
                        self.assertEqual(done.stderr.count("not a whole event"), min(n_tears, 10))

    def test_a_whole_event_may_hold_events(self):
        inner = [event("X", "inner", 0, dur=1)]
        for indent in (None, 0):
            path = self.write(json.dumps({"traceEvents": [event("X", "a", 0, dur=2, args={"e": inner}, more=inner)]},
                                         indent=indent))
            self.assertEqual(self.folded(path), {"a": 2000})
            self.assertEqual(self.warnings(path), "")

    def test_args_that_end_in_a_backslash(self):
        for rest in ("}", " }", "\r\n  }", ",}"):
            with self.subTest(rest):
                path = self.between('{"ph":"M","name":"thread_name","args":{"name":"C:\\dir\\"%s,"pid":1,"tid":1}' % rest)
                self.assertEqual([t["name"] for t in self.json("info", path)["threads"]], ["C:\\dir\\"])
        path = self.between('{"ph":"P","stack":["main","C:\\dir\\"],"ts":4,"pid":1,"tid":1}')
        self.assertEqual(self.folded(path, "-m", "samples"), {"main;C:\\dir\\": 1})

    def test_other_damage_costs_only_itself(self):
        for middle in ("Segmentation fault", "\0\0\0", '"ts":4,"dur":3}', '{"ph":"X","name":}', "{'ph':'X'}",
                       '{"ph":"X","args":{"a":' + "[" * 2000):
            with self.subTest(middle[:30]):
                path = self.between(middle)
                self.assertEqual(self.folded(path), {"a": 1000, "z": 2000})
                (warning,) = self.json("info", path)["warnings"]
                self.assertIn("line 3:", warning)

    def test_damage_before_the_first_event(self):
        for layout in ("Tracing started\n[%s,%s,%s]", '// v2\n{"traceEvents":[%s,%s,%s]}', 's":3},\n%s,\n%s,\n%s]'):
            with self.subTest(layout):
                path = self.between('{"ph":"X","name":"m","ts":4,"dur":3}', layout)
                self.assertEqual(self.folded(path), {"a": 1000, "m": 3000, "z": 2000})
                (warning,) = self.json("info", path)["warnings"]
                self.assertIn("line 1:", warning)

    def test_sections_after_damage(self):
        path = self.write('{"traceEvents":[{"ph":"X","name":],"samples":[{"ts":1,"tid":1,"sf":2},{"ts":oh no},'
                          '{"ts":2,"tid":1,"sf":2}],"stackFrames":{"0":{"name"},"1":{"name":"main"},'
                          '"2":{"name":"parse","parent":1}}}')
        self.assertEqual(self.folded(path), {"main;parse": 2})
        self.assertEqual(len(self.json("info", path)["warnings"]), 3)

    def test_events_across_buffers(self):
        events = [event("X", "é\\" + "n" * (n % 7), 10 * n, dur=1, args={"x": [n]}) for n in range(21_000)]
        path = self.write(json.dumps({"traceEvents": events}, indent=1)[:-1])
        self.assertEqual(self.folded(path), {"é\\" + "n" * n: 3_000_000 for n in range(7)})
        self.assertIn(f"line {13 * len(events) + 4}: the JSON is cut short", self.warnings(path))

    def test_async_ids_across_processes(self):
        def pair(name, start, end, first, second, **ids):
            return [event("b", name, start, pid=first, **ids), event("e", name, end, pid=second, **ids)]

        for ids in ({"id2": {"global": "0x1"}}, {"id": 1}):
            path = self.write(pair("get", 0, 5, 1, 2, **ids)[::-1] + [event("X", "later", 90, dur=1)])
            self.assertEqual(self.folded(path, "--group", "process"), {"unnamed (1);get": 5000, "unnamed (1);later": 1000})
            self.assertEqual(self.warnings(path), "")
        for ids in ({"id2": {"local": "0x1"}}, {"id": 1}):
            path = self.write(pair("get", 0, 5, 1, 1, **ids) + pair("get", 1, 8, 2, 2, **ids))
            self.assertEqual(self.folded(path, "--group", "process"), {"unnamed (1);get": 5000, "unnamed (2);get": 7000})
        self.assertIn("an end but no beginning", self.warnings(self.write(pair("get", 0, 5, 1, 2, id2={"local": 1}))))
        path = self.write(pair("get", 0, 9, 1, 1, id=1, scope="a") + pair("put", 1, 2, 1, 1, id=1, scope="b"))
        self.assertEqual(self.folded(path), {"get": 9000, "put": 1000})

    def test_whole_v8_profiles(self):
        listed = {"startTime": 100, "samples": [2, 3, 3], "timeDeltas": [10, 10, 10], "nodes": [
            {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
            {"id": 2, "callFrame": {"functionName": "run"}, "children": [3]}, {"id": 3, "callFrame": {"functionName": "f"}}]}
        nested = {"startTime": 0.0001, "samples": [2, 3, 3], "timestamps": [110, 120, 130], "head": {
            "id": 1, "functionName": "(root)", "children": [
                {"id": 2, "functionName": "run", "children": [{"id": 3, "functionName": "f", "children": []}]}]}}
        for profile in (listed, nested):
            path = self.write([event("I", "CpuProfile", 200, args={"data": {"cpuProfile": profile}})])
            self.assertEqual(self.folded(path), {"run": 1, "run;f": 2})
            self.assertEqual(self.folded(path, "--to", 125000), {"run": 1, "run;f": 1})

    def test_system_trace_shares_threads(self):
        def line(task, time, text):
            return f"{task} [000] .... 1.{time:06}: {text}\n"

        def switch(old, new):
            return (f"sched_switch: prev_comm=x prev_pid={old} prev_prio=120 prev_state=S ==> "
                    f"next_comm=x next_pid={new} next_prio=120")

        birth = line("sh-5", 0, "sched_process_fork: comm=sh pid=5 child_comm=x child_pid=7")
        rest = (line("sh-5", 5, switch(5, 7)) + line("x-7", 20, "tracing_mark_write: B|7|inner")
                + line("x-7", 50, "tracing_mark_write: E|7") + line("x-7", 90, switch(7, 0)))
        events = [event("X", "outer", 1_000_010, dur=70, pid=7, tid=7), event("X", "leaf", 1_000_030, dur=5, pid=7, tid=7),
                  event("M", "thread_name", 0, pid=7, tid=7, args={"name": "a name of over 15 bytes"})]
        for text in (rest, birth + rest):
            whole = json.dumps({"traceEvents": events, "systemTraceEvents": "# tracer: nop\n" + text})
            for content, warning in ((whole, ""), (whole[:-2], "cut short")):
                path = self.write(content)
                for metric in ("time", "cpu"):
                    self.assertEqual(self.folded(path, "--metric", metric),
                                     {"outer": 40000, "outer;inner": 25000, "outer;inner;leaf": 5000})
                self.assertEqual([t["name"] for t in self.json("info", path)["threads"] if t["tid"] == 7],
                                 ["a name of over 15 bytes"])
                self.assertIn(warning, self.warnings(path))
        for foreign in ({"type": "fuchsia"}, "SystemTraceData"):
            self.assertIn("not ftrace’s", self.warnings(self.write({"traceEvents": events, "systemTraceEvents": foreign})))

    def test_refusals(self):
        for text, cause in (('{"name": "package"}', "format"), ('[{"id": "1", "timestamp": 5}]', "format"),
                            ('{"a": {"ph": 7}}', "traceEvents"), ('{"traceEvents": []}', "no slices"),
                            ('[{"ph":"O","ts":1},{"ph":"M"}]', "1 × “O”"), ('[{"ph":"X",\n"ts":}]', "line 1: the JSON is broken"),
                            ('[{"ph":"X","args":' + "[" * 2000, "1000 levels")):
            self.assertIn(cause, self.run_cli("info", self.write(text), status=1).stderr)
