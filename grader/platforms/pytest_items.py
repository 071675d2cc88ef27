"""A handout as pytest sees it: one test for each problem."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from grader.core.errors import GraderError
from grader.core.language import speaking
from grader.core.wrapping import visible
from grader.course.checking import check_work
from grader.course.work import read_work
from grader.files.handout import read_handout
from grader.files.results import StudentResult
from grader.platforms.verdicts import has_passed, problem_text, total_text


class HandoutFile(pytest.File):
    result: StudentResult

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self._handout = read_handout(self.path.parent)
        except GraderError as error:
            raise self.CollectError(visible(str(error))) from None
        for problem in self._handout.spec.problems:
            yield ProblemItem.from_parent(self, name=problem.id)

    def setup(self) -> None:
        """All problems are marked together, since one exercise may build on another."""
        try:
            with speaking(self._handout.language):
                self.result = check_work(self._handout, read_work(self.path.parent))
        except GraderError as error:
            raise pytest.fail.Exception(visible(str(error)), pytrace=False) from None
        self.config.pluginmanager.register(_Total(self.result))


class ProblemItem(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, HandoutFile)
        result = self.parent.result
        [problem] = (each for each in result.problems if each.id == self.name)
        if not has_passed(result, problem):
            pytest.fail(problem_text(result, problem), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _Total:
    def __init__(self, result: StudentResult) -> None:
        self._result = result

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        for line in (*self._result.notes, total_text(self._result)):
            terminalreporter.write_line(visible(line))
