"""What the window keeps from run to run, and across Reload."""

import json
import re
import shutil
import subprocess

from harness import PIPELINE, ROOT, WindowTest, seconds

KEYFILE = "config/glib-2.0/settings/keyfile"


class Remembering(WindowTest):
    def setUp(self):
        self.home = self.folder()

    def run_at_home(self, *arguments, **options):
        return self.start(*arguments, home=self.home, env={"GSETTINGS_BACKEND": "keyfile"}, **options)

    def test_a_recent_trace_keeps_its_symbols(self):
        trace = shutil.copytree(PIPELINE / "trace/ust", self.folder() / "first run")
        app = self.run_at_home(trace, "--sysroot", PIPELINE / "sysroot")
        app.frame("back_off")
        app.close()
        app = self.run_at_home()
        app.click("first run")
        app.frame("back_off")

        shutil.rmtree(trace)
        app.key("ctrl+shift+w")
        app.find(f"No longer in {trace.parent}")
        app.click("first run")
        self.assertIn(str(trace), app.find(id="error_label").text)
        app.click("Remove “first run” From the List")
        app.wait_gone("Recent")

    def test_recent_traces_are_few_and_newest_first(self):
        app, folder = self.start(), self.folder()
        for number in [*range(10), 5]:
            (folder / f"run{number}").write_text(f"main;f{number} 1\n")
            app.ask("open", folder / f"run{number}")
            app.frame(f"f{number}")
        app.ask("open", folder / "run-absent")
        app.key("ctrl+shift+w")
        names = [text for text in app.find(id="recent_rows").texts() if text.startswith("run")]
        self.assertEqual(names, [f"run{number}" for number in (5, 9, 8, 7, 6, 4, 3, 2)])

    def test_sizes_and_style(self):
        app = self.run_at_home(PIPELINE)
        app.resize(1150, 700)
        app.frame("main")
        app.key("alt+3", "ctrl+e")
        app.click(app.find("hash_candidate", within="FpFunctionList"))
        parts = ("FpWindow", "FpThreadList", "FpEventEditor", "FpFunctionList")
        before = [app.find(type=part).bounds for part in parts]
        for divider, (dx, dy) in [("sidebar_divider", (30, 0)), ("editor_divider", (-30, 0)), ("paned", (0, -40))]:
            children = app.find(id=divider, type="GtkPaned").children
            x, y = next(child for child in children if child.type == "GtkPanedHandle").at()
            app.drag((x, y), (x + dx, y + dy))
        chosen = [app.find(type=part).bounds for part in parts]
        self.assertEqual([a != b for a, b in zip(before, chosen)], [False, True, True, True])
        app.click("Main Menu")
        app.click("Dark")
        app.close()

        app = self.run_at_home(PIPELINE, keep_size=True)
        app.frame("main")
        app.key("alt+3", "ctrl+e")
        app.click(app.find("hash_candidate", within="FpFunctionList"))
        self.assertEqual([app.find(type=part).bounds[2:] for part in parts], [b[2:] for b in chosen])
        app.screenshot(self.home / "window.png")
        lightness = ["convert", self.home / "window.png", "-format", "%[fx:mean]", "info:"]
        self.assertLess(float(subprocess.check_output(lightness)), 0.5)

    def test_the_dividers_of_the_critical_path(self):
        def open_page(**options):
            app = self.run_at_home(PIPELINE, size=(1400, 1000), **options)
            app.frame("main")
            app.key("alt+4")
            app.find("Largest Contributors")
            return app

        def sizes(app):
            return [app.find(type=part, within="FpPathPage").bounds[2:] for part in ("FpTimeGraph", "FpPathPanel")]

        app = open_page()
        app.resize(1400, 900)
        app.resize(1400, 1000)
        app.close()
        self.assertNotIn("critical-path/", (self.home / KEYFILE).read_text())

        app = open_page(keep_size=True)
        before = sizes(app)
        outer = app.find(type="GtkPaned", within="FpPathLayout")
        for paned, (dx, dy) in [(outer.children[0], (0, -60)), (outer, (-60, 0))]:
            x, y = next(child for child in paned.children if child.type == "GtkPanedHandle").at()
            app.drag((x, y), (x + dx, y + dy))
        chosen = sizes(app)
        self.assertAlmostEqual(chosen[0][1], before[0][1] + 60, delta=10)
        self.assertAlmostEqual(chosen[1][0], before[1][0] + 60, delta=10)
        app.close()
        self.assertEqual(sizes(open_page(keep_size=True)), chosen)

    def test_what_the_first_release_stored(self):
        """Never change this text. The unknown members stand for a later release's."""
        (self.home / KEYFILE).parent.mkdir(parents=True)
        (self.home / KEYFILE).write_text(
            "[org/flamepath/Flamepath]\nstyle='dark'\nwindow-size=(1000, 700)\n"
            "window-maximized=false\nsidebar-visible=false\n"
            "pane-sizes={'window/sidebar_divider': 300.0, 'later/divider': 0.5}\n"
            f"recent-traces=[{{'paths': <[b'{ROOT}/tests/data/plugin']>}}, {{'paths': <1>}},"
            " {'paths': <[b'/gone/old']>, 'later': <true>}]\n"
        )
        app = self.run_at_home(keep_size=True)
        self.assertAlmostEqual(app.find(type="FpWindow").width, 1000, delta=12)
        app.find("No longer in /gone")
        app.click("plugin")
        app.frame("all")
        self.assertFalse(app.screen().all(type="FpThreadList"))
        app.key("F9")
        self.assertAlmostEqual(app.find(type="FpThreadList").width, 300, delta=1)
        app.close()
        self.assertIn("'later': <true>", (self.home / KEYFILE).read_text())

    def test_a_recent_range_opens_as_a_range(self):
        (self.home / KEYFILE).parent.mkdir(parents=True)
        (self.home / KEYFILE).write_text(
            "[org/flamepath/Flamepath]\n"
            f"recent-traces=[{{'paths': <[b'{PIPELINE}/trace']>, 'load-to': <(true, int64 1500000000)>}}]\n"
        )
        app = self.run_at_home()
        app.click(app.find(re.compile(r"^trace, up to 1\.50\ss$")))
        app.click("Warnings")
        app.find(re.compile("This recording is partial"))
        app.close()
        self.assertIn("'load-to': <(true, int64 1500000000)>", (self.home / KEYFILE).read_text())


