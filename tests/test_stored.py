"""What users stored in each format version still opens whole. Never regenerate tests/stored."""

import json
import shutil
from pathlib import Path

import pytest

from tests.classroom import Classroom, grader

VERSIONS = sorted((Path(__file__).parent / "stored").glob("format-*"))


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def room(request, tmp_path):
    return Classroom(Path(shutil.copytree(request.param, tmp_path / "stored")))


def marks(result):
    return [
        (problem["id"], problem["score"], [(p["name"], p["status"]) for p in problem["parts"]])
        for problem in result["problems"]
    ]


def test_the_first_format_is_kept():
    assert VERSIONS[0].name == "format-1"


def test_the_course_and_submissions_give_the_stored_marks(room):
    scores, stored = room.scores(), {name: marks(room.result(name)) for name in ("ada", "bob")}
    room.grade()
    assert room.scores() == scores
    assert {name: marks(room.result(name)) for name in stored} == stored
    assert room.notices("changed") == {}


def test_a_filled_in_handout_is_checked(room):
    checked = grader("check", room.handout("bob"), "--format=json", exit_code=1)
    assert marks(json.loads(checked.stdout)) == marks(room.result("bob"))


def test_the_spec_adds_a_late_student_and_keeps_issued_numbers(room):
    issued = room.givens("cy")
    room.generate("--student=late")
    assert room.givens("cy") == issued
    assert room.givens("late").keys() == issued.keys()


def test_the_results_make_a_report(room):
    grader("report", room.results, "--out", room.root / "report")
    assert "no-scaling" in (room.root / "report/index.html").read_text(encoding="utf-8")
