"""perf takes names only from ELF, and the example has its symbols as text."""

import subprocess
from pathlib import Path

from command_line import PIPELINE


def make_pipeline_sysroot(folder: Path) -> Path:
    """Links a file with the recorded program's build id and symbols."""
    lines = (PIPELINE / "sysroot/opt/demo/pipeline.nm").read_text().splitlines()
    symbols = [line.split("\t")[0].split() for line in lines if "\t" in line]
    source = "".join(
        f".org 0x{start} - 0x1000\n.type {name}, %function\n.size {name}, 0x{size}\n{name}: .skip 0x{size}\n"
        for start, size, _, name in symbols
    )
    path = folder / "opt/demo/pipeline"
    path.parent.mkdir(parents=True)
    subprocess.run(
        ["gcc", "-shared", "-nostdlib", "-x", "assembler", "-", "-o", path,
         "-Wl,-Ttext=0x1000,-z,max-page-size=0x1000,--build-id=0x0a73c960efcb17e0b38d737ccb688416dcd889d8"],
        input=source, text=True, check=True, capture_output=True,
    )
    return folder
