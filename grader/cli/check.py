"""grader check"""

from pathlib import Path

import click

from grader.cli.console import show
from grader.cli.options import FILE_OR_FOLDER
from grader.core.language import speaking
from grader.course.checking import check_work, falls_short
from grader.course.work import read_work
from grader.files.handout import handout_folder, read_handout
from grader.render.feedback import feedback_document


@click.command("check")
@click.argument("folder", metavar="[HANDOUT]", default=".", type=FILE_OR_FOLDER)
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "junit", "github"]),
    default="text",
    help="junit and github are for CI.",
)
@click.pass_context
def command(context: click.Context, folder: Path, output: str) -> None:
    """Mark your own work, and see what to mend.

    HANDOUT is your folder, with problems.yaml in it; the current folder by default. The exit
    code is 1 below full marks. The mark that counts is the one that your instructor computes.

    \b
    Example:
      grader check
      grader check hw1 --format json
    """
    folder = handout_folder(folder)
    handout = read_handout(folder)
    with speaking(handout.language):
        result = check_work(handout, read_work(folder))
    if output == "json":
        from grader.files.json_file import json_text

        click.echo(json_text(result).encode("utf-8", "backslashreplace"), nl=False)
    else:
        show(feedback_document(result))
    context.exit(int(falls_short(result)))
