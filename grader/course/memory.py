"""Remembering marks, so that work is graded again only if it, the key or the grader changed."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from pydantic import ValidationError

import grader
from grader.course.work import Work
from grader.files.atomic import write_atomically
from grader.files.key import Course, StudentRecord
from grader.files.results import StudentResult
from grader.files.results_folder import ResultsFolder

_MEMORY_FORMAT = "format 1"


class Memory:
    """Results as marking gave them, before overrides and late penalties."""

    def __init__(self, folder: ResultsFolder, course: Course, unconfined: bool) -> None:
        self._folder = folder
        source = course.spec.source
        setting = [source.text, course.record.seed, sys.version, np.__version__, str(unconfined)]
        setting += [plugin.source for plugin in source.plugins.values()]
        self._setting = _digest([*map(str.encode, setting), *_own_files()]).encode()

    def digest(self, record: StudentRecord, work: Work) -> str:
        files = (part for name in sorted(work) for part in (ascii(name).encode(), work[name]))
        return _digest([self._setting, ascii((record.student, record.given)).encode(), *files])

    def recall(self, student: str, digest: str) -> StudentResult | None:
        try:
            heading, _newline, text = self._folder.remembered(student).read_bytes().partition(b"\n")
            is_current = heading == f"{_MEMORY_FORMAT} {digest}".encode()
            return StudentResult.model_validate_json(text) if is_current else None
        except (FileNotFoundError, ValidationError):
            return None

    def keep(self, result: StudentResult, digest: str) -> None:
        text = f"{_MEMORY_FORMAT} {digest}\n{result.model_dump_json(exclude_defaults=True)}"
        write_atomically(self._folder.remembered(result.student), text)


def _own_files() -> Iterable[bytes]:
    """The grader's code and catalogs: a fix counts even where the version number stayed."""
    package = Path(grader.__file__).parent
    return (path.read_bytes() for path in sorted(package.rglob("*.p[yo]")))


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8, "big") + part)
    return digest.hexdigest()
