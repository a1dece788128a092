"""The manual pages list exactly the commands, options and values that --help does."""

import os
import re
import shutil
import subprocess
import unittest

from command_line import ROOT

CLI, GUI = os.environ["FP_CLI"], os.environ["FP_GUI"]


def get_help(*command):
    return subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout


def list_options(*command):
    return sorted(re.findall(r"^  ((?:-\w, )?--\S+)", get_help(*command), re.MULTILINE))


def read_section(page, title):
    source = (ROOT / f"data/man/{page}.1.in").read_text()
    plain = re.sub(r'\\f[BIR]|"|^\.BR? ', "", source.replace(r"\-", "-"), flags=re.MULTILINE)
    return plain.split(f".SH {title}\n")[1].split(".SH ")[0].replace(" ,  ", ", ")


def list_items(text):
    return dict(item.split("\n", 1) for item in text.split(".TP\n")[1:])


class ManualPagesTest(unittest.TestCase):
    maxDiff = None

    def test_commands(self):
        self.assertCountEqual(list_items(read_section("flamepath-cli", "COMMANDS")),
                              re.findall(r"^  (\S+)", get_help(CLI), re.MULTILINE))

    def test_options_of_each_command(self):
        commands = list_items(read_section("flamepath-cli", "COMMANDS"))
        groups = [group.split("\n", 1) for group in read_section("flamepath-cli", "OPTIONS").split(".SS ")[1:]]
        everything = {"All commands": commands, "All commands but record": commands.keys() - {"record"}}
        for command, description in commands.items():
            formats = description.partition("Formats: ")[2].rstrip(".\n").replace(", ", "|")
            documented = [
                option.replace("=FORMAT", f"={formats}")
                for heading, text in groups
                if command in everything.get(heading, heading.split(", "))
                for option in list_items(text)
            ]
            with self.subTest(command):
                self.assertEqual(sorted(documented), list_options(CLI, command))

    @unittest.skipUnless(GUI, "built without the window")
    def test_options_of_the_window(self):
        self.assertEqual(sorted(list_items(read_section("flamepath", "OPTIONS"))), list_options(GUI))

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_pages_are_well_formed(self):
        for page in ("flamepath", "flamepath-cli"):
            done = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8", ROOT / f"data/man/{page}.1.in"],
                                  capture_output=True, text=True, check=True)
            self.assertEqual(done.stderr, "")
