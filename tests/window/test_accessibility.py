"""What a screen reader gets, over a real AT-SPI bus, and what the keyboard alone can do."""

import functools
import os
import re
import signal
import subprocess
import tempfile
import unittest

import gi
from harness import PIPELINE, ROOT, TIMEOUT, WindowTest

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

RPC = ROOT / "data/examples/rpc"
CONTROLS = {
    int(getattr(Atspi.Role, name))
    for name in """CHECK_BOX CHECK_MENU_ITEM COMBO_BOX ENTRY MENU_ITEM PAGE_TAB PROGRESS_BAR
    PUSH_BUTTON RADIO_BUTTON RADIO_MENU_ITEM SLIDER SPIN_BUTTON TEXT TOGGLE_BUTTON""".split()
}
ACCESSIBLE = "org.a11y.atspi.Accessible"
MOST_TAB_STOPS = 90
BUS = {}


def setUpModule():
    """A session bus of its own, which starts the accessibility bus in a folder of its own."""
    folder = unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="flamepath-bus-"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS"):
        os.environ.pop(name, None)
    os.environ.update(XDG_RUNTIME_DIR=folder, GSETTINGS_BACKEND="memory")
    command = ["dbus-daemon", "--session", "--print-address"]
    daemon = unittest.enterModuleContext(
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
    )
    unittest.addModuleCleanup(os.killpg, daemon.pid, signal.SIGTERM)
    BUS["DBUS_SESSION_BUS_ADDRESS"] = daemon.stdout.readline().decode().strip()
    flags = Gio.DBusConnectionFlags
    flags = flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
    connect = functools.partial(
        Gio.DBusConnection.new_for_address_sync, flags=flags, observer=None, cancellable=None
    )
    session = connect(BUS["DBUS_SESSION_BUS_ADDRESS"])
    launcher = ("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus")
    [[address]] = ask(session, [(*launcher, "GetAddress", None)])
    Node.bus = connect(address)


def ask(bus, calls):
    """Makes all the calls at once, since a window has a thousand objects."""
    results = {}

    def keep(_, result, index):
        results[index] = result

    for index, call in enumerate(calls):
        bus.call(*call, None, Gio.DBusCallFlags.NONE, TIMEOUT * 1000, None, keep, index)
    while len(results) < len(calls):
        GLib.MainContext.default().iteration(True)
    return [bus.call_finish(results[index]).unpack() for index in range(len(calls))]


class Node:
    """An accessible object, as it was at one moment."""

    bus = None

    def __init__(self, address, parent=None):
        self.address = address
        self.parent = parent
        self.children = []

    def calls(self):
        get_all = ("org.freedesktop.DBus.Properties", "GetAll", GLib.Variant("(s)", [ACCESSIBLE]))
        methods = [(ACCESSIBLE, name, None) for name in ("GetRole", "GetState", "GetChildren")]
        return [(*self.address, *method) for method in (get_all, *methods)]

    def fill(self, properties, role, states, children):
        self.name = properties["Name"]
        self.description = properties["Description"]
        self.role = role
        self.checked = bool(states[0] >> Atspi.StateType.CHECKED & 1)
        self.children = [Node(child, self) for child in children]

    def has_name(self):
        """Where there is no name, GTK 4.8 gives that of the widget's class."""
        return bool(self.name.strip()) and not re.fullmatch(r"(Gtk|Adw|Fp)[A-Z]\w+", self.name)

    def has_label(self):
        """GTK 4.18 names a menu item only by the text of the label that it points to."""
        [[relations]] = ask(self.bus, [(*self.address, ACCESSIBLE, "GetRelationSet", None)])
        labels = dict(relations).get(int(Atspi.RelationType.LABELLED_BY), [])
        get_text = ("org.a11y.atspi.Text", "GetText", GLib.Variant("(ii)", [0, -1]))
        try:
            texts = ask(self.bus, [(*label, *get_text) for label in labels])
        except GLib.Error:  # it points to something that has no text
            return False
        return any(text.strip() for [text] in texts)

    def path(self):
        above = self.parent.path() if self.parent else ""
        return f"{above}/{self.name or self.role}"


