"""Short ways to run a piece of student code."""

import sys
import textwrap
import time
from importlib.util import find_spec

import numpy as np
import pytest

from grader.sandbox.jobs import Call, Job
from grader.sandbox.program import program_from

X = np.array([1.0, 2.0, 3.0])

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_scipy = pytest.mark.skipif(not find_spec("scipy"), reason="needs SciPy")


def program(source, **helpers):
    files = {"solution": source, **helpers}
    return program_from(
        {f"{name}.py": textwrap.dedent(text).lstrip("\n").encode() for name, text in files.items()}
    )


def job(name="f", *args, **options):
    return Job(name, [Call(args or (X,))], **options)


def outcome(sandbox, source, *args, helpers=None, **options):
    return sandbox.run(program(source, **helpers or {}), [job("f", *args, **options)])[0]


def numbers(result):
    """The value of a result, or of an outcome's only result, as lists."""
    [result] = getattr(result, "results", [result])
    assert result.failure is None
    return result.value.values.tolist()


def failure(outcome):
    [result] = outcome.results
    assert result.value is None
    return result.failure


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value
