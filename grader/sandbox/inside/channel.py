"""The student's process's end of the connection to the grader."""

import io
import os
import sys
import threading
from os import _exit, read, write
from typing import Any

from grader.sandbox import wire


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.outgoing = outgoing
        self._incoming = incoming
        self._buffer = bytearray()
        self._lock = threading.RLock()

    def send(self, *message: object) -> None:
        data = wire.pack(*message)
        with self._lock:
            while data:
                data = data[write(self.outgoing, data) :]

    def receive(self) -> wire.Message:
        while (message := wire.take(self._buffer)) is None:
            if not (data := read(self._incoming, 32768)):
                _exit(0)
            self._buffer += data
        return message

    def ask(self, *message: object) -> Any:
        with self._lock:
            self.send(*message)
            return self.receive()[1]


class Printer(io.RawIOBase):
    """Sends the start of what is printed, and drops the rest without ever blocking."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._room = 0
        self._stream: io.TextIOWrapper | None = None

    def capture(self, wanted: bool) -> None:
        """Begin anew, with streams that earlier code has not closed or replaced."""
        self._room = 0
        stream = self._stream
        if stream is None or stream is not sys.stdout or stream is not sys.stderr or stream.closed:
            stream = io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", line_buffering=True)
            self._stream = sys.stdout = sys.stderr = stream
        stream.flush()
        self._room = wire.MAX_PRINTED + 1 if wanted else 0

    def finish_line(self) -> None:
        if self._stream is not None:
            try:
                self._stream.flush()
            except ValueError:  # student code detached it
                self._stream = None

    def write(self, data: Any) -> int:
        if self._room > 0:
            text = bytes(data[: 4 * self._room]).decode(errors="ignore")[: self._room]
            self._room -= len(text) or 1
            self._channel.send("printed", text)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open: the streams of later jobs write here too."""

    name = os.devnull
