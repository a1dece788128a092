"""Who each thread and process is, in traces whose answers follow from how they are written."""

from command_line import ROOT
from text_input import TextInputTest


def at(milliseconds):
    return 10**9 + 10**6 * milliseconds


def line(task, cpu, milliseconds, text):
    """`task` is "NAME PID/TID". perf lists what is older than the recording at time 0."""
    time = "0.000000000" if milliseconds is None else f"1.{milliseconds:03}000000"
    return f"{task:>24} [{cpu:03}] {time}: {text}\n"


def sample(task, cpu, milliseconds, function):
    return line(task, cpu, milliseconds, "1 cpu-clock: ") + f"\t            1100 {function} (/opt/shop)\n\n"


def switch(task, cpu, milliseconds, prev, state, following):
    (a, a_tid), (b, b_tid) = prev.split(":"), following.split(":")
    fields = f"prev_comm={a} prev_pid={a_tid} prev_prio=120 prev_state={state} ==> next_comm={b} next_pid={b_tid}"
    return line(task, cpu, milliseconds, f"sched:sched_switch: {fields} next_prio=120")


def record(milliseconds, text):
    return line("x 0/0", 0, milliseconds, "PERF_RECORD_" + text)


def listed(pid, parent, name, path):
    return (
        record(None, f"FORK({pid}:{pid}):({parent}:{parent})")
        + record(None, f"COMM: {name}:{pid}/{pid}")
        + mapping(None, pid, "/usr/lib/libc.so.6")
        + mapping(None, pid, path)
    )


def mapping(milliseconds, pid, path):
    return record(milliseconds, f"MMAP2 {pid}/{pid}: [0x1000(0x1000) @ 0 fe:00 1 0]: r-xp {path}")


IDLE = "swapper 0/0"


class NamespaceTest(TextInputTest):
    def ids(self, path):
        return sorted((t["tid"], t["pid"], t["name"]) for t in self.json("info", path)["threads"] if t["tid"] > 0)

    def test_one_thread_with_the_kernels_id(self):
        """The worker's local id is also the kernel's id of a thread outside."""
        path = self.write(
            sample("worker 11/14", 0, 0, "early")
            + switch(IDLE, 1, 1, "swapper/1:0", "R", "shop:5100")
            + sample("shop 11/11", 1, 2, "prepare")
            + switch("shop 11/11", 1, 3, "shop:5100", "S", "kworker:14")
            + sample("worker 11/14", 0, 4, "work")
            + line("worker 11/14", 0, 5, "sched:sched_waking: comm=kworker2 pid=15 prio=120 target_cpu=001")
            + switch("worker 11/14", 0, 6, "worker:5103", "S", "swapper/0:0")
            + line(IDLE, 1, 8, "sched:sched_waking: comm=shop pid=5100 prio=120 target_cpu=001")
            + switch(IDLE, 1, 9, "kworker:14", "I", "shop:5100")
            + sample("shop 11/11", 1, 10, "finish")
        )
        self.assertEqual(
            self.ids(path),
            [(14, None, "kworker"), (15, None, "kworker2"), (5100, 5100, "shop"), (5103, 5100, "worker")],
        )
        self.assertEqual(self.stacks(path, "--thread", 5103), {"early": 1, "work": 1})
        self.assertEqual(self.stacks(path, "--thread", 5100), {"prepare": 1, "finish": 1})
        self.assertEqual(self.segments(path, 5100, at(3), at(8)), [(14, "running", at(3), at(8))])
        events = self.json("events", path, "--thread", 5103)["events"]
        self.assertEqual([event["time"] for event in events], [at(0), at(4), at(5), at(6)])

    def test_recording_of_one_program(self):
        """Such a recording has no switch to its threads."""
        path = self.write(
            sample("shop 11/11", 0, 0, "start")
            + line("shop 11/11", 0, 1, "sched:sched_process_fork: comm=shop pid=5100 child_comm=shop child_pid=5101")
            + sample("shop 11/12", 1, 2, "first")
            + switch("shop 11/12", 1, 3, "shop:5101", "S", "other:70")
            + sample("shop 11/12", 1, 5, "second")
        )
        self.assertEqual(self.stacks(path, "--thread", 5100), {"start": 1})
        self.assertEqual(self.stacks(path, "--thread", 5101), {"first": 1, "second": 1})


