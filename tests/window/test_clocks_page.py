"""Several hosts in the window. Expected values come from the example's source and truth.json."""

import json
import re

from harness import ROOT, WindowTest, seconds

RPC = ROOT / "data/examples/rpc"
TRUTH = json.loads((RPC / "truth.json").read_text())
TOLERANCE = TRUTH["tolerance"]["clock_offset_ns"] / 1e9
AHEAD = {
    name: host["clock"]["ahead_of_target_at_range_start_ns"] / 1e9
    for name, host in TRUTH["hosts"].items()
}


class ClocksPage(WindowTest):
    def open(self, *paths, **options):
        self.app = self.start(*paths, **options)
        self.app.click("Clocks")
        return self.app

    def row(self, host):
        """Offset, drift, accuracy and status."""
        texts = self.app.find(type="FpHostTable").texts()
        return texts[texts.index(host) + 1 :][:4]

    def offset(self, host):
        return float(self.row(host)[0].replace("−", "-").replace("—", "0").removesuffix(" s"))

    def figures(self, label):
        """Before and after, for each direction."""
        texts = self.app.find(id="statistics").texts()
        return [texts[i + 1 : i + 3] for i, text in enumerate(texts) if text == label]

    def pick(self, menu, item):
        self.app.click(self.app.find(id=menu))
        self.app.click(self.app.find(item, within="GtkListView", type="GtkLabel"))

    def test_example_follows_its_request_to_the_backend(self):
        app = self.app = self.start()
        app.click("Three Hosts")
        app.click(app.frame("run_requests"), button=3)
        app.click("Critical Path of Longest Call")
        app.find("Largest Contributors")  # which narrows the graph when it appears
        lease = app.find(type="frame", text="wait_for_lease", within="FpPathPage")
        length = seconds(app.find(id="extent").text)
        self.assertAlmostEqual(length, 2.41, delta=0.03)
        whole = app.frame("all").width
        self.assertAlmostEqual(lease.width / whole, 0.2 / length, delta=0.015)
        self.assertAlmostEqual(app.frame("scan_table").width / whole, 0.6 / length, delta=0.015)
        app.frame("backend:backend (217)")

        app.click("Clocks")
        self.pick("reference", "Clock of backend")
        app.wait(lambda: self.row("backend")[3] == "Reference")
        app.click("Critical Path")
        app.frame("wait_for_lease")
        self.assertAlmostEqual(seconds(app.find(id="extent").text), length, delta=0.011)

    def test_reference_and_analysis(self):
        app = self.open(RPC)
        self.pick("reference", "Clock of client")
        app.wait(lambda: self.row("client")[3] == "Reference")
        for host in AHEAD:
            self.assertAlmostEqual(self.offset(host), -AHEAD[host], delta=2 * TOLERANCE)
        self.assertEqual(self.row("backend")[3], "Fitted to frontend")
        self.assertEqual([after for _, after in self.figures("Inversions")], ["0", "0"])
        app.find(id="quality", text=re.compile("^Accurate"))
        self.pick("analysis", "Linear Regression")
        app.find(id="quality", text=re.compile("^Approximate"))
        self.assertEqual(self.row("client")[3], "Reference")

    def test_turning_correction_off_keeps_the_pair_and_the_zoom(self):
        app = self.open(RPC)
        self.pick("pairs", "client ↔ frontend")
        app.click(app.find(id="plot"))
        app.key("plus", "ctrl+Right")
        app.find(id="plot", description=re.compile("^Zoomed to 225% across and 150% up\n"))
        app.click("Correct Clocks")
        app.wait(lambda: self.row("backend")[3] == "Not corrected")
        to_frontend, to_client = self.figures("Inversions")
        self.assertEqual(to_frontend, ["0", "0"])
        self.assertIn("100", to_client[1])
        app.find(id="plot", description=re.compile("^Zoomed"))
        app.click("Show Everything")
        app.find(id="plot", description=re.compile("^Not zoomed\n"))

    def test_wheel_zooms_and_buttons_change_the_plot(self):
        app = self.open(RPC)
        app.hover(app.find(id="plot"))
        app.xdotool("keydown", "ctrl", "click", 4, "keyup", "ctrl")
        app.find(id="plot", description=re.compile("^Zoomed to 150% across and 150% up\n"))
        app.click("Transit Times")
        app.find(id="plot", name="Transit Times", description=re.compile("^Not zoomed\n"))

    def test_offset(self):
        app = self.open(RPC)
        app.click("Set the Offset of backend")
        app.find(type="GtkText", focused=True, within="GtkPopover")
        app.type("soon")
        app.find(id="set", sensitive=False)
        app.key("ctrl+a")
        app.type("-250 ms")
        app.key("Return")
        app.wait(lambda: self.row("backend")[3] == "Set by hand")
        self.assertEqual(self.offset("backend"), -0.25)
        # The row was built anew under a pointer that has not moved since.
        app.wait_gone("Remove Offset")
        app.hover(app.find(id="plot"))
        app.click("Set the Offset of backend")
        app.click("Remove Offset")
        app.wait(lambda: self.row("backend")[3] == "Fitted to frontend")

    def test_round_trips(self):
        good, bad = self.folder() / "good", self.folder() / "bad"
        good.write_text("client frontend 1000\nfrontend client 1000\n")
        bad.write_text("client frontend slow\n")
        app = self.open(RPC)
        self.pick("pairs", "client ↔ frontend")
        for path in (good, bad):
            app.click("More for Clocks")
            app.click("Check Against Round-Trip Times…")
            app.choose("Round-Trip", path)
            app.find("Too fast")
        app.find(id="error_label", text=re.compile(re.escape(str(bad))))
        self.assertEqual(["100" in after for _, after in self.figures("Too fast")], [True, True])

    def test_adding_traces_until_every_host_is_reached(self):
        app = self.open(RPC / "trace/client")
        app.find(re.compile("net_dev_queue"), within="FpAdviceView")
        app.click("Add Trace…")
        app.choose("Add Trace", RPC / "trace/backend")
        app.find(re.compile("^No TCP segment"), within="FpHostTable")
        app.click("More for Clocks")
        app.click("Add Trace…")
        app.choose("Add Trace", RPC / "trace/frontend")
        app.wait(lambda: self.row("backend")[3] == "Fitted to frontend")

    def test_hosts_without_packets(self):
        app = self.open(RPC / "trace/client/ust", RPC / "trace/backend/ust")
        app.find("No Packets Between These Hosts")
        app.find("Set the Offset of backend")

    def test_timeline_draws_each_request(self):
        app = self.start(RPC, size=(1280, 1200))
        app.click("Timeline")
        query = "frontend:frontend (218) → backend:backend (217)"
        app.find(query)
        # The clocks are probed with more messages before and after.
        requests = app.find(type="box", text="run_requests")
        left, right = requests.at(0)[0], requests.at(1)[0]
        self.assertEqual(sum(left < box.at()[0] < right for box in app.screen().all(query)), 3)

    def star(self, n_hosts):
        """A list in which host 0 sends each other host two messages, and gets two."""
        lines = [
            f"{a} {b} {time + host / 100} {time + host / 100 + 0.001}"
            for host in range(1, n_hosts)
            for time, (a, b) in enumerate([(0, host), (host, 0)] * 2, 1)
        ]
        path = self.folder() / "star.txt"
        path.write_text("\n".join([str(n_hosts), *lines, ""]))
        return path

    def test_many_hosts_leave_the_map_and_the_pair_in_sight(self):
        app = self.open(self.star(40))
        self.assertLess(app.find(id="map").at(y=1)[1], app.find(id="pairs").at()[1])
        self.assertLess(app.find(id="pairs").at(y=1)[1], 800)

    def test_timeline_draws_the_messages_of_hosts_without_threads(self):
        app = self.start(self.star(3))
        app.click("Timeline")
        app.wait(lambda: len(app.screen().all(re.compile("→"), type="box")) == 8)

    def test_timeline_keeps_zoom_and_selection_on_other_clocks(self):
        app = self.start(RPC, size=(1280, 1200))
        app.click("Timeline")
        app.click(app.find(type="box", text="run_requests").at(0.02))
        app.find(id="selection", text=re.compile("^run_requests"))
        app.key("Return")
        app.wait(lambda: app.find(type="box", text="run_requests").width > 500)
        before = app.find(type="box", text="run_requests")
        selected = app.find(id="selection").text
        app.click("Clocks")
        app.click("Correct Clocks")
        app.find("Not corrected")
        app.click("Timeline")
        app.wait(lambda: app.find(id="selection").text != selected)
        self.assertRegex(app.find(id="selection").text, "^run_requests")
        after = app.find(type="box", text="run_requests")
        for edge in (0, 1):
            self.assertAlmostEqual(after.at(edge)[0], before.at(edge)[0], delta=2)

    def test_a_folder_of_many_files(self):
        folder = self.folder()
        for i in range(40):
            (folder / f"{i}.json").write_text('[{"ph": "X", "name": "compile", "ts": 0, "dur": 1}]')
        app = self.start(folder)
        app.frame("compile")
        app.click("Clocks")
        app.find("No Clocks to Correct")

    def test_export(self):
        app = self.open(RPC)
        path = self.folder() / "clocks.png"
        app.find(id="plot")
        for item in ("Main Menu", "Export", "Picture as PNG…"):
            app.find(item, sensitive=True)
            app.screenshot(self.folder() / "still.png")  # a submenu slides in
            app.click(item)
        app.choose("^Export$", path)
        app.find("Exported “clocks.png”")
        self.assertEqual(path.read_bytes()[:4], b"\x89PNG")
