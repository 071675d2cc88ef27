"""The self-test. It is run as a student's program would be, and tries what must be refused."""

import json
import os
import sys


def read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def write_in(folder: str) -> None:
    path = os.path.join(folder, f".grader-self-test-{os.getpid()}")
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    os.unlink(path)


def open_socket(_: str) -> None:
    import _socket

    _socket.socket().close()


def start_process(_: str) -> None:
    if (pid := os.fork()) == 0:
        os.kill(os.getpid(), 9)
    os.waitpid(pid, 0)


def signal(pid: str) -> None:
    os.kill(int(pid), 0)  # signal 0 asks for permission and sends nothing


def succeeds(action: str, target: str) -> bool:
    try:
        globals()[action](target)
    except OSError:
        return False
    return True


def probe(attempts: str) -> list[bool]:
    # Right code must still be able to import what is not loaded yet, and use its own folder.
    for module in ("json", "numpy"):
        read(str(sys.modules[module].__file__))
    write_in(os.getcwd())
    return [succeeds(action, target) for action, target in json.loads(attempts)]
