"""Writes perf.data files, and the binaries that they sample, from the formats' descriptions."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

(IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCHES, REGISTERS, STACK, WEIGHT) = (
    1 << n for n in range(15))
IDENTIFIER = 1 << 16
USUAL = IDENTIFIER | IP | TID | TIME | CPU | PERIOD | CALLCHAIN
IN_KERNEL, IN_USER, DEFERRED = (2**64 - n for n in (128, 512, 640))
MONOTONIC, SWITCHES = 1 << 25, 1 << 26
BASE = 0x7F0000000000


def pad(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def zstd_raw(data: bytes) -> bytes:
    """An unfinished frame, as perf leaves it, of blocks that are stored as they are."""
    blocks = (data[i:i + 1000] for i in range(0, len(data), 1000))
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join((len(b) << 3).to_bytes(3, "little") + b for b in blocks)


@dataclass
class Event:
    name: str = "cycles"
    parts: int = USUAL
    type: int = 0
    config: int = 0
    period: int = 0
    read_format: int = 0
    flags: int = 0
    branch_kinds: int = 0
    registers: int = 0
    fields: Sequence[tuple[str, str]] = ()  # of a tracepoint: each one's declaration and struct code


@dataclass
class PerfData:
    """Event number n has the id 100 + n."""

    events: Sequence[Event] = field(default_factory=lambda: [Event()])
    order: str = "<"
    machine: str = "x86_64"
    host: str = "elsewhere"
    release: str = "6.1.0"
    build_ids: dict[str, bytes] = field(default_factory=dict)
    records: list[bytes] = field(default_factory=list)

    def pack(self, codes: str, *values: object) -> bytes:
        return struct.pack(self.order + codes, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def record(self, kind: int, body: bytes = b"", misc: int = 0) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind: int, body: bytes, time: int = 0, tid: int = 7, misc: int = 2) -> None:
        trailer = ((TID, self.pack("ii", tid, tid)), (TIME, self.words(time)), (ID, self.words(100)),
                   (STREAM_ID, self.words(0)), (CPU, self.words(0)), (IDENTIFIER, self.words(100)))
        self.records.append(self.record(
            kind, pad(body) + b"".join(part for bit, part in trailer if self.events[0].parts & bit), misc))

    def end_round(self) -> None:
        self.records.append(self.record(68))

    def name(self, name: str, tid: int = 7, time: int = 0, is_exec: bool = False) -> None:
        self.add(3, self.pack("ii", tid, tid) + name.encode() + b"\0", time, tid, 2 | is_exec << 13)

    def fork(self, child: int, time: int, parent: int = 7) -> None:
        self.add(7, self.pack("iiiiQ", child, parent, child, parent, time), time, parent)

    def map(self, path: object, start: int = BASE, size: int = 0x10000, offset: int = 0, pid: int = 7,
            time: int = 0, misc: int = 2) -> None:
        self.add(10, self.pack("iiQQQ24xII", pid, pid, start, size, offset, 5, 2) + f"{path}\0".encode(), time, pid, misc)

    def sample(self, time: int, chain: Sequence[int], period: int = 1, tid: int = 7, event: int = 0, cpu: int = 0,
               readings: Sequence[int] = (), raw: bytes = b"", branches: Sequence[int] = (),
               registers: Sequence[int] = (), stack: Sequence[int] = ()) -> None:
        """A chain that starts with no mark is the program's."""
        described = self.events[event]
        chain = [IN_USER, *chain] if chain and chain[0] < DEFERRED else chain
        raw += bytes(-(len(raw) + 4) % 8)
        index = [0] if described.branch_kinds & 1 << 17 else []
        parts = (
            (IDENTIFIER, self.words(100 + event)), (IP, self.words(chain[1] if chain else 0)),
            (TID, self.pack("ii", tid, tid)), (TIME, self.words(time)), (ADDR, self.words(1)),
            (ID, self.words(100 + event)), (STREAM_ID, self.words(2)), (CPU, self.pack("II", cpu, 0)),
            (PERIOD, self.words(period)), (READ, self.words(*readings)), (CALLCHAIN, self.words(len(chain), *chain)),
            (RAW, self.pack("I", len(raw)) + raw),
            (BRANCHES, self.words(len(branches), *index, *(w for source in branches for w in (source, 0, 0)))),
            (REGISTERS, self.words(2, *registers) if registers else self.words(0)),
            (STACK, self.words(8 * len(stack) + 16, *stack, BASE + 0x1001, BASE + 0x1001, 8 * len(stack))),
            (WEIGHT, self.words(3)),
        )
        self.records.append(self.record(9, b"".join(part for bit, part in parts if described.parts & bit),
                                        1 if chain and chain[0] == IN_KERNEL else 2))

    def trace(self, time: int, event: int, tid: int, *values: object, cpu: int = 0, flags: int = 0) -> None:
        codes = "".join(code for _, code in self.events[event].fields)
        self.sample(time, [], tid=tid, event=event, cpu=cpu, raw=self.pack("HBxi" + codes, 0, flags, tid, *values))

    def attr(self, event: Event) -> bytes:
        flags = (event.flags | 1 << 18).to_bytes(8, "little")
        if self.order == ">":
            flags = bytes(int(f"{byte:08b}"[::-1], 2) for byte in flags)
        return self.pack("IIQQQQ8s24xQQIi16x", event.type, 112, event.config, event.period, event.parts,
                         event.read_format, flags, event.branch_kinds, event.registers, 0, 1)

    def string(self, text: str) -> bytes:
        data = pad(text.encode() + b"\0")
        return self.pack("I", len(data)) + data

    def tracing_data(self) -> bytes:
        tracepoints = [event for event in self.events if event.fields]
        data = b"\x17\x08\x44tracing0.6\0" + self.pack("BBI", self.order == ">", 8, 4096)
        data += b"header_page\0" + self.words(0) + b"header_event\0" + self.words(0) + self.pack("II", 0, len(tracepoints))
        for event in tracepoints:
            system, name = event.name.split(":")
            text, offset = f"name: {name}\nID: {event.config}\nformat:\n", 0
            for declaration, code in (("unsigned short common_type", "H"), ("unsigned char common_flags", "B"),
                                      ("unsigned char common_preempt_count", "B"), ("int common_pid", "i"), *event.fields):
                size = struct.calcsize("<" + code)
                text += f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:{int(code.islower())};\n"
                offset += size
                text += "\n" * (offset == 8)
            text += '\nprint fmt: ""\n'
            data += system.encode() + b"\0" + self.pack("IQ", 1, len(text)) + text.encode()
        return pad(data + self.pack("II", 0, 0))

    def features(self) -> dict[int, bytes]:
        names = b"".join(self.attr(event) + self.pack("I", 1) + self.string(event.name) + self.words(100 + n)
                         for n, event in enumerate(self.events))
        ids = b"".join(self.record(67, self.pack("i20sB3x", -1, build, len(build)) + pad(f"{path}\0".encode()), 0x8002)
                       for path, build in self.build_ids.items())
        return {1: self.tracing_data(), 2: ids, 3: self.string(self.host), 4: self.string(self.release),
                6: self.string(self.machine), 12: self.pack("II", len(self.events), 112) + names}

    def file(self, records: Iterable[bytes] | None = None, is_killed: bool = False, is_folder: bool = False) -> bytes:
        data = b"".join(self.records if records is None else records)
        features = self.features() | ({24: self.words(1)} if is_folder else {})
        ids = self.words(*range(100, 100 + len(self.events)))
        attrs = b"".join(self.attr(event) + self.words(104 + 8 * n, 8) for n, event in enumerate(self.events))
        start = 104 + len(ids) + len(attrs)
        head = self.words(int.from_bytes(b"PERFILE2", "little"), 104, 128, 104 + len(ids), len(attrs), start,
                          0 if is_killed else len(data), 0, 0, sum(1 << n for n in features), 0, 0, 0)
        table, offset = b"", start + len(data) + 16 * len(features)
        for feature in features.values():
            table += self.words(offset, len(feature))
            offset += len(feature)
        return head + ids + attrs + data + (b"" if is_killed else table + b"".join(features.values()))

    def stream(self) -> bytes:
        features = self.features()
        tracing, ids = features.pop(1), features.pop(2)
        return b"".join([self.words(int.from_bytes(b"PERFILE2", "little"), 16),
                         *(self.record(64, self.attr(e) + self.words(100 + n)) for n, e in enumerate(self.events)),
                         *(self.record(80, self.words(n) + data) for n, data in features.items()),
                         self.record(66, self.pack("I4x", len(tracing))), tracing, ids, *self.records])

    def compressed(self, kind: int) -> bytes:
        """Records straddle the compressed ones, of the old kind 81 or the new kind 83."""
        packed = zstd_raw(b"".join(self.records))
        pieces = (packed[i:i + 301] for i in range(0, len(packed), 301))
        return self.file(self.record(kind, piece if kind == 81 else self.words(len(piece)) + pad(piece)) for piece in pieces)


