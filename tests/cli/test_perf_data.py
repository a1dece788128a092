"""perf.data files that are made here, so that what they hold is known. No perf is on the PATH."""

import lzma
import os
import struct
import subprocess
from unittest import mock

import perf_data as pd
from perf_data import BASE, IN_KERNEL, IN_USER, USUAL, Event, PerfData
from text_input import TextInputTest

MAIN, WORK, LEAF, OTHER = (BASE + 0x1010 + 0x100 * n for n in range(4))
PLAIN = dict.fromkeys(("main", "work", "leaf", "other"))
BUILD = b"\xaa\xbb\xcc\xdd"
KERNEL = 0xFFFFFFFF81000000
SP = 0x7FFC00000000
CUT = "[incomplete stack]"


class PerfDataTest(TextInputTest):
    def setUp(self):
        super().setUp()
        self.path = os.environ["PATH"]
        patch = mock.patch.dict(os.environ, PATH=str(self.scratch), HOME=str(self.scratch))
        patch.start()
        self.addCleanup(patch.stop)
        self.program = self.scratch / "shop"

    def begin(self, *events, functions=PLAIN, **options):
        data = PerfData(events or [Event()], build_ids={str(self.program): BUILD}, **options)
        self.program.write_bytes(pd.make_elf(data.machine, functions))
        data.name("shop")
        data.map(self.program)
        return data

    def save(self, data, name="perf.data"):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.file() if isinstance(data, PerfData) else data)
        return path


class ContainerTest(PerfDataTest):
    EXPECTED = {"main;work;leaf": 200, "main;work": 100}

    def fill(self, data):
        for n in range(20):
            data.sample(1000 + 2 * n, [LEAF, WORK, MAIN], 10)
            data.sample(1001 + 2 * n, [WORK, MAIN], 5)
        return data

    def test_every_container_in_both_byte_orders(self):
        for order in "<>":
            data = self.fill(self.begin(Event(), Event("faults"), order=order))
            forms = {"file": data.file(), "stream": data.stream(), "zstd": data.compressed(81),
                     "zstd2": data.compressed(83), "xz": lzma.compress(data.file())}
            for name, form in forms.items():
                with self.subTest(order=order, form=name):
                    path = self.save(form, name)
                    self.assertEqual(self.stacks(path), self.EXPECTED)
                    info = self.json("info", path)
                    self.assertEqual((info["events"], info["start"], info["warnings"]), (40, 1000, []))
                    self.assertEqual(len(self.json("events", path)["events"]), 40)

    def test_compressed_records_fill_many_blocks(self):
        data = self.begin()
        for n in range(9000):
            data.sample(1000 + n, [LEAF] + 40 * [WORK])
        self.assertEqual(self.stacks(self.save(data.compressed(83))), {40 * "work;" + "leaf": 9000})

    def test_a_folder_of_threads(self):
        data = self.fill(self.begin())
        header = self.save(data.file(data.records[:2], is_folder=True), "run/perf.data/data")
        self.assertIn("data.0", self.run_cli("info", header, status=1).stderr)
        for n in range(2):
            self.save(b"".join(data.records[2 + n::2]), f"run/perf.data/data.{n}")
        self.assertEqual(self.stacks(self.scratch / "run"), self.EXPECTED)
        self.assertEqual([e["time"] for e in self.json("events", header.parent)["events"]], list(range(1000, 1040)))

    def test_a_killed_recorder_and_a_cut_file(self):
        data = self.fill(self.begin())
        killed = data.file(is_killed=True)
        for form, word in ((killed[:-8], "killed"), (data.file()[:len(killed) - 8], "cut short")):
            path = self.save(form)
            self.assertEqual(self.stacks(path, "--sysroot", self.scratch), self.EXPECTED | {"main;work": 95})
            self.assertRegex(self.warnings(path), f"{word}.*at byte {len(killed) - len(data.records[-1])}")
        self.assertIn("header", self.run_cli("info", self.save(killed[:150]), status=1).stderr)

    def test_what_is_skipped_is_told(self):
        data = self.begin()
        data.records.append(data.record(71, data.words(24, 0, 0, 0, 0)) + 24 * b"\xff")
        data.records.append(data.record(9, data.words(100, LEAF, 7, 1000, 0, 1, 2**61)))
        data.add(5, data.words(1000, 100, 100), 1000)
        path = self.save(self.fill(data))
        self.assertEqual(self.stacks(path), self.EXPECTED)
        for words in ("perf inject", "1 record is damaged", "paused the sampling 1 time"):
            self.assertIn(words, self.warnings(path))

    def test_losses_are_counted_once(self):
        for summary, total in ((5, 7), (9, 9)):
            data = self.fill(self.begin())
            data.add(2, data.words(100, 5), 1010)
            data.add(13, data.words(2), 2000)
            data.add(13, data.words(summary))
            self.assertEqual(self.json("info", self.save(data))["lost_events"], total)

    def test_a_record_may_be_a_round_late(self):
        data = self.begin()
        data.sample(2000, [LEAF + 0x100000])
        data.end_round()
        data.map(self.program, BASE + 0x100000, time=1000)
        data.end_round()
        self.assertEqual(self.stacks(self.save(data)), {"leaf": 1})


