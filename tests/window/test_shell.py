"""What surrounds and links the pages. Expected values come from the example's source."""

import json
import re

from harness import PIPELINE, WindowTest


class Shell(WindowTest):
    def test_fold_a_process(self):
        app = self.start(PIPELINE)
        decoy = re.compile(r"^Thread decoy \(")
        app.find(decoy)
        app.click("Fold pipeline")
        app.wait_gone(decoy)
        # The rows that moved up still stand for their own threads.
        app.hover(app.find(re.compile(r"^Thread init \(")))
        app.click("Show only init")
        app.find(re.compile(r"^Thread init \("), checked=True)
        app.click(app.find(re.compile(r"^Process pipeline \("), checked=False))
        app.click("Unfold pipeline")
        app.find(decoy, checked=True)

    def test_short_window(self):
        app = self.start(PIPELINE, size=(800, 600))
        app.click(app.frame("back_off"))
        app.find(id="brief", text=re.compile(r"^40\d\sms"))
        app.click("Show Details")
        app.find(id="calls", text="1")
        app.click(app.frame("run_job"), button=3)
        last = app.find("Critical Path of Longest Call")
        self.assertLess(last.at(y=1)[1], 600)
        app.click(last)
        app.find(re.compile("^Path of"))

    def test_selection_follows_to_another_page(self):
        app = self.start(PIPELINE)
        app.click(app.frame("back_off"))
        app.click("Critical Path")
        selected = re.compile("^selected: .*;back_off$", re.MULTILINE)
        app.find(type="FpFlameView", text=selected, within="FpPathPage")
        app.click(app.frame("find_matches"))
        app.find(id="name", text="find_matches")
        app.key("alt+1")
        app.find(id="name", text="find_matches", within="FpFlamePage")

    def test_kernel_only_trace_says_how_to_record_calls(self):
        app = self.start(PIPELINE / "trace/kernel/metadata")
        app.find(type="FpWindow", text="kernel – Flamepath")
        app.frame("all")
        app.find(re.compile("frames are system calls.*flamepath-cli record"))

    def write_calls(self, calls):
        path = self.folder() / "calls.json"
        events = [
            {"ph": "X", "pid": 1, "tid": tid, "name": name, "ts": start, "dur": length}
            for tid, name, start, length in calls
        ]
        path.write_text(json.dumps({"traceEvents": events}))
        return path

    def test_many_threads_start_merged(self):
        app = self.start(self.write_calls([(tid, "work", 0, 10) for tid in range(1, 2001)]))
        self.assertEqual(app.frame("work").width, app.frame("all").width)

    def test_search_in_the_timeline(self):
        calls = [(1, "main", 0, 900), (1, "get_a", 100, 70), (2, "get_b", 200, 80)]
        app = self.start(self.write_calls([*calls, (1, "get_c", 300, 90)]))
        app.frame("main")
        app.key("alt+2")
        app.find(type="box", text="main")
        app.key("ctrl+f")
        app.find(type="GtkText", focused=True, within="FpSearchBar")
        app.type("get")
        for key, call in [
            ("Return", "get_a.* 70"),
            ("Return", "get_b.* 80"),
            ("Return", "get_c.* 90"),
            ("Return", "get_a"),
            ("shift+Return", "get_c"),
            ("shift+Return", "get_b"),
        ]:
            app.key(key)
            app.find(type="FpTimeGraph", text=re.compile(f"^selected: {call}", re.MULTILINE))
        app.type("x")
        app.key("Return")
        app.find(re.compile("^No call"))

    def test_closing_after_a_drag_by_the_view_switcher(self):
        app = self.start(PIPELINE, size=(850, 700))
        app.frame("main")
        x, y = app.find(id="vertical_box", within="AdwViewSwitcherButton").at(0.1, 0.3)
        app.drag((x, y), (x + 60, y + 100))
        app.close()

    def test_pasting_from_an_empty_clipboard(self):
        app = self.start(PIPELINE)
        app.frame("main")
        app.key("ctrl+f", "ctrl+v")
        app.type("main")
        app.find(type="GtkText", text="main", within="FpSearchBar")
