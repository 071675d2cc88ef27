"""One pytest process for each submission, with no plugins, cache or tracebacks."""

import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from textwrap import indent

from benchmarks.speed.classroom import Classroom
from benchmarks.speed.code_work import FUNCTIONS
from benchmarks.speed.peers.cases import peer_tests, verify_peer
from benchmarks.speed.running import ONE_THREAD, Stopwatch, run, vacated, write

_OPTIONS = ["-q", "-rA", "--tb=no", "--assert=plain", "--disable-warnings", "-pno:cacheprovider"]


def time_pytest(room: Classroom, students: Sequence[str], backend: str, workers: int) -> float:
    folder = vacated(room.folder / "pytest")
    tests = [f"def test_{t.name}():\n{indent(t.body(backend), '    ')}" for t in peer_tests()]
    imports = f"from solution import {', '.join(FUNCTIONS)}"
    write(folder / "test_work.py", "\n\n".join([imports, *tests]))
    write(folder / "pytest.ini", "[pytest]\n")
    for student in students:  # Copies, or Python would leave bytecode among the submissions.
        source = (room.submissions / student / "solution.py").read_text(encoding="utf-8")
        write(folder / student / "solution.py", source)

    def grade(student: str) -> dict[str, float]:
        env = {**ONE_THREAD, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": student}
        said = run([sys.executable, "-m", "pytest", *_OPTIONS, "test_work.py"], folder, env, (0, 1))
        verdicts = re.findall(r"^(PASSED|FAILED) test_work.py::test_(\w+)", said, re.MULTILINE)
        return {name: int(verdict == "PASSED") for verdict, name in verdicts}

    grade(students[0])  # warms the caches
    with Stopwatch() as watch, ThreadPoolExecutor(workers) as pool:
        scores = dict(zip(students, pool.map(grade, students), strict=True))
    verify_peer("pytest", students, scores)
    return watch.seconds
