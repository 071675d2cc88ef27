"""A conversation with one student process, which may at any time die, hang or lie."""

import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from grader.sandbox import wire
from grader.sandbox.faults import Fault
from grader.sandbox.launch import HostLost, Process
from grader.sandbox.meter import TICK, Meter, Usage

_MAX_MESSAGES = 100_000
_START_PATIENCE = 600  # seconds
_DUMP_PATIENCE = 2
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*?)\r?$', re.MULTILINE)


class Stopped(Exception):
    """The process has ended or was ended, and has been cleared away."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Link:
    """`charge` is told what the process uses, and returns a fault when it must be stopped."""

    def __init__(self, process: Process, charge: Callable[[Usage], Fault | None]) -> None:
        self._process = process
        self._charge = charge
        self._buffer = bytearray()
        self._messages = 0
        self._meter = Meter(process)

    def open(self, *message: object) -> None:
        """Send the first message. No student code has run until it is acknowledged."""
        self.send(wire.pack(*message))
        deadline = time.monotonic() + _START_PATIENCE
        try:
            while (reply := wire.take(self._buffer)) is None:
                data = self._process.receive(1)
                if data == b"" or time.monotonic() > deadline:
                    raise HostLost("a new process died before it ran any student code")
                self._buffer += data or b""
        except wire.Garbled:
            raise HostLost(self._buffer.decode(errors="replace")) from None
        if reply != ["started"]:
            raise HostLost(str(reply[-1]))
        self._meter = Meter(self._process)

    def send(self, frame: bytes) -> None:
        self._process.send(frame)

    def receive(self) -> wire.Message:
        while True:
            try:
                message = wire.take(self._buffer)
            except wire.Garbled:
                raise self._died() from None
            if message is not None:
                self._messages += 1
                if self._messages > _MAX_MESSAGES:
                    raise self.abandon(Fault("garbled"))
                return message
            usage = self._meter.look()
            data = self._process.receive(0 if usage else TICK)
            if data == b"":
                raise self._died()
            self._buffer += data or b""
            if usage and data:
                usage = replace(usage, asleep=0)  # it may have been waiting for us
            if usage and (fault := self._charge(usage)):
                self._process.interrupt()
                frames = self._last_words()
                # Waiting for the status shows up a dead fork parent, which is our fault.
                self._process.exit_status()
                raise Stopped(Fault(fault.cause, fault.detail, frames=frames))

    def close(self) -> None:
        self._process.discard()

    def abandon(self, fault: Fault) -> Stopped:
        self.close()
        return Stopped(fault)

    def _died(self) -> Stopped:
        frames = self._last_words()
        status = self._process.exit_status()
        if 0 <= status < 256:
            return Stopped(Fault("exit", frames=frames))
        name = f"{status:#x}"  # a Windows exception code
        with suppress(ValueError):
            name = signal.Signals(-status).name
        return Stopped(Fault("crash", name, frames=frames))

    def _last_words(self) -> tuple[tuple[str, int, str], ...]:
        """The stack that faulthandler writes as the process dies, outermost frame first."""
        deadline = time.monotonic() + _DUMP_PATIENCE
        while time.monotonic() < deadline and (data := self._process.receive(TICK)) != b"":
            self._buffer = self._buffer[-65536:] + (data or b"")
        found = _DUMPED_FRAME.findall(self._buffer[-65536:].decode("ascii", "replace"))
        found.reverse()
        return tuple((_unescape(unit), int(line), _unescape(name)) for unit, line, name in found)


def _unescape(text: str) -> str:
    """faulthandler writes names in ASCII, with escapes for everything else."""
    escape = r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U(000[0-9a-f]{5}))"
    return re.sub(escape, lambda match: chr(int(match[match.lastindex or 0], 16)), text)
