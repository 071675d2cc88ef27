"""A dry run of a spec, so that one which cannot work is refused before anything is written."""

from grader.core.certify import Certifier
from grader.core.draws import Draws
from grader.core.errors import GraderFault
from grader.core.problem import Variant
from grader.files.handout import Handout
from grader.files.handout_text import handout_files
from grader.files.plugins import blaming
from grader.files.spec import Assignment


def rehearse(spec: Assignment) -> Handout:
    """A handout for nobody."""
    variants: dict[str, Variant] = {}
    with blaming(spec.source.plugins):
        for problem in spec.by_hand:
            try:
                variants[problem.id] = Certifier(problem).sample(Draws("rehearsal"))
            except GraderFault as fault:
                raise spec.error(problem, f"{fault} Change its givens or params.") from None
        handout = Handout(spec, "rehearsal", variants)
        handout_files(handout)
    return handout
