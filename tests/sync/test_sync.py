"""Clocks through the command line. The example's true clocks are in its truth.json."""

import json
import shutil
import struct
import unittest
from xml.etree import ElementTree

from command_line import ROOT, CommandLineTest

RPC = ROOT / "data/examples/rpc"
TRUTH = json.loads((RPC / "truth.json").read_text())
START, END = TRUTH["range"]["start_ns"], TRUTH["range"]["end_ns"]
REQUEST = ("--reference", "client", "--from", START, "--to", END)
LTTV = ROOT.parent / "shared/samples/lttv-sync"
LIST = "# two hosts\r\n2\r\n\r\n1 0 99 0\r\n0\t1\t10.0\t111\r\n1 0 119 20\r\n0 1 30 131"

METADATA = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 16; align = 8; } := u16;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 64; align = 8; } := u64;
trace { major = 1; minor = 8; byte_order = be; };
env { hostname = "%s"; domain = "kernel"; tracer_name = "lttng-modules"; };
clock { name = monotonic; freq = 1000000000; };
stream { event.header := struct {
  u8 id; integer { size = 64; align = 8; map = clock.monotonic.value; } timestamp; }; };
event { name = "%s"; id = 0; fields := struct { %s }; };
event { name = "%s"; id = 1; fields := struct { %s }; };
"""
# The send, the reception, their fields, and those fields' bytes for a sender and a sequence number.
LAYOUTS = {
    "ipv6": (
        "net_dev_queue",
        "net_if_receive_skb",
        """enum : u8 { _unknown, _ipv6 } _type; variant <_type> { struct { } _unknown; struct {
           u16 _payload_len; u16 _saddr[8]; u16 _daddr[8]; enum : u8 { _unknown, _tcp } _kind;
           variant <_kind> { struct { } _unknown; struct { u16 _source_port; u16 _dest_port;
           u32 _seq; u32 _ack_seq; u8 _data_offset; u16 _flags; } _tcp; } _transport_header;
           } _ipv6; } _network_header;""",
        lambda by, n: struct.pack(
            ">BHQQQQBHHIIBH", 1, 30, 9, by, 9, 1 - by, 1, 80 + by, 81 - by, n, 1, 5, 16
        ),
    ),
    "transport_fields": (
        "net_dev_queue",
        "netif_receive_skb",
        """enum : u8 { _thtype_none, _thtype_tcp } _type; variant <_type> { struct { } _thtype_none;
           struct { u32 _seq; u32 _ack_seq; u16 _flags; } _thtype_tcp; } _transport_fields;""",
        lambda by, n: struct.pack(">BIIH", 1, n, 1, 16),
    ),
    "inet_sock": (
        "inet_sock_local_out",
        "inet_sock_local_in",
        "u64 _sk; u32 _seq; u32 _ack_seq; u16 _flags;",
        lambda by, n: struct.pack(">QIIH", 0xABC, n, 1, 0x808),
    ),
}


class Sync(CommandLineTest):
    def write(self, name, text):
        (self.scratch / name).write_bytes(text.encode())
        return self.scratch / name

    def test_reference_of_a_long_chain_is_its_middle(self):
        lines = [f"{a} {b} {t} {t}.001" for i in range(200) for t, a, b in
                 ((1, i, i + 1), (2, i + 1, i), (3, i, i + 1), (4, i + 1, i))]
        (self.scratch / "chain").write_text("\n".join(["201", *lines, ""]))
        self.assertEqual(self.json("sync", self.scratch / "chain")["reference"], "100")

    def test_a_second_host_of_one_name_can_be_chosen(self):
        for host in ("client", "backend"):
            shutil.copytree(RPC / "trace" / host, self.scratch / "two" / host)
        for metadata in (self.scratch / "two").rglob("metadata"):
            metadata.write_bytes(metadata.read_bytes().replace(b'"backend"', b' "client"'))
        two = self.scratch / "two"
        self.assertEqual(self.json("info", two)["hosts"], ["client", "client#2"])
        for host in ("client", "client#2"):
            self.assertEqual(self.json("critical-path", two, "--thread", f"{host}:2")["thread"]["host"], host)

    def test_a_loaded_range_is_on_the_corrected_clocks(self):
        # The client's clock is the earliest, by more than two seconds.
        whole, part = self.json("info", RPC), self.json("info", RPC, "--load-from", "+1s", "--load-to", "+2s")
        self.assertEqual(part["hosts"], whole["hosts"])
        self.assertEqual((part["start"], part["end"]), (whole["start"] + 10**9, whole["start"] + 2 * 10**9))

    def test_true_clocks_are_within_the_accuracy(self):
        result = self.json("sync", RPC, "--reference", "client")
        for host in result["hosts"]:
            ahead = TRUTH["hosts"][host["name"]]["clock"]["ahead_of_target_at_range_start_ns"]
            error = ahead + host["offset"] + (host["drift"] - 1) * (START + ahead - host["origin"])
            self.assertLessEqual(abs(error), host["accuracy"])
            self.assertLess(host["accuracy"], 5_000_000)
        self.assertEqual({pair["inversions_after"] for pair in result["pairs"]}, {0})
        self.assertGreater(result["broadcasts"], 0)

    def test_regression_comes_near(self):
        for host in self.json("sync", RPC, "--reference", "client", "--analysis", "linreg")["hosts"]:
            ahead = TRUTH["hosts"][host["name"]]["clock"]["ahead_of_target_at_range_start_ns"]
            self.assertAlmostEqual(host["offset"], -ahead, delta=20_000_000)

    def test_the_path_reaches_the_backend(self):
        stacks = self.folded(RPC, "--critical-path", "client:218", *REQUEST)
        phases = [p for p in TRUTH["critical_path"] if p["function"] == "execute_query"]
        found = sum(t for s, t in stacks.items() if s.startswith("backend:") and ";execute_query" in s)
        self.assertAlmostEqual(found / sum(p["end_ns"] - p["start_ns"] for p in phases), 1, delta=0.1)

    def test_the_path_covers_its_range_on_wrong_clocks(self):
        for option in ("--no-sync", "--offset=frontend=-2.9s", "--offset=frontend=-2.8s"):
            path = self.json("critical-path", RPC, "--thread", "client:218", *REQUEST, option)
            ends = [START] + [s["end"] for s in path["segments"]]
            self.assertEqual(ends, [s["start"] for s in path["segments"]] + [END])

    def test_header_layouts(self):
        for name, (send, receive, fields, pack) in LAYOUTS.items():
            for host in (0, 1):
                folder = self.scratch / name / str(host)
                folder.mkdir(parents=True)
                (folder / "metadata").write_text(METADATA % (host, send, fields, receive, fields))
                with (folder / "stream").open("wb") as stream:
                    for i in range(6):
                        late = i % 2 != host
                        time = 10**9 * (i + 50 * host) + 1000 * late
                        stream.write(struct.pack(">BQ", late, time) + pack(i % 2, 100 * i))
            result = self.json("sync", self.scratch / name, "--reference", "0")
            self.assertEqual(result["pairs"][0]["messages"], 6, name)
            self.assertAlmostEqual(result["hosts"][1]["offset"], -50 * 10**9, delta=2000)

    def test_round_trips(self):
        rtt = self.write("rtt", "# ms\n0 1 203000  # slow\r\n")
        there, back = self.json("sync", self.write("list", LIST), "--rtt", rtt)["pairs"][0]["directions"]
        self.assertEqual((there["before"]["too_fast"], there["known_rtt"]), (2, 203 * 10**9))
        self.assertEqual((back["before"]["too_fast"], back["without_rtt"]), (None, 2))

        for ends in ("10.0.0.1 10.0.0.2", "client 10.0.0.2", "10.0.0.1 frontend"):
            result = self.json("sync", RPC, "--pair", "frontend,client", "--rtt", self.write("rtt", f"{ends} 9000"))
            (sent,) = (d for d in result["pairs"][0]["directions"] if d["from"] == "client")
            self.assertEqual(sent["after"]["too_fast"], sent["messages"])
        self.assertIn("line 2", self.run_cli("sync", RPC, "--rtt", self.write("rtt", "\n1 2"), status=1).stderr)

    def test_bad_lists_and_options(self):
        for line in ("0 2 1 1", "0 1 -1 1", "0 1 1 1 1", "0 1 x 1", "0 1 1e10 1"):
            self.assertIn("line 8", self.run_cli("sync", self.write("bad", f"{LIST}\n{line}"), status=1).stderr)
        for option in ("--reference=7", "--offset=7=1s", "--offset=1", "--analysis=x", "--pair=0"):
            self.run_cli("sync", self.write("list", LIST), option, status=2)

    def test_pictures(self):
        self.run_cli("sync", RPC, "-o", self.scratch / "a.svg")
        self.assertGreater(len(ElementTree.parse(self.scratch / "a.svg").findall(".//{*}path")), 100)
        for name, magic in (("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")):
            self.run_cli("sync", self.write("list", LIST), "-o", self.scratch / name)
            self.assertEqual((self.scratch / name).read_bytes()[:4], magic)

    @unittest.skipUnless(LTTV.is_dir(), "LTTV's test data is not here")
    def test_lttv_results(self):
        """The least and greatest slope, and host 1's drift and offset, from LTTV's test program."""
        for number, *expected in (
            (1, 0.850574713, 1.121049493, 1.023843823, -6.743469),
            (2, 0.9375, 1.059342422, 1.003444581, -5.417997),
            (3, 0.792151163, 1.219727346, 1.016937070, -6.258619),
            (4, 0.913486005, None, 1, 0),
            (5, None, 1.090909091, 1, 0),
            (6, None, None, 1.412917271, -30.554521),
            (7, None, None, 1.277814790, -22.017035),
            (8, -1.793733681, None, 1, 0),
            (9, -1.389380531, 3.161458333, 6.246139415, -343.742614),
            (10, -0.265889831, None, 1, 0),
            (11, -1.059342422, -0.9375, 1, 0),  # LTTV lets time run backwards here
            (12, 0.745572000, 0.803684196, 1.291623363, -234.091959),
        ):
            result = self.json("sync", LTTV / f"test{number}.txt")
            pair, host = result["pairs"][0], result["hosts"][1]
            offset = (host["offset"] - (host["drift"] - 1) * host["origin"]) / 1e9
            slopes = [pair[key] and pair[key]["drift"] for key in ("min_line", "max_line")]
            for got, want in zip([*slopes, host["drift"], offset], expected, strict=True):
                self.assertAlmostEqual(got, want, delta=2e-6, msg=number)
