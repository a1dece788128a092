"""Drives the real window with real input, on an X server of its own.

Widgets are found by what host.c reports: `type`, template `id`, `text`, accessible `name` and
`description`. A value is a string or a compiled pattern; a bare string is a text or a name.
"""

from __future__ import annotations

import json
import math
import os
import re
import select
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
PIPELINE = ROOT / "data/examples/pipeline"
TIMEOUT = 60
DOUBLE_CLICK_SECONDS = 0.45
HEADLESS = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "G_DEBUG": "fatal-warnings",
    "GDK_BACKEND": "x11",
    "GDK_DEBUG": "gl-disable",
    "GDK_DISABLE": "gl,vulkan",
    "GIO_USE_VFS": "local",
    "GSETTINGS_BACKEND": "memory",
    "GSK_RENDERER": "cairo",
    "GTK_A11Y": "test",
    "LC_ALL": "C.UTF-8",
}
# GTK's own file chooser, which leaks a file's details and the time of a recent file.
REAL_CHOOSER = {"FP_REAL_CHOOSER": "1", "LSAN_OPTIONS": "detect_leaks=0"}
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}

T = TypeVar("T")
Match = str | bool | re.Pattern[str]
Point = tuple[int, int]


def seconds(text: str) -> float:
    """The first duration in a text such as "400 ms selected"."""
    match = re.search(r"([\d.]+)\s(ns|µs|ms|s)\b", text)
    return float(match[1]) * SECONDS[match[2]] if match else float("nan")


@dataclass
class Widget:
    """A widget, or a flame graph's frame, as it was at one moment."""

    type: str
    bounds: list[int]
    id: str = ""
    text: str = ""
    name: str = ""
    description: str = ""
    sensitive: bool = True
    checked: bool = False
    focused: bool = False
    children: list[Widget] = field(default_factory=list, repr=False)

    @property
    def width(self) -> int:
        return self.bounds[2]

    def at(self, x: float = 0.5, y: float = 0.5) -> Point:
        left, top, width, height = self.bounds
        return round(left + x * width), round(top + y * height)

    def walk(self) -> Iterator[Widget]:
        for child in self.children:
            yield child
            yield from child.walk()

    def all(self, label: Match | None = None, **wanted: Match) -> list[Widget]:
        def fits(value: Any, match: Match) -> bool:
            return bool(match.search(value)) if isinstance(match, re.Pattern) else value == match

        return [
            widget
            for widget in self.walk()
            if (label is None or fits(widget.text, label) or fits(widget.name, label))
            and all(fits(getattr(widget, key), match) for key, match in wanted.items())
        ]

    def texts(self) -> list[str]:
        return [widget.text for widget in self.walk() if widget.text]


