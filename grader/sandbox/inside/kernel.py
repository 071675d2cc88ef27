"""The Linux calls that Python has no functions for."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset
_syscall.argtypes = _prctl.argtypes = [ctypes.c_void_p] * 5

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
_NO_CAPABILITIES = (ctypes.c_uint32 * 6)()


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def syscall(number: int, *arguments: int | bytes) -> int:
    return _checked(_syscall(number, *arguments, *[0] * (4 - len(arguments))))


def die_with_parent(signal: int) -> None:
    _checked(_prctl(_PR_SET_PDEATHSIG, signal, 0, 0, 0))


def drop_privileges() -> None:
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(_capset(_CAPABILITY_VERSION_3, _NO_CAPABILITIES))


def load_filter(instructions: bytes) -> None:
    program = _FilterProgram(len(instructions) // 8, instructions)
    _checked(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
