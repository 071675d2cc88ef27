"""A workload on disk, our commands on it, and the check of the marks that they give."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.running import GRADER, BenchmarkError, Command, vacated, write


@dataclass(frozen=True)
class Expected:
    """What one problem of one student must get."""

    habit: str
    score: float
    mistake: str | None = None


Expectations = Mapping[str, Mapping[str, Expected]]  # by student, then by problem


@dataclass(frozen=True)
class Classroom:
    folder: Path
    size: int

    @property
    def course(self) -> Path:
        return self.folder / "course"

    @property
    def submissions(self) -> Path:
        return self.folder / "submissions"

    @property
    def results(self) -> Path:
        return self.folder / "results"

    @property
    def spec(self) -> Path:
        return self.folder / "spec.yaml"

    @property
    def students(self) -> list[str]:
        return [f"s{number:03}" for number in range(1, self.size + 1)]

    @property
    def generate(self) -> Command:
        options = ["--count", str(self.size), "--seed", "speed"]
        return [GRADER, "generate", self.spec, "--out", self.course, *options]

    @property
    def grade(self) -> Command:
        return [GRADER, "grade", self.course, self.submissions, "--out", self.results]

    def start(self, problems: list[dict[str, object]]) -> None:
        vacated(self.folder)
        write(self.spec, json.dumps({"format": 1, "id": "speed", "problems": problems}, indent=2))

    def verify(self, expectations: Expectations) -> None:
        differences = [
            f"{student} {difference}"
            for student in self.students
            for difference in self._differences(student, expectations[student])
        ]
        refuse("attention-grader", differences)

    def _differences(self, student: str, expected: Mapping[str, Expected]) -> list[str]:
        path = self.results / "students" / f"{student}.json"
        if not path.exists():
            return ["has no result"]
        problems = {each["id"]: each for each in json.loads(path.read_bytes())["problems"]}
        found = []
        for name, wanted in expected.items():
            score, parts = problems[name]["score"], problems[name]["parts"]
            named = {code for part in parts for code in part.get("mistakes", [])}
            if abs(score - wanted.score) > 1e-5:
                found.append(f"{name} ({wanted.habit}): {score:g}, not {wanted.score:g}")
            elif wanted.mistake and wanted.mistake not in named:
                found.append(f"{name} ({wanted.habit}): {wanted.mistake} is not named")
        return found


def refuse(tool: str, differences: list[str]) -> None:
    if differences:
        heading = f"Scores from {tool} that are not as expected: {len(differences)}"
        raise BenchmarkError("\n  ".join([heading, *differences[:20]]))
