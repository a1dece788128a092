"""The Critical Path page on the example. Expected values come from its source and truth.json."""

import re
import subprocess

from harness import PIPELINE, WindowTest, seconds

SLEEP = re.compile(r"^\d+% in stage_b › back_off, stage-b \(204\), waiting on a timer$")


class CriticalPathPage(WindowTest):
    def follow(self, frame, item, **options):
        self.app = self.start(PIPELINE, **options)
        self.app.frame("decoy")
        self.app.click(self.app.frame(frame), button=3)
        self.app.click(item)
        self.app.find(type="frame", text="Waiting on a timer", within="FpPathPage")
        return self.app

    def frames(self):
        return {frame.text for frame in self.app.screen().all(type="frame")}

    def test_longest_call_leads_to_the_sleep_and_not_to_the_decoy(self):
        app = self.follow("run_job", "Critical Path of Longest Call")
        self.assertAlmostEqual(seconds(app.find(id="extent").text), 1.48, delta=0.02)
        share = app.frame("back_off").width / app.frame("all").width
        self.assertAlmostEqual(share, 0.4 / 1.48, delta=0.02)
        self.assertFalse({"decoy", "decoy (206)", "hash_candidate"} & self.frames())

        app.click(app.find(SLEEP))
        app.find(id="name", text="back_off", within="FpDetails")
        app.find(type="FpTimeGraph", text=re.compile("^selected: .*stage-b", re.MULTILINE))

    def test_a_call_that_only_waits_opens_its_whole_path(self):
        app = self.follow("wait_for_result", "Critical Path of Longest Call")
        app.find(id="name", text="wait_for_result", within="FpDetails")
        self.assertAlmostEqual(app.frame("back_off").width / app.frame("all").width, 0.4 / 1.26, delta=0.02)

    def test_sets(self):
        app = self.follow("run_job", "Critical Path of Longest Call", size=(1280, 1000))
        app.find("stage-b (204)", within="FpPathPanel")
        app.click(app.find("Status", within="FpPathPanel"))
        app.find("Other threads running", within="FpPathPanel")

    def test_picker(self):
        app = self.follow("main", "Critical Path of This Thread")
        app.click(app.find(id="chosen", text="pipeline (199)"))
        app.find(type="GtkText", focused=True, within="FpThreadPicker")
        app.type("206")
        app.wait(lambda: not app.find(type="FpThreadPicker").all("stage-a (203)"))
        app.find("decoy (206)", within="FpThreadPicker")
        app.key("Return")
        app.frame("hash_candidate")
        self.assertNotIn("back_off", self.frames())

    def test_range_outside_the_threads_life(self):
        app = self.follow("main", "Critical Path of This Thread")
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.035), overview.at(0.005))
        app.find("No Path to Show")
        app.click("Clear the Range")
        app.frame("back_off")

    def test_small_window_shows_one_part_at_a_time(self):
        app = self.follow("main", "Critical Path of This Thread")
        app.resize(800, 600)
        app.click("Summary")
        app.click(app.find(SLEEP))
        app.find(id="name", text="back_off", within="FpDetails")
        app.click("Time Graph")
        app.find(type="FpTimeGraph")
        app.wait_gone(type="FpFlameView")

    def test_starts_with_the_programs_main_thread(self):
        app = self.start(PIPELINE)
        app.frame("decoy")
        app.click("Critical Path")
        app.find(id="chosen", text="pipeline (199)")
        app.find(SLEEP)

    def test_says_what_to_record(self):
        app = self.start(PIPELINE / "trace/ust")
        app.click("Critical Path")
        app.find(re.compile("sched_switch"), within="FpAdviceView")


class StateBar(WindowTest):
    def test_the_legend_has_the_colours_of_the_bar(self):
        app = self.start(PIPELINE, size=(1400, 900))
        app.click(app.frame("main"), button=3)
        app.click("Critical Path of This Thread")
        bar = app.find(type="FpStateBar", within="FpPathPage", description=re.compile("Waiting for a CPU"))
        self.assertGreater(len(bar.description.splitlines()), 3)
        shot = self.folder() / "shot.png"
        app.screenshot(shot)
        left, top, width, height = bar.bounds

        def colours(area):
            rgb = subprocess.check_output(["convert", shot, "-crop", area, "-depth", "8", "rgb:-"])
            return {rgb[i : i + 3] for i in range(0, len(rgb), 3)}

        in_bar = colours(f"{width - 20}x1+{left + 10}+{top + 5}")
        self.assertGreater(len(in_bar), 3)
        self.assertLessEqual(in_bar, colours(f"24x{height - 15}+{left}+{top + 15}"))