def read_tree():
    """Returns nothing if a widget went while it was being read."""
    root = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
    [[applications]] = ask(Node.bus, [(*root, ACCESSIBLE, "GetChildren", None)])
    level = [Node(address) for address in applications]
    nodes = []
    while level:
        try:
            answers = ask(Node.bus, [call for node in level for call in node.calls()])
        except GLib.Error:
            return []
        for index, node in enumerate(level):
            node.fill(*(answer[0] for answer in answers[4 * index : 4 * index + 4]))
        nodes += level
        level = [child for node in level for child in node.children]
    return nodes


class Accessible(WindowTest):
    def open(self, *paths, env=None):
        env = {**BUS, "GTK_A11Y": "atspi", "ADW_DISABLE_PORTAL": "1", **(env or {})}
        self.app = self.start(*paths, env=env)
        return self.app

    def hear(self, name, description=""):
        def look():
            self.heard = read_tree()
            named = (node for node in self.heard if node.name == name)
            return next((node for node in named if re.search(description, node.description)), None)

        return self.app.wait(look, f"{name}: {description}")

    def check_names(self, landmark):
        self.hear(landmark)
        controls = [node for node in self.heard if node.role in CONTROLS]
        self.assertTrue(controls)
        unnamed = {node.path() for node in controls if not (node.has_name() or node.has_label())}
        # libadwaita 1.2 names none of its own controls in the window of shortcuts, nor a toast's cross.
        theirs = re.compile("/AdwLeaflet/|/AdwToastWidget/GtkImage$")
        self.assertFalse({path[-100:] for path in unnamed if not theirs.search(path)})

    def focus(self):
        found = self.app.screen().all(focused=True)
        return found[-1] if found else None

    def press(self, key):
        """Presses a key that moves the focus, and returns where that went."""

        def moved():
            now = self.focus()
            return now and (now.type, now.name, now.bounds) != before and now

        before = (focus.type, focus.name, focus.bounds) if (focus := self.focus()) else None
        self.app.key(key)
        return self.app.wait(moved, f"{key} to move the focus from {before}")

    def tab_to(self, key="Tab", **wanted):
        """Returns the stops on the way."""
        stops = []
        while len(stops) < MOST_TAB_STOPS:
            stops.append(self.press(key))
            if all(getattr(stops[-1], field) == value for field, value in wanted.items()):
                return stops
        self.fail(f"{key} does not reach {wanted}: {[stop.name or stop.type for stop in stops]}")

    def check_page(self, landmark, *canvases):
        """All is named, and Tab goes round the window in either direction."""
        self.check_names(landmark)
        self.app.find(focused=True)
        self.tab_to("Tab", type="FpOverview")
        stops = self.tab_to("shift+Tab", type="FpOverview")
        self.assertLessEqual(set(canvases), {stop.type for stop in stops})


