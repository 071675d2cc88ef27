"""nbgrader grades one notebook at a time, so the class is split among copies of the course."""

import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.speed.classroom import Classroom
from benchmarks.speed.peers.cases import peer_tests, verify_peer
from benchmarks.speed.peers.environment import installed
from benchmarks.speed.running import BenchmarkError, Stopwatch, run, vacated, write

RELEASE = "0.9.6"
NAME = f"nbgrader {RELEASE}"

_SCORES = """\
import json
from nbgrader.api import Gradebook

with Gradebook("sqlite:///gradebook.db") as book:
    print(json.dumps({
        each.student.id: {grade.name: grade.score for grade in each.grades}
        for each in book.notebook_submissions("work", "hw")
    }))
"""


def time_nbgrader(room: Classroom, students: Sequence[str], peers: Path, workers: int) -> float:
    """Only `nbgrader autograde` is timed: not reading the gradebooks, nor merging them."""
    environment = installed(peers / "nbgrader", "nbgrader", RELEASE)
    nbgrader, python = environment.program("nbgrader"), environment.program("python")
    folder = vacated(room.folder / "nbgrader")
    env = environment.variables(folder)
    blank = folder / "blank"
    write(blank / "source/hw/work.ipynb", json.dumps(_source_notebook()))
    run([nbgrader, "generate_assignment", "hw"], blank, env)
    notebook = json.loads((blank / "release/hw/work.ipynb").read_bytes())

    def course_of(name: str, members: Sequence[str]) -> Path:
        course = Path(shutil.copytree(blank, folder / name))
        for student in members:
            source = room.submissions / student / "solution.py"
            notebook["cells"][0]["source"] = source.read_text(encoding="utf-8")
            write(course / "submitted" / student / "hw/work.ipynb", json.dumps(notebook))
        return course

    def autograde(course: Path) -> None:
        try:
            run([nbgrader, "autograde", "hw", "--quiet"], course, env)
        except BenchmarkError:  # Kernels can pick the same port. This redoes only what failed.
            run([nbgrader, "autograde", "hw", "--quiet"], course, env)

    autograde(course_of("warm-up", students[:1]))
    shares = range(min(workers, len(students)))
    courses = [course_of(f"share-{number}", students[number::workers]) for number in shares]
    with Stopwatch() as watch, ThreadPoolExecutor(workers) as pool:
        list(pool.map(autograde, courses))
    scores = {}
    for course in courses:
        scores.update(json.loads(run([python, "-c", _SCORES], course, env)))
    verify_peer(NAME, students, scores)
    return watch.seconds


def _source_notebook() -> dict[str, Any]:
    answer = _cell("answer", "### BEGIN SOLUTION\npass\n### END SOLUTION", solution=True)
    tests = [_cell(t.name, t.body(), grade=True, locked=True, points=1) for t in peer_tests()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel},
        "cells": [answer, *tests],
    }


def _cell(name: str, source: str, **role: object) -> dict[str, Any]:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {
        "cell_type": "code",
        "id": name,
        "source": source,
        "outputs": [],
        "execution_count": None,
        "metadata": {"nbgrader": {"schema_version": 3, "grade_id": name, **plain, **role}},
    }
