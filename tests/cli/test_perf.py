import lzma
import os
import shutil
import signal
import subprocess
import unittest
from unittest import mock

from stand_in import make_pipeline_sysroot
from text_input import DATA, TextInputTest

SCRIPT = DATA / "perf/perf-script.txt.xz"
PACKED_DATA = DATA / "perf/perf.data.xz"

# From the log of the recorded program.
PHASES = [
    (175, "running", 18142560503, 18245235769),
    (177, "running", 18246269464, 18556348787),
    (178, "running", 18556887445, 18710444250),
    (178, "timer", 18710444250, 19111937279),
    (178, "running", 19111937279, 19212419270),
    (179, "running", 19213589290, 19524895068),
    (175, "running", 19525269018, 19625483088),
]
PATH = ("--critical-path", 175, "--from", PHASES[0][2], "--to", PHASES[-1][3])

FRAMES = "\t          401100 leaf+0x1 (/bin/shop)\n\t          401190 main+0x9 (/bin/shop)\n\n"
SAMPLE = "shop     7 [000]     1.000100:         10 cycles: \n" + FRAMES
FAILED_UNWIND = "\tffffffffffffffff [unknown] ([unknown])\n\n"


class ScriptTest(TextInputTest):
    def test_cases(self):
        self.check_cases("perf")

    def test_a_map_names_the_code_of_its_jit(self):
        frames = "\t7f0000001010 [unknown] (/tmp/perf-%d.map)\n\t7f0000001040 [unknown] (/tmp/perf-%d.map)\n\n"
        (self.scratch / "run").mkdir()
        path = self.write("".join(f"node {pid} [000] 1.000100: {pid} cycles:\n" + frames % (pid, pid) for pid in (7, 8)),
                          "run/perf.txt")
        lines = "7f0000001000 20 stale\n7f0000001000 20 leaf\n7f0000001020 20 caller\n7f0000001040 20 next\n"
        named = {"caller;leaf": 7, "0x7f0000001040;0x7f0000001010": 8}
        self.assertIn("/tmp/perf-7.map have no name. A JIT", self.warnings(path))
        self.assertEqual(self.stacks(path, "--symbols", self.write(lines, "perf-7.map")), named)
        self.assertIn("was not used", self.run_cli("info", path, "--symbols", self.write(lines, "perf-9.map")).stderr)
        (self.scratch / "run/sysroot/tmp").mkdir(parents=True)
        self.write(lines, "run/sysroot/tmp/perf-7.map")
        self.assertEqual(self.stacks(path.parent), named)

    def test_kinds_of_core_are_one_profile(self):
        def sample(time, period, event, leaf):
            return f"shop 7 [000] {time}: {period} {event}: \n" + FRAMES.replace("leaf", leaf)

        for small, big, spelling, total in (("cpu_atom", "cpu_core", "%s/%s/P", "cycles_P"),
                                            ("cpu_atom", "cpu_core", "%s/%s:u/", "cycles_u"),
                                            ("cpu_atom", "cpu_core", "%s/%s,period=9/", "cpu_cycles"),
                                            ("armv8_cortex_a53", "armv8_cortex_a72", "%s/%s/", "cycles")):
            with self.subTest(spelling):
                path = self.write(sample(1.1, 10, spelling % (small, "cycles"), "a") + sample(1.2, 30, spelling % (big, "cycles"), "b")
                                  + sample(1.3, 20, spelling % (small, "instructions"), "b")
                                  + sample(1.4, 40, spelling % (big, "instructions"), "b"))
                for metric in ((), ("--metric", total), ("--metric", "cycles")):
                    self.assertEqual(self.stacks(path, *metric), {"main;a": 10, "main;b": 30})
                self.assertEqual(self.stacks(path, "--metric", "samples"), {"main;a": 1, "main;b": 1})
                own = f"{small}_{total.removeprefix('cpu_')}"
                self.assertEqual(self.stacks(path, "--metric", own), {"main;a": 10})
                self.assertEqual(self.stacks(path, "--metric", f"{own}_samples"), {"main;a": 1})
                self.assertEqual(self.json("flame", path, "--metric", "IPC")["nodes"][0]["total"], 1.5)

    def test_off_cpu_samples(self):
        waits = "".join(f"shop 7 [000] 18446744069.41458{n}: {n}000 offcpu-time: \n" + FRAMES.replace("leaf", "read") for n in (4, 5))
        running = SAMPLE + "shop 7 [001] 1.5: 700 offcpu-time: \n" + FRAMES + SAMPLE.replace("1.0001", "2.0001")
        for text in (running + waits, waits + running):
            path = self.write(text)
            info = self.json("info", path)
            self.assertEqual((info["start"], info["end"], info["warnings"]), (1000100000, 2000100000, []))
            self.assertEqual(self.stacks(path), {"main;leaf": 20})
            self.assertEqual(self.stacks(path, "--metric", "offcpu_time"), {"main;read": 9000, "main;leaf": 700})
        self.assertEqual(self.stacks(self.write(waits)), {"main;read": 9000})

    def test_inlined_frames_among_many_mappings(self):
        def mapping(page, n_pages, name):
            return f"java 10/10 1.0: PERF_RECORD_MMAP2 10/10: [0x7f{page:07x}000({n_pages * 4096:#x}) @ 0 fe:00 1 0]: r-xp {name}\n"

        text = "".join(mapping(n, 1, f"/jit/{n}.so") for n in range(3000)) + mapping(2998, 3, "/wide.so")
        text += "".join(f"java 10/10 2.0: 1 cycles:\n\t7f{n:07x}008 m{n}+0x1 (inlined)\n\n" for n in range(3002))
        found = {f["name"]: f["binary"] for f in self.json("functions", self.write(text))["functions"]}
        placed = {name: binary for name, binary in found.items() if binary}
        self.assertEqual(placed, {f"m{n}": f"/jit/{n}.so" for n in range(2998)} | {"m3000": "/wide.so"})

    def test_a_stripped_binary_is_named_if_it_matters(self):
        nameless = "shop 7 1.0: 1 cycles: 15bc9 [unknown] (/lib/liblzma.so.5)\n"
        named = "shop 7 2.0: 1 cycles: 1 f (/a)\n"
        self.assertIn("/lib/liblzma.so.5", self.warnings(self.write(nameless + 8 * named)))
        self.assertNotIn("liblzma", self.warnings(self.write(nameless + 9 * named)))

    def test_timeline_of_samples_alone_warns(self):
        samples = self.write(SAMPLE + SAMPLE.replace("1.0001", "1.0002"))
        self.assertIn("only samples", self.run_cli("timeline", samples).stderr)
        self.assertNotIn("only samples", self.run_cli("timeline", SCRIPT).stderr)

    @unittest.skipUnless(shutil.which("pdftotext"), "pdftotext is not installed")
    def test_headings_of_pictures(self):
        new = self.write(SAMPLE + SAMPLE.replace("1.0001", "3.0001"), "new")
        for args, heading in (
            (("flame", new, "--baseline", self.write(SAMPLE, "old")), "^new · cycles · Baseline: “old”$"),
            (("flame", new, "--to=+1s", "--baseline-from=+1s"), r"From 0.* to 1.00\ss · Baseline: 1.00\ss to 2.00\ss$"),
            (("flame", SCRIPT, *PATH), r"xz · Critical path of .*\(175\) · Time · From "),
            (("timeline", SCRIPT, *PATH), r"xz · Critical path of .*\(175\) · From "),
        ):
            with self.subTest(args=args):
                self.run_cli(*args, "-o", self.scratch / "out.pdf")
                text = subprocess.check_output(["pdftotext", "-raw", self.scratch / "out.pdf", "-"], text=True)
                self.assertRegex(text.splitlines()[0], heading)

    def test_any_column_may_be_missing(self):
        for header, name, weight in (
            ("pool 3     7 [001]     1.500000:         10 cycles: ", "pool 3", 10),
            ("pool 3     6/7     [001] K         1.500000:         10 cycles: ", "pool 3", 10),
            ("a: b     7 [001] 2026-01-02 11:30:05.915255     1.500000: cycles: ", "a: b", 1),
            ("pool 3     7 cycles: ", "pool 3", 1),
            ("pool 3     7         10 cycles: ", "pool 3", 10),
            ("pool 3     7 [001]         10 cycles: ", "pool 3", 10),
            ("pool 3     7     1.500000:         10 ", "pool 3", 10),
            ("pool 3     7 ", "pool 3", 1),
            ("[2]     7 [001]     1.500000: cycles: ", "[2]", 1),
            ("#1     7 [001]     1.500000: cycles: ", "#1", 1),
            ("    7 [001]     1.500000: cycles: ", "", 1),
            (":7     7 [001]     1.500000: cycles: ", "", 1),
        ):
            with self.subTest(header):
                path = self.write(2 * f"{header}\n{FRAMES}")
                self.assertEqual(self.stacks(path), {"main;leaf": 2 * weight})
                self.assertEqual(self.threads(path), {7: name})
                self.assertEqual(self.warnings(path), "")

    def test_samples_with_no_tid(self):
        for header in ("", "shop ", "shop cycles: ", "shop     1.500000: cycles: "):
            with self.subTest(header):
                self.assertEqual(self.stacks(self.write(2 * f"{header}\n{FRAMES}")), {"main;leaf": 2})

    def test_samples_with_no_time_are_not_listed_as_events(self):
        self.run_cli("events", self.write(f"shop 7 cycles: \n{FRAMES}"), status=1)

    def test_forms_of_frames(self):
        path = self.write(
            "java 19983 cycles:\n"
            "401100 Stub: entry (/tmp/perf-1.map)\n"
            "  Stub.java:12\n"
            "|12       return 1;\n"
            "\t          146f7c [unknown] (/usr/bin/perf)\n"
            "  perf[146f7c]\n"
            "\t          401101 f(int)+0x1 (/opt/a (1)/b.so (deleted))\n"
            "\t          401102 g(int)\n"
            "\t          401103\n"
            "\t          401104 main+0x2 (/bin/shop+0x1104)\n"
        )
        self.assertEqual(self.stacks(path), {"main;0x401103;g(int);f(int);0x146f7c;Stub: entry": 1})
        self.assertEqual(self.warnings(path), "")

    def test_inlined_and_called_are_one_function(self):
        inlined = SAMPLE.replace("401100 leaf+0x1 (/bin/shop)", "401190 leaf+0x1 (inlined)")
        functions = self.json("functions", self.write(SAMPLE + inlined))["functions"]
        self.assertEqual([f["self"] for f in functions if f["name"] == "leaf"], [20])

    def test_an_inlined_frame_with_no_outer_one_is_placed_by_the_mappings(self):
        maps = "".join(
            f"shop 7 0.5: PERF_RECORD_MMAP2 7/7: [{start:#x}({size:#x}) @ 0 fe:00 24 0]: r-xp {path}\n"
            for start, size, path in ((0x7F0000000000, 0x9000, "/lib/c.so"), (0x7F1000000000, 0x2000, "/lib/m.so"))
        )
        for base, addresses, binary in (
            (0, [0x5000], "/lib/c.so"),
            (0, [0x1000], None),
            (0x7F0000000000, [0x7F1000001000], "/lib/m.so"),
            (0x7F0000000000, [0x7F1000001000, 0x7F0000001000], None),
        ):
            text = maps + "".join(
                f"shop 7 1.0: 1 cycles:\n\t{at:16x} step (inlined)\n\t{at:16x} copy (inlined)\n"
                f"\t{base + 16:16x} main (/lib/c.so)\n\n"
                for at in addresses
            )
            found = {f["name"]: f["binary"] or None for f in self.json("functions", self.write(text))["functions"]}
            self.assertEqual(found, {"step": binary, "copy": binary, "main": "/lib/c.so"})

    def test_a_failed_unwind_is_no_frame(self):
        path = self.write(2 * (SAMPLE[:-1] + FAILED_UNWIND))
        self.assertEqual(self.stacks(path), {"main;leaf": 20})
        self.assertEqual(self.warnings(path), "")

    def test_kernel_addresses_take_names_from_kallsyms(self):
        path = self.write("shop 7 1.0: cycles:\n\tffffffff81000010 [unknown] ([kernel.kallsyms])\n")
        names = self.write("ffffffff81000000 T vfs_read\nffffffff81000100 T vfs_write\n", "kallsyms")
        self.assertEqual(self.stacks(path), {"0xffffffff81000010": 1})
        self.assertEqual(self.stacks(path, "--symbols", names), {"vfs_read": 1})

    def test_event_types(self):
        path = self.write(
            "".join(
                f"shop     7 [000]     1.000100: {event}: \n{FRAMES}"
                for event in (
                    "probe:open",
                    "        10 cpu_core/cycles,period=10/u",
                    "        20 cpu_core/cycles,period=10/u",
                    "       300 cpu_core/cycles,period=300/u",
                    "      4000 cpu/event=0x3c/",
                )
            )
        )
        self.assertEqual(self.stacks(path), {"main;leaf": 30})
        for metric, value in {
            "cpu_core_cycles_u": 30,
            "samples": 2,
            "cpu_core_cycles_u_2": 300,
            "cpu_core_cycles_u_2_samples": 1,
            "cpu_2": 4000,
            "probe_open": 1,
        }.items():
            self.assertEqual(self.stacks(path, "--metric", metric), {"main;leaf": value}, metric)

    def test_labels_leave_out_how_an_event_was_sampled(self):
        labels = {
            "cpu-clock/freq=997/u": "cpu-clock:u",
            "task-clock/period=5,call-graph=no/": "task-clock",
            "cpu_core/cycles,period=10/u": "cpu_core/cycles/u",
            "cpu/event=0x3c,freq=9,umask=1/k": "cpu/event=0x3c,umask=1/k",
            "cpu/event=0xc0,freq=9/k": "cpu/event=0xc0/k",
            "faults/period=1/": "faults/period=1/",
            "faults/period=9/": "faults/period=9/",
            "cs/period=2/u": "cs/period=2/u",
            "cs:u": "cs:u",
        }
        path = self.write("".join(SAMPLE.replace("cycles", event) for event in labels))
        types = self.json("event-types", path)["event_types"]
        shown = [t["long_name"] for t in types if t["formula"] is None]
        self.assertEqual([label for label in shown if "Samples" not in label], list(labels.values()))
        self.assertIn("Samples of task-clock", shown)
        self.assertEqual(types[0]["name"], "cpu_clock_u")

    def test_samples_counts_the_first_tracepoint_if_there_is_nothing_else(self):
        path = self.write(2 * f"shop 7 [0] 1.0: 500 sched:sched_stat_runtime: pid=7\n{FRAMES}")
        self.assertEqual(self.stacks(path), {"main;leaf": 1000})
        self.assertEqual(self.stacks(path, "--metric=samples"), {"main;leaf": 2})

    def test_records_and_losses(self):
        path = self.write(
            "init     0 [000]     0.000000: PERF_RECORD_COMM: init:1/1\nPERF_RECORD_FINISHED_ROUND\n"
            + SAMPLE
            + "shop     7 [000]     1.000100: PERF_RECORD_LOST lost 12\n"
            + SAMPLE
        )
        info = self.json("info", path)
        self.assertEqual((info["events"], info["lost_events"], info["start"]), (2, 12, 1000100000))

    def test_a_sample_that_is_cut_short_is_left_out(self):
        for length in (8, SAMPLE.index("cles"), SAMPLE.index("\n"), SAMPLE.index("ain+")):
            with self.subTest(length):
                path = self.write(SAMPLE + SAMPLE[:length])
                self.assertEqual(self.stacks(path), {"main;leaf": 10})
                self.assertRegex(self.warnings(path), r"line \d: ")

    def test_frames_with_no_sample_are_left_out(self):
        path = self.write(FRAMES + SAMPLE + "Warning, something else\n" + SAMPLE)
        self.assertEqual(self.stacks(path), {"main;leaf": 20})
        self.assertRegex(self.warnings(path), r"(?s)line 1: .*line 2: .*line 8: ")

    def test_more_lines_than_the_cache_holds(self):
        names = [f"f{i}_{'x' * 6000}" for i in range(3000)]
        text = "".join(SAMPLE.replace("leaf", name) for name in names + names[:10])
        expected = {f"main;{name}": 20 if i < 10 else 10 for i, name in enumerate(names)}
        self.assertTrue(self.stacks(self.write(text)) == expected)

    def test_compact_payloads_and_switch_out_stacks(self):
        path = self.write(
            "db: 2 8 [001] 1.000000: sched:sched_switch: db: 2:8 [120] R ==> db: 2:8 [120]\n\n"
            "shop 7 [000] 1.000010: sched:sched_switch: shop:7 [120] S ==> swapper/0:0 [120]\n"
            + FRAMES
            + "db: 2 8 [001] 1.000020: 10 cpu-clock: \n\t          401100 query (/bin/db)\n\n"
            "db: 2 8 [001] 1.000050: sched:sched_wakeup: shop:7 [120] success=1 CPU:000\n\n"
            "swapper 0 [000] 1.000060: sched:sched_switch: swapper/0:0 [120] R ==> shop:7 [120]\n\n"
        )
        self.assertEqual(
            self.stacks(path, "--critical-path", 7, "--from", 1000010000, "--to", 1000060000),
            {"db: 2 (8);query": 40000, "shop (7);main;leaf;[preempted]": 10000},
        )

    def test_real_recording(self):
        self.check_phases(SCRIPT, PHASES)
        stacks = self.stacks(SCRIPT, *PATH)
        parsing = sum(time for stack, time in stacks.items() if ";parse_input" in stack)
        self.assertAlmostEqual(int(parsing) / (PHASES[1][3] - PHASES[1][2]), 1, delta=0.1)
        self.assertRegex(max(stacks, key=stacks.get), r"^stage-b .*;do_nanosleep;.*\[timer\]$")

    def test_raw_events(self):
        lines = lzma.decompress(SCRIPT.read_bytes()).decode().splitlines()
        forks = [line for line in lines if "sched_process_fork" in line]
        events = self.json("events", SCRIPT)["events"]
        self.assertEqual(len(events), sum(line[:1] not in ("", "\t") for line in lines))
        self.assertEqual(
            [e["fields"]["child_pid"] for e in events if e["event"] == "sched:sched_process_fork"],
            [int(line.split("=")[-1]) for line in forks],
        )


