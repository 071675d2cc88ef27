"""Picks the code out of a student's files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.sandbox.jobs import Failure


@dataclass(frozen=True)
class Program:
    """A student's code, in memory. With a `failure`, every call fails in that way."""

    main: str
    sources: Mapping[str, str] = field(default_factory=dict)
    failure: Failure | None = None


def program_from(files: Mapping[str, bytes], main: str = "solution.py") -> Program:
    """`main`, or else a notebook, with the modules beside it. Keys are relative POSIX paths.

    Bad work never raises: it gives a program whose `failure` says what is wrong.
    """
    raise NotImplementedError
