"""A course in a scratch folder, driven through the real command."""

import csv
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

from grader.cli import main

BY_HAND = """\
format: 1
id: hw1
title: Attention by hand
problems:
  - {id: p1, kind: attention, points: 4}
  - {id: p2, kind: variance, points: 2}
"""

WITH_CODE = BY_HAND + "  - {id: c1, exercise: softmax, points: 3}\n"


def grader(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == exit_code, result.output
    assert exit_code == 3 or "Traceback" not in result.output
    return result


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@dataclass
class Classroom:
    root: Path

    def __post_init__(self):
        self.spec, self.course = self.root / "hw1.yaml", self.root / "course"
        self.submissions, self.results = self.root / "submissions", self.root / "results"

    def generate(self, *arguments, spec=None, exit_code=0):
        if spec is not None:
            self.spec.write_text(spec, encoding="utf-8")
        return grader("generate", self.spec, "--out", self.course, *arguments, exit_code=exit_code)

    def solved(self, spec=BY_HAND, students=("ada", "bob", "cy")):
        """Everyone hands in the model answers."""
        self.generate(*(f"--student={each}" for each in students), "--seed=test", spec=spec)
        grader("solve", self.course, "--out", self.submissions)
        return self

    def handout(self, student):
        return self.course / "handouts" / student

    def with_own_work(self, student):
        shutil.copytree(self.submissions / student, self.handout(student), dirs_exist_ok=True)
        return self.handout(student)

    def givens(self, student):
        handout = yaml.safe_load((self.handout(student) / "problems.yaml").read_bytes())
        return {problem["id"]: problem["given"] for problem in handout["problems"]}

    def answer(self, student, problem, **answers):
        path = self.submissions / student / "answers.yaml"
        sheet = yaml.safe_load(path.read_bytes())
        sheet["answers"][problem].update(answers)
        path.write_text(yaml.safe_dump(sheet), encoding="utf-8")

    def grade(self, *arguments, exit_code=0):
        where = (self.course, self.submissions, "--out", self.results)
        return grader("grade", *where, "--jobs=1", *arguments, exit_code=exit_code)

    def scores(self):
        with (self.results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row["score"] for row in csv.DictReader(file)}

    def result(self, student):
        return json.loads((self.results / "students" / f"{student}.json").read_bytes())

    def notices(self, kind):
        notices = json.loads((self.results / "class.json").read_bytes())["notices"]
        return {each.get("student"): each["message"] for each in notices if each["kind"] == kind}
