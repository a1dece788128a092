"""What only Chrome's format brings to the Timeline."""

import json
import re

from harness import WindowTest


def event(phase, name, start, tid=1, **more):
    return {"ph": phase, "name": name, "ts": start, "pid": 1, "tid": tid, "cat": "c", **more}


EVENTS = [
    event("M", "thread_name", 0, args={"name": "ui"}),
    event("M", "thread_name", 0, 2, args={"name": "net"}),
    event("X", "layout", 0, dur=400, args={"file": "<b>a&b</b>", "nodes": 7}),
    event("X", "paint", 300, dur=300),
    event("X", "fetch", 700, 2, dur=300),
    event("s", "request", 100, id=1),
    event("f", "request", 800, 2, id=1, bp="e"),
    event("i", "vsync", 500),
    event("b", "download", 200, id=5),
    event("e", "download", 900, id=5),
    event("C", "heap", 0, args={"bytes": 1500}),
    event("C", "heap", 250, args={"bytes": 2.5}),
]


class ChromeTimeline(WindowTest):
    def setUp(self):
        path = self.folder() / "trace.json"
        path.write_text(json.dumps(EVENTS))
        self.app = self.start(path)
        self.app.click("Timeline")

    def box(self, text):
        return self.app.find(type="box", text=text)

    def test_arguments_are_text(self):
        self.app.click(self.box("layout").at(0.1))
        text = self.app.find(id="args").text
        self.assertEqual(json.loads(text), {"file": "<b>a&b</b>", "nodes": 7})
        self.app.click(self.box("paint"))
        self.app.wait_gone(id="args")

    def test_flow_joins_its_slices(self):
        arrow = self.box("ui (1) → net (2)")
        for end, point in (
            (arrow.at(0, 0), self.box("layout").at(1 / 4)),
            (arrow.at(1, 1), self.box("fetch").at(1 / 3)),
        ):
            self.assertAlmostEqual(end[0], point[0], delta=2)
            self.assertAlmostEqual(end[1], point[1], delta=2)

    def test_counter(self):
        self.assertAlmostEqual(self.box("2.5").width / self.box("1500").width, 3, delta=0.05)
        self.app.click(self.box("1500"))
        self.app.find(id="selection", text=re.compile("^1500 · heap.*from 2.5 to 1500$"))

    def test_overlapping_and_async_slices_have_rows_of_their_own(self):
        tops = {self.box(name).bounds[1] for name in ("layout", "paint", "download")}
        self.assertEqual(len(tops), 3)
        self.assertFalse(self.app.screen().all(re.compile(r"(^|\()-\d")))
