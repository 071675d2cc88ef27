"""Resource limits for a student's process, as far as the platform has them."""

import os
import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

MEMORY = 2**30  # bytes, on top of the libraries that are already loaded
FILE_SIZE = 8 * 2**20
OPEN_FILES = 64

Limits = list[tuple[int, int]]


def for_this_process() -> Limits:
    if sys.platform == "win32":
        return []
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: FILE_SIZE,
        resource.RLIMIT_NOFILE: OPEN_FILES,
    }
    with suppress(OSError), open("/proc/self/statm") as file:
        size = int(file.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        wanted[resource.RLIMIT_AS] = size + MEMORY
    ceilings = {kind: resource.getrlimit(kind)[1] for kind in wanted}
    return [
        (kind, value if ceilings[kind] == resource.RLIM_INFINITY else min(value, ceilings[kind]))
        for kind, value in wanted.items()
    ]


def apply(limits: Limits) -> None:
    if sys.platform != "win32":
        for kind, value in limits:
            resource.setrlimit(kind, (value, value))
