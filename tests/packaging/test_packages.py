"""The Debian packaging and the Flatpak manifest keep up with the build."""

import json
import os
import re
import shutil
import subprocess
import unittest

from command_line import ROOT

APP_ID = os.environ["FP_APP_ID"]
MANIFEST = ROOT / f"flatpak/{APP_ID}.json"

# From the lists of elements in gnome-build-meta and freedesktop-sdk.
IN_GNOME_RUNTIME = {
    *("cairo-pdf", "cairo-png", "cairo-svg", "gio-2.0", "gio-unix-2.0", "gtk4", "gtksourceview-5"),
    *("libadwaita-1", "libarchive", "libdw", "libelf", "libseccomp", "libzstd", "m", "pangocairo", "zlib"),
}


def list_libraries():
    text = "".join(path.read_text() for path in (ROOT / "src").rglob("meson.build"))
    return set(re.findall(r"\b(?:dependency|find_library)\('([^']+)'", text))


class FlatpakTest(unittest.TestCase):
    def setUp(self):
        self.manifest = json.loads(MANIFEST.read_text())
        *self.libraries, self.program = self.manifest["modules"]

    def test_id(self):
        self.assertEqual(self.manifest["id"], APP_ID)

    def test_bundles_what_the_runtime_lacks(self):
        self.assertEqual({module["name"] for module in self.libraries}, list_libraries() - IN_GNOME_RUNTIME)

    def test_sources_are_pinned(self):
        for module in self.libraries:
            self.assertRegex(module["sources"][0]["url"], "^https://")
            self.assertRegex(module["sources"][0]["sha256"], "^[0-9a-f]{64}$")

    def test_options_exist(self):
        for option in self.program["config-opts"]:
            self.assertIn(f"option('{option[2:].split('=')[0]}'", (ROOT / "meson_options.txt").read_text())

    def test_each_permission_is_explained(self):
        explained = re.findall(r"`(--(?:socket|share|device|filesystem|talk-name)=[^`]+)`",
                               "".join(re.findall(r"(?m)^\|.*", (ROOT / "docs/installing.md").read_text())))
        self.assertCountEqual(self.manifest["finish-args"], explained)

    @unittest.skipUnless(shutil.which("flatpak-builder"), "needs flatpak-builder")
    def test_flatpak_builder_knows_every_key(self):
        # An unknown key is only a warning.
        done = subprocess.run(["flatpak-builder", "--show-manifest", MANIFEST],
                              capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        self.assertEqual(len(json.loads(done.stdout)["modules"]), len(self.manifest["modules"]))


class DebianTest(unittest.TestCase):
    def test_version(self):
        self.assertRegex((ROOT / "debian/changelog").read_text(),
                         rf"^flamepath \({re.escape(os.environ['FP_VERSION'])}-")

    def test_build_depends(self):
        section = (ROOT / "scripts/packages").read_text().split("[build]\n")[1].split("\n\n")[0]
        field = re.search(r"^Build-Depends:\n((?: .*\n)+)", (ROOT / "debian/control").read_text(), re.MULTILINE)
        taken_for_granted = {"gcc", "libc6-dev"}
        self.assertLessEqual(set(section.split()) - taken_for_granted, set(re.findall(r"(?m)^ ([^ ,]+)", field[1])))

    def test_examples_hold_no_program(self):
        files = [path for path in (ROOT / "data/examples").rglob("*") if path.is_file()]
        self.assertTrue(files)
        self.assertEqual([path for path in files if path.read_bytes().startswith(b"\x7fELF")], [])
