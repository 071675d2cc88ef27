"""A class's worksheets and worked solutions, as files to print or hand out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.core.errors import GraderFault
from grader.course.pool import LocalPool, Lost
from grader.files.atomic import write_atomically, write_if_changed
from grader.files.key import Course, open_course
from grader.files.students import Student
from grader.render.html import html_page
from grader.render.page_folder import check_replaceable, remove_stale, student_page
from grader.render.pdf import Paper, Typesetter, check_typst_is_installed
from grader.render.sheets import solution_document, worksheet_document
from grader.render.typst_data import typst_data

SHEETS = {"worksheets": worksheet_document, "solutions": solution_document}


@dataclass(frozen=True)
class Printing:
    out: Path
    format: Literal["pdf", "html"] = "pdf"
    paper: Paper = "a4"
    sheets: Sequence[str] = tuple(SHEETS)
    font_folders: Sequence[Path] = ()

    def page(self, sheet: str, student: Student) -> Path:
        return student_page(self.out / sheet, student.id, self.format)

    def whole_class(self, sheet: str) -> Path:
        return self.out / sheet / f"all-{sheet}.pdf"


def print_course(
    course: Course,
    printing: Printing,
    only: tuple[str, ...] = (),
    jobs: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Returns the files for the printer. With `only`, no other student's file is touched."""
    is_pdf, students = printing.format == "pdf", course.select(only)
    if is_pdf:
        check_typst_is_installed()
    bound = [printing.whole_class(s) for s in printing.sheets if is_pdf and students and not only]
    pages = {printing.page(sheet, student) for sheet in printing.sheets for student in students}
    check_replaceable([*bound, *sorted(pages)])
    if not only:
        for sheet in printing.sheets:
            remove_stale(printing.out / sheet, printing.format, pages)
    pool, total = LocalPool(jobs), len(students) + len(bound)
    typeset: list[list[str]] = []
    for student, data in pool.map(_Printer(course.folder.path, printing), students, len(students)):
        if isinstance(data, Lost):
            raise GraderFault(f"The process that was printing the sheets of {student.id} died.")
        typeset.append(data)
        progress(len(typeset), total)
    if not bound:
        return []
    volumes = list(zip(bound, zip(*typeset, strict=True), strict=True))
    for done, (volume, outcome) in enumerate(pool.map(_Binder(printing), volumes, len(bound)), 1):
        if isinstance(outcome, Lost):
            message = "died, perhaps for lack of memory. Each student's own file is complete."
            raise GraderFault(f"The process that was writing {volume[0]} {message}")
        progress(len(students) + done, total)
    return bound


@dataclass(frozen=True)
class _Printer:
    """Writes one student's files, and returns what the printer's files need of them."""

    course: Path
    printing: Printing

    @contextmanager
    def start(self) -> Iterator[Callable[[Student], list[str]]]:
        course, printing = open_course(self.course), self.printing
        is_pdf = printing.format == "pdf"
        typesetter = Typesetter(printing.paper, printing.font_folders) if is_pdf else None

        def work(student: Student) -> list[str]:
            handout, typeset = course.handout(student.id), []
            for sheet in printing.sheets:
                document, path = SHEETS[sheet](handout, student.name), printing.page(sheet, student)
                if typesetter:
                    typeset.append(typst_data(document))
                    write_atomically(path, typesetter.pdf(typeset[-1:]))
                else:
                    write_if_changed(path, html_page(document, printing.paper))
            return typeset

        yield work


@dataclass(frozen=True)
class _Binder:
    printing: Printing

    @contextmanager
    def start(self) -> Iterator[Callable[[tuple[Path, Sequence[str]]], Path]]:
        typesetter = Typesetter(self.printing.paper, self.printing.font_folders)

        def work(volume: tuple[Path, Sequence[str]]) -> Path:
            path, documents = volume
            write_atomically(path, typesetter.pdf(documents))
            return path

        yield work