class DataTest(TextInputTest):
    def make_folder(self):
        folder = self.scratch / "-a b;$(c)"
        (folder / "trace").mkdir(parents=True)
        (folder / "trace/perf.data").write_bytes(lzma.decompress(PACKED_DATA.read_bytes()))
        return folder

    def test_folder_with_sysroot_and_kallsyms(self):
        folder = self.make_folder()
        make_pipeline_sysroot(folder / "sysroot")
        (self.scratch / "tmp").mkdir()
        with mock.patch.dict(os.environ, TMPDIR=str(self.scratch / "tmp")):
            stacks = self.stacks(folder, *PATH)
        self.assertTrue(any(";stage_a;parse_input" in stack for stack in stacks))
        self.assertEqual(list((self.scratch / "tmp").iterdir()), [])
        self.check_phases(folder, PHASES)
        self.assertEqual(len(self.json("events", folder)["events"]), 4371)

    def test_compressed(self):
        self.assertEqual(self.json("info", PACKED_DATA)["events"], 4371)

    def test_the_same_threads_as_its_text(self):
        self.assertEqual(self.threads(PACKED_DATA), self.threads(SCRIPT))

    def test_a_signal_removes_the_unpacked_copy(self):
        folder = self.scratch / "tmp"
        folder.mkdir()
        with subprocess.Popen([os.environ["FP_CLI"], "info", "-"], stdin=subprocess.PIPE, bufsize=0,
                              env=os.environ | {"TMPDIR": str(folder)}) as child:
            while not any(folder.iterdir()):
                child.stdin.write(b"PERFILE2" * 8192)
            child.terminate()
            self.assertEqual(child.wait(), -signal.SIGTERM)
        self.assertEqual(list(folder.iterdir()), [])


