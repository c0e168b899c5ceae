"""Answers the benchmark's requests about the installed Python package and command.

`pair N` takes N pairings, and `stream N` runs the command on N pairs; both answer in nanoseconds.
`memory 0` answers with the greatest resident size of the command so far, in bytes.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time

import pairwright as pw

CURVE = pw.Curve("bls12-381")
P, Q = CURVE.g1.random(), CURVE.g2.random()


def pair(count: int) -> int:
    start = time.perf_counter_ns()
    for _ in range(count):
        CURVE.pair(P, Q)
    return time.perf_counter_ns() - start


def stream(count: int) -> int:
    line = json.dumps({"P": P.coordinates(), "Q": Q.coordinates()}) + "\n"
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as points:
        points.writelines(line for _ in range(count))
        points.flush()
        start = time.perf_counter_ns()
        words = [sys.executable, "-m", "pairwright", "pair", "bls12-381", points.name, "--json"]
        subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter_ns() - start


def memory(_: int) -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


for request in sys.stdin:
    job, number = request.split()
    print({"pair": pair, "stream": stream, "memory": memory}[job](int(number)), flush=True)