class Reloading(WindowTest):
    def record(self, path, start, calls):
        """Each call lasts a second, on a thread of its own name."""
        events = []
        for tid, name in calls:
            events.append({"ph": "M", "pid": 1, "tid": tid, "name": "thread_name", "args": {"name": f"t-{name}"}})
            events.append({"ph": "X", "pid": 1, "tid": tid, "name": name, "ts": start, "dur": 1e6})
        path.write_text(json.dumps(events))

    def test_the_view_survives_a_new_recording(self):
        path = self.folder() / "run.json"
        self.record(path, 0, [(1, "idle"), (2, "parse"), (3, "write")])
        app = self.start(path)
        app.click(app.find(re.compile(r"^Thread t-idle \("), checked=True))
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.25), overview.at(0.5))
        app.click(app.frame("write"))
        length = seconds(app.find(re.compile("selected"), within="FpRangeBar").text)
        self.assertAlmostEqual(length, 0.25, delta=0.02)
        app.key("alt+3")

        # Other times, other thread ids, and another order of functions.
        self.record(path, 60e6, [(11, "write"), (12, "idle"), (13, "parse")])
        app.key("ctrl+r")
        app.find("Thread t-write (11)", checked=True)
        app.find("Thread t-idle (12)", checked=False)
        app.find("parse", within="FpFunctionList")
        self.assertEqual(seconds(app.find(re.compile("selected"), within="FpRangeBar").text), length)
        app.key("alt+1")
        app.find(id="name", text="write")

        path.unlink()
        app.key("F5")
        self.assertIn(str(path), app.find(id="error_label").text)
        app.frame("write")

    def test_the_path_keeps_its_thread(self):
        app = self.start(PIPELINE)
        app.click(app.frame("back_off"), button=3)
        app.click("Critical Path of Longest Call")
        before = app.find(re.compile("^Path of")).text, app.find(id="extent").text
        app.key("F5")
        app.find(type="frame", text="back_off", within="FpPathPage")
        self.assertEqual((app.find(re.compile("^Path of")).text, app.find(id="extent").text), before)


class BaselineSymbols(WindowTest):
    def test_a_folder_added_later_names_both_sides(self):
        trace = shutil.copytree(PIPELINE / "trace/ust", self.folder() / "ust")
        app = self.start(trace, "--baseline", trace)
        app.find("Baseline: “ust”")
        app.click("Choose Folder…")
        app.choose("Choose the Folder", PIPELINE / "sysroot")
        app.find("Baseline: “ust”")
        app.key("alt+3")
        app.find("back_off", within="FpChangeList")
        self.assertFalse(app.find(type="FpChangeList").all(re.compile("^0x")))
        app.key("F5")
        app.find("Baseline: “ust”")