class StrippedTest(TextInputTest):
    """The bounds of the functions are nm's, from before the program is stripped."""

    SOURCE = (
        "int first(int x) { return x * 3 + 1; } int second(int x) { return first(x) - 2; }"
        "int main(void) { return second(1); }"
    )

    def build(self, *flags):
        self.root = self.scratch / "root"
        self.root.mkdir(exist_ok=True)
        self.full, self.program = self.scratch / "full", self.root / "shop"
        command = ["cc", "-Wl,--build-id=0xaabbccdd", *flags, "-x", "c", "-", "-o", self.full]
        subprocess.run(command, input=self.SOURCE, text=True, check=True)
        subprocess.run(["strip", self.full, "-o", self.program], check=True)
        rows = [line.split() for line in subprocess.check_output(["nm", "-S", self.full], text=True).splitlines()]
        self.start = {row[3]: int(row[0], 16) for row in rows if len(row) == 4}
        self.size = {row[3]: int(row[1], 16) for row in rows if len(row) == 4}
        sections = subprocess.check_output(["objdump", "-h", self.full], text=True).splitlines()
        text = next(line.split() for line in sections if " .text " in line)
        self.offset = {name: start - int(text[3], 16) + int(text[5], 16) for name, start in self.start.items()}

    def row(self, function):
        return f"{self.start[function]:#x}"

    def sample(self, *offsets):
        return "shop 7 1.0: 1 cycles:\n" + "".join(f"\t{at:16x} [unknown] ({self.program})\n" for at in offsets) + "\n"

    def samples(self):
        """One on each byte of first(), called by the very last instruction of second()."""
        caller = self.offset["second"] + self.size["second"]
        return "".join(self.sample(self.offset["first"] + i, caller) for i in range(self.size["first"]))

    def test_samples_are_grouped_by_function(self):
        for flags in (["-fPIE", "-pie"], ["-fno-PIE", "-no-pie"]):
            with self.subTest(flags):
                self.build(*flags)
                self.assertEqual(
                    self.stacks(self.write(self.samples() + self.sample(0x7FFFFF)), "--sysroot", self.root),
                    {f"{self.row('second')};{self.row('first')}": self.size["first"], "0x7fffff": 1},
                )

    def test_call_chains_of_addresses(self):
        """As perf 6.12 prints them."""
        for flags, base in ((["-fPIE", "-pie"], 0x555555554000), (["-fno-PIE", "-no-pie"], 0x400000)):
            with self.subTest(flags):
                self.build(*flags)
                text = f"shop 7 0.5: PERF_RECORD_MMAP2 7/7: [{base:#x}(0x9000) @ 0 fe:00 24 0]: r-xp {self.program}\n"
                caller = base + self.offset["second"] + self.size["second"]
                text += "".join(self.sample(base + self.offset["first"] + i, caller) for i in range(4))
                self.assertEqual(self.stacks(self.write(text), "--sysroot", self.root),
                                 {f"{self.row('second')};{self.row('first')}": 4})

    def test_a_row_is_named_after_its_binary(self):
        self.build()
        rows = self.json("functions", self.write(self.samples()), "--sysroot", self.root)["functions"]
        self.assertEqual([row["name"] for row in rows], [f"shop+{self.row(name)}" for name in ("first", "second")])

    def test_samples_with_no_call_chain_are_placed_by_their_mappings(self):
        self.build()
        text = ""
        for pid, base in ((7, 0x550000), (8, 0x550008)):
            text += f"shop {pid}/{pid} 1.0: PERF_RECORD_MMAP2 {pid}/{pid}: "
            text += f"[{base + 0x100:#x}(0x9000) @ 0x100 fe:00 24 0]: r-xp {self.program}\n"
        for pid, base in ((7, 0x550000), (8, 0x550008), (9, 0x550008)):
            text += f"shop {pid}/{pid} 2.0: 1 cycles: {base + self.offset['second']:16x} [unknown] ({self.program})\n"
        self.assertEqual(self.stacks(self.write(text), "--sysroot", self.root), {self.row("second"): 3})

    def test_text_is_not_matched_with_this_machines_binaries_unasked(self):
        self.build()
        path = self.write(self.sample(self.offset["first"] + 1))
        self.assertEqual(self.stacks(path), {f"{self.offset['first'] + 1:#x}": 1})
        self.assertIn("--sysroot", self.warnings(path))

    def test_a_symbol_file_names_what_perf_could_not(self):
        self.build("-fno-PIE", "-no-pie")
        listing = self.write(subprocess.check_output(["nm", self.full], text=True), "shop.nm")
        stacks = self.stacks(self.write(self.samples()), "--sysroot", self.root, "--symbols", listing)
        self.assertEqual(stacks, {"second;first": self.size["first"]})

    def test_dwarf_is_advised_only_if_it_was_not_used(self):
        self.build()
        sample = self.sample(self.offset["first"])
        header = "# event : name = cycles, sample_type = IP|TID|CALLCHAIN%s|PERIOD\n"
        for text, is_advised in (
            (header % "" + sample, True),
            (header % "|REGS_USER|STACK_USER" + sample, False),
        ):
            warnings = self.run_cli("flame", self.write(text), "--sysroot", self.root).stderr
            self.assertIn("is stripped", warnings)
            self.assertEqual("--call-graph dwarf" in warnings, is_advised)

    def test_the_costliest_missing_names_come_first(self):
        self.build()
        kernel = "".join(f"shop 7 1.0: 1 cycles:\n\tffffffff8100001{i} [unknown] ([unknown])\n\n" for i in range(3))
        stripped = self.sample(self.offset["first"])
        for text, order in (
            (kernel + 4 * stripped, "shop has no name.*is stripped.*\n.*kernel"),
            (kernel + 4 * stripped + 9 * SAMPLE, "shop has no name.*\n.*kernel"),
            (kernel + 2 * stripped, "kernel.*\n.*shop has no name"),
        ):
            self.assertRegex(self.run_cli("flame", self.write(text), "--sysroot", self.root).stderr, order)
