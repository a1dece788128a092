"""Names stay text. Taken for markup, these would lose their tags or bring a fatal warning."""

import os
import re

from harness import WindowTest

# The raw bytes, and how they must look.
TAIL = b"<b>&\"_%s\x1b\xff"
SHOWN = "<b>&\"_%s␛�"
SWITCH = (
    b"%b-%d [000] d..2. %.6f: sched_switch: prev_comm=%b prev_pid=%d prev_prio=120 prev_state=S "
    b"==> next_comm=%b next_pid=%d next_prio=120\n"
)
WAKING = b"%b-%d [000] d..2. %.6f: sched_waking: comm=%b pid=%d prio=120 target_cpu=000\n"
MARK = b"%b-%d [000] ...1. %.6f: tracing_mark_write: %b\n"


def showing(prefix):
    return re.compile(re.escape(prefix + SHOWN))


def ftrace():
    """One thread makes a call, in which it waits for another."""
    a, b = (b"a" + TAIL, 7), (b"b" + TAIL, 8)
    lines = [
        b"# tracer: nop\n",
        SWITCH % (*b, 1.0, *b, *a),
        MARK % (*a, 1.1, b"B|7|call" + TAIL),
        MARK % (*a, 1.2, b"note" + TAIL),
        SWITCH % (*a, 1.3, *a, *b),
        WAKING % (*b, 1.7, *a),
        SWITCH % (*b, 1.75, *b, *a),
        MARK % (*a, 1.9, b"E|7"),
        b"nonsense" + TAIL + b"\n",
        SWITCH % (*a, 2.0, *a, *b),
    ]
    return b"".join(lines)


class StrangeNames(WindowTest):
    def write(self, prefix, content):
        folder = self.folder() / os.fsdecode(b"folder" + TAIL)
        folder.mkdir()
        path = folder / os.fsdecode(prefix.encode() + TAIL)
        path.write_bytes(content)
        return path

    def see(self, prefix, within, **wanted):
        """Also checks that nothing on screen shows a name in another way."""
        found = self.app.find(showing(prefix), within=within, **wanted)
        for widget in self.app.screen().walk():
            for text in (widget.text, widget.name, widget.description):
                self.assertNotRegex(text.replace(SHOWN, ""), "[\x1b␛]|%s", widget)
        return found

    def see_tooltip(self, prefix, point):
        self.app.hover(point)
        self.see(prefix, "GtkTooltipWindow")
        self.app.hover((0, 0))
        self.app.wait_gone(type="GtkTooltipWindow")

    def test_every_page_of_a_trace(self):
        path = self.write("file", ftrace())
        app = self.app = self.start(path)
        self.see("file", "", type="FpWindow")
        self.see("file", "FpThreadList")
        self.see("a", "FpThreadList")
        app.ask("do", "win.warnings")
        self.see("file", "AdwWindow")
        app.ask("close-dialogs")
        app.focus_window("Flamepath$")

        frame = self.see("call", "FpFlamePage", type="frame")
        self.see_tooltip("call", frame.at())
        app.click(frame, count=2)
        self.see("call", "FpDetails")
        self.see("call", "FpFlameBar")
        app.click(frame.at(), button=3)
        app.click(app.find(re.compile("^Focus"), within="GtkPopoverMenu"))
        self.see("call", "FpFilterChips")

        app.key("alt+2")
        box = self.see("call", "FpTimelinePage", type="box")
        self.see_tooltip("call", box.at())
        app.click(box)
        self.see("call", "FpTimelinePage", id="selection")
        app.click("Events")
        self.see("note", "FpEventsPane")

        app.key("alt+3")
        app.click(self.see("call", "FpFunctionList", type="GtkLabel"))
        for tab in ("Calls", "Graphs", "Durations", "Source"):
            app.click(app.find(tab, within="GtkStackSwitcher"))
            self.see("call", "FpFunctionsPage")

        app.key("alt+4")
        self.see("b", "FpPathPage", type="frame")
        self.see("b", "FpPathPanel")

        app.ask("answer", path)
        app.ask("do", "compare.file")
        self.see("file", "FpBaselineBar")
        app.key("alt+3")
        self.see("call", "FpChangeList")

        app.key("ctrl+shift+w")
        self.see("folder", "FpWelcome")
        self.see_tooltip("file", self.see("file", "FpWelcome", type="GtkLabel").at())

    def test_event_types_and_source_files(self):
        profile = b"event: Ir : long%b\nevents: Ir\nob=binary%b\nfl=source%b\nfn=f%b\n1 10\n" % ((TAIL,) * 4)
        app = self.app = self.start(self.write("profile", profile))
        self.see("long", "FpMetricPicker")
        app.click(self.see("f", "FpFlamePage", type="frame"))
        self.see("source", "FpDetails")
        app.key("alt+3")
        app.click(app.find("Source", within="GtkStackSwitcher"))
        self.see("source", "FpFunctionsPage")
        app.key("ctrl+e")
        self.see("long", "FpEventEditor")

    def test_hosts(self):
        script = b"# hostname : %b\napp 7 1.0: 1 cycles:\n\t10 main (/bin/app)\n\n"
        paths = [self.write(host, script % (host.encode() + TAIL)) for host in ("one", "two")]
        app = self.app = self.start(*paths)
        self.see("one", "", type="FpWindow")
        app.key("alt+5")
        self.see("two", "FpHostTable")

    def test_errors_and_toasts(self):
        app = self.app = self.start(self.write("bad", b"\0\1\2"))
        self.see("bad", "FpNotices")
        app.ask("open", self.write("file", b"main 1\n"))
        app.frame("main")
        app.ask("save-as", self.write("out", b""))
        app.ask("do", "export.folded")
        self.see("out", "AdwToastWidget")
