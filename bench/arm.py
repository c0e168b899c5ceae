"""Estimates the cycles of a BLS12-381 pairing on Arm cores, with no such core at hand.

QEMU traces the instructions of one pairing, and llvm-mca times evenly spaced stretches of that trace.
It needs qemu-user, the cross tools aarch64-linux-gnu-gcc and -objdump, and llvm-mca from LLVM 19 or later.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

BENCH = Path(__file__).parent
TARGET = "aarch64-unknown-linux-gnu"
PROGRAM = BENCH / "target" / TARGET / "release" / "examples" / "traced"
CORES = ["apple-m1", "neoverse-v2", "neoverse-n1"]
STRETCHES, LENGTH = 100, 3000

BRANCH = re.compile(r"(b|bl|br|blr|ret|b\.\w+|cbn?z|tbn?z)\b")


def build() -> None:
    # Linked statically, the program runs at the addresses of its listing.
    flags = "-C linker=aarch64-linux-gnu-gcc -C target-feature=+crt-static -C relocation-model=static"
    command = ["cargo", "build", "--release", "--example", "traced", "--target", TARGET]
    subprocess.run(command, cwd=BENCH, env=os.environ | {"RUSTFLAGS": flags}, check=True)


def listing() -> dict[int, str]:
    command = ["aarch64-linux-gnu-objdump", "-d", "--no-show-raw-insn", str(PROGRAM)]
    lines = re.findall(r"^ +(\w+):\t([^<\n/]*)", subprocess.check_output(command, text=True), re.MULTILINE)
    return {int(address, 16): text for address, text in lines}


def blocks(side: str) -> Iterator[int]:
    """The address of each block that runs between the two marks."""
    command = ["qemu-aarch64", "-d", "exec,nochain", "-D", "/dev/stdout", str(PROGRAM), side]
    environment = os.environ | {"PAIRWRIGHT_BACKEND": side}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as qemu:
        assert qemu.stdout is not None
        marks = 0
        for line in qemu.stdout:
            marks += line.endswith(b" mark\n")
            if marks == 1:
                yield int(line.split(b"/")[1], 16)


def trace(side: str, code: dict[int, str]) -> list[str]:
    """The instructions that run. Branches count as predicted, and addresses as known."""
    starts, instructions = list(blocks(side)), []
    for start, following in zip(starts, starts[1:], strict=False):
        address = start
        # QEMU also cuts a block where it grows long or crosses a page.
        while not BRANCH.match(code[address]) and (address == start or address != following):
            instructions.append(re.sub(r"^adrp?\t(\w+),.*", r"mov \1, #0", code[address]))
            address += 4
        if BRANCH.match(code[address]):
            instructions.append("b .")
    return instructions


def cycles(instructions: list[str], core: str) -> float:
    starts = range(0, len(instructions) - LENGTH, len(instructions) // STRETCHES)
    sample = [instruction for start in starts for instruction in instructions[start : start + LENGTH]]
    command = ["llvm-mca", f"-mtriple={TARGET}", f"-mcpu={core}", "-iterations=1", "-all-views=false"]
    # Some models lack the few atomic instructions that count references.
    command += ["-summary-view", "-skip-unsupported-instructions=lack-sched"]
    report = subprocess.check_output(command, input="\n".join(sample), text=True)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) * len(instructions) / len(sample)


if __name__ == "__main__":
    build()
    code = listing()
    print(f"| kernels | instructions | {' | '.join(CORES)} |\n| --- |{' ---: |' * (len(CORES) + 1)}")
    for side in ["neon", "portable", "blst"]:
        instructions = trace(side, code)
        figures = [len(instructions), *(cycles(instructions, core) for core in CORES)]
        print(f"| {side} | {' | '.join(f'{figure / 1e6:.2f}' for figure in figures)} |", flush=True)
