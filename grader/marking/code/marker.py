"""Marking one student's code: run it, follow through, diagnose, and report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from grader.core.exercise import Task
from grader.core.language import _
from grader.files.results import ProblemResult
from grader.marking.code.attempt import Attempt, attempt_from
from grader.marking.code.cases import Case
from grader.marking.code.certify import blaming_the_exercise, certified_suite
from grader.marking.code.diagnose import Diagnosis, diagnose
from grader.marking.code.feedback import Report, says_enough
from grader.marking.code.follow import carried_over, has_own_weights, stand_in_for
from grader.marking.code.mutants import Suite
from grader.sandbox.jobs import Job, Outcome, StandIn
from grader.sandbox.program import Program, program_from
from grader.sandbox.runner import Sandbox


@dataclass
class _Marking:
    """One task of one student, as it goes through the stages."""

    suite: Suite
    outcome: Outcome
    attempt: Attempt
    stand_ins: Mapping[str, StandIn] = field(default_factory=dict)
    diagnoses: Mapping[str, Diagnosis] = field(default_factory=dict)
    shown: Attempt | None = None  # on public cases
    printed: str = ""

    @property
    def task(self) -> Task:
        return self.suite.task

    @property
    def gave_numbers(self) -> bool:
        return all(self.attempt.trials[case].reply.answer for case in self.suite.main)

    def codes(self, group: str) -> set[str]:
        diagnosis = self.diagnoses.get(group)
        return {slip.mistake.code for slip in diagnosis.mutant} if diagnosis else set()

    def faulty_callees(self, earlier: Sequence["_Marking"]) -> list["_Marking"]:
        """The same exercise under another name is left out: calling it would be all the work."""
        return [
            other
            for other in earlier
            if other.attempt.failed
            and other.task.name in self.outcome.called
            and other.task.exercise is not self.task.exercise
        ]

    def failed_cases(self, suite: Suite) -> list[Case]:
        return [case for case in suite.cases if case.group.name in self.attempt.failed]


_Retry = tuple[_Marking, list[Case]]


class CodeMarker:
    """Draws the cases once: the public ones, or with a `secret` the graded ones.

    With `reveal`, as under `feedback: full`, a failing public case comes with its right answer.
    """

    def __init__(self, tasks: Sequence[Task], secret: str | None, reveal: bool = False) -> None:
        self._reveal = reveal
        self._suites = [certified_suite(task, secret) for task in tasks]
        self._is_public = secret is None
        self._public = {suite.task: suite for suite in self._suites if self._is_public}
        names = [task.name for task in tasks]
        self._jobs = [
            replace(_job(suite.cases), watched=names[:position])
            for position, suite in enumerate(self._suites)
        ]

    def mark(self, work: Mapping[str, bytes], sandbox: Sandbox) -> list[ProblemResult]:
        """A result for each task, in the current language. `work` is the student's files."""
        if not self._jobs:
            return []
        program = program_from(work)
        with np.errstate(all="ignore"):
            markings = self._run(program, sandbox)
            for each in markings:
                if each.attempt.failed and not each.attempt.forbidden:
                    with blaming_the_exercise(each.task):
                        each.diagnoses = diagnose(each.suite, each.attempt.replies)
            _follow_through_modules(markings)
            self._find_examples(markings, program, sandbox)
            told: set[str] = set()
            return [self._result(each, told) for each in markings]

    def _run(self, program: Program, sandbox: Sandbox) -> list[_Marking]:
        """Run every case, and then follow through on what failed."""
        markings: list[_Marking] = []
        retries: list[_Retry] = []

        def judge(outcomes: Sequence[Outcome]) -> list[Job]:
            markings[:] = [
                _Marking(suite, outcome, attempt_from(suite.cases, outcome))
                for suite, outcome in zip(self._suites, outcomes, strict=True)
            ]
            retries[:] = _retries(markings)
            return [_job(cases, each.stand_ins) for each, cases in retries]

        outcomes = sandbox.run(program, self._jobs, judge)
        _follow_through(markings, retries, outcomes[len(self._jobs) :])
        return markings

    def _public_suite(self, task: Task) -> Suite:
        if task not in self._public:
            self._public[task] = certified_suite(task, None)
        return self._public[task]

    def _find_examples(self, markings: list[_Marking], program: Program, sandbox: Sandbox) -> None:
        """Prints and error texts could spell out a secret case, so they come from public ones."""
        if self._is_public:
            for each in markings:
                each.shown, each.printed = each.attempt, each.outcome.printed
            return
        reruns = [
            (each, each.failed_cases(self._public_suite(each.task)))
            for each in markings
            if _needs_a_public_run(each)
        ]
        if reruns:
            jobs = [_job(cases, each.stand_ins) for each, cases in reruns]
            for (each, cases), outcome in zip(reruns, sandbox.run(program, jobs), strict=True):
                each.shown, each.printed = attempt_from(cases, outcome), outcome.printed

    def _result(self, marking: _Marking, told: set[str]) -> ProblemResult:
        task, attempt = marking.task, marking.attempt
        wanted = marking.diagnoses or marking.shown
        public = self._public_suite(task) if wanted else marking.suite
        report = Report(
            marking.suite, attempt, marking.diagnoses, public, marking.shown, self._reveal
        )
        notes = [note for note in marking.outcome.notes if note not in told]
        told.update(notes)
        if attempt.failed and marking.stand_ins:
            message = _("This was run with a right {names} in place of yours.")
            notes.append(message.format(names=", ".join(marking.stand_ins)))
        if attempt.failed and (
            extra := attempt.trials[marking.suite.main[0]].result.extra_parameters
        ):
            message = _("These parameters are not part of the exercise: {names}.")
            notes.append(message.format(names=", ".join(extra)))
        earned = sum(
            share * (task.follow_through if name in attempt.carried else 1)
            for name, share in task.shares.items()
            if name not in attempt.failed
        )
        return ProblemResult(
            id=task.id,
            title=_(task.title),
            score=earned,
            max_score=task.points,
            parts=report.parts(),
            notes=notes,
            printed=marking.printed or None,
        )


