"""scripts/check-layers, on the project and on small trees that each break one rule."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(os.environ["FP_SOURCE_ROOT"])


def check(root):
    command = [sys.executable, ROOT / "scripts/check-layers", root]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return result.returncode, result.stderr


def check_tree(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            path = Path(root, "src", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return check(root)


def including(path, header):
    return {path: f'#include "{header.removeprefix("analysis/")}"\n', header: ""}


def function(name, body):
    return f"void\nfp_{name} (void)\n{{\n  {body}\n}}\n"


class Layers(unittest.TestCase):
    def assert_passes(self, files):
        self.assertEqual(check_tree(files), (0, ""))

    def assert_refused(self, files, message):
        status, problems = check_tree(files)
        self.assertEqual(status, 1)
        self.assertIn(message, problems)

    def test_the_project_passes(self):
        self.assertEqual(check(ROOT), (0, ""))

    def test_includes_point_down(self):
        for upper, lower in [
            ("app", "app/pages/flame"),
            ("app/parts", "app/state"),
            ("widgets/flame", "widgets"),
            ("paint/flame", "paint"),
            ("paint", "analysis/model"),
            ("analysis/readers/perf", "analysis/readers/text"),
            ("analysis/model/builder", "analysis/model"),
        ]:
            with self.subTest(upper=upper, lower=lower):
                self.assert_passes(including(f"{upper}/a.c", f"{lower}/b.h"))
                self.assert_refused(
                    including(f"{lower}/a.c", f"{upper}/b.h"),
                    f"src/{lower}/a.c:1: {lower} may not use {upper}, which lies above it",
                )

    def test_pages_keep_apart(self):
        pane = "app/pages/flame/fp-flame-pane.h"
        self.assert_passes(including("app/pages/new/a.c", "app/pages/new/b.h"))
        self.assert_passes(including("app/pages/critical-path/a.c", pane))
        self.assert_refused(including("app/pages/new/a.c", pane), "which lies beside it")

    def test_includes_name_their_folder(self):
        self.assert_refused({"paint/a.c": '#include "../app/b.h"\n'}, "name the folder")
        self.assert_refused({"paint/a.c": '#include "f/b.h"\n', "paint/f/b.h": ""}, "name the folder")

    def test_gtk_stays_in_the_window(self):
        self.assert_passes({"widgets/a.c": "#include <gtk/gtk.h>\n"})
        self.assert_refused({"paint/a.c": "#include <gtk/gtk.h>\n"}, "paint may not use GTK")
        self.assert_refused(including("cli/a.c", "widgets/b.h"), "cli may not use GTK")

    def test_unknown_folder(self):
        self.assert_refused({"analysis/new/a.c": ""}, "not among the layers")
        self.assert_refused({}, "nothing to check")

    def test_crowded_folder(self):
        self.assert_passes({f"paint/{i}.{kind}": "" for i in range(20) for kind in "ch"})
        self.assert_refused({f"paint/{i}.c": "" for i in range(21)}, "src/paint: 21 C files")

    def test_circle_of_includes(self):
        files = {"paint/a.h": '#include "paint/b.h"\n', "paint/b.h": '#include "paint/a.h"\n'}
        self.assert_refused(files, "in a circle: src/paint/a.h src/paint/b.h")

    def test_circle_of_calls(self):
        files = {f"paint/{a}.c": function(a, f"fp_{b} ();") for a, b in ("ab", "bc", "ca")}
        self.assert_refused(files, "in a circle: src/paint/a.c src/paint/b.c src/paint/c.c")
        self.assert_passes({**files, "paint/c.c": function("c", 'puts ("fp_a"); /* fp_a () */')})

        parts = {name: '#include "paint/a-private.h"\n\n' + text for name, text in files.items()}
        parts["paint/a-private.h"] = ""
        self.assert_passes(parts)
        self.assert_refused({**parts, "paint/c.c": files["paint/c.c"]}, "in a circle")