class App:
    """One run of the application. Pass the `home` of an earlier run to keep its settings. The
    window fills a screen of that `size`, unless it is to `keep_size`. It is `animated` with GTK's
    default settings, and otherwise nothing slides or blinks."""

    def __init__(
        self,
        *paths: Path | str,
        size: Point = (1280, 800),
        home: Path | None = None,
        env: dict[str, str] | None = None,
        keep_size: bool = False,
        animated: bool = False,
    ) -> None:
        self._animated = animated
        self._last_click = (0.0, (0, 0))
        self._scratch = tempfile.TemporaryDirectory(prefix="flamepath-window-")
        self.home = home or Path(self._scratch.name)
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r"]
            + ["-screen", "0", f"{size[0]}x{size[1]}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._env = {
            **os.environ,
            **HEADLESS,
            **{f"XDG_{k}_HOME": str(self.home / k.lower()) for k in ("CONFIG", "DATA", "STATE")},
            "XDG_CACHE_HOME": str(self.home / "cache"),
            "XDG_RUNTIME_DIR": self._scratch.name,
            "DISPLAY": ":" + self._read_line(self._server).strip(),
            **({"FP_ANIMATIONS": "1"} if animated else {}),
            **(env or {}),
        }
        self._host = subprocess.Popen(
            [self._env["FP_WINDOW_HOST"], *map(str, paths)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._env,
        )
        try:
            self.find(type="FpWindow")
            self._window = self.focus_window("Flamepath$")
            if not keep_size:
                self.resize(*size)
        except BaseException:
            self._stop()
            raise

    @property
    def pid(self) -> int:
        return self._host.pid

    @staticmethod
    def _read_line(process: subprocess.Popen[bytes]) -> str:
        assert process.stdout
        ready, _, _ = select.select([process.stdout], [], [], TIMEOUT)
        line = process.stdout.readline() if ready else b""
        assert line, f"{process.args!r} does not answer; its status is {process.poll()}"
        return line.decode()

    def _stop(self) -> None:
        for process in (self._host, self._server):
            with process:
                process.terminate()
        self._scratch.cleanup()

    def close(self) -> None:
        """Quits, and fails if the application warned, crashed or leaked."""
        if self._server.returncode is not None:
            return
        try:
            self._host.communicate(timeout=TIMEOUT)
            assert self._host.returncode == 0, f"exit status {self._host.returncode}"
        finally:
            self._stop()

    def ask(self, command: str, argument: Path | str = "") -> Any:
        """Runs one of host.c's commands."""
        assert self._host.stdin
        self._host.stdin.write(os.fsencode(f"{command} {argument}\n"))
        self._host.stdin.flush()
        return json.loads(self._read_line(self._host), object_hook=lambda d: Widget(**d))

    def rest(self) -> None:
        """Waits until the input so far, the jobs that it started and the layout are done."""
        self.ask("rest")

    def screen(self) -> Widget:
        return Widget("screen", [0, 0, 0, 0], children=self.ask("screen"))

    def wait(self, condition: Callable[[], T], what: str = "a condition") -> T:
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"waited for {what}, and saw {self.screen().texts()}")
            time.sleep(0.05)
        return result

    def find(self, label: Match | None = None, within: str = "", **wanted: Match) -> Widget:
        """Waits for a widget to be there and at rest. `within` is an ancestor's type."""

        def look() -> list[Widget]:
            before = self.screen() if self._animated else None
            self.rest()
            screen = self.screen()
            if before and before != screen:
                return []
            scopes = screen.all(type=within) if within else [screen]
            return [widget for scope in scopes for widget in scope.all(label, **wanted)]

        return self.wait(look, f"{label or ''} {wanted}")[0]

    def wait_gone(self, label: Match | None = None, **wanted: Match) -> None:
        self.wait(lambda: not self.screen().all(label, **wanted), f"no {label or ''} {wanted}")

    def frame(self, name: str) -> Widget:
        return self.find(type="frame", text=name)

    def xdotool(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self._env, text=True, timeout=TIMEOUT)

    def focus_window(self, title: str) -> str:
        """With no window manager, a dialog gets the keys only when it is given them."""
        window = self.xdotool("search", "--sync", "--onlyvisible", "--name", title).split()[0]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def resize(self, width: int, height: int) -> None:
        self.xdotool("windowmove", self._window, 0, 0, "windowsize", self._window, width, height)
        self.wait(lambda: abs(self.find(type="FpWindow").width - width) <= 24, "the new size")

    def launch_again(self, *arguments: Path | str, **options: Any) -> None:
        """Starts the program a second time on the same desktop, and waits for it to end."""
        command = [self._env["FP_WINDOW_HOST"], *arguments]
        subprocess.run(command, env=self._env, check=True, timeout=TIMEOUT, **options)

    def _approach(self, target: Widget | Point | str) -> Point:
        """Puts the pointer next to the target, and lets the window see it, as it would a hand's.

        A tooltip comes up whenever a test is slow. It is a window of its own, which would take a
        click that came with a jump of the pointer, and the motion that hides it starts no other."""
        if isinstance(target, str):
            target = self.find(target, sensitive=True)
        x, y = target.at() if isinstance(target, Widget) else target
        self.xdotool("mousemove", x + 1, y)
        self.rest()
        return x, y

    def hover(self, target: Widget | Point | str) -> None:
        self.xdotool("mousemove", *self._approach(target))

    def click(self, target: Widget | Point | str, button: int = 1, count: int = 1) -> None:
        point = self._approach(target)
        # Two clicks in quick succession would be a double-click. GTK's time for that runs from when
        # it handles the first.
        when, where = self._last_click
        if math.dist(point, where) < 10:
            time.sleep(max(0, when + DOUBLE_CLICK_SECONDS - time.monotonic()))
        self.xdotool("mousemove", *point, "click", "--repeat", count, "--delay", 1, button)
        self.rest()
        self._last_click = (time.monotonic(), point)

    def drag(self, start: Point, end: Point) -> None:
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        self.xdotool("mousemove", *self._approach(start), "mousedown", 1, "mousemove", *middle)
        self.xdotool("mousemove", *end, "mouseup", 1)
        self.rest()

    def key(self, *keys: str) -> None:
        for key in keys:
            self.xdotool("key", key)
            self.rest()

    def type(self, text: str) -> None:
        self.xdotool("type", "--", text)
        self.rest()

    def choose(self, title: str, path: Path) -> None:
        """Answers the file chooser with that title."""
        if "FP_REAL_CHOOSER" not in self._env:
            self.wait(lambda: re.search(title, self.ask("question")), f"the question {title}")
            self.ask("reply", path)
            self.rest()
            return
        self.focus_window(title)
        self.key("ctrl+l")
        self.find(type="GtkText", focused=True, within="GtkFileChooserWidget")
        self.ask("choose", path)

        def accept() -> bool:
            time.sleep(0.3)
            self.ask("choose")
            return not self.screen().all(type="GtkFileChooserWidget")

        self.wait(accept, "the chooser to close")
        self.focus_window("Flamepath$")

    def screenshot(self, path: Path | str) -> None:
        """Waits for two equal pictures in a row, so that no animation is caught halfway."""
        shots: list[bytes] = []

        def settled() -> bool:
            command = ["import", "-silent", "-window", "root", "-strip", "png:-"]
            shots.append(subprocess.check_output(command, env=self._env, timeout=TIMEOUT))
            return shots[-2:-1] == shots[-1:] or len(shots) > 8

        self.wait(settled, "a still picture")
        Path(path).write_bytes(shots[-1])


class WindowTest(unittest.TestCase):
    def start(self, *paths: Path | str, **options: Any) -> App:
        app = App(*paths, **options)
        self.addCleanup(app.close)
        return app

    def folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="flamepath-test-")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)
