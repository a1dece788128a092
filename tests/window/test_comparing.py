"""Comparing and exporting in the window. Expected values are arithmetic on the small inputs."""

import csv
import json
import re
import subprocess

from harness import PIPELINE, REAL_CHOOSER, WindowTest


def menu(app, submenu, item):
    app.click("Main Menu")
    app.click(submenu)
    app.click(item)


class Comparing(WindowTest):
    def setUp(self):
        self.files = self.folder()

    def file(self, name, text):
        (self.files / name).write_text(text)
        return self.files / name

    def two_columns(self, **options):
        text = "main;parse 10 40\nmain;gone 20 0\nmain;fresh 0 20\n"
        return self.start(self.file("both.folded", text), **options)

    def export(self, app, item, name):
        menu(app, "Export", item)
        app.choose("^Export$", self.files / name)
        app.find(f"Exported “{name}”")
        return self.files / name

    def test_second_recording(self):
        app = self.start(self.file("new.folded", "main;parse 40\nmain;fresh 20\n"), env=REAL_CHOOSER)
        app.frame("parse")
        menu(app, "Compare With", "Trace File…")
        app.choose("Compare With", self.file("old.folded", "main;gone 20\nmain;parse 10\n"))
        app.find("Baseline: “old.folded”")
        app.find("+30", within="FpDetails")
        app.click(app.frame("fresh"))
        app.find("new", within="FpDetails")
        self.assertFalse(app.screen().all(type="frame", text="gone"))

        app.click("Show Removed")
        self.assertAlmostEqual(app.frame("gone").width / app.frame("all").width, 20 / 80, delta=0.01)
        app.click("Normalize")
        app.click(app.frame("gone"))
        app.find("−40", within="FpDetails")

        app.click("Stop Comparing")
        app.wait_gone(type="frame", text="gone")
        app.wait_gone(type="FpBaselineBar")

    def heading(self, app, name):
        pdf = self.export(app, "Picture as PDF…", name)
        return subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True).splitlines()[0]

    def test_ratio(self):
        head = "events: Dr Miss\nevent: Rate = 100 Miss / Dr\nfn=f\n"
        old, new = self.file("old", head + "1 200 20\n"), self.file("new", head + "1 400 100\n")
        app = self.start(new, "--baseline", old)
        app.find("Baseline: “old”")
        app.click("Functions")
        app.find("+200", within="FpChangeList")
        app.click(app.find("Data Read Access", within="FpMetricPicker"))
        app.click(app.find("Rate", within="GtkPopover"))
        app.find("+150%", within="FpChangeList")
        app.find("Only the Functions page compares by “Rate”")
        app.click(app.find("Rate", within="FpMetricPicker"))
        app.click(app.find("Miss", within="GtkPopover"))
        app.find("+80", within="FpChangeList")
        app.wait_gone(re.compile("^Only the Functions"))

    def test_heading_of_a_comparison(self):
        old, new = self.file("old", "main 1\n"), self.file("new", "main 2\n")
        app = self.start(new, "--baseline", old, env=REAL_CHOOSER)
        app.find("+1", within="FpDetails")
        self.assertEqual(self.heading(app, "a.pdf"), "new · Samples · Baseline: “old”")

    def test_heading_of_a_critical_path(self):
        app = self.start(PIPELINE)
        app.click(app.frame("main"), button=3)
        app.click("Critical Path of This Thread")
        app.find(type="frame", text="Waiting on a timer", within="FpPathPage")
        self.assertRegex(self.heading(app, "a.pdf"), r"^pipeline · Critical path of pipeline \(199\) · Time · From ")

    def test_filters_apply_to_the_baseline(self):
        app = self.two_columns()
        app.click(app.frame("parse"), button=3)
        app.click(app.find(re.compile("^Focus")))
        app.wait_gone(type="frame", text="fresh")
        app.find("+300%", within="FpDetails")

    def test_functions_and_their_table(self):
        app = self.two_columns()
        app.frame("parse")
        app.click("Functions")
        app.find("removed", within="FpChangeList")
        app.click(app.find("Self\nChange", within="FpChangeList"))
        app.wait(lambda: app.find("gone").at()[1] > app.find("main", within="FpChangeList").at()[1])
        rows = csv.DictReader(self.export(app, "Table as CSV…", "t.csv").read_text().splitlines())
        self.assertEqual(
            [(row["name"], row["self_change"]) for row in rows],
            [("parse", "30"), ("fresh", "20"), ("main", "0"), ("gone", "-20")],
        )

    def test_table_with_closed_groups_exports_its_functions(self):
        app = self.start(self.file("profile", "events: Ir\nob=lib\nfn=f\n1 5\nfn=g\n1 3\n"))
        app.frame("f")
        app.click("Functions")
        app.find(id="function_name")
        app.click("View Options")
        app.click("By Binary")
        app.wait_gone("g", type="GtkLabel")
        rows = csv.DictReader(self.export(app, "Table as CSV…", "t.csv").read_text().splitlines())
        self.assertEqual([(row["name"], row["self"]) for row in rows], [("f", "5"), ("g", "3")])

    def test_two_ranges_of_a_critical_path(self):
        app = self.start(PIPELINE)
        app.click(app.frame("main"), button=3)
        app.click("Critical Path of This Thread")
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.15), overview.at(0.25))
        app.find(re.compile("selected, from"))
        menu(app, "Compare With", "Selected Range")
        app.find("Now select another range")
        app.click("Clear Range")
        app.find(id="extent", text=re.compile(r"against .* for pipeline \(199\)"))
        app.click(app.find(type="frame", text="back_off", within="FpPathPage"))
        app.find("new", within="FpDetails")

    def test_exports_of_a_flame_graph(self):
        app = self.start(self.file("in.folded", "main;a;b;c 1\nmain;leaf 1\n"))
        app.frame("leaf")
        stacks = self.export(app, "Tree as Folded Stacks…", "out.folded").read_text()
        self.assertRegex(stacks, r"^(.*;)?main;a;b;c 1\n(.*;)?main;leaf 1\n$")
        whole = self.export(app, "Picture as PNG…", "whole.png").read_bytes()
        app.click(app.frame("leaf"), count=2)
        app.wait_gone(type="frame", text="a")
        zoomed = self.export(app, "Picture as PNG…", "zoomed.png").read_bytes()
        self.assertLess(zoomed[20:24], whole[20:24], "the heights")

    def test_an_export_replaces_no_input(self):
        inputs = {"after.folded": "main;leaf 2\n", "before.folded": "main;leaf 1\n"}
        after, before = (self.file(name, text) for name, text in inputs.items())
        (self.files / "link.folded").symlink_to(before)
        app = self.start(after, "--baseline", before)
        app.frame("leaf")
        for name in ("after.folded", "link.folded"):
            app.ask("save-as", self.files / name)
            app.ask("do", "export.folded")
            app.find(re.compile(f"{name}” is an input"))
        self.assertEqual({name: (self.files / name).read_text() for name in inputs}, inputs)

    def test_timeline_as_chrome_json(self):
        app = self.start(PIPELINE)
        app.click(app.frame("main"), button=3)
        app.click("Critical Path of This Thread")
        app.find(type="frame", text="Waiting on a timer", within="FpPathPage")
        app.click("Timeline")
        app.find(type="box", text="run_job", within="FpTimelinePage")
        events = json.loads(self.export(app, "Timeline as Chrome JSON…", "t.json").read_text())
        names = {event.get("name") for event in events["traceEvents"]}
        self.assertLessEqual({"run_job", "hash_candidate", "stage-b (204) [timer]"}, names)
        self.assertTrue(self.export(app, "Picture as PDF…", "t.pdf").read_bytes().startswith(b"%PDF"))
