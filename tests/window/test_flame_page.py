"""The Flame Graph page on the example. Expected values come from its source and truth.json."""

import re

from harness import PIPELINE, WindowTest, seconds


class FlamePage(WindowTest):
    def setUp(self):
        self.app = self.start(PIPELINE)
        self.app.frame("back_off")

    def detail(self, id):
        return self.app.find(id=id, within="FpDetails").text

    def select(self, name):
        self.app.click(self.app.frame(name))
        self.app.find(id="name", text=name, within="FpDetails")

    def shows(self, pattern):
        self.app.find(type="FpFlameView", text=re.compile(pattern, re.MULTILINE))

    def test_details(self):
        self.select("back_off")
        self.assertAlmostEqual(seconds(self.detail("total")), 0.4, delta=0.01)
        self.assertEqual(self.detail("calls"), "1")
        self.assertRegex(self.detail("place"), r"pipeline · pipeline\.c:\d+")
        self.select("hash_candidate")
        self.assertEqual(self.detail("calls"), "12")

    def test_zoom_and_reset(self):
        app = self.app
        whole = app.frame("all").width
        app.click(app.frame("parse_input"), count=2)
        self.shows("^zoom: .*;parse_input$")
        app.wait_gone(type="frame", text="back_off")
        # tokenize takes 60 ms of each record's 100.
        app.wait(lambda: abs(app.frame("tokenize").width / whole - 0.6) < 0.03)
        app.key("Escape")
        self.shows("^zoom: all$")
        app.frame("back_off")

    def test_search(self):
        app = self.app
        app.key("ctrl+f")
        app.find(type="GtkText", focused=True, within="FpSearchBar")
        app.type("wait_for")
        self.shows("^matches: 4 ")
        app.key("Return")
        self.shows("^selected: .*;wait_for_")
        app.click("Regular Expression")
        app.key("ctrl+f")
        app.type("^parse_(input|record)$")
        self.shows("^matches: 2 ")

    def test_range(self):
        app = self.app
        overview = app.find(type="FpOverview")
        length = seconds(app.find(id="subtitle", within="FpThreadList").text)
        app.drag(overview.at(0.58), overview.at(0.68))
        app.wait_gone(type="frame", text="parse_input")
        summary = lambda: seconds(app.find(id="summary").text)
        app.wait(lambda: abs(summary() / length - 0.1) < 0.005, "a tenth of the trace")
        # Stage B sleeps throughout, so its call is clipped to the range.
        self.select("back_off")
        app.wait(lambda: self.detail("total") in app.find(id="summary").text)
        app.click("Clear Range")
        app.frame("parse_input")

    def test_range_by_keyboard(self):
        app = self.app
        length = seconds(app.find(id="subtitle", within="FpThreadList").text)
        app.click(app.find(type="FpOverview"))
        app.key("shift+Left")
        self.assertAlmostEqual(seconds(app.find(re.compile("selected,")).text), 0.9 * length, 1)
        app.key("Escape")
        app.find("Drag to select a range")

    def test_threads(self):
        app = self.app
        app.click(app.find(re.compile("^Thread decoy"), type="GtkCheckButton").at(0.1))
        app.wait_gone(type="frame", text="hash_candidate")
        app.click("Show only stage-b")
        app.wait_gone(type="frame", text="parse_input")
        app.frame("back_off")
        app.click("None")
        app.find("No Threads Selected")
        app.click("Filter Threads")
        app.type("DECOY")
        app.wait_gone(re.compile("^Thread stage"))
        app.click("All")
        app.frame("hash_candidate")
        self.assertFalse(app.screen().all(type="frame", text="back_off"))

    def test_focus_chip(self):
        app = self.app
        app.click(app.frame("parse_input"), button=3)
        app.click(app.find(re.compile("^Focus"), within="GtkPopoverMenu"))
        app.wait_gone(type="frame", text="back_off")
        app.click("Focus: parse_input")
        app.frame("back_off")

    def test_invert_and_group(self):
        app = self.app
        app.click("Grouping")
        app.click("All Together")
        self.shows(r"^row 1: (?!.*\(\d+\))")
        app.click("Invert")
        self.shows("^row 1: .*hash_candidate")

    def test_order_threads_by_name(self):
        for label in ("View Options", "Order Threads", "By Name"):
            self.app.click(label)
        self.shows("^row 1: decoy .* pipeline .* stage-a .* stage-b .* stage-c ")

    def test_small_window(self):
        self.app.resize(800, 600)
        self.app.click("Show Details")
        right, bottom = self.app.find(id="statistics").at(1, 1)
        self.assertLessEqual(right, 800)
        self.assertLessEqual(bottom, 600)

    def test_every_button_has_a_name(self):
        for button in self.app.screen().all(type=re.compile("^Gtk(Check|Menu)?Button$")):
            self.assertTrue(button.name or button.texts(), button)

    def test_dialogs_of_the_main_menu(self):
        app = self.app
        app.click("Main Menu")
        app.click("About Flamepath")
        app.find("Flamepath", within="AdwAboutWindow")
        app.close()
        app = self.start()
        app.key("ctrl+question")
        app.find("Open a folder")
