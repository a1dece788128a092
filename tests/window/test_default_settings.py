"""The main jobs with GTK's default settings, under which things slide, fade and blink.

Expected values come from the example's source and truth.json.
"""

import re

from harness import PIPELINE, WindowTest, seconds


class DefaultSettings(WindowTest):
    def open(self, *paths):
        self.app = self.start(*paths, animated=True)
        return self.app

    def shows(self, pattern):
        self.app.find(type="FpFlameView", text=re.compile(pattern, re.MULTILINE))

    def searches_for(self, text):
        self.assertEqual(self.app.find(type="GtkText", focused=True, within="FpSearchBar").text, text)

    def test_open_zoom_and_range(self):
        app = self.open()
        app.ask("answer", PIPELINE)
        app.key("ctrl+o")
        app.click(app.frame("parse_input"), count=2)
        self.shows("^zoom: .*;parse_input$")
        # tokenize takes 60 ms of each record's 100.
        app.wait(lambda: abs(app.frame("tokenize").width / app.frame("all").width - 0.6) < 0.03)
        app.key("Escape")
        self.shows("^zoom: all$")

        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.58), overview.at(0.68))
        app.wait_gone(type="frame", text="parse_input")
        app.frame("back_off")
        app.click("Clear Range")
        app.frame("parse_input")

    def test_search(self):
        app = self.open(PIPELINE)
        app.frame("back_off")
        # The typing does not wait for the bar to be drawn.
        app.xdotool("key", "--delay", 0, "ctrl+f", *"wait", "underscore", *"for")
        self.searches_for("wait_for")
        self.shows("^matches: 4 ")
        app.key("Return")
        self.shows("^selected: .*;wait_for_")
        app.key("Escape")
        app.wait_gone(type="GtkSearchEntry", id="entry")
        self.assertEqual(app.find(type="FpSearchBar").bounds[3], 0)

        app.click("Search")
        app.type("back_off")
        self.searches_for("back_off")
        self.shows("^matches: 1 ")

    def test_critical_path(self):
        app = self.open(PIPELINE)
        app.click(app.frame("run_job"), button=3)
        app.click("Critical Path of Longest Call")
        app.find(type="frame", text="Waiting on a timer", within="FpPathPage")
        self.assertAlmostEqual(seconds(app.find(id="extent").text), 1.48, delta=0.02)
        app.click(app.find(id="chosen"))
        app.type("206")
        app.key("Return")
        app.frame("hash_candidate")

    def test_compare(self):
        old, new = self.folder() / "old.folded", self.folder() / "new.folded"
        old.write_text("main;gone 20\nmain;parse 10\n")
        new.write_text("main;parse 40\nmain;fresh 20\n")
        app = self.open(new)
        app.frame("parse")
        app.ask("answer", old)
        for label in ("Main Menu", "Compare With", "Trace File…"):
            app.click(label)
        app.find("+30", within="FpDetails")
        app.click("Show Removed")
        app.frame("gone")
        app.click("Stop Comparing")
        app.wait_gone(type="frame", text="gone")

    def test_edit_a_type(self):
        app = self.open(PIPELINE)
        before = app.frame("back_off").width / app.frame("all").width
        app.key("ctrl+e")
        app.click("Add Event Type")
        app.type("time - cpu")
        app.find("= 1 * time - 1 * cpu", within="FpEventEditor")
        # The threads ran for over a quarter of their time, and back_off for none of its own.
        app.wait(lambda: app.frame("back_off").width / app.frame("all").width > 1.3 * before)
