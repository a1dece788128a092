#!/usr/bin/env python3
"""Times 200 MB of `perf script` text to its flame graph, against `LC_ALL=C wc -w` on it.

usage: benchmark_perf_script.py FLAMEPATH-CLI [FILE]

Without FILE it makes a hard one: 20,000 stacks in random order, with the leaf at any offset.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SIZE = 200_000_000
N_FUNCTIONS = 3000
N_STACKS = 20000


def frame(function: int, offset: int) -> str:
    name = ("shop::cart::handle", "std::vector<order_book>::step", "io")[function % 3]
    binary = ("/opt/shop/bin/shop", "/usr/lib/x86_64-linux-gnu/libc.so.6")[function % 2]
    return f"\t{0x401000 + 0x200 * function + offset:16x} {name}_{function}+{offset:#x} ({binary})\n"


def write_samples(path: Path) -> None:
    chance = random.Random(1)
    stacks = [[0]]
    while len(stacks) < N_STACKS:
        stack = chance.choice(stacks)
        stack = stack[: chance.randint(max(1, len(stack) - 6), len(stack))]
        for _ in range(chance.randint(1, 6)):
            stack.append((7 * stack[-1] + 131 * chance.randrange(8) + 1) % N_FUNCTIONS)
        stacks.append(stack)
    callers = [
        "".join(frame(s[i], s[i + 1] % 64 * 4) for i in reversed(range(len(s) - 1))) for s in stacks
    ]
    time = 1000.0
    with path.open("wb") as file:
        while file.tell() < SIZE:
            i = chance.randrange(N_STACKS)
            time += 0.00025
            header = f"worker {4000 + i % 8:5} [{i % 4:03}] {time:12.6f}:     250000 cycles:P: \n"
            leaf = frame(stacks[i][-1], 4 * chance.randrange(40))
            file.write(f"{header}{leaf}{callers[i]}\n".encode())


def measure(*command: str | Path) -> tuple[float, int]:
    """Seconds of CPU time, and the most bytes in memory."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "LC_ALL": "C"})
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss


def main(cli: str, given: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(given) if given else Path(scratch, "perf.txt")
        if not given:
            write_samples(path)
        picture = Path(scratch, "flame.svg")
        runs = [(measure("wc", "-w", path), measure(cli, "flame", path, "-o", picture)) for _ in range(3)]
        baseline = min(wc[0] for wc, _ in runs)
        seconds, memory = min(ours for _, ours in runs)
        print(f"{seconds:.2f} s: {seconds / baseline:.2f} of wc's time (target: 0.5)")
        print(f"{memory / 1e6:.0f} MB: {memory / path.stat().st_size:.2f} of the file (target: 1)")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
