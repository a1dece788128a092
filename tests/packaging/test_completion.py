"""Types into a real bash, since readline splits the words and completes the file names."""

import os
import pty
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from command_line import ROOT, CommandLineTest

CLI, GUI = os.environ["FP_CLI"], os.environ["FP_GUI"]
TAB, INSERT_ALL, PRINT_LINE = "\t", "\x1b*", "\x14"


class CompletionTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        (self.scratch / "trace one").mkdir()
        (self.scratch / "trace one/perf.data").touch()
        (self.scratch / "names.nm").touch()
        (self.scratch / ".bashrc").write_text(
            f"source {shlex.quote(str(ROOT / 'data/completion/flamepath-cli'))}\n"
            """bind -x '"\\C-t": printf "<<%s>>" "$READLINE_LINE"; READLINE_LINE='\n"""
            "PS1='<<>>'\n"
        )
        self.terminal, other_end = pty.openpty()
        path = os.pathsep.join([str(Path(CLI).parent), str(Path(GUI or CLI).parent), os.defpath])
        bash = subprocess.Popen(
            ["bash", "--rcfile", ".bashrc", "-i"], cwd=self.scratch, start_new_session=True,
            env={**os.environ, "PATH": path, "HOME": str(self.scratch), "TERM": "dumb", "INPUTRC": os.devnull},
            stdin=other_end, stdout=other_end, stderr=other_end,
        )
        os.close(other_end)
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(bash.wait)
        self.addCleanup(bash.kill)
        self.read_until("<<(.*)>>")

    def read_until(self, pattern):
        seen = b""
        while not (match := re.search(pattern.encode(), seen)):
            seen += os.read(self.terminal, 4096)
        return match[1].decode()

    def complete(self, line, key=TAB):
        os.write(self.terminal, (line + key + PRINT_LINE).encode())
        return self.read_until("(?s)<<(flamepath[^<>]*)>>.*<<>>")

    def check(self, line, added):
        self.assertEqual(self.complete(line), line + added)

    def offers(self, line):
        return self.complete(line, INSERT_ALL)[len(line):].split()

    def test_commands(self):
        self.check("flamepath-cli cri", "tical-path ")
        self.check("flamepath-cli --v", "ersion ")
        self.assertEqual(self.offers("flamepath-cli "), [
            "critical-path", "event-types", "events", "flame", "functions", "info", "record", "sync", "timeline"])

    def test_options_are_those_of_the_command(self):
        self.check("flamepath-cli flame trace --inv", "ert ")
        self.check("flamepath-cli info trace --inv", "")
        self.check("flamepath-cli record --dr", "y-run ")
        self.check("flamepath-cli nonsense --f", "")

    def test_values(self):
        self.assertEqual(self.offers("flamepath-cli functions --format "), ["csv", "json", "text"])
        self.check("flamepath-cli flame -f fo", "lded ")
        self.check("flamepath-cli flame --group=p", "rocess ")
        self.assertEqual(self.offers("flamepath-cli flame --order="), ["name", "weight"])

    def test_files(self):
        self.check("flamepath-cli flame tr", r"ace\ one/")
        self.check(r"flamepath-cli flame --invert trace\ one/p", "erf.data ")
        self.check("flamepath-cli flame --symbols=n", "ames.nm ")
        self.check("flamepath-cli flame --format=json n", "ames.nm ")
        self.check("flamepath-cli flame -- n", "ames.nm ")

    def test_folders_only(self):
        self.check("flamepath-cli flame --sysroot t", r"race\ one/")
        self.check("flamepath-cli flame --sysroot n", "")

    def test_no_file_for_other_values(self):
        self.check("flamepath-cli flame --thread n", "")
        self.check("flamepath-cli flame --group na", "")

    def test_program_to_record(self):
        self.check("flamepath-cli record -o run -- sha256s", "um ")
        self.check("flamepath-cli record -o run -- cat n", "ames.nm ")
        self.check("flamepath-cli record -o run -- cat --dr", "")

    @unittest.skipUnless(GUI, "built without the window")
    def test_window(self):
        self.check("flamepath --v", "ersion ")
        self.check("flamepath tr", r"ace\ one/")
