import json

import pytest

from grader.sandbox.jobs import Location
from grader.sandbox.program import program_from
from tests.sandbox.running import failure, job, numbers

RIGHT = b"def f(x): return 7"
STARTER = b'import numpy\ndef f(x):\n    """Doc."""\n    raise NotImplementedError\n'


def notebook(*sources):
    cells = [{"cell_type": "markdown", "source": "# Title"}]
    cells += [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


def run(sandbox, files):
    return sandbox.run(program_from(files), [job(timeout=0.2)])[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_runs(sandbox, encoding, newline):
    lines = [
        "# -*- coding: shift_jis -*-",
        "# 内積を計算して表示します",
        "def f(x):",
        "    return ord('表')",
    ]
    assert numbers(run(sandbox, {"solution.py": newline.join(lines).encode(encoding)})) == 0x8868


@pytest.mark.parametrize(
    "files",
    [
        {"solution.py": RIGHT, "draft.ipynb": notebook("def f(x): return 0")},
        {"solution.py": STARTER, "Untitled3.ipynb": notebook(RIGHT.decode())},
        {"hw/Solution.py": b"from util import f", "hw/util.py": RIGHT},
        {"a.ipynb": b"", "solution.ipynb": notebook(RIGHT.decode())},
        {"a.ipynb": notebook(RIGHT.decode()), ".ipynb_checkpoints/a-checkpoint.ipynb": b""},
        {"a.ipynb": notebook("%%writefile util.py\ndef f(x): return 7", "from util import f")},
        {"solution.ipynb": notebook("%%writefile solution.py\ndef f(x): return 7")},
        {"solution.ipynb": notebook("from solution import f"), "solution.py": RIGHT},
        {"random.ipynb": notebook("import random\ndef f(x): return random.choice([7])")},
        {"solution.py": RIGHT, "conftest.py": b"1/0", "test_it.py": b"1/0", "x.py": b"\0\xff\1"},
        {"solution.py": b"from test_data import f", "test_data.py": RIGHT},
        {"solution.py": b"from random import f", "random.py": RIGHT},
        {"solution.py": b"from lib.a import f", "lib/a.py": b"from .b import f", "lib/b.py": RIGHT},
        {"solution.py": b"from lib import f", "lib/__init__.py": RIGHT},
        {"solution.py": b"import sys; sys.path.append('src')\nfrom a import f", "src/a.py": RIGHT},
        {"solution.py": b"import inspect\ndef f(x): return len(inspect.getsource(f)[:7])"},
    ],
)
def test_the_students_work_is_found(sandbox, files):
    result = run(sandbox, files)
    assert (numbers(result), result.notes) == (7, ())


@pytest.mark.parametrize(
    ("files", "kind", "words"),
    [
        ({"answers.yaml": b""}, "missing-file", "no solution.py"),
        ({"a.ipynb": notebook(), "b.ipynb": notebook()}, "missing-file", "a.ipynb, b.ipynb"),
        ({"a.ipynb": b"<html>"}, "unreadable", "a.ipynb"),
        ({"solution.py": b"#" * 3_000_000}, "unreadable", "too long"),
        ({"solution.py": b""}, "missing-function", "f is not defined"),
        ({"solution.py": b"from a import f", "a.py": b"\ndef f(x) 1"}, "syntax", "a.py, line 2"),
        (
            {"solution.py": b"import a\ndef f(x): a.g()", "a.py": b"def g(:"},
            "syntax",
            "a.py, line 1",
        ),
    ],
)
def test_unusable_work_fails_with_its_cause(sandbox, files, kind, words):
    found = failure(run(sandbox, files))
    assert found.kind == kind
    assert words in found.message


@pytest.mark.parametrize("solution", [b"from a import f", b"def f(x):\n import a\n return a.f(x)"])
def test_a_hanging_demo_in_a_helper_costs_nothing(sandbox, solution):
    result = run(sandbox, {"solution.py": solution, "a.py": b"while True: pass\n" + RIGHT})
    assert numbers(result) == 7
    assert result.notes[0].startswith("a.py, line 1")


@pytest.mark.parametrize("line", ["return 1 / 0", "while True: x = abs(x)", "return ("])
def test_a_notebook_failure_has_its_cell_and_line(sandbox, line):
    cells = notebook(
        "!pip install numpy", f"%matplotlib inline\ndef f(x):\n    {line}", "display(1)"
    )
    found = failure(run(sandbox, {"課題.ipynb": cells}))
    assert found.location == Location("課題.ipynb", line=3, cell=3)
    assert "cell 3, line 3" in found.message