class LayoutTest(PerfDataTest):
    def test_each_event_has_its_own_layout(self):
        rest = pd.ADDR | pd.STREAM_ID | pd.RAW | pd.BRANCHES | pd.REGISTERS | pd.WEIGHT
        for first, second in ((USUAL | rest | pd.ID, pd.IDENTIFIER | pd.IP | pd.TID),
                              (USUAL ^ pd.IDENTIFIER | pd.ID | pd.RAW, USUAL ^ pd.IDENTIFIER ^ pd.CALLCHAIN ^ pd.PERIOD | pd.ID)):
            data = self.begin(Event(parts=first, branch_kinds=1 << 17), Event("faults", second, period=50))
            data.sample(1000, [LEAF, MAIN], 3, raw=b"12345", branches=[1, 2])
            data.sample(1001, [WORK, MAIN], event=1)
            self.assertEqual(self.stacks(self.save(data), "--metric=cycles"), {"main;leaf": 3})
            self.assertEqual(self.stacks(self.save(data), "--metric=faults"), {"work": 50})

    def test_a_group_counts_what_has_grown(self):
        data = self.begin(*(Event(name, USUAL | pd.READ, read_format=1 | 4 | 8 | 16) for name in ("cycles", "faults")))
        for time, place, cycles, faults in ((1, LEAF, 10, 3), (2, WORK, 30, 3), (3, MAIN, 70, 8)):
            data.sample(time, [place], readings=[2, 999, cycles, 100, 0, faults, 101, 0])
        self.assertEqual(self.stacks(self.save(data)), {"leaf": 10, "work": 20, "main": 40})
        self.assertEqual(self.stacks(self.save(data), "--metric=faults"), {"leaf": 3, "main": 5})

    def test_deferred_chains(self):
        data = self.begin()
        for time, cookie in ((1, 55), (2, 55), (4, 56)):
            data.sample(time, [IN_KERNEL, KERNEL + time, pd.DEFERRED, cookie])
        data.add(22, data.words(55, 2, WORK, MAIN), 3)
        self.assertEqual(self.stacks(self.save(data)), {f"main;work;{KERNEL + 1:#x}": 1, f"main;work;{KERNEL + 2:#x}": 1,
                                                        f"{CUT};{KERNEL + 4:#x}": 1})

    def test_last_branches_as_a_stack(self):
        data = self.begin(Event(parts=USUAL | pd.BRANCHES, branch_kinds=1 << 11 | 1 << 17))
        data.sample(1, [LEAF], branches=[WORK, MAIN])
        self.assertEqual(self.stacks(self.save(data)), {"main;work;leaf": 1})

    def test_off_cpu_samples(self):
        for parts in (USUAL, USUAL ^ pd.CALLCHAIN | pd.RAW):
            data = self.begin(Event(), Event("offcpu-time", parts, type=1, config=10))
            data.sample(1000, [LEAF])
            data.sample(2**64 - 2**32, [WORK, MAIN], 700, event=1, raw=struct.pack("<ii6Q", 7, 7, 700, 3, IN_USER, WORK, MAIN, 0))
            data.sample(2000, [LEAF])
            self.assertEqual(self.stacks(self.save(data), "--metric=offcpu_time"), {"main;work": 700})
            self.assertEqual(self.json("info", self.save(data))["end"], 2000)

    def test_junk_and_the_kernels_limit_make_a_stack_incomplete(self):
        for chain, stack, remedy in (([LEAF, WORK, 0x1234, MAIN], "work;leaf", "--call-graph dwarf"),
                                     (127 * [WORK], 126 * "work;" + "work", "perf_event_max_stack")):
            data = self.begin()
            data.sample(1, chain)
            data.sample(2, [MAIN])
            self.assertEqual(self.stacks(self.save(data)), {f"{CUT};{stack}": 1, "main": 1})
            self.assertRegex(self.warnings(self.save(data)), f"50% of the stacks.*{remedy}")


