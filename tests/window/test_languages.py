import json
import re

from harness import PIPELINE, ROOT, WindowTest

GERMAN = {"LC_ALL": "de_DE.UTF-8"}
FRENCH = {"LC_ALL": "fr_FR.UTF-8"}


class LanguagesTest(WindowTest):
    def test_words_and_numbers(self):
        path = self.folder() / "nameless.json"
        call = {"ph": "X", "name": "work", "pid": 1, "tid": 2, "ts": 0, "dur": 1480.5}
        path.write_text(json.dumps([call]))
        app = self.start(path, env=FRENCH)
        app.find("Chronologie")
        app.frame("sans nom (2)")
        app.click(app.frame("work"))
        app.find(re.compile(r"^1,48\sms"))
        app.find(re.compile(r"100\s%"))

    def test_a_typed_time(self):
        app = self.start(ROOT / "data/examples/rpc", env=GERMAN)
        app.frame("run_requests")
        app.click("Uhren")
        app.click("Versatz von backend festlegen")
        app.find(type="GtkText", focused=True, within="GtkPopover")
        app.key("ctrl+a")
        app.type("1.500 ms")
        app.find(type="GtkText", text="1.500 ms")
        app.find(id="set", sensitive=False)
        app.key("ctrl+a")
        app.type("-0,25 s")
        app.key("Return")
        app.find(re.compile(r"^−0,250000\ss$"))
        app.click("Versatz von backend festlegen")
        app.find(type="GtkText", text="-0,25 s")

    def test_a_formula_is_stored_alike(self):
        stored = []
        for env, add, formula in (
            ({}, ("Edit Event Types", "Add Event Type"), "0.25 time"),
            (GERMAN, ("Ereignistypen bearbeiten", "Ereignistyp hinzufügen"), "0,25 time"),
        ):
            app = self.start(PIPELINE, home=self.folder(), env=env)
            app.frame("main")
            for button in add:
                app.click(button)
            app.find(type="GtkTextView", focused=True)
            app.type(formula)
            app.find("= 0.25 * time")
            app.close()
            stored.append([path.read_bytes() for path in app.home.glob("*/flamepath/*")])
        self.assertIn(b"=0.25 time\n", b"".join(stored[0]))
        self.assertEqual(stored[1], stored[0])
