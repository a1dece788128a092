"""`record`, for real in user space. The kernel's commands are only printed."""

import os
import shlex
import shutil
import signal
import subprocess
import time
import unittest
from unittest import mock

from command_line import CommandLineTest

PROGRAM = r"""
#include <stdio.h>
#include <unistd.h>
__attribute__((noinline)) void spin(void) { for (volatile int i = 0; i < 20000000; i++); }
int main(int argc, char **argv) {
  for (int i = 0; i < 7; i++) spin();
  puts("ready");
  fflush(stdout);
  while (argc > 1) { spin(); usleep(10000); }
  return 0;
}
"""


def can_sample():
    command = ["perf", "stat", "-e", "cpu-clock:u", "true"]
    return shutil.which("perf") and subprocess.run(command, capture_output=True).returncode == 0


def list_sessions():
    return subprocess.run(["lttng", "--no-sessiond", "list"], capture_output=True, text=True)


class Record(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "my trace"
        self.program = self.scratch / "type=spinner"
        subprocess.run(["cc", "-g", "-finstrument-functions", "-x", "c", "-", "-o", self.program],
                       input=PROGRAM, text=True, check=True)
        patch = mock.patch.dict(os.environ, LTTNG_HOME=str(self.scratch))
        patch.start()
        self.addCleanup(patch.stop)

    def calls(self):
        return {row["name"]: row["calls"] for row in self.json("functions", self.folder)["functions"]}

    def test_names_outlive_the_program(self):
        done = self.run_cli("record", "-o", self.folder, "--", self.program)
        self.assertEqual(done.stdout, "ready\n")
        self.program.unlink()
        self.assertEqual(self.calls(), {"main": 1, "spin": 7})

    def test_interruption_keeps_the_trace_and_ends_the_session(self):
        # With a daemon that outlives the recorder, a session left behind would show.
        if list_sessions().returncode != 0:
            daemon = subprocess.Popen(["lttng-sessiond", "--quiet", "--no-kernel"])
            self.addCleanup(daemon.wait)
            self.addCleanup(daemon.terminate)
            while list_sessions().returncode != 0 and daemon.poll() is None:
                time.sleep(0.05)
        command = [os.environ["FP_CLI"], "record", "-o", self.folder, self.program, "--forever"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
            recorder.stdout.readline()
            recorder.send_signal(signal.SIGINT)
            self.assertEqual(recorder.wait(timeout=120), 0)
        self.assertGreaterEqual(self.calls()["spin"], 7)
        sessions = list_sessions()
        self.assertEqual(sessions.returncode, 0)
        self.assertNotIn(f"flamepath-{recorder.pid}", sessions.stdout)

    def test_perf_is_suggested(self):
        self.assertIn("--perf", self.run_cli("record", "-o", self.folder, "--", "true").stderr)

    @unittest.skipUnless(can_sample(), "perf cannot sample here")
    def test_perf(self):
        self.run_cli("record", "--perf", "-o", self.folder, "--", self.program)
        self.program.unlink()
        self.assertEqual(self.json("functions", self.folder)["functions"][0]["name"], "spin")
        self.assertTrue(list(self.folder.glob("sysroot/**/libc.so*")))

    def test_dry_run(self):
        def commands(*args):
            text = self.run_cli("record", "--dry-run", "-o", self.folder, *args).stdout
            return [shlex.split(line, comments=True) for line in text.splitlines()]

        lttng = commands("--kernel", "--", "shop", "$(a) 'b'")
        self.assertIn(f"--output={self.folder}/trace", lttng[1])
        self.assertTrue(any("--syscall" in command for command in lttng))
        self.assertIn("irq_softirq_raise", str(lttng))
        self.assertIn("irq:softirq_raise", str(commands("--perf", "--kernel", "--", "shop")))
        self.assertEqual(lttng[-2][-2:], ["shop", "$(a) 'b'"])
        self.assertIn("destroy", lttng[-1])
        (perf,) = commands("--perf", "--call-graph", "dwarf", "--pid", 1, "--duration", "500ms")
        self.assertIn("dwarf", perf)
        self.assertEqual(perf[-5:], ["-p", "1", "--", "sleep", "0.5"])
        self.assertFalse(self.folder.exists())

    def test_refusals(self):
        self.assertIn("-o", self.run_cli("record", "--", "true", status=2).stderr)
        self.assertIn("--all", self.run_cli("record", "-o", self.folder, status=2).stderr)
        self.assertIn("not empty", self.run_cli("record", "-o", self.scratch, "true", status=1).stderr)
        self.assertIn("no program", self.run_cli("record", "-o", self.folder, "./nil", status=1).stderr)
