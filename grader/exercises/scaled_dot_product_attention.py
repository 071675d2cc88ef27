from grader.core.definition import Definition
from grader.core.exercise import BatchedParams, Exercise
from grader.core.language import N_
from grader.exercises import _ready_made
from grader.exercises._attention import LARGE, RESULT, SHAPES, VALUES, K, Q, V
from grader.exercises._groups import BACKENDS_AND_BATCHES, standard_groups
from grader.steps.coded_attention import coded_attention_steps
from grader.steps.returning import returned


def _define(params: BatchedParams) -> Definition:
    return Definition(
        N_("Scaled dot-product attention: softmax(Q Kᵀ / √d_k) V, with softmax along each row."),
        arguments=[Q, K, V],
        returns=[RESULT],
        steps=[*coded_attention_steps(2 + params.batched), returned("output")],
        groups=standard_groups(params.backend, VALUES, SHAPES, LARGE),
        leading=params.leading,
        beside="weights",
        forbidden=_ready_made.ATTENTION,
    )


EXERCISE = Exercise(
    "scaled_dot_product_attention",
    N_("Scaled dot-product attention"),
    BatchedParams,
    _define,
    BACKENDS_AND_BATCHES,
)
