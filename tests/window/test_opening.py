"""Ways to open a recording, and what the window says when that goes wrong."""

import lzma
import re
import shutil
from pathlib import Path

from harness import PIPELINE, REAL_CHOOSER, ROOT, WindowTest
from stand_in import make_pipeline_sysroot


class Opening(WindowTest):
    def test_example_from_the_empty_window(self):
        app = self.start()
        app.click("Pipeline")
        app.frame("back_off")
        app.find(type="FpWindow", text="pipeline – Flamepath")
        app.key("ctrl+shift+w")
        app.find("Examples")

    def test_missing_path(self):
        app = self.start(self.folder() / "<b>absent&")
        self.assertIn("<b>absent&", app.find(id="error_label").text)
        app.click("Pipeline")
        app.frame("back_off")
        app.wait_gone(id="error_label")

    def test_failure_keeps_the_open_recording(self):
        empty = self.folder()
        app = self.start(PIPELINE, env=REAL_CHOOSER)
        app.frame("back_off")
        app.key("ctrl+o")
        app.choose("Open Trace Folder", empty)
        self.assertIn(empty.name, app.find(id="error_label").text)
        app.click(app.frame("back_off"))
        app.find(id="name", text="back_off")

    def test_trace_without_calls(self):
        trace = self.folder() / "switch.ftrace"
        trace.write_text(
            "# tracer: nop\n"
            "a-7 [000] d..2. 1.000000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 "
            "prev_state=S ==> next_comm=b next_pid=8 next_prio=120\n"
        )
        app = self.start(trace)
        app.find(type="FpTimelinePage")
        app.click("Flame Graph")
        app.find(re.compile("^sudo trace-cmd record -p function_graph"))
        app.click("Copy Command")
        app.find("Copied to clipboard")

    def test_missing_names(self):
        trace = shutil.copytree(PIPELINE / "trace/ust", self.folder() / "ust")
        app = self.start(trace)
        self.assertIn("/opt/demo/pipeline", app.find(id="names_label").text)
        app.click("Choose Folder…")
        app.choose("Choose the Folder", PIPELINE / "sysroot")
        app.frame("back_off")
        app.wait_gone(id="names_label")

    def test_warnings(self):
        app = self.start(ROOT / "tests/data/lossy")
        app.click("Warnings")
        app.find(re.compile("lost|discarded"), within="AdwWindow")

    def test_a_toast_leads_to_the_warnings(self):
        app = self.start()
        app.ask("open", ROOT / "tests/data/lossy")
        app.click(app.find("View", within="AdwToastWidget"))
        app.find(re.compile("lost|discarded"), within="AdwWindow")

    def test_a_toast_can_go_while_it_slides_in(self):
        # Freed memory is overwritten, so that its use is a crash.
        scribble = {"MALLOC_PERTURB_": "85", "ASAN_OPTIONS": "max_free_fill_size=256"}
        app = self.start(ROOT / "tests/data/lossy", size=(640, 480), env={"FP_ANIMATIONS": "1", **scribble})
        app.find(type="AdwToastWidget")
        for _ in range(10):
            app.ask("do", "win.reload")
            app.rest()
        app.ask("do", "win.close-recording")
        app.wait_gone(type="AdwToastWidget")
        app.ask("open", ROOT / "tests/data/lossy")
        app.find("View", within="AdwToastWidget")

    def test_shortcuts_and_about_fit_a_small_screen(self):
        app = self.start(size=(800, 600))
        app.key("ctrl+question")
        app.find("Reload", within="AdwPreferencesWindow")
        self.assertLessEqual(app.find(type="AdwPreferencesWindow").bounds[3], 600)
        app.ask("close-dialogs")
        app.ask("do", "app.about")
        self.assertLessEqual(app.find(type="AdwAboutWindow").bounds[3], 600)

    def test_cancel(self):
        # A decoder that never answers keeps the load going for as long as the test needs.
        helper = self.folder() / "helper"
        pid_file = helper.with_suffix(".pid")
        helper.write_text('#!/bin/sh\necho $$ >>"$0.pid"\nexec sleep 600\n')
        helper.chmod(0o755)
        app = self.start(PIPELINE, env={"FLAMEPATH_CTF_HELPER": str(helper)})
        app.find("Opening “pipeline”")
        pid = app.wait(lambda: pid_file.exists() and pid_file.read_text().split())[0]
        app.click("Cancel")
        app.find("Examples")
        app.wait(lambda: not Path("/proc", pid).exists(), "the helper to end")
        self.assertFalse(app.screen().all(id="error_label"))

    def test_several_paths(self):
        app = self.start(PIPELINE, ROOT / "tests/data/plugin")
        app.find(type="FpWindow", text="pipeline and 1 other – Flamepath")
        app.frame("back_off")
        app.click("Fold demo")
        app.find(re.compile(r"^Thread plugin"))


class FirstPage(WindowTest):
    def test_scheduler_events_open_on_the_timeline(self):
        app = self.start(ROOT / "tests/data/ftrace/trace.txt.xz")
        app.find(type="FpTimelinePage")
        app.click("Critical Path")
        app.frame("stage-b (194)")


class PerfData(WindowTest):
    def open(self):
        path = self.folder() / "perf.data"
        path.write_bytes(lzma.decompress((ROOT / "tests/data/perf/perf.data.xz").read_bytes()))
        app = self.start(path)
        app.frame("decoy (180)")
        return app

    def test_binaries_added_later_give_names(self):
        app = self.open()
        self.assertFalse(app.screen().all(type="frame", text="hash_candidate"))
        app.click("More Ways to Open")
        app.click("Add Binaries Folder…")
        app.choose("Choose the Folder", make_pipeline_sysroot(self.folder() / "sysroot"))
        app.frame("hash_candidate")

    def test_the_path_keeps_time_to_itself(self):
        app = self.open()
        for _ in range(2):
            app.click("Critical Path")
            app.find("Time", within="FpMetricPicker")
            app.click("Flame Graph")
            app.find(re.compile("^cpu-clock"), within="FpMetricPicker")
