"""The files that a desktop reads, checked by its own tools in a private XDG tree."""

import lzma
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(os.environ["FP_SOURCE_ROOT"])
BUILT = Path(os.environ["FP_BUILT_DATA"])
APP_ID = "org.flamepath.Flamepath"
DESKTOP = BUILT / f"{APP_ID}.desktop"
METAINFO = BUILT / f"{APP_ID}.metainfo.xml"
CASES = ROOT / "tests/data/cases"
PIPELINE = ROOT / "data/examples/pipeline"


def run(*command, env=None):
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, f"{command}: {result.stdout}{result.stderr}"
    return result.stdout


class Validation(unittest.TestCase):
    def test_desktop_file(self):
        self.assertEqual(run("desktop-file-validate", DESKTOP), "")

    def test_appstream(self):
        run("appstreamcli", "validate", "--no-net", METAINFO)

    def test_appstream_matches_the_project(self):
        component = ElementTree.parse(METAINFO).getroot()
        self.assertEqual(component.findtext("launchable"), DESKTOP.name)
        self.assertEqual(component.find("releases/release").get("version"), os.environ["FP_VERSION"])
        images = [image.text for image in component.iter("image")]
        self.assertTrue(images)
        for url in images:
            self.assertTrue((ROOT / url[url.index("docs/") :]).is_file(), url)

    def test_schema(self):
        run("glib-compile-schemas", "--strict", "--dry-run", ROOT / "data")

    def test_icons(self):
        name = re.search("^Icon=(.*)", DESKTOP.read_text(), re.MULTILINE)[1]
        for suffix, size in [("", "128"), ("-symbolic", "16")]:
            icon = ElementTree.parse(ROOT / f"data/icons/{name}{suffix}.svg").getroot()
            self.assertEqual((icon.get("width"), icon.get("height")), (size, size))

    def test_gettext_finds_the_texts(self):
        for suffix, text in [
            ("desktop.in.in", "Trace Viewer"),
            ("metainfo.xml.in.in", "A flame graph of every thread"),
            ("mime.xml.in", "Callgrind profile"),
            ("gschema.xml", "Light or dark style"),
        ]:
            with self.subTest(suffix):
                source = ROOT / f"data/{APP_ID}.{suffix}"
                self.assertIn(f'msgid "{text}"', run("xgettext", "--from-code=UTF-8", "-o-", source))


class OpenWith(unittest.TestCase):
    """Flamepath is installed for the user, and so comes before the system's file manager."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        user, system = self.folder / "user", self.folder / "system"
        for tree in (user, system):
            (tree / "applications").mkdir(parents=True)
            (tree / "mime/packages").mkdir(parents=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "LC_ALL": "C.UTF-8",
            "HOME": scratch.name,
            "XDG_DATA_HOME": str(user),
            "XDG_DATA_DIRS": str(system),
            "XDG_CONFIG_DIRS": str(self.folder / "none"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GIO_USE_VFS": "local",
        }
        # In place of the window, a program that prints its arguments.
        self.entry = user / "applications" / DESKTOP.name
        self.entry.write_text(re.sub("(?m)^Exec=.*flamepath\"? ", "Exec=echo ", DESKTOP.read_text()))
        (system / "applications/files.desktop").write_text(
            "[Desktop Entry]\nType=Application\nName=Files\nExec=true %U\nMimeType=inode/directory;\n"
        )
        shutil.copy(BUILT / f"{APP_ID}.xml", user / "mime/packages")
        shutil.copy("/usr/share/mime/packages/freedesktop.org.xml", system / "mime/packages")
        for tree in (user, system):
            run("update-mime-database", tree / "mime", env={**self.env, "PKGSYSTEM_ENABLE_FSYNC": "0"})
            run("update-desktop-database", tree / "applications", env=self.env)

    def programs(self, path):
        """Those that GIO offers for a file, the default first."""
        info = run("gio", "info", "-a", "standard::content-type", path, env=self.env)
        kind = re.search(r"content-type: (\S+)", info)[1]
        return re.findall(r"\S+\.desktop", run("gio", "mime", kind, env=self.env))

    def test_folders_keep_their_default(self):
        programs = self.programs(PIPELINE)
        self.assertEqual(programs[0], "files.desktop")
        self.assertIn(DESKTOP.name, programs)
        self.assertEqual(run("gio", "launch", self.entry, PIPELINE, env=self.env), f"{PIPELINE}\n")

    def test_traces_are_claimed_and_other_files_are_not(self):
        for name, content, is_trace in [
            ("metadata", (PIPELINE / "trace/kernel/metadata").read_bytes(), True),
            ("renamed", lzma.decompress((ROOT / "tests/data/perf/perf.data.xz").read_bytes()), True),
            ("callgrind.out.12", (CASES / "cg-cycle/input.callgrind").read_bytes(), True),
            ("trace", b"# tracer: nop\n", True),
            ("out.folded", b"main;work 1\n", True),
            ("page.trace.json", b'{"traceEvents": []}', True),
            ("metadata", b"Name: a package\n", False),
            ("package.json", b'{"name": "a"}', False),
        ]:
            with self.subTest(name=name, is_trace=is_trace):
                (self.folder / name).write_bytes(content)
                self.assertEqual(DESKTOP.name in self.programs(self.folder / name), is_trace)
