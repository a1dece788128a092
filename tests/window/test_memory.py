"""What a trace took is given back when it is closed, and the window outlives a lack of memory."""

import json
import os
import re
import resource
from pathlib import Path
from statistics import median

from harness import PIPELINE, WindowTest

PAGES = ["timeline", "functions", "critical-path", "clocks", "flame"]
# A leak of one label in each round is three times this.
MOST_BYTES_A_ROUND = 3000
# Only ASan counts live bytes exactly. malloc counts its own caches too, which swing by more.
HAS_EXACT_COUNT = b"__asan_init" in Path(os.environ["FP_WINDOW_HOST"]).read_bytes()


class Memory(WindowTest):
    def test_opening_and_closing(self):
        app = self.start(size=(800, 600))
        sizes = []
        for i in range(110):
            app.ask("open", PIPELINE)
            app.find(type="FpWindow", text="pipeline – Flamepath")
            app.ask("page", PAGES[i % len(PAGES)])
            app.rest()
            app.ask("do", "win.close-recording")
            app.find("Examples")
            sizes.append(app.ask("heap"))
        # Caches fill in the first rounds, and now and then later. A leak grows in every stretch.
        stretch = 2 * len(PAGES)
        growth = [(b - a) / stretch for a, b in zip(sizes[10:], sizes[10 + stretch :])]
        if HAS_EXACT_COUNT:
            self.assertLess(median(growth), MOST_BYTES_A_ROUND, sizes)
        self.assertLess(sizes[-1] - sizes[14], 1 << 20, sizes)

    def test_running_out_after_the_load(self):
        """One stack in 400 threads is quick to read, but makes 20,000,000 nodes by thread.

        Those take twice the headroom, in steps of 2 MB. The tree asks before each step and is
        stopped while 112 MiB are left, so the window's own allocations always have room.
        """
        if HAS_EXACT_COUNT:
            self.skipTest("A sanitizer cannot run under a limit on memory")
        frames = {i: {"name": "f", "parent": i - 1} if i > 1 else {"name": "f"} for i in range(1, 50_001)}
        samples = [{"pid": 1, "tid": tid, "ts": tid, "sf": 50_000, "weight": 1} for tid in range(400)]
        trace = self.folder() / "deep.json"
        trace.write_text(json.dumps({"traceEvents": [], "stackFrames": frames, "samples": samples}))
        app = self.start(PIPELINE)
        app.frame("main")
        app.rest()
        used = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{app.pid}/status").read_text())[1]) << 10
        limits = resource.prlimit(app.pid, resource.RLIMIT_DATA)
        resource.prlimit(app.pid, resource.RLIMIT_DATA, (used + (300 << 20), limits[1]))
        app.ask("open", trace)
        app.find(re.compile("^The trace does not fit in .* Record less"))
        resource.prlimit(app.pid, resource.RLIMIT_DATA, limits)
        app.ask("open", PIPELINE)
        app.frame("main")