class StateTest(PerfDataTest):
    def test_tracepoints_by_the_files_layouts(self):
        switch = Event("sched:sched_switch", USUAL | pd.RAW, 2, 300, fields=[
            ("pid_t next_pid", "i"), ("char next_comm[TASK_COMM_LEN]", "16s"), ("long prev_state", "q"), ("pid_t prev_pid", "i"), ("char prev_comm[16]", "16s")])
        waking = Event("sched:sched_waking", USUAL | pd.RAW, 2, 301, fields=[("pid_t pid", "i"), ("char comm[16]", "16s"), ("int target_cpu", "i")])
        for order in "<>":
            for flags, blamed in ((0, 8), (8, 7)):
                data = self.begin(switch, waking, order=order)
                data.trace(1000, 0, 0, 8, b"db", 0, 0, b"swapper/1", cpu=1)
                data.trace(2000, 0, 7, 0, b"swapper/0", 1, 7, b"shop")
                data.trace(5000, 1, 8, 7, b"shop", 0, cpu=1, flags=flags)
                data.trace(6000, 0, 0, 7, b"shop", 0, 0, b"swapper/0")
                for form in (data.file(), data.stream()):
                    path = self.save(form)
                    self.assertEqual([(s[0], *s[2:]) for s in self.segments(path, 7, 2000, 6000)], [(blamed, 2000, 5000), (7, 5000, 6000)])
                fields = self.json("events", path)["events"][1]["fields"]
                self.assertEqual(fields, {"next_pid": 0, "next_comm": "swapper/0", "prev_state": "S", "prev_pid": 7, "prev_comm": "shop"})

    def test_switch_records(self):
        data = self.begin(Event(parts=USUAL ^ pd.CPU, flags=pd.SWITCHES))
        data.sample(1000, [LEAF])
        for time, misc in ((2000, 1 << 13), (5000, 0), (6000, 3 << 13), (8000, 0)):
            data.add(14, b"", time, misc=misc)
        data.sample(9000, [LEAF])
        self.assertEqual([s[1:] for s in self.segments(self.save(data), 7, 1000, 9000)],
                         [("running", 1000, 2000), ("blocked", 2000, 5000), ("running", 5000, 6000), ("preempted", 6000, 8000), ("running", 8000, 9000)])
        self.assertEqual([e["fields"]["state"] for e in self.json("events", self.save(data))["events"] if e["event"] == "switch"],
                         ["blocked", "running", "preempted", "running"])


