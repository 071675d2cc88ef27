"""The sandbox as the grading process sees it."""

from collections.abc import Iterable, Sequence
from os import PathLike

from grader.sandbox.jobs import Isolation, Job, Outcome
from grader.sandbox.program import Program


class Sandbox:
    """Runs student code. Starts lazily; keep one for each worker process, and reuse it.

    With `confine`, code runs under the strongest isolation that passes a self-test, and cannot
    read `private_paths`. The caller decides what to do if `isolation.confined` is false.
    """

    def __init__(
        self, confine: bool = True, private_paths: Iterable[str | PathLike[str]] = ()
    ) -> None:
        raise NotImplementedError

    @property
    def isolation(self) -> Isolation:
        raise NotImplementedError

    def run(self, program: Program, jobs: Sequence[Job]) -> list[Outcome]:
        """An outcome for each job, in the current language. Pass all of a student's jobs at once.

        Raises GraderFault if the sandbox itself fails, or a job needs PyTorch and it is absent.
        """
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
