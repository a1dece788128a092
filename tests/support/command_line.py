"""Runs flamepath-cli for the tests. Meson names it in FP_CLI."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(os.environ["FP_SOURCE_ROOT"])
PIPELINE = ROOT / "data/examples/pipeline"


class CommandLineTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def run_cli(self, *args: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [os.environ["FP_CLI"], *map(str, args)]
        environment = {**os.environ, "XDG_CONFIG_HOME": str(self.scratch / "config")}
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json(self, *args: object) -> dict[str, Any]:
        return json.loads(self.run_cli(*args, "--format", "json").stdout)

    def folded(self, *args: object) -> dict[str, int]:
        lines = self.run_cli("flame", *args, "--format", "folded").stdout.splitlines()
        self.assertEqual(lines, sorted(lines, key=str.encode))
        return {stack: int(value) for stack, value in (line.rsplit(" ", 1) for line in lines)}
