"""What a script could rely on in any release is still there. Run as a script, this prints the list
for a new release."""

import os
import re
import subprocess

from command_line import PIPELINE, ROOT, CommandLineTest

GUI = os.environ["FP_GUI"]
RPC = ROOT / "data/examples/rpc"
CYCLE = ROOT / "tests/data/cases/cg-cycle/input.callgrind"
JSON_CALLS = [
    ("info", PIPELINE),
    ("flame", PIPELINE),
    ("flame", CYCLE),
    ("flame", PIPELINE, "--baseline", PIPELINE),
    ("functions", PIPELINE),
    ("functions", CYCLE),
    ("functions", PIPELINE, "--baseline", PIPELINE),
    ("critical-path", PIPELINE, "--thread", "stage-c"),
    ("event-types", CYCLE, "--define", "X=Ir+Zz"),
    ("timeline", PIPELINE),
    ("sync", RPC),
    ("events", PIPELINE, "--limit", 50),
]
CSV_CALLS = [("functions", PIPELINE), ("functions", PIPELINE, "--baseline", PIPELINE)]
# The names of their members come from the trace.
OPEN_OBJECTS = ("fields", "args", "shares")
KEYWORDS = (".state", ".kind", ".quality", ".status", ".origin", ".analysis", ".analyses[]", ".decoders[]")
TYPES = {str: "string", bool: "boolean", int: "number", float: "number", dict: "object", list: "array"}


def list_members(value, path=""):
    if value is not None and path:
        yield f"{path} {TYPES[type(value)]}"
    if isinstance(value, str) and path.endswith(KEYWORDS):
        yield f"{path} is {value}"
    if isinstance(value, list):
        for item in value:
            yield from list_members(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(OPEN_OBJECTS):
        for name, member in value.items():
            yield from list_members(member, f"{path}.{name}")


class Released(CommandLineTest):
    def list_options(self, usage):
        for short, long, values in re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?:=(\S+))?", usage, re.MULTILINE):
            yield f"{long}=" if values else long
            yield from [f"{short} is {long}"] if short else []
            yield from [f"{long}={value}" for value in values.split("|")] if "|" in values else []

    def list_interface(self):
        for command in re.findall(r"^  (\S+)", self.run_cli("--help").stdout, re.MULTILINE):
            yield from (f"{command} option {option}" for option in self.list_options(self.run_cli(command, "--help").stdout))
        yield f"--version starts with {self.run_cli('--version').stdout.split()[0]}"
        if GUI:
            usage = subprocess.check_output([GUI, "--help"], text=True)
            yield from (f"window option {option}" for option in self.list_options(usage))
        for call in JSON_CALLS:
            yield from (f"{call[0]} json {member}" for member in list_members(self.json(*call)))
        for call in CSV_CALLS:
            columns = self.run_cli(*call, "--format", "csv").stdout.splitlines()[0].split(",")
            yield from (f"{call[0]} csv {index} {name}" for index, name in enumerate(columns, 1))

    def test_nothing_is_lost(self):
        releases = sorted((ROOT / "tests/data/released").iterdir())
        interface = set(self.list_interface())
        self.assertTrue(releases)
        for release in releases:
            wanted = {line for line in release.read_text().splitlines() if GUI or not line.startswith("window ")}
            with self.subTest(release.name):
                self.assertEqual(wanted - interface, set())


if __name__ == "__main__":
    lister = Released()
    lister.setUp()
    print(*sorted(set(lister.list_interface())), sep="\n")
    lister.doCleanups()
