"""Charm's benchmark calls: counts of operations, and two clocks."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._constants import Error

if TYPE_CHECKING:
    from ._pairing import pairing

CLOCKS = {"CpuTime": time.process_time, "RealTime": time.perf_counter}
OPERATIONS = ("Add", "Sub", "Mul", "Div", "Exp", "Pair")


class Counters:
    """What is measured on one `pairing`."""

    def __init__(self) -> None:
        self.options: frozenset[str] = frozenset()
        self.running: frozenset[str] = frozenset()
        self.counts = {operation: [0, 0, 0, 0] for operation in OPERATIONS}
        self.seconds = dict.fromkeys(CLOCKS, 0.0)
        self.started: dict[str, float] = {}

    def count(self, operation: str, type: int, times: int = 1) -> None:
        if operation in self.running:
            self.counts[operation][type] += times


def InitBenchmark(group: pairing) -> bool:
    """Sets all measurements to zero."""
    group.counters = Counters()
    return True


def StartBenchmark(group: pairing, options: Iterable[str]) -> bool:
    """Starts to measure the named operations and clocks. "Granular" keeps the types apart."""
    options, known = frozenset(options), [*CLOCKS, *OPERATIONS, "Granular"]
    if unknown := options.difference(known):
        raise Error(f"{min(unknown, key=str)!r} cannot be measured; the options are {', '.join(known)}")
    EndBenchmark(group)
    counters = group.counters
    counters.options |= options
    counters.running = options
    counters.started = {name: clock() for name, clock in CLOCKS.items() if name in options}
    return True


def EndBenchmark(group: pairing) -> bool:
    """Stops measuring."""
    counters = group.counters
    for name, start in counters.started.items():
        counters.seconds[name] += CLOCKS[name]() - start
    counters.running, counters.started = frozenset(), {}
    return True


def GetGeneralBenchmarks(group: pairing) -> dict[str, float]:
    """The seconds on each clock and the count of each operation, 0 where not measured."""
    return {**group.counters.seconds, **{name: sum(counts) for name, counts in group.counters.counts.items()}}


def GetGranularBenchmarks(group: pairing) -> dict[str, list[int]]:
    """For each operation but "Pair", its counts in ZR, G1, G2 and GT."""
    if "Granular" not in group.counters.options:
        raise Error('counts by type need the option "Granular" of StartBenchmark')
    return {name: list(counts) for name, counts in group.counters.counts.items() if name != "Pair"}


def GetBenchmark(group: pairing, option: str) -> float:
    """One entry of `GetGeneralBenchmarks`."""
    results = GetGeneralBenchmarks(group)
    if option not in results:
        raise Error(f"{option!r} is not measured; the options are {', '.join(results)}")
    return results[option]