class UnwindTest(PerfDataTest):
    """Each function's rules are spelled in DWARF's call frame instructions."""

    def begin_x86(self, **functions):
        # main's return address is undefined, and work has pushed a word.
        return self.begin(Event(parts=USUAL | pd.REGISTERS | pd.STACK, registers=0xFF0FFF),
                          functions={"main": b"\7\x10", "work": b"\x0e\x10", "leaf": b""} | functions)

    def add_x86(self, data, ip, stack, bp=1, chain=()):
        data.sample(len(data.records), chain, registers=[0, 0, 0, 0, 0, 0, bp, SP, ip] + 11 * [0], stack=stack)

    def test_any_depth_and_under_the_kernel(self):
        data = self.begin_x86()
        self.add_x86(data, LEAF, 2000 * [WORK, 0] + [MAIN])
        self.add_x86(data, LEAF, [MAIN], chain=[IN_KERNEL, KERNEL])
        self.assertEqual(self.stacks(self.save(data)), {"main;" + 2000 * "work;" + "leaf": 1, f"main;leaf;{KERNEL:#x}": 1})

    def test_incomplete_stacks_share_a_root(self):
        for ip, stack, expected, remedy in ((LEAF, [WORK, 0], "work;leaf", "dwarf,65528"), (LEAF, [0x1234, MAIN], "leaf", "unwind tables"),
                                            (BASE + 0x20010, [MAIN], "0x10", "--sysroot")):
            data = self.begin_x86()
            data.map("/nowhere/lib.so", BASE + 0x20000)
            self.add_x86(data, ip, stack)
            self.assertEqual(self.stacks(self.save(data)), {f"{CUT};{expected}": 1})
            self.assertRegex(self.warnings(self.save(data)), f"100% of the stacks.*{remedy}")

    def test_frame_pointers_with_and_without_rules(self):
        for rules in (None, b"\x0c\6\x10\x86\2"):
            data = self.begin_x86(other=rules)
            self.add_x86(data, OTHER, [9, SP + 32, OTHER, 9, 0, MAIN], bp=SP + 8)
            self.assertEqual(self.stacks(self.save(data)), {"main;other;other": 1})

    def test_the_expression_of_a_stub(self):
        data = self.begin_x86(other=b"\x0f\x0b\x77\x08\x80\0\x3f\x1a\x3b\x2a\x33\x24\x22")
        self.add_x86(data, OTHER, [MAIN])
        self.add_x86(data, OTHER + 11, [9, MAIN])
        self.assertEqual(self.stacks(self.save(data)), {"main;other": 2})

    def test_a_signal_at_a_functions_first_instruction(self):
        data = self.begin_x86(sigreturn=b"\x0f\3\x77\x08\6\x10\x10\2\x77\x10")
        self.add_x86(data, LEAF, [OTHER - 0x10, 9, SP + 40, WORK - 0x10, 9, 9, MAIN])
        self.assertEqual(self.stacks(self.save(data)), {"main;work;sigreturn;leaf": 1})

    def test_aarch64(self):
        functions = {"main": b"\7\x1e", "work": b"\x0e\x10\x9d\2\x9e\1", "leaf": b"", "sigreturn": None}
        data = self.begin(Event(parts=USUAL | pd.REGISTERS | pd.STACK, registers=2**33 - 1), functions=functions, machine="aarch64")
        data.sample(1, [], registers=30 * [0] + [WORK, SP, LEAF], stack=[0, MAIN | 0x35 << 48])
        data.sample(2, [], registers=30 * [0] + [OTHER - 0x10, SP, LEAF], stack=69 * [0] + [MAIN, SP + 1000, LEAF])
        self.assertEqual(self.stacks(self.save(data)), {"main;work;leaf": 1, "main;leaf;sigreturn;leaf": 1})

        data = self.begin(Event(parts=USUAL | pd.REGISTERS, registers=1 << 30), functions=functions, machine="aarch64")
        data.sample(1, [LEAF, MAIN], registers=[WORK])
        data.sample(2, [WORK, MAIN], registers=[WORK])
        self.assertEqual(self.stacks(self.save(data)), {"main;work;leaf": 1, "main;work": 1})


