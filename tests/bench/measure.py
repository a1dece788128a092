"""Measures the figures of docs/performance.md against their targets. Run it through scripts/bench."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parents[2]
MIB = 1 << 20
Word = str | Path | int
HEADLESS = {"GDK_BACKEND": "x11", "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GTK_A11Y": "none",
            "GSETTINGS_BACKEND": "memory", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GIO_USE_VFS": "local"}


def run(*command: Word) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, stderr=subprocess.DEVNULL, cwd=WORK)


def seconds(*command: Word, runs: int = 5) -> float:
    """The median wall time, with the input in the page cache."""
    result = WORK / "hyperfine.json"
    run("hyperfine", "--shell=none", "--warmup", int(runs > 1), "--runs", runs, "--export-json", result,
        shlex.join(map(str, command)))
    return json.loads(result.read_text())["results"][0]["median"]


def peak_memory(*command: Word) -> int:
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return 1024 * usage.ru_maxrss


def figures(*command: Word) -> dict[str, float]:
    return {name: float(value) for name, value in map(str.split, run(*command).splitlines())}


def report(work: str, value: float, unit: str, baseline: float, of: str, target: float) -> None:
    ratio = value / baseline
    print(f"{work:<52} {value:8.3f} {unit:<3} {ratio:7.3f} × {of:<26} at most {target:<5g}"
          f" {'ok' if ratio <= target else 'MISSED'}", flush=True)


def made(name: str, make: Callable[[Path], object]) -> Path:
    if not (WORK / name).exists():
        make(WORK / name)
    return WORK / name


def walk(calls: int) -> Path:
    return made(f"walk-{calls}", lambda path: run(CLI, "record", "-o", path, "--", BENCH / "walk", calls))


def flame(path: Path) -> list[Word]:
    return [CLI, "flame", path, "-o", WORK / "flame.svg"]


def decoding(trace: Path) -> float:
    return seconds("babeltrace2", trace, "-c", "sink.utils.dummy", runs=1)


@cache
def loaded(trace: Path) -> dict[str, float]:
    return figures(BENCH / "bench-recording", trace)


def report_interaction(name: str, trace: Path) -> None:
    for picture in ("flame-graph", "time-graph"):
        for figure, limit in (("median", 8), ("p99", 16)):
            milliseconds = 1e3 * loaded(trace)[f"{picture}-{figure}"]
            report(f"{name}: a frame of the {picture}, {figure}", milliseconds, "ms", limit, f"{limit} ms", 1)
    report(f"{name}: from Cancel to an idle worker", 1e3 * loaded(trace)["cancel"], "ms", 100, "100 ms", 1)
    settings = (f"{key}={value}" for key, value in HEADLESS.items())
    stall = figures("xvfb-run", "-a", "-s", "-screen 0 1600x900x24", "env", *settings, "timeout", 120, BENCH / "bench-stall", trace)
    report(f"{name}: longest stall of the main loop", 1e3 * stall["stall"], "ms", 50, "50 ms", 1)


def calls() -> None:
    trace = walk(5_000_000)
    theirs = made("uftrace", lambda path: run("uftrace", "record", "--no-libcall", "-d", path,
                                              BENCH / "walk-uftrace", 5_000_000))
    b, u = decoding(trace / "trace"), seconds("uftrace", "graph", "-d", theirs, runs=3)
    time = seconds(*flame(trace))
    report("10 million events to a flame graph", time, "s", b, f"B ({b:.2f} s)", 0.1)
    report("10 million events to a flame graph", time, "s", u, f"U ({u:.2f} s)", 0.25)
    report("10 million: peak memory", peak_memory(*flame(trace)) / MIB, "MiB", 250, "250 MiB", 1)
    report("10 million: the flame graph of the first range", loaded(trace)["first-query"], "s", u, "U", 0.04)
    report("10 million: the flame graph of a later range", loaded(trace)["query"], "s", u, "U", 0.04)
    slow = seconds(*flame(trace), "--decoder=babeltrace", runs=1)
    report("10 million: through libbabeltrace2 alone", slow, "s", b, "B", 1)
    report_interaction("10 million", trace)


def huge() -> None:
    small, large = walk(5_000_000), walk(50_000_000)
    report("100 million events to a flame graph", seconds(*flame(large), runs=3), "s",
           seconds(*flame(small)), "10 million", 11)
    report("100 million: peak memory", peak_memory(*flame(large)) / MIB, "MiB",
           peak_memory(*flame(small)) / MIB, "10 million", 11)
    for picture in ("flame-graph", "time-graph"):
        first, second = (1e3 * loaded(trace)[f"{picture}-median"] for trace in (small, large))
        report(f"100 million: a frame of the {picture}, median", second, "ms", first, "10 million", 1)
    report_interaction("100 million", large)


def kernel() -> None:
    def unpack(path: Path) -> None:
        path.mkdir()
        run("tar", "-xf", ROOT / "tests/data/busy.tar.xz", "-C", path)

    trace = made("busy", unpack)
    threads = json.loads(run(CLI, "info", trace, "--format=json"))["threads"]
    tid = next(thread["tid"] for thread in threads if thread["name"] == "busy")
    b = decoding(trace)
    report("busy to a critical path", seconds(CLI, "critical-path", trace, "--thread", tid), "s",
           b, f"B ({b:.2f} s)", 0.1)
    report("busy: the slowest thread's path", loaded(trace)["path"], "s", loaded(trace)["load"], "the load", 0.1)
    report_interaction("busy", trace)
    few, many = (seconds(CLI, "critical-path", made(f"convoy-{n}", lambda path: inputs.write_convoy(path, n)),
                         "--thread", 100) for n in (1000, 10_000))
    report("10,000 threads to a critical path", many, "s", few, "1,000 threads", 12)


def text() -> None:
    for name, write, target in (("perf script", inputs.write_perf_script, 0.5),
                                ("Chrome JSON", inputs.write_chrome_json, 1)):
        path = made(name, write)
        wc = seconds("env", "LC_ALL=C", "wc", "-w", path, runs=3)
        report(f"200 MB of {name} to a flame graph", seconds(*flame(path)), "s", wc, f"wc -w ({wc:.2f} s)", target)
        report(f"200 MB of {name}: peak memory", peak_memory(*flame(path)) / MIB, "MiB",
               path.stat().st_size / MIB, "the file", 1)


def sampled(name: str, *command: Word) -> Path:
    return made(name, lambda path: run("perf", "record", "--all-user", "--no-buildid-cache", "-m", 2048, "-o", path,
                                       "-e", "cpu-clock/freq=4000/", "--call-graph", "dwarf", "--", *command))


def report_against_peer(work: str, data: Path) -> None:
    """samply is packaged by conda-forge and crates.io. perf script takes about 6 times as long."""
    if shutil.which("samply"):
        name, target = "samply", 1.0
        theirs = seconds("samply", "import", data, "--save-only", "--unstable-presymbolicate", "-o", "samply.json", runs=3)
    else:
        name, target = "perf script", 0.17
        theirs = seconds("perf", "script", "--no-inline", "-i", data, runs=1)
    report(f"{data.stat().st_size / 1e6:.0f} MB of {work} to a flame graph", seconds(*flame(data)), "s",
           theirs, f"{name} ({theirs:.2f} s)", target)


def samples() -> None:
    source = ROOT / "tests/bench/mill.cpp"
    mill = made("mill", lambda path: run("g++", "-O2", "-g", "-pthread", source, "-o", path))
    duration = float(os.environ.get("FP_BENCH_SECONDS", 10))
    small, large = (sampled(f"mill-{n:g}.data", mill, f"{n:g}") for n in (duration / 10, duration))
    report_against_peer("copied stacks", large)
    report_against_peer("g++'s stacks", sampled("g++.data", "g++", "-O2", "-c", source, "-o", "mill.o"))
    report("copied stacks: peak memory, with mapped pages", peak_memory(*flame(large)) / MIB, "MiB", 200, "200 MiB", 1)
    report("ten times the samples", seconds(*flame(large)), "s", seconds(*flame(small)), "a tenth", 11)


def callgrind() -> None:
    path = made("callgrind.out", inputs.write_callgrind)
    theirs = seconds("callgrind_annotate", path, runs=1)
    report("50 MB of Callgrind to its functions", seconds(CLI, "functions", path), "s",
           theirs, f"callgrind_annotate ({theirs:.0f} s)", 0.05)


def clocks() -> None:
    times = figures(BENCH / "bench-sync")
    # Ten times the packets, and a fifth more for the caches that they no longer fit.
    report("synchronising 1,000,000 packets", times["large"], "s", times["small"], "100,000", 12)


if __name__ == "__main__":
    groups = {group.__name__: group for group in (calls, kernel, text, samples, callgrind, clocks, huge)}
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(groups)}; all by default")
    parser.add_argument("--keep", type=Path, help="keep the 6 GB of inputs in this folder for the next run")
    options = parser.parse_intermixed_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"there is no group {unknown.pop()}")
    CLI = options.build.resolve() / "src/cli/flamepath-cli"
    BENCH = options.build.resolve() / "tests/bench"
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        WORK = (options.keep or Path(scratch)).resolve()
        WORK.mkdir(parents=True, exist_ok=True)
        for name in options.groups or groups:
            groups[name]()
