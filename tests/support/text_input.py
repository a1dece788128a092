"""For tests of the formats that are text, with an event or a stack a line."""

from decimal import Decimal
from pathlib import Path
from typing import Any

from command_line import ROOT, CommandLineTest

DATA = ROOT / "tests/data"


def parse_folded(text: str) -> dict[str, Decimal]:
    rows = (line.rsplit(" ", 1) for line in text.splitlines())
    return {stack: Decimal(value) for stack, value in rows}


class TextInputTest(CommandLineTest):
    def write(self, text: str, name: str = "input.txt") -> Path:
        path = self.scratch / name
        path.write_bytes(text.encode())
        return path

    def stacks(self, *args: object) -> dict[str, Decimal]:
        return parse_folded(self.run_cli("flame", *args, "--format", "folded").stdout)

    def warnings(self, path: Path) -> str:
        return "\n".join(self.json("info", path)["warnings"])

    def threads(self, path: Path) -> dict[int, str]:
        return {thread["tid"]: thread["name"] for thread in self.json("info", path)["threads"]}

    def segments(self, path: Path, tid: int, start: int, end: int) -> list[tuple[Any, ...]]:
        found = self.json("critical-path", path, "--thread", tid, "--from", start, "--to", end)
        return [(s["tid"], s["state"], s["start"], s["end"]) for s in found["segments"]]

    def check_cases(self, prefix: str) -> None:
        """Each case as it is, with Windows line ends, and without its last one. With carriage
        returns alone, it is refused."""
        expectations = sorted(DATA.glob(f"cases/{prefix}-*/expected*.folded"))
        self.assertTrue(expectations)
        for expected in expectations:
            text = next(expected.parent.glob("input.*")).read_text()
            metric = [f"--metric={suffix[1:]}" for suffix in expected.suffixes[:-1]]
            for variant in (text, "\ufeff" + text.replace("\n", "\r\n"), text.rstrip("\n")):
                with self.subTest(expected=expected, variant=variant):
                    got = self.stacks(self.write(variant), *metric)
                    self.assertEqual(got, parse_folded(expected.read_text()))
            refusal = self.run_cli("info", self.write(text.replace("\n", "\r")), status=1)
            self.assertIn("carriage returns", refusal.stderr)

    def check_phases(self, path: Path, phases: list[tuple[int, str, int, int]]) -> None:
        """`phases` are what the traced program logged. The first is its main thread's."""
        segments = self.segments(path, phases[0][0], phases[0][2], phases[-1][3])
        for tid, state, start, end in phases:
            states = {state, "interrupted"} if state == "running" else {state}
            found = sum(
                max(0, min(end, to) - max(start, since))
                for who, what, since, to in segments
                if who == tid and what in states
            )
            self.assertGreater(found / (end - start), 0.85, (tid, state))
