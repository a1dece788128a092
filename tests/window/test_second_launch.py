"""A second launch hands its arguments to the first, over a session bus of the test's own."""

import shutil
import subprocess

from harness import PIPELINE, WindowTest

# With no services to start, so that nothing outlives the test.
BUS = """<busconfig><type>session</type><listen>unix:tmpdir={folder}</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


class SecondLaunch(WindowTest):
    def setUp(self):
        folder = self.folder()
        (folder / "bus.conf").write_text(BUS.format(folder=folder))
        # The session lasts until its input ends.
        script = 'echo "$DBUS_SESSION_BUS_ADDRESS"; exec cat'
        session = subprocess.Popen(
            ["dbus-run-session", f"--config-file={folder}/bus.conf", "--", "sh", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(session.communicate)
        address = session.stdout.readline().strip()
        self.app = self.start(env={"DBUS_SESSION_BUS_ADDRESS": address, "ADW_DISABLE_PORTAL": "1"})

    def test_relative_paths_and_options(self):
        here = self.folder()
        for name in ("run-12:30", "before"):
            shutil.copytree(PIPELINE / "trace/ust", here / name)
        (here / "binaries").symlink_to(PIPELINE / "sysroot")
        self.app.launch_again("--sysroot=binaries", "run-12:30", "--baseline", "before", cwd=here)
        self.app.find("Baseline: “before”")
        self.app.frame("back_off")
        self.app.launch_again()
        self.app.rest()
        titles = sorted(window.text for window in self.app.screen().all(type="FpWindow"))
        self.assertEqual(titles, ["Flamepath", "Flamepath", "run-12:30 – Flamepath"])

    def test_an_option_without_a_trace_is_refused(self):
        with self.assertRaises(subprocess.CalledProcessError) as refusal:
            self.app.launch_again("--baseline", PIPELINE, stderr=subprocess.PIPE)
        self.assertIn(b"--baseline", refusal.exception.stderr)
        self.assertEqual(len(self.app.screen().all(type="FpWindow")), 1)
