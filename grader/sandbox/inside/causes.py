"""Turns an exception from student code into a fault."""

import errno
import os
from collections.abc import Container
from traceback import walk_tb

from grader.sandbox.faults import Fault, Faulty

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
_TORCH_OUT_OF_MEMORY = ("DefaultCPUAllocator", "std::bad_alloc")


class GraderImport(ImportError):
    """Student code tried to import the grader."""


def fault_from(error: BaseException, units: Container[str]) -> Fault:
    frames = tuple(
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_code.co_filename in units
    )[-50:]
    if isinstance(error, Faulty):
        return error.fault._replace(frames=error.fault.frames or frames)
    try:
        detail = str(error)[:1000].strip()
    except BaseException:  # the student's own __str__
        detail = ""
    cause = _cause(error, detail)
    if cause == "not-implemented":
        return Fault(cause, frames[-1][2] if frames else "", type(error).__name__, frames)
    if cause == "missing-module":
        return Fault(cause, str(getattr(error, "name", "")), type(error).__name__, frames)
    return Fault(cause, detail, type(error).__name__, frames)


def _cause(error: BaseException, detail: str) -> str:
    if isinstance(error, GraderImport):
        return "forbidden"
    if isinstance(error, PermissionError):
        return "forbidden" if str(error.filename).startswith(_PACKAGE + os.sep) else "denied"
    if isinstance(error, OSError):
        return {errno.ENOMEM: "memory", errno.EFBIG: "disk"}.get(error.errno or 0, "exception")
    if isinstance(error, MemoryError) or any(text in detail for text in _TORCH_OUT_OF_MEMORY):
        return "memory"
    if isinstance(error, RecursionError):
        return "recursion"
    if isinstance(error, SystemExit):
        return "exit"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return "missing-module"
    if isinstance(error, NotImplementedError) and _raised_by_student(error):
        return "not-implemented"
    return "exception"


def _raised_by_student(error: BaseException) -> bool:
    """PyTorch raises NotImplementedError too, for example for softmax of integers."""
    *_, (frame, _line) = walk_tb(error.__traceback__)
    code = frame.f_code
    return "NotImplementedError" in code.co_names and not os.path.isabs(code.co_filename)
