from text_input import DATA, TextInputTest

TRACE = DATA / "ftrace/trace.txt.xz"

# From the log of the recorded program.
PHASES = [
    (192, "running", 35013118870, 35114865237),
    (193, "running", 35115538858, 35430877365),
    (194, "running", 35431411574, 35586865831),
    (194, "timer", 35586865831, 35987517476),
    (194, "running", 35987517476, 36087676382),
    (195, "running", 36089134291, 36393737242),
    (192, "running", 36394180181, 36494344297),
]


def at(microseconds):
    return 10**9 + 1000 * microseconds


def line(task, cpu, microseconds, text, flags="....."):
    return f"{task:>22} [{cpu:03}] {flags}     1.{microseconds:06}: {text}\n"


def switch(cpu, microseconds, prev, state, following):
    (a, a_tid), (b, b_tid) = prev.rsplit("-", 1), following.rsplit("-", 1)
    return line(
        prev,
        cpu,
        microseconds,
        f"sched_switch: prev_comm={a} prev_pid={a_tid} prev_prio=120 prev_state={state}"
        f" ==> next_comm={b} next_pid={b_tid} next_prio=120",
    )


def wake(task, cpu, microseconds, flags="....."):
    return line(task, cpu, microseconds, "sched_waking: comm=shop pid=7 prio=120 target_cpu=000", flags)


def wait(*between):
    """Thread 7 waits from 10 to 60 while thread 8 runs."""
    return (
        switch(1, 0, "<idle>-0", "R", "db x=1-2-8")
        + switch(0, 10, "shop-7", "S", "<idle>-0")
        + "".join(between)
        + switch(0, 60, "<idle>-0", "R", "shop-7")
    )


