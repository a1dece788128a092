"""The text inputs of scripts/bench, the same on every run."""

import random
from pathlib import Path

SIZE = 200_000_000
N_FUNCTIONS = 3000
N_STACKS = 20000


def frame(function: int, offset: int) -> str:
    name = ("shop::cart::handle", "std::vector<order_book>::step", "io")[function % 3]
    binary = ("/opt/shop/bin/shop", "/usr/lib/x86_64-linux-gnu/libc.so.6")[function % 2]
    return f"\t{0x401000 + 0x200 * function + offset:16x} {name}_{function}+{offset:#x} ({binary})\n"


def write_perf_script(path: Path) -> None:
    """A hard one: 20,000 stacks in random order, with the leaf at any offset."""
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


def write_chrome_json(path: Path) -> None:
    """Tasks with arguments on eight threads, each around three slices."""
    chance = random.Random(1)
    time = 0
    with path.open("wb") as file:
        file.write(b'{"traceEvents":[\n')
        while file.tell() < SIZE:
            time += 100
            start = f'{{"pid":1,"tid":{chance.randrange(8)},"ts":'
            text = f'{start}{time}.125,"ph":"B","cat":"toplevel","name":"Task{chance.randrange(50)}",'
            text += '"args":{"src":"a.cc"}},\n'
            for offset in (1, 21, 41):
                text += f'{start}{time + offset}.5,"ph":"X","cat":"v8","name":"fn{chance.randrange(200)}",'
                text += '"dur":12.25,"args":{}},\n'
            file.write(f'{text}{start}{time + 90},"ph":"E"}},\n'.encode())
        file.write(b"{}]}")


def write_callgrind(path: Path) -> None:
    """50 MB with nine events, in which each function calls some of those after it."""
    chance = random.Random(1)
    n_functions = 20000
    with path.open("wb") as file:
        file.write(b"# callgrind format\nevents: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n")
        for i in range(n_functions):
            file.write(f"fl=({i + 1}) file_{i // 20}.c\nfn=({i + 1}) function_{i}\n".encode())
        for i in range(n_functions):
            text = f"fl=({i + 1})\nfn=({i + 1})\n1 1\n"
            for _ in range(4 if i + 1 < n_functions else 0):
                callee = chance.randrange(i + 1, n_functions) + 1
                text += f"cfi=({callee})\ncfn=({callee})\ncalls=3 1\n* {chance.randrange(9000)} 40 9\n"
            while len(text) < 50_000_000 // n_functions:
                costs = (chance.randrange(1000) for _ in range(chance.randint(1, 9)))
                text += f"+{chance.randrange(4)} {' '.join(map(str, costs))}\n"
            file.write(text.encode())


def write_convoy(path: Path, n_threads: int) -> None:
    """ftrace of a parent whose workers pass a lock round 20 times, each working on after its turn."""
    time = 0

    def write(tid: int, cpu: int, event: str) -> None:
        nonlocal time
        time += 2
        file.write(f"convoy-{tid} [{cpu:03}] d..2. {10 + time / 1e6:.6f}: {event}\n")

    def switch(cpu: int, old: int, new: int) -> None:
        write(old, cpu, f"sched_switch: prev_comm=convoy prev_pid={old} prev_prio=120 prev_state=S"
                        f" ==> next_comm=convoy next_pid={new} next_prio=120")

    with path.open("w") as file:
        workers = list(range(101, 101 + n_threads))
        file.write("# tracer: nop\n")
        switch(0, 0, 100)
        for tid in workers:
            write(100, 0, f"sched_process_fork: comm=convoy pid=100 child_comm=convoy child_pid={tid}")
            write(100, 0, f"sched_wakeup_new: comm=convoy pid={tid} prio=120 target_cpu=001")
            switch(1, 0, tid)
            switch(1, tid, 0)
        turns = [100, *workers * 20, 100]
        for turn, (holder, waiter) in enumerate(zip(turns, turns[1:])):
            write(holder, turn % 2, f"sched_waking: comm=convoy pid={waiter} prio=120 target_cpu={1 - turn % 2:03}")
            switch(1 - turn % 2, 0, waiter)
            switch(turn % 2, holder, 0)
