"""Damage to the packets of a real LTTng trace."""

import shutil

from command_line import ROOT, CommandLineTest

# After the magic number, the trace's UUID and the stream's class.
BUFFER_NUMBER = 24


class PacketsTest(CommandLineTest):
    def test_a_damaged_buffer_number_in_the_first_packet_loses_nothing(self):
        trace = shutil.copytree(ROOT / "tests/data/rotation/chunk-1", self.scratch / "trace", copy_function=shutil.copyfile)
        whole = self.json("info", trace)["events"]
        for stream in trace.glob("*_[01]"):
            data = bytearray(stream.read_bytes())
            self.assertEqual(data[BUFFER_NUMBER], int(stream.name[-1]))
            data[BUFFER_NUMBER] ^= 0x40
            stream.write_bytes(data)
        self.assertEqual(self.json("info", trace)["events"], whole)
