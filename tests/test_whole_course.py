"""From an LMS roster to marks back in the LMS, by the commands alone."""

import json
import re
import shutil

import pytest

from tests.platforms.courses import (
    CODE,
    JOB_ENVIRONMENT,
    SOFTMAX,
    SPEC,
    answers,
    git,
    grader,
    make_course,
    publish,
)

GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW1 (77)
    Points Possible,,,,,20.00
"One, Simulated",501,001,zipper,A,{}
"Two, Simulated",502,002,dropper,A,{}
"Three, Simulated",503,003,pusher,A,{}
"Four, Simulated",504,004,absent,A,
"Student, Test",599,,f3a9,A,
"""


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_roster_generate_submit_three_ways_grade_and_gradebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in JOB_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    course = make_course(tmp_path, SPEC + CODE, GRADEBOOK.format("", "", ""))
    (tmp_path / "submissions").mkdir()
    homes = shutil.copytree(course / "handouts", tmp_path / "homes")
    publish(homes / "pusher", tmp_path / "server/hw1-pusher.git")

    def submit(student, off_by, code, *options):
        (homes / student / "answers.yaml").write_text(answers(course, student, off_by))
        if code:
            (homes / student / "solution.py").write_text(code)
        return re.search(r"Receipt: (\S+)", grader("submit", homes / student, *options))[1]

    submit("dropper", 0, None, "--to", "submissions")  # replaced by the next attempt
    receipts = {
        "zipper": submit("zipper", 0, SOFTMAX),
        "dropper": submit("dropper", 1, SOFTMAX, "--to", "submissions"),
        "pusher": submit("pusher", 0, None, "--git"),
    }
    shutil.copy(homes / "zipper/hw1-zipper.zip", "submissions/onesimulated_501_9001_hw1-zipper.zip")
    git(tmp_path / "submissions", "clone", tmp_path / "server/hw1-pusher.git")

    said = grader("grade", course, "submissions", "--out", "results", "--jobs", 1, "--unconfined")
    assert "absent: Nothing was handed in." in said
    for student, receipt in receipts.items():
        result = json.loads((tmp_path / f"results/students/{student}.json").read_text("utf-8"))
        assert result["receipt"] == receipt
    grader("gradebook", "results", "--into", "roster.csv", "--out", "upload.csv")
    assert (tmp_path / "upload.csv").read_text() == GRADEBOOK.format("20.00", "12.00", "8.00")