class EventTest(TextInputTest):
    def path_of_wait(self, *between):
        return self.segments(self.write(wait(*between)), 7, at(10), at(60))

    def test_folder_with_one_trace(self):
        (self.scratch / "trace").mkdir()
        (self.scratch / "trace/a").write_bytes(TRACE.read_bytes())
        self.write("phase one 1\nphase two 2\n", "workload.log")
        self.write('{"phases": []}', "notes.json")
        self.assertEqual(self.threads(self.scratch), self.threads(TRACE))
        (self.scratch / "trace/b").write_bytes(TRACE.read_bytes())
        self.assertIn("one run in two forms", self.warnings(self.scratch))

    def test_cases(self):
        self.check_cases("ftrace")

    def test_real_recording(self):
        self.check_phases(TRACE, PHASES)

    def test_wake_by_a_thread_with_an_awkward_name(self):
        self.assertEqual(
            self.path_of_wait(wake("<...>-8", 1, 50)),
            [(8, "running", at(10), at(50)), (7, "preempted", at(50), at(60))],
        )
        self.assertEqual(self.threads(self.write(wait())), {7: "shop", 8: "db x=1-2"})

    def test_interrupts_name_the_cause(self):
        for entry, leave, state in (
            ("hrtimer_expire_entry: hrtimer=01 function=f now=1", "hrtimer_expire_exit: hrtimer=01", "timer"),
            ("softirq_entry: vec=4 [action=BLOCK]", "softirq_exit: vec=4 [action=BLOCK]", "block-device"),
            ("irq_handler_entry: irq=1 name=i8042", "irq_handler_exit: irq=1 ret=handled", "user-input"),
            ("local_timer_entry: vector=236", "local_timer_exit: vector=236", "timer"),
        ):
            with self.subTest(entry):
                events = line("db-8", 1, 49, entry), wake("db-8", 1, 50, "d.h1."), line("db-8", 1, 51, leave)
                self.assertEqual(self.path_of_wait(*events)[0], (7, state, at(10), at(50)))

    def test_flags_clear_an_interrupted_thread(self):
        self.assertEqual({s[0] for s in self.path_of_wait(wake("db-8", 1, 50, "d.h1."))}, {7})

    def test_flags_of_every_width(self):
        for task, interrupt in (("d..2", "d.h2"), ("d...2.", "d..s2."), ("dN..2..", "d.Lh2.1"), ("d...2.1.", "d..H2.1.")):
            with self.subTest(task):
                self.assertEqual(self.path_of_wait(wake("db-8", 1, 50, task))[0][0], 8)
                self.assertEqual({s[0] for s in self.path_of_wait(wake("db-8", 1, 50, interrupt))}, {7})

    def test_loopback_without_a_raise(self):
        tick = line("db-8", 1, 20, "hrtimer_expire_entry: now=1") + line("db-8", 1, 21, "hrtimer_expire_exit: hrtimer=1")
        device = line("db-8", 1, 47, "irq_handler_entry: irq=9 name=eth0") + line("db-8", 1, 48, "irq_handler_exit: irq=9")
        delivery = line("db-8", 1, 49, "softirq_entry: vec=3 [action=NET_RX]") + wake("db-8", 1, 50, "d.s2.")
        self.assertEqual(self.path_of_wait(tick, delivery)[0][:2], (8, "running"))
        self.assertEqual(self.path_of_wait(tick, device, delivery)[0], (7, "network", at(10), at(50)))

    def test_spellings_of_sleep(self):
        for state in ("S", "D|K", "D|W", "I", "W", "P", "x", "1", "0x2", "64", "128", "1026"):
            with self.subTest(state):
                path = self.write(wait(wake("db-8", 1, 50)).replace("prev_state=S", f"prev_state={state}"))
                self.assertEqual(self.segments(path, 7, at(10), at(60))[0], (8, "running", at(10), at(50)))

    def test_short_names_of_the_latency_format(self):
        path = self.write(
            "  <idle>-0  0d..2.  0us+: sched_switch: swapper/0:0 [120] R ==> pipeline-worker:7 [120]\n"
            "pipeline-7  0d..2.  5us : sched_waking: comm=other pid=8 prio=120 target_cpu=000\n"
        )
        self.assertEqual(self.threads(path), {7: "pipeline-worker", 8: "other"})

    def test_exec_by_a_thread_that_is_not_the_leader(self):
        start = switch(0, 0, "<idle>-0", "R", "app-7") + switch(1, 0, "<idle>-0", "R", "app-8")
        start += line("app-7", 0, 10, "sched_process_exit: comm=app pid=7 prio=120")
        renamed = line("app-7", 1, 30, "hrtimer_expire_exit: hrtimer=1")
        preempted = switch(1, 30, "app-7", "R", "hog-9") + switch(1, 30, "hog-9", "S", "app-7")
        end = line("next-7", 1, 50, "sched_process_exec: filename=/bin/next pid=7 old_pid=8")
        end += switch(1, 90, "next-7", "S", "<idle>-0")
        for middle in (
            switch(0, 20, "app-7", "Z", "<idle>-0") + renamed,
            switch(0, 20, "app-7", "Z", "<idle>-0") + preempted,
            switch(0, 20, "app-8", "X", "<idle>-0") + renamed,
            renamed + switch(0, 40, "app-8", "X", "<idle>-0"),
        ):
            with self.subTest(middle):
                path = self.write(start + middle + end)
                segments = self.json("critical-path", path, "--thread", 8)["segments"]
                self.assertEqual({(s["tid"], s["state"]) for s in segments}, {(8, "running")})
                self.assertEqual((segments[0]["start"], segments[-1]["end"]), (at(0), at(50)))
                threads = [(t["tid"], t["name"]) for t in self.json("info", path)["threads"] if t["tid"] != 9]
                self.assertEqual(threads, [(7, "app"), (8, "app"), (7, "next")])

    def test_system_calls(self):
        for entry, leave, name in (
            ("sys_read(fd: 3, buf: 7ffd, count: 1)", "sys_read -> 0x1", "read"),
            ("sys_enter_read:       fd: 0x00000003", "sys_exit_read:        0x1", "read"),
            ("sys_enter: NR 63 (3, 7ffd, 1, 0, 0, 0)", "sys_exit: NR 63 = 1", "syscall_63"),
        ):
            with self.subTest(entry):
                path = self.write(wait(line("db-8", 1, 20, entry), line("db-8", 1, 35, leave), wake("db-8", 1, 50)))
                stacks = self.stacks(path, "--critical-path", 7, "--from", at(20), "--to", at(35))
                self.assertEqual(stacks, {f"db (8);{name}": 15000})

    def test_losses(self):
        for text, count in (
            ("CPU:1 [LOST 12 EVENTS]\n", 12),
            ("CPU:1 [34 EVENTS DROPPED]\n", 34),
            ("CPU:1 [EVENTS DROPPED]\n", 0),
        ):
            with self.subTest(text):
                events = line("db-8", 1, 20, "a: b"), text, wake("db-8", 1, 50)
                self.assertIn("unknown", [s[1] for s in self.path_of_wait(*events)])
                info = self.json("info", self.write(wait(*events)))
                self.assertEqual(info["lost_events"], count)
                self.assertRegex("".join(info["warnings"]), "discarded|missing in")
        wrapped = "# tracer: nop\n# entries-in-buffer/entries-written: 3/10   #P:2\n" + wait()
        self.assertEqual(self.json("info", self.write(wrapped))["lost_events"], 7)

    def test_layouts(self):
        for begin, end in (
            ("  a-1 b-7     (    6) [001] ...1   1.000010:", "  a-1 b-7     (    6) [001] ...1   1.000030:"),
            ("  a-1 b-7     (-----) [001] ...1   1.000010:", "  <...>-7     (-----) [001] ...1   1.000030:"),
            ("mine:            a-1 b-7   [001]   1.000010:", "mine:            a-1 b-7   [001]   1.000030:"),
            ("  a-1 b-7       1d..1.   10us+:", "  a-1 b-7       1d..1.   30us :"),
        ):
            with self.subTest(begin):
                path = self.write(f"{begin} tracing_mark_write: B|6|x|y\n{end} tracing_mark_write: E\n")
                self.assertEqual(self.stacks(path), {"x|y": 20000})
                thread = self.json("info", path)["threads"][0]
                self.assertEqual((thread["pid"], thread["tid"], thread["name"]), (6, 7, "a-1 b"))

    def test_other_markers(self):
        marks = ("E|6", "B|6|draw", "C|6|queue|3", "S|6|load|1", "hello", "E|6|draw")
        path = self.write("".join(line("ui-7", 0, i, f"tracing_mark_write: {m}") for i, m in enumerate(marks)))
        self.assertEqual(self.stacks(path), {"draw": 4000})
        self.assertRegex(self.warnings(path), "1 marker ends.*\n2 markers of counters")

    def test_systrace_html(self):
        events = line("ui-7", 0, 1, "tracing_mark_write: B|6|<b>") + line("ui-7", 0, 3, "tracing_mark_write: E")
        head = "<!DOCTYPE html>\n<title>Android System Trace</title>\n" + 30000 * "var a = '# tracer: ';\n"
        for body in (
            f'  <script class="trace-data" type="application/text">\n# tracer: nop\n{events}  </script>\n',
            'var linuxPerfData = "\\\n' + f"# tracer: nop\n{events}".replace("\n", "\\n\\\n") + '\\n";\n',
        ):
            path = self.write(head + body + "<script>\n{}\n</script>\n</html>\n")
            self.assertEqual(self.stacks(path), {"<b>": 2000})
            self.assertEqual(self.warnings(path), "")

    def test_function_tracer(self):
        path = self.write(2 * line("shop-7", 0, 1, "vfs_read <-ksys_read"))
        self.assertEqual(self.stacks(path), {"ksys_read;vfs_read": 2})

    def test_bad_input(self):
        self.assertIn("no events", self.run_cli("info", self.write("# tracer: nop\n#\n"), status=1).stderr)
        warnings = self.warnings(self.write(wait("noise\n", line("db-8", 1, 20, "sched_switch: x")) + " shop-7 [00"))
        self.assertRegex(warnings, r"(?s)line 3: .*line 4: .*sched_switch.*line 6: .*cut short")

    def test_raw_events(self):
        path = self.write(wait(line("db-8", 1, 20, "softirq_entry: vec=4 [action=BLOCK]"), wake("db-8", 1, 50)))
        events = self.json("events", path, "--thread", 7, "--from", at(11))["events"]
        self.assertEqual([(e["time"], e["event"]) for e in events], [(at(50), "sched_waking"), (at(60), "sched_switch")])
        events = self.json("events", path)["events"]
        self.assertEqual(events[0]["fields"]["next_comm"], "db x=1-2")
        self.assertEqual(events[2]["fields"], {"vec": 4, "action": "BLOCK"})