class ProcessTest(TextInputTest):
    def processes(self, path):
        keys = ("name", "parent_pid", "executable", "role", "command_line", "start")
        return {p["pid"]: tuple(p[key] for key in keys) for p in self.json("info", path)["processes"]}

    def test_perf_records(self):
        for options in ("-a --", "-a"):
            path = self.write(
                f"# cmdline : /usr/bin/perf record -o shop {options} ./shop --fast \n"
                + listed(5, 1, "bash", "/bin/bash")
                + listed(6, 1, "asleep", "/bin/asleep")
                + listed(7, 5, "perf", "/usr/bin/perf")
                + listed(8, 7, "perf-exec", "/usr/bin/perf")
                + sample("perf 7/7", 0, 0, "wait")
                + record(2, "COMM exec: shop:8/8")
                + mapping(2, 8, "/opt/my shop/shop")
                + sample("shop 8/8", 0, 3, "main")
                + record(4, "FORK(9:9):(8:8)")
                + sample("shop 9/9", 0, 5, "child")
            )
            self.assertEqual(
                self.processes(path),
                {
                    5: ("bash", None, "/bin/bash", None, None, None),
                    7: ("perf", 5, "/usr/bin/perf", "tracer", None, None),
                    8: ("shop", 7, "/opt/my shop/shop", "program", "./shop --fast", at(2)),
                    9: ("shop", 8, "/opt/my shop/shop", None, None, None),
                },
            )
            self.assertRegex(self.run_cli("info", path).stdout, r"Program +shop \(8\)\nCommand +\./shop --fast\n")

    def test_attached_and_timed_by_sleep(self):
        path = self.write(
            "# cmdline : perf record -p 20 -- sleep 5\n"
            + sample("sleep 8/8", 0, 0, "main")
            + sample("db 20/21", 0, 1, "query")
        )
        self.assertEqual({pid: p[3] for pid, p in self.processes(path).items()}, {8: "tracer", 20: "program"})

    def test_tracepoints(self):
        def execute(task, milliseconds, path, pid):
            return line(task, 0, milliseconds, f"sched:sched_process_exec: filename={path} pid={pid} old_pid={pid}")

        fork = "sched:sched_process_fork: parent_comm=make parent_pid=8 child_comm=make child_pid={}"
        path = self.write(
            switch(IDLE, 0, 0, "swapper/0:0", "R", "perf-exec:8")
            + execute("make 8/8", 1, "/usr/bin/make", 8)
            + line("make 8/8", 0, 2, fork.format(9))
            + line("make 8/8", 0, 3, fork.format(10))
            + switch("make 8/8", 0, 4, "make:8", "S", "make:9")
            + execute("cc 9/9", 5, "/usr/bin/cc", 9)
            + switch("cc 9/9", 0, 6, "cc:9", "S", "make:10")
            + sample("make 10/10", 0, 7, "main")
        )
        self.assertEqual(
            self.processes(path),
            {
                8: ("make", None, "/usr/bin/make", "program", None, at(1)),
                9: ("cc", 8, "/usr/bin/cc", None, None, at(5)),
                10: ("make", 8, "/usr/bin/make", None, None, None),
            },
        )

    def test_reused_pids_make_no_circle(self):
        path = self.write(
            listed(5, 6, "a", "/a") + listed(6, 5, "b", "/b") + sample("a 5/5", 0, 0, "f") + sample("b 6/6", 0, 1, "f")
        )
        self.assertIn(None, [process[1] for process in self.processes(path).values()])

    def test_lttng(self):
        processes = self.processes(ROOT / "data/examples/pipeline").values()
        self.assertEqual([(p[0], p[2]) for p in processes if p[3] == "program"], [("pipeline", "/opt/demo/pipeline")])
        self.assertEqual({p[3] for p in processes if p[0].startswith("lttng")}, {"tracer"})
