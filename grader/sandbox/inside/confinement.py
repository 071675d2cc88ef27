"""An isolation level: prepared once in the fork parent, and applied in each child."""

import os
import signal
from collections.abc import Sequence

from grader.sandbox.inside import kernel, landlock, seccomp


class Confinement:
    """`level` names its mechanisms, joined by "+". Raises OSError if one is not available."""

    def __init__(self, level: str, scratch: str, private: Sequence[str]) -> None:
        mechanisms = set(level.split("+")) - {"none"}
        self._confining = bool(mechanisms)
        self._parent = os.getpid()
        self._user = self._ruleset = self._filter = None
        if "unprivileged-user" in mechanisms:
            self._user = _spare_user()
            os.chown(scratch, self._user, self._user)
        if "landlock" in mechanisms:
            self._ruleset = landlock.build_ruleset(scratch, private)
        if "seccomp" in mechanisms:
            self._filter = seccomp.compile_filter()

    def apply(self) -> None:
        if self._user is not None:
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        if self._confining:
            kernel.drop_privileges()
        kernel.die_with_parent(signal.SIGKILL)  # only now: a change of user would clear it
        if os.getppid() != self._parent:
            raise OSError("the fork parent died")
        if self._ruleset is not None:
            landlock.restrict(self._ruleset)
        if self._filter is not None:
            seccomp.load(self._filter)


def _spare_user() -> int:
    """An id without an account, which differs between sandboxes that run side by side."""
    import pwd

    if os.geteuid() != 0:
        raise OSError("only root can switch to another user")
    taken = {account.pw_uid for account in pwd.getpwall()}
    return next(user for user in range(20_000 + os.getpid() % 40_000, 65_534) if user not in taken)