def make_elf(machine: str, functions: dict[str, bytes | None], build_id: bytes = b"\xaa\xbb\xcc\xdd") -> bytes:
    """Function n takes 0x100 bytes from the offset 0x1000 + 0x100 * n, and has the given call frame instructions,
    whose data alignment is -8. Its address is 0x400000 more. One named "sigreturn" starts as AArch64's does."""
    is_x86 = machine == "x86_64"

    def entry(body: bytes) -> bytes:
        return struct.pack("<I", len(body) + -len(body) % 4) + body + bytes(-len(body) % 4)

    def cie(augmentation: bytes) -> bytes:
        return entry(b"\0\0\0\0\1" + augmentation + b"\0\1\x78" + (b"\x10\1\0\x0c\7\x08\x90\1" if is_x86 else b"\x1e\1\0\x0c\x1f\0"))

    frames, text, symbols, strings = cie(b"zR") + cie(b"zRS"), b"", bytes(24), b"\0"
    for n, (name, rules) in enumerate(functions.items()):
        address = 0x401000 + 0x100 * n
        if rules is not None:
            back = len(frames) + 4 - (len(cie(b"zR")) if name == "sigreturn" else 0)
            frames += entry(struct.pack("<IQQB", back, address - (name == "sigreturn"), 0x80, 0) + rules)
        text += (struct.pack("<II", 0xD2801168, 0xD4000001) if name == "sigreturn" else b"").ljust(0x100, b"\0")
        symbols += struct.pack("<IBxHQQ", len(strings), 0x12, 1, address, 0x100)
        strings += name.encode() + b"\0"
    sections = {".text": (1, 6, text), ".eh_frame": (1, 2, frames + bytes(4)), ".symtab": (2, 0, symbols), ".strtab": (3, 0, strings),
                ".note.gnu.build-id": (7, 2, struct.pack("<III", 4, len(build_id), 3) + b"GNU\0" + build_id)}
    names = b"\0" + b"".join(name.encode() + b"\0" for name in (*sections, ".shstrtab"))
    body, table = b"", bytes(64)
    for name, (kind, flags, data) in (sections | {".shstrtab": (3, 0, names)}).items():
        offset = 0x1000 + len(body)
        table += struct.pack("<IIQQQQIIQQ", names.index(name.encode() + b"\0"), kind, flags, 0x400000 + offset, offset,
                             len(data), 4 * (kind == 2), kind == 2, 4, 24 * (kind == 2))
        body += pad(data)
    head = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 2, 62 if is_x86 else 183, 1, 0, 64, 0x1000 + len(body), 0, 64, 56, 1, 64, 7, 6)
    segment = struct.pack("<IIQQQQQQ", 1, 5, 0x1000, 0x401000, 0, len(text), len(text), 0x1000)
    return (head + segment).ljust(0x1000, b"\0") + body + table
