"""Opening a stretch of a trace. babeltrace2 prints 2.8729 s from the example's first event to its last."""

import re

from harness import PIPELINE, ROOT, WindowTest, seconds


class OpenRange(WindowTest):
    def ask_for_range(self, app):
        app.ask("do", "win.open-range")
        app.find(re.compile("^Opens "), within="FpRangeDialog")
        app.focus_window("^Open Range$")
        return [seconds(app.find(type="GtkEntry", name=name).text) for name in ("From", "To")]

    def test_the_title_and_the_next_dialog_show_the_stretch(self):
        app = self.start()
        app.ask("answer", PIPELINE)
        self.ask_for_range(app)
        app.find(re.compile(r"^“pipeline” lasts 2\.87\ss"))
        app.type("1s\t0.5 s")
        app.find("The range must end after it begins.")
        app.find(id="open", sensitive=False)
        app.key("ctrl+a")
        app.type("2000ms")
        app.key("Return")
        app.find(type="FpWindow", text=re.compile(r"^pipeline, 1\.00\ss to 2\.00\ss"))
        app.find("Warnings")
        self.assertEqual(self.ask_for_range(app), [1, 2])

    def test_the_selection_is_suggested(self):
        app = self.start(PIPELINE)
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.25), overview.at(0.75))
        start, end = self.ask_for_range(app)
        self.assertAlmostEqual(start, 0.25 * 2.8729, delta=0.05)
        self.assertAlmostEqual(end, 0.75 * 2.8729, delta=0.05)

    def test_several_hosts_are_on_corrected_clocks(self):
        """By their own clocks, the hosts begin seconds apart."""
        app = self.start(PIPELINE.parent / "rpc")
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.25), overview.at(0.75))
        start, end = self.ask_for_range(app)
        self.assertAlmostEqual(end / start, 3, delta=0.2)
        share = app.find(re.compile("^Opens ")).text
        self.assertAlmostEqual(float(re.search(r"which is ([\d.]+)", share)[1]), 50, delta=2)

    def test_a_stretch_is_recent_beside_the_whole(self):
        app = self.start(PIPELINE / "trace")
        app.frame("all")
        self.ask_for_range(app)
        app.key("Return")
        app.find(type="FpWindow", text=re.compile("^trace, up to "))
        app.ask("do", "win.close-recording")
        app.click(app.find(re.compile("^Remove “trace, up to ")))
        app.wait_gone(re.compile("^trace, up to "))
        app.find("trace", within="FpWelcome")

    def test_another_trace(self):
        app = self.start(PIPELINE)
        app.frame("main")
        self.ask_for_range(app)
        app.ask("answer", ROOT / "tests/data/lossy")
        app.click("Choose Another Trace…")
        app.find(re.compile("^“lossy” lasts"))
