"""Which files student code may open: the libraries to read, and its scratch folder to write."""

import os
import struct
import sys
from collections.abc import Iterator, Sequence

from grader.sandbox.inside import kernel

# The numbers are the same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_FOR_FILES = _READ_FILE | _WRITE_FILE | _TRUNCATE

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
)


def build_ruleset(scratch: str, private: Sequence[str]) -> int:
    try:
        version = kernel.syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError as error:
        raise OSError(f"this kernel does not offer Landlock ({error.strerror})") from error
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    tcp = 0b11 if version >= 4 else 0
    signals_and_abstract_sockets = 0b11 if version >= 6 else 0
    attributes = struct.pack("=QQQ", handled, tcp, signals_and_abstract_sockets)
    ruleset = kernel.syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(scratch, _READ | _WRITE), (os.devnull, _FOR_FILES)]
    prefixes = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    # A library folder inside a private one, such as a course's own venv, stays readable.
    roots = {os.path.realpath(root) for root in (*sys.path, *prefixes, *_SYSTEM)}
    importable = {os.path.realpath(folder) for folder in sys.path}
    # The scratch folders of other sandboxes lie beside ours.
    hidden = [*private, os.path.dirname(scratch)]
    for root in roots:
        rules += _readable(root, hidden, importable)
    for path, access in rules:
        _allow(ruleset, path, access & handled)
    return ruleset


def restrict(ruleset: int) -> None:
    kernel.syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _readable(path: str, private: Sequence[str], importable: set[str]) -> Iterator[tuple[str, int]]:
    """Rules for all of `path` that is not private. Landlock can only allow, so they go round."""
    if path in private:
        return
    if not any(hidden.startswith(path + "/") for hidden in private):
        yield path, _READ
        return
    if path in importable:
        yield path, _READ_DIR  # imports list the folder; this shows names below it, not contents
    try:
        entries = list(os.scandir(path))
    except OSError:
        return
    for entry in entries:
        if not entry.is_symlink():  # a link is judged by where it leads
            yield from _readable(entry.path, private, importable)


def _allow(ruleset: int, path: str, access: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return  # not on this system
    try:
        access &= -1 if os.path.isdir(path) else _FOR_FILES
        kernel.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, descriptor))
    finally:
        os.close(descriptor)
