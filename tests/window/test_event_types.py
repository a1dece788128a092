"""The editor of event types on the example, whose `back_off` sleeps for 400 ms."""

import re

from harness import PIPELINE, WindowTest, seconds

EDITOR = "FpEventEditor"


class Editor(WindowTest):
    def setUp(self):
        self.home = self.folder()
        self.file = self.home / "config/flamepath/event-types.ini"

    def open(self, saved=None):
        if saved is not None:
            self.file.parent.mkdir(parents=True)
            self.file.write_text(saved)
        self.app = self.start(PIPELINE, home=self.home)
        self.app.frame("back_off")
        self.app.click("Edit Event Types")
        self.app.find("Off-CPU Time", within=EDITOR)
        return self.app

    def add(self, formula):
        self.app.click("Add Event Type")
        self.app.find("Formula", focused=True)
        self.app.type(formula)

    def formula(self, text):
        self.app.find(type="FpFormulaField", text=text)

    def choose(self, name):
        self.app.click(self.app.find(name, type="FpEventRow"))

    def rename(self, name):
        self.app.click(self.app.find(type="GtkEntry", id="name"))
        self.app.key("ctrl+a")
        self.app.type(name)
        self.app.key("Return")

    def test_thread_list_gives_way_as_the_window_shrinks(self):
        app = self.open()
        app.find(type="FpThreadList")
        app.resize(1000, 800)
        app.wait_gone(type="FpThreadList")
        app.resize(760, 800)

    def test_follows_another_instance(self):
        app = self.open("[Flamepath]\nVersion=1\n")
        theirs = self.file.with_suffix(".new")
        theirs.write_text("[Flamepath]\nVersion=1\n[Type New1]\nFormula=2 cpu\n")
        theirs.rename(self.file)
        app.find("New1", type="FpEventRow")
        self.add("3 cpu")
        app.find("New2", type="FpEventRow")
        app.find("= 3 * cpu", within=EDITOR)
        self.assertRegex(self.file.read_text(), r"(?s)Type New1.*Formula=2 cpu.*Type New2")

    def test_type_mend_and_restart(self):
        app = self.open()
        before = app.frame("back_off").width
        self.add("time * 2")
        self.formula("time * 2\nunderlined: *")
        app.find(re.compile("Only a number can multiply"), within=EDITOR)
        self.assertEqual(app.frame("back_off").width, before)

        app.key(*["BackSpace"] * 3)
        app.type("- cpu")
        self.formula("time - cpu")
        app.find("= 1 * time - 1 * cpu", within=EDITOR)
        # The threads ran for over a quarter of their time, and back_off for none of its own.
        app.wait(lambda: app.frame("back_off").width > 1.3 * before)
        after = app.frame("back_off").width
        self.rename("waiting")
        app.find("waiting", type="FpEventRow")
        app.close()

        app = self.open()
        self.choose("waiting")
        self.formula("time - cpu")
        app.wait(lambda: app.frame("back_off").width == after)

    def test_completion_and_ratio(self):
        app = self.open()
        self.add("off")
        app.find("off_cpu", type="GtkLabel", within="FpFormulaField")
        app.key("Tab")
        app.type(" / time")
        self.formula("off_cpu / time")
        app.find(re.compile(r"Colors show New1, from .* to (1|0\.99)"))

    def test_notes(self):
        app = self.open()
        self.add("cpu - off_cpu + Zz")
        app.find(re.compile("lacks Zz,"), within="FpFlameKey")
        app.find("Negative values have no width")
        app.wait_gone(type="frame", text="back_off")

    def test_values_of_the_selected_function(self):
        app = self.open()
        app.click(app.frame("back_off"))
        app.find("Values of back_off")
        row = app.find("Off-CPU Time", type="FpEventRow")
        self.assertAlmostEqual(seconds(row.all(id="total")[0].text), 0.4, delta=0.01)

    def test_rename_duplicate_remove_and_undo(self):
        app = self.open("[Flamepath]\nVersion=1\n[Type A]\nFormula=cpu\n[Type B]\nFormula=2 A\n")
        self.choose("A")
        self.formula("cpu")
        self.rename("time")
        app.find("Another event type is named “time”")
        self.rename("busy")
        self.choose("B")
        self.formula("2 busy")
        app.click("Duplicate")
        app.find("B_1", type="FpEventRow")
        app.click("Remove")
        app.wait_gone("B_1", type="FpEventRow")
        app.click("Undo")
        app.find("B_1", type="FpEventRow")
        app.key("ctrl+z", "ctrl+z")
        app.find("A", type="FpEventRow")
        app.close()
        self.assertEqual(sorted(re.findall("Formula=(.*)", self.file.read_text())), ["2 A", "cpu"])

    def test_damaged_file(self):
        app = self.open("[Flamepath\n")
        app.find(re.compile("event-types.ini.*cannot be used"), within=EDITOR)
        self.add("2 cpu")
        app.find("= 2 * cpu")
        app.close()
        self.assertEqual(self.file.read_text(), "[Flamepath\n")

    def test_damaged_file_is_reported_beside_a_trace(self):
        self.file.parent.mkdir(parents=True)
        self.file.write_text("[Flamepath\n")
        app = self.start(PIPELINE, home=self.home)
        app.frame("back_off")
        app.find(re.compile("event-types.ini.*cannot be used"), within="FpNotices")

    def test_values_follow_the_selection_and_its_end(self):
        app = self.open()
        app.click(app.frame("back_off"))
        app.find("Values of back_off")
        app.click(app.frame("all"))
        app.find("Values of all functions")
        app.key("alt+3")
        app.find(re.compile("Values of (?!all functions)"))
        app.key("alt+1")
        app.find("Values of all functions")

    def test_callgrind_totals_are_the_call_graphs(self):
        # In the flame graph, q is under p. In the cycle, p is charged with its own 30 alone.
        path = self.home / "profile"
        path.write_text(
            "events: Ir\nfn=main\n1 10\ncfn=p\ncalls=1 1\n1 70\n"
            "fn=p\n1 30\ncfn=q\ncalls=2 1\n1 100\nfn=q\n1 40\ncfn=p\ncalls=1 1\n1 50\n"
        )
        app = self.start(path)
        app.click("Edit Event Types")
        app.find("Values of all functions")
        app.click(app.frame("p"))
        app.find("Values of p")
        app.find("30", within="FpEventRow")
