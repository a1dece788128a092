#!/usr/bin/env python3
"""Runs the unittest cases of one file and reports them in TAP, so that meson counts each."""

import importlib
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def main(file: Path, patterns: list[str]) -> int:
    sys.path.insert(0, str(file.parent))
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    suite = loader.loadTestsFromModule(importlib.import_module(file.stem))
    names = [test.id() for test in flatten(suite)]
    result = unittest.TestResult()
    suite.run(result)

    # A subtest's id starts with its test's; a failed class set-up has an id of its own.
    problems = [(test.id(), text) for test, text in result.errors + result.failures]
    failed = {name.split()[0] for name, _ in problems}
    skipped = {test.id(): reason for test, reason in result.skipped}
    lines = [*names, *sorted(failed.difference(names))]
    print(f"1..{len(lines)}")
    for number, name in enumerate(lines, 1):
        skip = f" # SKIP {skipped[name]}" if name in skipped else ""
        print(f"{'not ok' if name in failed else 'ok'} {number} {name}{skip}")
    for name, text in problems:
        print(name, text, sep="\n", file=sys.stderr)
    return 1 if problems or not names else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