class Pages(Accessible):
    def setUp(self):
        self.open(PIPELINE).frame("main")

    def test_flame_graph(self):
        self.app.key("Down", "Down", "Down")
        self.hear("Flame graph", r"^main\b.*1\.80")
        self.hear("Time by thread state", "Waiting on a thread")
        self.check_page("Flame graph", "FpFlameCanvas")
        self.app.key("plus")
        self.hear("Time Range", "selected")

    def test_search_comparison_and_editor(self):
        app = self.app
        app.key("ctrl+f")
        app.find(type="GtkText", focused=True, within="FpSearchBar")
        app.type("wait")
        app.find("Next Match")
        app.drag(*(app.find(type="FpOverview").at(x) for x in (0.2, 0.5)))
        for item in ("Main Menu", "Compare With", "Selected Range"):
            app.click(item)
        app.key("ctrl+e")
        app.click("Add Event Type")
        app.find("Formula", focused=True)
        app.type("cpu + 1 time ")
        self.check_page("Formula", "FpFlameCanvas", "GtkTextView")

    def test_timeline(self):
        app = self.app
        app.key("alt+2")
        app.find(type="box", text="run_job")
        app.key("Down", "Down", "Down", "Right")
        self.hear("Time graph", r"pipeline \(199\)")
        self.tab_to(id="events_toggle")
        app.key("space")
        app.find(re.compile("^sched_"), within="FpEventsPane")
        self.check_page("Time graph", "FpTimeView")

    def test_functions(self):
        app = self.app
        app.key("alt+3")
        app.find("wait_for_batch", focused=True)
        app.key("Down", "Down")
        app.find(id="function_name", text="hash_candidate")
        self.check_page("Function")
        for tab, landmark in (("Graphs", "Flame graph"), ("Source", "Source")):
            app.click(app.find(tab, within="GtkStackSwitcher"))
            self.check_page(landmark)
        app.click(app.find("Durations", within="GtkStackSwitcher"))
        self.hear("Histogram of Call Durations", "^12 calls")
        self.tab_to(type="FpHistogramView")
        app.key("Right")
        self.hear("Histogram of Call Durations", r"^\d calls? of")
        self.check_page("Histogram of Call Durations")

    def test_sorting(self):
        app = self.app
        app.key("alt+3")
        app.find("wait_for_batch", focused=True)
        app.key("Menu")
        app.find("Sort By")
        self.check_names("Sort By")
        app.key("Return")

        app.wait_gone("Sort By")

        def is_first():
            app.key("Home")
            return app.screen().all("back_off", focused=True)

        app.wait(is_first)

    def test_critical_path(self):
        self.app.key("alt+4")
        self.app.find("Largest Contributors")
        self.check_page("Largest Contributors", "FpFlameCanvas", "FpTimeView")
        self.app.click(self.app.find(type="FpThreadPicker"))
        self.app.find(type="GtkListView", within="FpThreadPicker")
        self.check_names("Largest Contributors")

    def test_thread_list(self):
        app = self.app
        self.tab_to(name="Process pipeline (199)")
        app.key("Down", "Down", "space")
        app.find("98 of 99")
        self.assertFalse(self.hear("Thread stage-a (203)").checked)
        app.key("o")
        app.find("1 of 99")
        self.assertTrue(self.hear("Thread stage-a (203)").checked)
        app.key("Home", "Left")
        app.wait_gone("Thread stage-a (203)")
        app.key("Right")
        app.find("Thread stage-a (203)")


class Elsewhere(Accessible):
    def test_clocks(self):
        app = self.open(RPC)
        app.frame("run_requests")
        app.key("alt+5")
        self.hear("Map of the hosts", "backend ↔ frontend")
        self.check_page("Inversions", "FpClockView")
        self.tab_to(type="FpClockView", name="Messages")
        app.key("plus")
        self.hear("Messages", "^Zoomed to 150")
        app.click(app.find(type="GtkMenuButton", within="FpHostTable"))
        app.find(type="GtkEntry", within="FpHostTable")
        self.check_names("Inversions")

    def test_welcome_and_shortcuts(self):
        app = self.open()
        self.check_names("Examples")
        app.key("ctrl+question")
        app.find("Open a folder")
        self.check_names("Examples")

    def test_range_dialog(self):
        app = self.open(PIPELINE)
        app.frame("main")
        app.click("More Ways to Open")
        app.click("Open Range…")
        app.find(re.compile("^Opens "), within="FpRangeDialog")
        self.check_names("Choose Another Trace…")

    def test_advice(self):
        folded = self.folder() / "stacks.folded"
        folded.write_text("main;work 3\nthis is no stack\n")
        app = self.open(folded)
        app.frame("work")
        app.key("alt+4")
        app.find("Copy Command", focused=True)
        self.check_names("Copy Command")
        app.click("Warnings")
        app.find(type="GtkListView", within="AdwWindow")
        self.check_names("Copy Command")
