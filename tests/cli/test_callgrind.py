import csv
import gzip
import io
import lzma
import shutil
import subprocess
import unittest
from collections import Counter

from command_line import ROOT
from text_input import DATA, TextInputTest

PIPELINE = ROOT / "data/examples/pipeline"


def profile(selves, edges):
    lines = ["events: Ir"]
    for name, cost in selves.items():
        lines += [f"fn={name}", f"1 {cost}"]
        for (caller, callee), inclusive in edges.items():
            if caller == name:
                lines += [f"cfn={callee}", "calls=1 1", f"1 {inclusive}"]
    return "\n".join(lines) + "\n"


DIAMOND = profile(
    {"main": 5, "a": 10, "b": 5, "c": 40, "d": 40},
    {("main", "a"): 30, ("main", "b"): 65, ("a", "c"): 20, ("b", "c"): 60, ("c", "d"): 40},
)


class CallgrindTest(TextInputTest):
    def column(self, key, *args):
        return {f["name"]: f[key] for f in self.json("functions", *args)["functions"]}

    def estimates(self, path):
        return [node["name"] for node in self.json("flame", path)["nodes"] if node.get("estimate")]

    def test_cases(self):
        self.check_cases("cg")

    def test_apostrophes_in_names(self):
        names = ["<method 'sort' of 'list' objects>", "f<'a'>", "g::'lambda'(int)", "fold'"]
        for creator, own in (("", ["don't"]), ("creator: yappi\n", ["don't", "x'2"]), ("creator: callgrind-3.19.0\n", [])):
            selves = dict.fromkeys(names + own, 1)
            self.assertEqual(self.stacks(self.write(creator + profile(selves, {}))), selves)
        chains = profile({f"{name}'main": 1 for name in names}, {})
        self.assertEqual(self.stacks(self.write("creator: callgrind-3.19.0\n" + chains)), {f"main;{name}": 1 for name in names})

    def test_a_dot_is_zero(self):
        path = self.write("events: Ir Dr Dw\nfl=a.c\nfn=f\n1 5 . 2\n2 . . 1\n3 1 7 .\nsummary: 6 7 3\n")
        self.assertEqual([self.stacks(path, "--metric", metric)["f"] for metric in ("Ir", "Dr", "Dw")], [6, 7, 3])
        self.assertEqual(self.warnings(path), "")

    def test_the_default_type_has_a_total(self):
        plain = self.write(DIAMOND, "plain")
        path = self.write(DIAMOND.replace("events: Ir", "events: curB Ir").replace("\n1 ", "\n1 0 "))
        self.assertEqual(self.stacks(path), {"main": 5, "main;a": 10, "main;b": 5, "main;a;c": 10, "main;b;c": 30,
                                             "main;a;c;d": 10, "main;b;c;d": 30})
        self.assertEqual(self.stacks(path, "--metric", "calls"), self.stacks(plain, "--metric", "calls"))
        self.assertEqual(self.column("total", path), self.column("total", plain))
        self.assertEqual(self.stacks(path, "--metric", "curB"), {})

    def test_function_with_two_callers(self):
        path = self.write(DIAMOND)
        self.assertEqual(self.column("total", path), dict(main=100, a=30, b=65, c=80, d=40))
        self.assertEqual(self.column("calls", path), dict(main=0, a=1, b=1, c=2, d=1))
        got = self.stacks(path)
        self.assertEqual([got[f"main;{s}"] for s in ("a;c", "a;c;d", "b;c", "b;c;d")], [10, 10, 30, 30])
        self.assertEqual(self.estimates(path), ["d", "d"])

    def test_calls_follow_the_costs_of_a_caller_that_is_also_a_root(self):
        # As clone is: the parent calls it for next to nothing, and the new thread starts in it.
        path = self.write(profile({"main": 5, "clone": 2, "work": 1000}, {("main", "clone"): 1, ("clone", "work"): 1000}))
        nodes = [node for node in self.json("flame", path)["nodes"] if node["name"] == "work"]
        self.assertEqual(max(nodes, key=lambda node: node["total"])["calls"], 1)

    def test_cycle(self):
        selves = {"p": 30, "q": 40, "main": 10, "h": 20}
        edges = {("main", "p"): 90, ("p", "q"): 100, ("q", "p"): 50, ("q", "h"): 20}
        path = self.write(profile(selves, edges))
        self.assertEqual(self.column("total", path), dict(main=100, p=30, q=60, h=20))
        (cycle,) = self.json("functions", path)["cycles"]
        self.assertEqual((cycle["self"], cycle["total"], cycle["calls"]), (70, 90, 1))
        self.assertEqual(self.stacks(path), {"main": 10, "main;p": 30, "main;p;q": 40, "main;p;q;h": 20})

    def test_marked_recursion_beside_a_thread_with_none(self):
        selves = {"p": 1, "q": 2, "p'2": 4}
        marked = "creator: callgrind-3.19.0\nthread: 1\n" + profile(selves, {("p", "q"): 6, ("q", "p'2"): 4})
        plain = "creator: callgrind-3.19.0\nthread: 2\n" + profile({"a": 1, "b": 2}, {("a", "b"): 2})
        totals = self.column("total", self.write(marked, "one"), self.write(plain, "two"))
        self.assertEqual(totals, dict(p=7, q=6, a=3, b=2))

    def test_members_of_a_cycle_are_no_roots(self):
        # main calls p, which calls q, and then q, which calls p.
        selves = {"main": 1, "p": 11, "q": 101}
        edges = {("main", "p"): 101, ("main", "q"): 11, ("p", "q"): 100, ("q", "p"): 10}
        stacks = self.stacks(self.write(profile(selves, edges)))
        self.assertEqual({stack.split(";")[0] for stack in stacks}, {"main"})

    def test_separate_callers_are_exact(self):
        selves = {"main": 1, "a'main": 2, "b'main": 3, "c'a'main": 4, "c'b'main": 5, "d'c'b'main": 6}
        edges = {("main", "a'main"): 6, ("main", "b'main"): 14, ("a'main", "c'a'main"): 4,
                 ("b'main", "c'b'main"): 11, ("c'b'main", "d'c'b'main"): 6}  # fmt: skip
        expected = {";".join(reversed(name.split("'"))): cost for name, cost in selves.items()}
        for calls in (edges, {}):
            path = self.write(profile(selves, calls))
            self.assertEqual(self.stacks(path), expected)
            self.assertEqual(self.estimates(path), [])

    def test_quotes_that_belong_to_a_name(self):
        names = {"f()::'lambda'()::operator()()": 1, "S<'a>::new": 2, "fold'": 3}
        self.assertEqual(self.column("self", self.write(profile(names, {}))), names)

    def test_dense_graph_keeps_its_costs_and_stays_small(self):
        # Each function calls every later one, which makes 2^59 paths.
        selves = {f"f{i}": 10**9 + i for i in range(60)}
        edges, totals = {}, {}
        for i in reversed(range(60)):
            calls = {(f"f{i}", f"f{j}"): totals[j] // j for j in range(i + 1, 60)}
            totals[i] = selves[f"f{i}"] + sum(calls.values())
            edges |= calls
        stacks = self.stacks(self.write(profile(selves, edges)))
        by_leaf = Counter()
        for stack, cost in stacks.items():
            by_leaf[stack.split(";")[-1]] += cost
        self.assertEqual(by_leaf, selves)
        self.assertLess(len(stacks), 16384 + 33 * len(edges) + 60)

    def test_parts_and_threads(self):
        path = self.write(
            "pid: 7\nthread: 1\nevents: A B\nfn=f\n1 1 2\n"
            "part: 2\nthread: 2\npositions: instr line\nevents: B C\nfn=f\n0x10 1 10 0x14\n"
        )
        self.assertEqual(self.stacks(path, "--metric=B"), {"f": 12})
        self.assertEqual(self.stacks(path, "--metric=C"), {"f": 20})
        self.assertEqual(self.stacks(path, "--metric=B", "--thread=2"), {"f": 10})

    def test_functions_of_one_name_in_two_files(self):
        path = self.write("events: A\nfl=a.c\nfn=init\n1 2\nfl=b.c\nfn=init\n1 1\n")
        found = [(f["file"], f["self"]) for f in self.json("functions", path)["functions"]]
        self.assertEqual(found, [("a.c", 2), ("b.c", 1)])

    def test_event_lines_define_types(self):
        path = self.write("event: S = A + 2 B : Sum\nevents: A B\nfn=f\n1 100 20\n")
        self.assertEqual(self.stacks(path, "--metric=S"), {"f": 140})

    def test_folder_of_compressed_files(self):
        (self.scratch / "callgrind.out.1").touch()
        (self.scratch / "callgrind.out.1-01").write_bytes(gzip.compress(DIAMOND.encode()))
        (self.scratch / "callgrind.out.1-02").write_bytes(lzma.compress(DIAMOND.encode()))
        self.assertEqual(self.column("total", self.scratch)["main"], 200)

    def test_compressed_file_cut_short(self):
        text = "events: A\nfn=f\n" + "".join(f"{i} 1\n" for i in range(200000))
        path = self.scratch / "cut.gz"
        path.write_bytes(gzip.compress(text.encode())[:200000])
        self.assertIn("Only the start", self.warnings(path))
        self.assertTrue(0 < self.stacks(path)["f"] < 200000)

    def test_bad_lines(self):
        path = self.write("events: A\nfn=f\n1 5\n2 x\n3 -4\n" + "nonsense\n" * 20)
        self.assertEqual(self.stacks(path), {"f": 5})
        self.assertRegex(self.warnings(path), r"(?s)input.txt, line 4: .*line 6: .*11 more lines")
        self.assertIn("has 1 negative cost", self.warnings(path))

    def test_refusals(self):
        for text, reason in (
            ("# callgrind format\nfn=f\n1 5\nevents: A\n", "line 3"),
            (f"events: A\nfn=f\n1 {2**62}\n1 {2**62}\n", "64 bits"),
        ):
            self.assertIn(reason, self.run_cli("info", self.write(text), status=1).stderr)

    def export(self, source):
        path = self.scratch / "export.callgrind"
        self.run_cli("flame", source, "-o", path)
        return path

    def test_export_reads_back(self):
        recursive = self.write("a;b;a;b 5\na;b 1\nb;a 7\nc;c;c 2\n", "recursive.folded")
        for source in (PIPELINE, recursive, DATA / "cases/cg-xdebug3/input.callgrind"):
            path = self.export(source)
            for key in ("self", "total", "calls"):
                self.assertEqual(self.column(key, path), self.column(key, source), (source, key))

    def test_export_keeps_event_types(self):
        source = self.write("event: A : Apples\nevent: S = A + 2 B\nevents: A B\nfn=f\n1 5 3\n")
        path = self.scratch / "export.callgrind"
        done = self.run_cli("flame", source, "--define", "X=B - 1.5 A", "-m", "X", "-o", path)
        self.assertEqual(done.stderr, "")
        types = {t["name"]: (t["long_name"], t["total"]) for t in self.json("event-types", path)["event_types"]}
        self.assertEqual([types[name] for name in "ASX"], [("Apples", 5), ("S", 11), ("X", -4.5)])

    def test_export_of_estimates_says_so(self):
        done = self.run_cli("flame", self.write(DIAMOND), "-f", "callgrind")
        self.assertIn("estimates", done.stderr)
        self.assertIn("desc: Costs of calls: partly estimated", done.stdout)

    @unittest.skipUnless(shutil.which("callgrind_annotate"), "needs Valgrind")
    def test_callgrind_annotate_accepts_an_export(self):
        command = ["callgrind_annotate", "--auto=no", "--inclusive=yes", self.export(self.write(DIAMOND))]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, r"(?m)^ *80 \(80.00%\).*:c\b")

    def test_csv_is_safe_in_a_spreadsheet(self):
        path = self.write(profile({"=1+1": 3, 'f(a, "b")': 2, "@x": 1}, {}))
        text = self.run_cli("functions", path, "--format", "csv").stdout
        rows = [(row["name"], row["self"], row["calls"]) for row in csv.DictReader(io.StringIO(text))]
        self.assertEqual(rows, [("'=1+1", "3", ""), ('f(a, "b")', "2", ""), ("'@x", "1", "")])
