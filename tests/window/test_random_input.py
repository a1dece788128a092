"""Seeded random input. It passes if the window never warns, crashes or hangs.

FP_RANDOM_SEED and FP_RANDOM_ACTIONS choose the run. Input that waits for the window takes the same
course each time, and also fails on a leak. Input that races it repeats a fault often, not always.
"""

import os
import random
import sys
import time
from collections import deque

from harness import PIPELINE, ROOT, WindowTest

SEED = int(os.environ.get("FP_RANDOM_SEED", 1))
N_ACTIONS = int(os.environ.get("FP_RANDOM_ACTIONS", 300))
# A race seldom repeats, so only a requested run fails on what one leaks.
RACING_LEAKS = {} if "FP_RANDOM_ACTIONS" in os.environ else {"LSAN_OPTIONS": "detect_leaks=0"}
SEARCH_DELAY_SECONDS = 0.16
WINDOW = (1100, 720)
# Panes can widen the window, and GTK 4.8 asserts if a menu is to open off the screen.
SCREEN = (1920, 1200)
DATA = ROOT / "tests/data"
RECORDINGS = [
    PIPELINE,
    ROOT / "data/examples/rpc",
    DATA / "lossy",
    DATA / "counters",
    DATA / "ftrace/trace.txt.xz",
    DATA / "cases/cg-cycle/input.callgrind",
    DATA / "cases/folded-differential/input.folded",
    *sorted(DATA.glob("cases/perf-two-events/input*")),
    DATA / "README.md",  # which is no trace
]
CHROME = """[{"ph":"X","pid":1,"tid":1,"name":"main","ts":0,"dur":900,"args":{"n":1}},
{"ph":"X","pid":1,"tid":2,"name":"work","ts":100,"dur":300},
{"ph":"s","pid":1,"tid":1,"name":"job","cat":"c","id":1,"ts":50},
{"ph":"f","pid":1,"tid":2,"name":"job","cat":"c","id":1,"ts":150,"bp":"e"},
{"ph":"C","pid":1,"name":"queue","ts":10,"args":{"length":3}}]"""
PAGES = ["flame", "timeline", "functions", "critical-path", "clocks"]
KEYS = """Left Right Up Down Left Right Up Down Home End Prior Next Return Return Escape Escape Tab
Tab shift+Tab space BackSpace Delete plus plus minus 0 a d w s k m n z shift+Left shift+Right
shift+Up shift+Down shift+Return ctrl+Left ctrl+Right ctrl+Up ctrl+Down alt+Left alt+Right ctrl+a
ctrl+c ctrl+e ctrl+f ctrl+g ctrl+z ctrl+shift+a ctrl+shift+c ctrl+shift+g ctrl+shift+z shift+F10
F9 F10""".split()
TEXTS = ["wait", "a", "(", ".*", "cpu/time", "2 x+", "1.5s", "-9e99", "<b>&"]
ACTIONS = """win.reload win.add-folder win.choose-sysroot win.choose-symbol-file win.open-range
win.warnings win.event-types win.search win.next-match win.clear-range win.sidebar compare.folder
compare.range compare.range compare.stop export.svg export.png export.pdf export.csv export.folded
export.callgrind export.json""".split()
INTERRUPTIONS = ["win.cancel-load", "win.close-recording", "win.reload"]
CONTROLS = ("Button", "ListItemWidget", "Row", "Switch", "GtkText", "ColumnViewTitle", "frame", "box")
CANVASES = ("FpFlameView", "FpTimeGraph", "FpOverview", "FpClockView", "FpHistogramView")


