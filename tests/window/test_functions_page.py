"""The Functions page. Expected values come from the example's source and from PROFILE."""

import re

from harness import PIPELINE, WindowTest

PROFILE = """events: Ir
fl=/build/shop.c
fn=main
1 10
cfn=even<int>
calls=1 2
1 100
fn=even<int>
2 60
cfn=odd
calls=2 3
2 120
fn=odd
3 40
cfn=even<int>
calls=7 2
3 80
"""


class FunctionsPage(WindowTest):
    def open(self, path):
        self.app = self.start(path)
        self.app.frame("all")
        self.app.key("alt+3")
        self.app.find(id="function_name")
        return self.app

    def rows(self, index=0):
        """The texts of each row of the main table, the callers or the callees."""
        view = self.app.screen().all(type="FpFunctionList")[index].all(type="GtkColumnListView")[0]
        return [row.texts() for row in view.children if row.texts()]

    def lists(self, names, index=0):
        self.app.wait(lambda: [row[0] for row in self.rows(index)] == names, str(names))

    def tab(self, title):
        self.app.click(self.app.find(title, within="GtkStackSwitcher"))

    def test_calls_of_the_example(self):
        app = self.open(PIPELINE)
        app.click(app.find(id="filter", within="FpFunctionsPage"))
        app.type("parse_")
        app.click(app.find("Function", type="GtkLabel", within="FpFunctionList"))
        self.lists(["parse_input", "parse_record"])
        app.click(app.find("parse_record", within="FpFunctionList"))
        self.lists(["parse_input"], 1)
        self.lists(["tokenize", "validate"], 2)
        app.click(app.find("tokenize", within="FpNeighborsTab"), count=2)
        app.find(id="function_name", text="tokenize")

        self.tab("Graphs")
        app.frame("stage_a")
        self.tab("Source")
        app.find(re.compile(r"pipeline\.c$"), within="FpSourceTab")
        app.find(type="GtkSourceView")
        self.tab("Durations")
        app.find(re.compile("^3 calls of "))
        app.click(app.find(type="FpHistogramView").at(0.04))
        app.find(re.compile("^[12] calls? of "))
        app.click(app.find(re.compile("^at .* in ")))
        app.find(type="FpTimelinePage")

    def test_profile_with_a_cycle(self):
        folder = self.folder()
        (folder / "callgrind.out.1").write_text(PROFILE)
        (folder / "src").mkdir()
        (folder / "src/shop.c").write_text("main\neven\nodd\n")
        app = self.open(folder)
        self.lists(["<cycle 1>", "even<int>", "odd", "main"])
        # Inside the cycle, the calls are exact and their costs have no meaning.
        self.lists(["main", "odd"], 1)
        self.assertEqual([(row[1], row[-1]) for row in self.rows(1)], [("100", "1"), ("—", "7")])
        app.click(app.find("<cycle 1>", type="GtkLabel"))
        self.lists(["<cycle 1>", "even<int>", "odd", "even<int>", "odd", "main"])

        app.click("View Options")
        app.click("By File")
        self.lists(["shop.c"])
        self.tab("Source")
        app.find("/build/shop.c", within="FpSourceTab")
        app.click("View Options")
        app.click("Shorten Templates")
        app.find(id="function_name", text="even<…>")

    def test_second_type_keeps_the_scroll(self):
        profile = self.folder() / "callgrind.out.1"
        costs = (f"fn=f{rank}\n1 {5000 - rank} {70000 + rank}\n" for rank in range(1000))
        profile.write_text("events: Ir Dr\n" + "".join(costs))
        app = self.open(profile)
        app.find("f0", within="FpFunctionList")
        app.click(app.find("f1", within="FpFunctionList"))
        app.key("End")
        before = app.find("f999", within="FpFunctionList").bounds
        app.click(app.find("f998", within="FpFunctionList"))
        app.click("Second Event Type")
        app.click(app.find("Data Read Access", within="GtkPopover"))
        app.find(re.compile("^70,?999$"), within="FpFunctionList")
        self.assertEqual(app.find("f999", within="FpFunctionList").bounds[1], before[1])
