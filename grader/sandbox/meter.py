"""Measures what a student's process uses, in a way that a busy machine does not change."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass

from grader.sandbox import scratch
from grader.sandbox.launch import Process

TICK = 0.02  # seconds between looks; most submissions finish before the first
MAX_THREADS = 64
MAX_WRITTEN = 8 * scratch.MAX_BYTES
# Without /proc there is only the wall clock, so it is read generously.
WALL_CLOCK_ALLOWANCE = 3


@dataclass(frozen=True)
class Usage:
    cpu: float
    asleep: float
    excess: str | None = None  # "disk" or "threads"


@dataclass
class Budget:
    """So many seconds of CPU, and as many again asleep."""

    seconds: float
    cpu: float = 0
    asleep: float = 0

    def charge(self, usage: Usage) -> None:
        self.cpu += usage.cpu
        self.asleep += usage.asleep

    @property
    def spent(self) -> bool:
        return max(self.cpu, self.asleep) > self.seconds


class Meter:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._looked_at = time.monotonic()
        self._cpu = 0.0

    def look(self) -> Usage | None:
        """What was used since the last look, or None if it is too soon to look again."""
        now = time.monotonic()
        if now - self._looked_at < TICK:
            return None
        # A long gap means that the grader was held up, and then nobody knows whose time it was.
        elapsed = min(now - self._looked_at, 3 * TICK)
        self._looked_at = now
        excess = "disk" if scratch.is_overfull(self._process.scratch) else None
        if self._process.measurable:
            with suppress(OSError, IndexError):
                return self._measure(elapsed, excess)
        return Usage(elapsed / WALL_CLOCK_ALLOWANCE, 0, excess)

    def _measure(self, elapsed: float, excess: str | None) -> Usage:
        folder = f"/proc/{self._process.pid}"
        status = _stat(folder)
        total = (int(status[11]) + int(status[12])) / os.sysconf("SC_CLK_TCK")
        cpu, self._cpu = min(total - self._cpu, 3 * TICK), total
        states = {status[0]}
        if int(status[17]) > MAX_THREADS:
            excess = "threads"
        elif int(status[17]) > 1:
            for thread in os.listdir(f"{folder}/task"):
                with suppress(OSError, IndexError):
                    states.add(_stat(f"{folder}/task/{thread}")[0])
        if _bytes_written(folder) > MAX_WRITTEN:  # files that are deleted but still open
            excess = "disk"
        # R is running or waiting for a CPU. D is waiting for a disk, which is rarely its fault.
        share_asleep = 0 if b"R" in states else 0.05 if b"D" in states else 1
        return Usage(cpu, share_asleep * max(elapsed - cpu, 0), excess)


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from `state` on."""
    with open(f"{folder}/stat", "rb", buffering=0) as file:
        return file.read().rpartition(b")")[2].split()


def _bytes_written(folder: str) -> int:
    with suppress(OSError, IndexError), open(f"{folder}/io", "rb", buffering=0) as file:
        return int(file.read().split(b"\nwrite_bytes:")[1].split()[0])
    return 0