class Player:
    def __init__(self, app, recordings):
        self.app = app
        self.random = random.Random(SEED)
        self.recordings = recordings
        self.upcoming = []
        self.log = deque(maxlen=40)
        self.adopt_window()

    def send(self, *words):
        self.log.append(words)
        self.app.xdotool(*words)

    def ask(self, *words):
        self.log.append(words)
        self.app.ask(*words)

    def adopt_window(self):
        self.app.find(type="FpWindow")
        self.window = self.app.focus_window("Flamepath$")
        self.look()

    def look(self):
        """Aims at a dialog or a menu while there is one."""
        self.app.rest()
        screen = self.app.screen()
        dialogs = [window for window in screen.children if window.type != "FpWindow"]
        if dialogs and self.random.random() < 0.6:
            self.ask("close-dialogs")
            self.adopt_window()
            return
        menus = [widget for widget in screen.walk() if widget.type == "GtkPopoverContent"]
        scope = (menus or dialogs or screen.children)[0]
        widgets = [w for w in scope.walk() if w.sensitive]
        self.controls = [w for w in widgets if w.type.endswith(CONTROLS)] or [scope]
        self.canvases = [w for w in widgets if w.type in CANVASES] or [scope]
        self.handles = [w for w in widgets if w.type == "GtkPanedHandle"]

    def point(self, widgets):
        x, y = self.random.choice(widgets).at(self.random.random(), self.random.random())
        return max(x, 0), max(y, 0)

    def spot(self):
        x, y = self.point(self.canvases)
        return x, max(y, 60)

    def press_control(self):
        # By type first, or a thousand frames would hide the few buttons.
        kind = self.random.choice(sorted({widget.type for widget in self.controls}))
        self.send("mousemove", *self.point([w for w in self.controls if w.type == kind]), "click", 1)
        self.look()

    def click(self):
        button, count = self.random.choice([(1, 1), (1, 1), (1, 2), (3, 1)])
        self.send("mousemove", *self.spot(), "click", "--repeat", count, "--delay", 1, button)
        if button == 3:
            self.look()

    def drag(self):
        on_handle = self.handles and self.random.random() < 0.2
        button = self.random.choice([1, 1, 1, 2])
        start = self.point(self.handles) if on_handle else self.spot()
        self.send("mousemove", start[0], max(start[1], 60), "mousedown", button, "mousemove", *self.spot())
        if self.random.random() < 0.2:
            self.random.choice([self.key, self.page, self.action])()
        self.send("mousemove", *self.spot(), "mouseup", button)

    def wheel(self):
        held = self.random.choice(["ctrl", "ctrl", "shift", "super"])
        turn = ["--repeat", self.random.randint(1, 8), "--delay", 1, self.random.randint(4, 7)]
        self.send("mousemove", *self.spot(), "keydown", held, "click", *turn, "keyup", held)

    def key(self):
        self.send("key", "--delay", 1, self.random.choice(KEYS))

    def text(self):
        self.send("type", "--delay", 1, "--", self.random.choice(TEXTS))

    def page(self):
        self.ask("page", self.random.choice(PAGES))
        if self.random.random() < 0.7:
            self.look()

    def action(self):
        self.ask("answer", self.random.choice(self.recordings))
        self.ask("do", self.random.choice(ACTIONS))

    def resize(self):
        size = [self.random.randint(480, side) for side in WINDOW]
        self.send("windowmove", self.window, 0, 0, "windowsize", self.window, *size)
        self.look()

    def open(self):
        """Every recording gets a turn before any gets a second."""
        if not self.upcoming:
            self.upcoming = self.random.sample(self.recordings, len(self.recordings))
        self.ask("open", self.upcoming.pop())

    def interrupt_load(self):
        self.ask("open", self.random.choice(self.recordings[:3]))
        time.sleep(self.random.choice([0, 0.01, 0.1]))
        if self.random.random() < 0.3:
            self.ask("replace-window")
            self.adopt_window()
        else:
            self.ask("do", self.random.choice(INTERRUPTIONS))
        self.open()

    def play(self):
        weights = {
            self.key: 60, self.press_control: 40, self.click: 30, self.drag: 16, self.wheel: 14,
            self.page: 14, self.action: 12, self.text: 5, self.resize: 3, self.open: 3,
            self.interrupt_load: 3,
        }  # fmt: skip
        for move in self.random.choices(list(weights), list(weights.values()), k=N_ACTIONS):
            move()


class WaitingPlayer(Player):
    def send(self, *words):
        if words[0] == "mousemove":
            self.app.hover(words[1:3])
        super().send(*words)
        self.app.rest()
        if words[0] in ("key", "type") and self.app.screen().all(type="GtkText", focused=True):
            time.sleep(SEARCH_DELAY_SECONDS)
            self.app.rest()

    def ask(self, *words):
        super().ask(*words)
        self.app.rest()


class RandomInput(WindowTest):
    def test_racing_input(self):
        self.play(Player, RACING_LEAKS, animated=True)

    def test_waiting_input(self):
        self.play(WaitingPlayer, {"FP_IGNORE_TIME": "1"})

    def play(self, player_class, env, **options):
        chrome = self.folder() / "chrome.json"
        chrome.write_text(CHROME)
        app = self.start(PIPELINE, size=SCREEN, keep_size=True, env={"FP_RANDOM_INPUT": "1", **env}, **options)
        app.resize(*WINDOW)
        app.ask("answer", PIPELINE)
        app.ask("save-as", self.folder() / "exported")
        app.frame("main")
        player = player_class(app, [*RECORDINGS, chrome])
        try:
            player.play()
            # It still works.
            app.ask("close-dialogs")
            app.ask("replace-window")
            app.ask("open", PIPELINE)
            app.frame("back_off")
        except BaseException:
            print(f"Seed {SEED} ended with:", *player.log, sep="\n", file=sys.stderr)
            raise