def _job(cases: Sequence[Case], stand_ins: Mapping[str, StandIn] | None = None) -> Job:
    task = cases[0].task
    return Job(
        task.name,
        [case.call for case in cases],
        task.backend,
        task.timeout,
        task.forbidden_calls,
        stand_ins=stand_ins or {},
    )


def _retries(markings: list[_Marking]) -> list[_Retry]:
    """Failed groups to run again, with right versions of the faulty functions that they called."""
    retries = []
    for position, each in enumerate(markings):
        if not each.attempt.failed:
            continue
        # A function that runs on its own cases, but not on a stack of heads, was not asked to.
        # Passing it one is then the caller's mistake, which a stand-in must not mend.
        each.stand_ins = {
            other.task.name: stand_in_for(
                other.task, other.attempt, each.gave_numbers or not other.gave_numbers
            )
            for other in each.faulty_callees(markings[:position])
            if not has_own_weights(other.task.definition)
        }
        if each.stand_ins:
            retries.append((each, each.failed_cases(each.suite)))
    return retries


def _follow_through(
    markings: list[_Marking], retries: list[_Retry], outcomes: Sequence[Outcome]
) -> None:
    for (each, cases), outcome in zip(retries, outcomes, strict=True):
        used = {name: way for name, way in each.stand_ins.items() if name in outcome.stood_in}
        each.stand_ins = used
        if used:
            # A function that only followed through itself is not where the mistake is.
            culprits = [
                name
                for other in markings
                if other.task.name in used
                for name in (
                    [other.task.name] if other.attempt.failed else other.attempt.carried_from
                )
            ]
            second = attempt_from(cases, outcome)
            each.attempt = carried_over(each.attempt, second, list(dict.fromkeys(culprits)))


def _follow_through_modules(markings: list[_Marking]) -> None:
    """No stand-in knows a module's weights. There, the same named mistakes are the evidence."""
    for position, each in enumerate(markings):
        for other in each.faulty_callees(markings[:position]):
            if not has_own_weights(other.task.definition):
                continue
            theirs = set().union(*map(other.codes, other.diagnoses))
            if same := {name for name in each.attempt.failed if set() < each.codes(name) <= theirs}:
                each.attempt = replace(
                    each.attempt,
                    carried=each.attempt.carried | same,
                    carried_from=[*each.attempt.carried_from, other.task.name],
                )


def _needs_a_public_run(marking: _Marking) -> bool:
    """A named mistake needs none: its mutant tells which public case fails."""
    attempt = marking.attempt
    if attempt.forbidden:
        return False
    for case in marking.failed_cases(marking.suite):
        trial = attempt.trials[case]
        if failure := trial.result.failure:
            if not says_enough(failure):
                return True
        elif trial.changed or (not trial.passed and case.group.name not in marking.diagnoses):
            return True
    return False