class FunctionGraphTest(TextInputTest):
    def test_columns(self):
        calls = (
            (0, "", "outer(file=0x1, flags=2) { /* <-caller+0x1/0x2 */"),
            (1, "  0.250 us", "  leaf(); /* = 0x0 */"),
            (1, "", "  /* a | comment */"),
            (2, "+ 12.000 us", "  leaf();"),
            (15, "+ 14.500 us", "} /* outer = -22 */"),
        )
        for layout in (
            "{d:13} |  {c}",
            " 1) {d:13} |  {c}",
            " 1)    shop-7     | {d:13} |  {c}",
            "    1.{t:06} |   1)    shop-7     |  d..1. | {d:13} |  {c}",
            "    {t:4} us |   1)    shop-7     |  d..1. | {d:13} |  {c}",
            " 1)  d..1 {d:13} |  {c}",
            "  shop-7 [001]  1.{t:06}: funcgraph_entry:  {d:13} |  {c}",
        ):
            with self.subTest(layout):
                path = self.write("".join(layout.format(t=t, d=d, c=c) + "\n" for t, d, c in calls))
                self.assertEqual(self.stacks(path), {"outer": 2250, "outer;leaf": 12250})
                self.assertEqual(self.stacks(path, "--metric=calls"), {"outer": 1, "outer;leaf": 2})

    def test_raw_fields(self):
        calls = ((0, "outer", 0, None), (1, "leaf", 1, None), (3, "leaf", 1, 2250), (15, "outer", 0, 14500))
        for entry, leave in (
            ("func={f} depth={d}", "func={f} calltime=0x10 rettime={end:#x} overrun=0x0 depth={d}"),
            ("func={f} depth={d}", "func={f} depth={d} overrun=0 calltime=16 rettime={end}"),
            ("--> {f} ({d})", "<-- {f} ({d}) (start: 10  end: {end:x}) over: {d}"),
        ):
            with self.subTest(leave):
                text = ""
                for t, f, d, duration in calls:
                    event = f"funcgraph_exit:  {leave}" if duration else f"funcgraph_entry:  {entry}"
                    text += line("shop-7", 1, t, event.format(f=f, d=d, end=16 + (duration or 0)))
                self.assertEqual(self.stacks(self.write(text)), {"outer": 12250, "outer;leaf": 2250})

    def test_raw_addresses_take_the_kernels_symbols(self):
        path = self.write(
            line("shop-7", 1, 0, "funcgraph_entry:  func=0xffffffff81000010 depth=0")
            + line("shop-7", 1, 2, "funcgraph_exit:  func=0xffffffff81000010 calltime=1 rettime=2001 depth=0")
        )
        symbols = self.write("ffffffff81000010 T vfs_read\nffffffff81000090 T vfs_write\n", "kallsyms")
        self.assertEqual(self.stacks(path, "--symbols", symbols), {"vfs_read": 2000})

    def test_times_place_the_calls(self):
        path = self.write(
            "1.000000 |  0)               |  a() {\n"
            "1.000005 |  0)   2.000 us    |    b();\n"
            "1.000010 |  0) + 10.000 us   |  }\n"
            "1.000100 |  0)   1.000 us    |  c();\n"
        )
        self.assertEqual(self.stacks(path, "--from", at(6), "--to", at(99)), {"a": 3000, "a;b": 1000})

    def test_times_without_durations(self):
        path = self.write("1.000000 |  0) a() {\n1.000005 |  0)   b();\n1.000010 |  0) }\n")
        self.assertEqual(self.stacks(path), {"a": 10000})

    def test_context_switches(self):
        rule = " " + 42 * "-" + "\n"
        path = self.write(
            " 0)               |  read() {\n"
            " 0)               |    schedule() {\n"
            f"{rule} 0)    shop-7     =>     db-8    \n{rule}\n"
            " 0)   ==========> |\n"
            " 0)   3.000 us    |  irq();\n"
            " 0)   <========== |\n"
            f"{rule} 1)   <idle>-0    =>    shop-7   \n{rule}\n"
            " 1) + 50.000 us   |    } /* schedule */\n"
            " 1) + 51.000 us   |  } /* read */\n"
        )
        self.assertEqual(
            self.stacks(path, "--group=thread"),
            {"shop (7);read": 1000, "shop (7);read;schedule": 50000, "db (8);irq": 3000},
        )

    def test_trace_starts_and_ends_inside_calls(self):
        path = self.write(
            " 0)   1.000 us    |      c();\n"
            " 0)   3.000 us    |    } /* b */\n"
            " 0)   7.000 us    |  } /* a [mod] */\n"
            " 0)               |  d() {\n"
            " 0)               |    lost_exit() {\n"
            " 0)   2.000 us    |      e();\n"
            " 0)   4.000 us    |    f();\n"
        )
        self.assertEqual(
            self.stacks(path),
            {"a [mod]": 4000, "a [mod];b": 2000, "a [mod];b;c": 1000, "d;lost_exit;e": 2000, "d;f": 4000},
        )
        self.assertNotIn("a [mod]", self.stacks(path, "--metric=calls"))
        self.assertIn("entry or exit of 4 calls", self.warnings(path))
