"""The Timeline page on the example. Expected values come from its source and truth.json."""

import re

from harness import PIPELINE, WindowTest, seconds


class TimelinePage(WindowTest):
    def setUp(self):
        self.app = self.start(PIPELINE, size=(1400, 900))
        self.app.frame("back_off")

    def box(self, text):
        return self.app.find(type="box", text=text)

    def shows(self, pattern):
        return self.app.find(type="FpTimeGraph", text=re.compile(pattern, re.MULTILINE)).text

    def interval(self, heading):
        match = re.search(rf"^{heading}: (\d+)\.\.(\d+)", self.shows(f"^{heading}:"), re.MULTILINE)
        return int(match[1]), int(match[2])

    def length(self, heading):
        start, end = self.interval(heading)
        return end - start

    def test_select_and_step(self):
        app = self.app
        app.click("Timeline")
        app.click(self.box("back_off"))
        view = app.find("Time graph", description=re.compile("^back_off · stage-b"))
        self.assertAlmostEqual(seconds(view.description), 0.4, delta=0.01)
        app.key("Up", "Up")
        self.shows("^selected: Waiting on a timer · stage-b")
        app.key("Down", "Down")
        app.click("Previous State or Call")
        self.shows("^selected: transform")
        app.key("Right")
        self.shows("^selected: back_off")
        app.click(self.box(re.compile("^Waiting on stage-b")))
        self.shows("^selected: .*Woken by stage-b")
        app.key("k")
        self.shows(r"^selected: [^·]*· stage-b \(")

    def test_zoom_to_nanoseconds_and_pan(self):
        app = self.app
        app.click("Timeline")
        app.hover(self.box("back_off"))
        whole = self.length("view")
        app.xdotool("keydown", "ctrl", "click", "--repeat", 3, 4, "keyup", "ctrl")
        app.wait(lambda: self.length("view") < whole * 0.6)
        app.click(self.box("back_off"))
        app.key(*["plus"] * 30)
        app.wait(lambda: self.length("view") == 10)
        self.box("back_off")
        start, end = self.interval("view")
        app.key("shift+Right")
        app.wait(lambda: self.interval("view") == (start + 1, end + 1))
        app.click("Show Everything")
        app.wait(lambda: self.length("view") == whole)

    def test_range_drives_the_flame_graph(self):
        app = self.app
        app.click("Timeline")
        call = self.box("back_off")
        app.drag(call.at(0.25), call.at(0.75))
        app.wait(lambda: abs(self.length("mark") - 0.2e9) < 0.02e9)
        app.click("Flame Graph")
        app.wait_gone(type="frame", text="parse_input")
        app.click(app.frame("back_off"))
        app.find(id="name", text="back_off")
        self.assertAlmostEqual(seconds(app.find(id="total").text), 0.2, delta=0.02)

    def test_tooltip(self):
        app = self.app
        app.click("Timeline")
        call = self.box("back_off")
        app.hover(call)
        app.find(type="GtkLabel", text=re.compile(r"^back_off\nstage-b \(\d+\), at depth 2\n"))

    def test_folding(self):
        app = self.app
        app.click("Timeline")
        app.click(self.box(re.compile(r"^stage-b \(")), count=2)
        app.wait_gone(type="box", text="back_off")
        app.key("space")
        self.box("back_off")
        app.key("End")
        self.assertNotIn("kthreadd", self.shows("^selected: Other threads"))
        app.key("space", "End")
        app.wait_gone(type="box", text="back_off")

    def test_events(self):
        app = self.app
        app.click("Timeline")
        app.click(self.box("back_off"))
        app.click("Events")
        app.find("sched_switch", within="FpEventsPane")
        app.click(app.find("Filter Events"))
        app.type("cyg_profile:func_e")
        app.find(id="summary", text=re.compile(r"^\d events of stage-b"))
        app.wait_gone("sched_switch")
        app.find(re.compile("^addr=0x"), within="FpEventsPane")

    def test_from_a_frame_to_its_call(self):
        app = self.app
        app.click(app.frame("back_off"))
        bar = app.find(type="FpStateBar", description=re.compile("^Waiting on a timer"))
        self.assertAlmostEqual(seconds(bar.description), 0.4, delta=0.01)
        app.click(app.frame("back_off"), button=3)
        app.click("Go to Longest Call")
        self.shows("^selected: back_off")
        self.assertAlmostEqual(self.length("view"), 1.2 * 0.4e9, delta=0.02e9)

    def test_path_of_a_call_and_its_overlay(self):
        app = self.app
        app.click("Timeline")
        app.click(self.box("run_job"), button=3)
        app.click("Critical Path of This Call")
        self.shows(r"^row: stage-b \(\d+\) \d.*%")
        app.click("Timeline")
        app.click("Path")
        rows = self.shows(r"^row: stage-b \(\d+\) \d.*%\n(.*\n)*row: decoy")
        self.assertRegex(rows, r"row: decoy \(\d+\)\n")


class OnlySamples(WindowTest):
    def test_advice(self):
        path = self.folder() / "perf.txt"
        path.write_text("".join(f"shop 7 [000] {t}.0: 10 cycles:\n\t401190 main+0x9 (/bin/shop)\n\n" for t in (1, 2)))
        app = self.start(path)
        app.frame("main")
        app.click("Timeline")
        app.find(re.compile("^Samples alone"), within="FpAdviceView")
