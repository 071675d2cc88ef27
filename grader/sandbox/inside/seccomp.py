"""Which system calls student code may make. Any other fails with EPERM."""

import errno
import fcntl
import mmap
import os
import struct
import tempfile
import termios

from grader.sandbox.inside import kernel

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek _llseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 statfs fstatfs
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync umask
    munmap mremap mprotect madvise msync brk mbind get_mempolicy membarrier
    futex futex_time64 set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigreturn sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo getrandom
    exit exit_group
"""
_CLONE_THREAD = 0x10000
# Compiled in where the process's own id belongs, and replaced after each fork.
_OWN_PID = 0x7A5C3E1F


def compile_filter() -> bytes:
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError) as error:
        raise OSError(f"libseccomp or pyseccomp is not installed ({error})") from error

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # it exists here
            rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*each) for each in conditions))

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its version 3, Landlock lets O_RDONLY | O_TRUNC empty any readable file.
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for name in ("mmap", "mmap2"):
        # Memory that is both shared and anonymous can outlive its mapping, and so evade the limit.
        for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
            allow(name, (3, seccomp.MASKED_EQ, flag, 0))
    allow("clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # The flags of clone3 cannot be inspected. This answer makes libc fall back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    for name in ("kill", "tgkill"):
        allow(name, (0, seccomp.EQ, _OWN_PID))
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))  # reading its own limits
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        allow("fcntl", (1, seccomp.EQ, command))
    allow("fcntl", (1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", (1, seccomp.EQ, request))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def load(instructions: bytes) -> None:
    placeholder, pid = struct.pack("=I", _OWN_PID), struct.pack("=I", os.getpid())
    kernel.load_filter(instructions.replace(placeholder, pid))
