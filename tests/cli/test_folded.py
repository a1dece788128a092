import subprocess
from decimal import Decimal

from text_input import TextInputTest


class FoldedTest(TextInputTest):
    def test_cases(self):
        self.check_cases("folded")

    def test_first_of_two_columns_is_the_baseline(self):
        path = self.write("main;parse 10 40\nmain;gone 0.5 0\n")
        self.assertEqual(self.stacks(path), {"main;parse": 40})
        self.assertEqual(
            self.stacks(path, "--metric=baseline"), {"main;parse": 10, "main;gone": Decimal("0.5")}
        )

    def test_counts_with_no_stack(self):
        self.assertEqual(self.stacks(self.write("a;b 30\n 60\n7\n")), {"a;b": 30, "[no stack]": 67})
        path = self.write("a;b 1 2\n 3 4\n")
        self.assertEqual(self.stacks(path, "--metric=baseline"), {"a;b": 1, "[no stack]": 3})

    def test_a_guess_at_the_columns_is_named(self):
        workers = "main;Worker 1 50\nmain;Worker 2 70\n"
        damaged = "".join(f"a;f{i} 1 2\n" for i in range(9)) + "a;g 3\n"
        for text, stack, count, option in (
            (workers, "main;Worker 2", 70, "--folded-counts 2"),
            ("main;a 1 50\nmain;b 2 70\n", "main;b", 70, "--folded-counts 1"),
            (damaged, "a;f0 1", 2, "--folded-counts 2"),
        ):
            with self.subTest(text):
                self.assertEqual(self.stacks(self.write(text))[stack], count)
                self.assertIn(option, self.warnings(self.write(text)))

    def test_the_option_settles_the_columns(self):
        path = self.write("main;Worker 1 50\nmain;Worker 2 70\n")
        for n, expected in ((1, {"main;Worker 1": 50, "main;Worker 2": 70}), (2, {"main;Worker": 120})):
            self.assertEqual(self.stacks(path, "--folded-counts", n), expected)
            self.assertEqual(self.json("info", path, "--folded-counts", n)["warnings"], [])
        self.run_cli("info", path, "--folded-counts", 3, status=2)

    def test_callers_settle_the_columns(self):
        for text, expected in (
            ("main 1 5\nmain;a 2 7\n", {"main": 5, "main;a": 7}),
            ("Worker 1 5\nWorker 1;job 2 7\n", {"Worker 1": 5, "Worker 1;job 2": 7}),
        ):
            self.assertEqual(self.stacks(self.write(text)), expected)
            self.assertEqual(self.warnings(self.write(text)), "")

    def test_two_columns_after_a_last_semicolon(self):
        self.assertEqual(self.stacks(self.write("a;b; 1 2\na;c 3 4\n")), {"a;b": 2, "a;c": 4})

    def test_lines_that_share_part_of_a_name(self):
        text = "a;bc;d 1\na;b;d 2\na;b;d;e 3\nab;c 4\na;bc;e 5\n"
        expected = {"a;bc;d": 1, "a;b;d": 2, "a;b;d;e": 3, "ab;c": 4, "a;bc;e": 5}
        self.assertEqual(self.stacks(self.write(text)), expected)

    def test_comments_pass_and_bad_lines_warn(self):
        path = self.write("# taken in 2024\n// run 7\n\na;b\t1\na;c -2\nbroken\na;b; 3 \n#1;x 4\n")
        self.assertEqual(self.stacks(path), {"a;b": 4, "#1;x": 4})
        self.assertRegex(self.warnings(path), r"^.*line 5: .*\n.*line 6: .*$")

    def test_counts_are_rounded_only_to_fit(self):
        path = self.write("a;b 0.30000000000000004\na;c 1e6\n")
        self.assertEqual(self.stacks(path), {"a;b": Decimal("0.3"), "a;c": 10**6})
        self.assertIn("rounded to 12 decimal places", self.warnings(path))

    def test_sum_past_the_limit(self):
        self.assertEqual(self.stacks(self.write(f"a;b {2**63 - 1}\n")), {"a;b": 2**63 - 1})
        for text in (f"a;b {2**62}\na;c {2**62}\n", f"a;b {10**30}\n", "a;b 1e400\n"):
            self.assertIn("2⁶³", self.run_cli("info", self.write(text), status=1).stderr)

    def test_files_with_different_decimals_add_up(self):
        files = [self.write(f"a;b {n}\n", f"{i}.txt") for i, n in enumerate(("2", "0.25", "1.5"))]
        self.assertEqual(self.stacks(*files), {"a;b": Decimal("3.75")})

    def test_deep_stack(self):
        stack = ";".join(f"f{i}" for i in range(100000))
        self.assertEqual(self.stacks(self.write(f"{stack} 7\n")), {stack: 7})

    def test_other_text_is_refused(self):
        for text in (
            "We met in 1998\nand left; it rained until 2001\n",
            "It was late.\nChapter 2\nThey went home.\n",
            "for (i=0;i<n;i++) x = 1\n{\n  run ();\n}\n",
            "1 2 3\n4 5 6\n",
            "name;count\napples;3\n",
            "Error 404: not found\nError 500: try again\n",
            "Shopping list:\n  12 eggs\n  3 apples (green)\n",
        ):
            with self.subTest(text):
                self.assertIn("not in a format", self.run_cli("info", self.write(text), status=1).stderr)

    def test_input_that_outgrows_memory_is_refused(self):
        limit = "ulimit -d 200000;"
        if subprocess.run(["sh", "-c", limit + '"$FP_CLI" --help'], capture_output=True).returncode:
            self.skipTest("a sanitizer cannot start under a memory limit")
        script = limit + """seq 50000000 | sed 's/.*/a&;b& 1/' | "$FP_CLI" info -"""
        done = subprocess.run(["sh", "-c", script], capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("does not fit in the memory", done.stderr)