class NameTest(PerfDataTest):
    def test_forks_execs_and_later_mappings(self):
        data = self.begin()
        data.fork(8, 10)
        data.sample(11, [LEAF], 1)
        data.map(self.program, BASE + 0x1200, 0x100, 0x1300, time=20)
        data.sample(21, [LEAF, MAIN], 2)
        data.map(self.program, BASE + 0x1200, 0x100, 0x1100, time=22)
        data.sample(23, [LEAF, OTHER], 4)
        data.sample(24, [LEAF], 8, tid=8)
        data.name("tool", 8, 30, is_exec=True)
        data.sample(31, [LEAF], 16, tid=8)
        self.assertEqual(self.stacks(self.save(data)), {"leaf": 9, "main;other": 2, "other;work": 4, f"{LEAF:#x}": 16})
        self.assertEqual(self.threads(self.save(data)), {7: "shop", 8: "tool"})

    def test_only_the_traced_build_gives_names(self):
        data = self.begin()
        data.sample(1, [LEAF])
        traced = self.program.read_bytes()
        self.program.write_bytes(pd.make_elf("x86_64", dict.fromkeys("abc"), b"\1\2\3\4"))
        self.assertEqual(self.stacks(self.save(data)), {"0x1210": 1})
        self.assertIn("does not match the build id", self.warnings(self.save(data)))
        self.assertEqual(self.stacks(self.save(data), "--symbols", self.save(traced, "copy")), {"leaf": 1})
        self.save(traced, ".debug/.build-id/aa/bbccdd/elf")
        self.assertEqual(self.stacks(self.save(data)), {"leaf": 1})

        data.build_ids = {}
        self.assertEqual(self.stacks(self.save(data)), {"0x1210": 1})
        data.host, data.release = os.uname().nodename, os.uname().release
        self.assertEqual(self.stacks(self.save(data)), {"c": 1})

    def test_inlined_functions(self):
        source = """static inline __attribute__((always_inline)) void inner(void) { __asm__ volatile("here: nop"); }
                    static inline __attribute__((always_inline)) void middle(void) { inner(); __asm__ volatile("there: nop"); }
                    void outer(void) { middle(); __asm__ volatile("after: nop"); }"""
        data = self.begin()
        with mock.patch.dict(os.environ, PATH=self.path):
            subprocess.run(["cc", "-O1", "-g", "-shared", "-Wl,--build-id=0xaabbccdd", "-x", "c", "-", "-o", self.program],
                           input=source, text=True, check=True)
            at = {row[2]: BASE + int(row[0], 16) for row in map(str.split, subprocess.check_output(["nm", self.program], text=True).splitlines())
                  if len(row) == 3}
        data.sample(1, [at["here"]], 1)
        data.sample(2, [at["there"]], 2)
        data.sample(3, [at["after"], at["after"]], 4)
        self.assertEqual(self.stacks(self.save(data)), {"outer;middle (inlined);inner (inlined)": 1, "outer;middle (inlined)": 2,
                                                        "outer;middle (inlined);outer": 4})
        self.assertEqual(self.stacks(self.save(data), "--no-inline"), {"outer": 3, "outer;outer": 4})

    def test_kernel_names_come_only_from_the_traced_kernel(self):
        data = self.begin(release=os.uname().release)
        data.map("[kernel.kallsyms]_text", KERNEL, 1 << 24, KERNEL, pid=-1, misc=1)
        data.add(17, data.pack("QIHH", KERNEL + (1 << 30), 64, 1, 0) + b"bpf_prog\0")
        data.sample(1, [IN_KERNEL, KERNEL + (1 << 30), KERNEL + 0x110, IN_USER, MAIN])
        self.assertEqual(self.stacks(self.save(data)), {f"main;{KERNEL + 0x110:#x};bpf_prog": 1})
        listing = f"{KERNEL:x} T _text\n{KERNEL + 0x100:x} T given\n{KERNEL + 0x200:x} T next\n"
        self.assertEqual(self.stacks(self.save(data), "--symbols", self.write(listing, "kallsyms")), {"main;given;bpf_prog": 1})
        data.build_ids["[kernel.kallsyms]"] = b"\1\2\3\4"
        other_boot = listing.replace("ffffffff81", "ffffffff95").replace("given", "cached")
        self.save(other_boot.encode(), ".debug/.build-id/01/020304/kallsyms")
        self.assertEqual(self.stacks(self.save(data)), {"main;cached;bpf_prog": 1})

    def test_the_latest_entry_of_a_map_wins(self):
        data = self.begin()
        data.map("//anon", 0x5000, 0x1000)
        data.sample(1, [0x5018, 0x5048, MAIN])
        path = self.save(data)
        lines = "5010 40 stale\n5000 20 fresh\n"
        self.assertEqual(self.stacks(path), {"main;0x5048;0x5018": 1})
        self.assertEqual(self.stacks(path, "--symbols", self.save(lines.encode(), "maps/perf-7.map")), {"main;stale;fresh": 1})
        self.write(lines, "perf-7.map")
        self.assertEqual(self.stacks(path), {"main;stale;fresh": 1})

    def test_a_jitdump_names_what_was_there_at_the_time(self):
        def load(time, name):
            return struct.pack("<IIQ16xQQQ", 0, 57 + len(name), time, 0x5000, 0x20, 0) + name + b"\0"

        move = struct.pack("<IIQ16xQQQQ", 1, 64, 30, 0x5000, 0x5100, 0x20, 0)
        self.save(struct.pack("<III28x", 0x4A695444, 1, 40) + load(10, b"first") + load(20, b"second") + move, "jit-7.dump")
        data = self.begin(Event(flags=pd.MONOTONIC))
        data.map("//anon", 0x5000, 0x1000)
        data.map("/gone/jit-7.dump", 0x9000, 0x1000)
        for time, address in ((15, 0x5010), (25, 0x5010), (35, 0x5110)):
            data.sample(time, [address], time)
        self.assertEqual(self.stacks(self.save(data)), {"first": 15, "second": 60})
