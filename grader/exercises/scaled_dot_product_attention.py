from grader.core.exercise import BatchedParams, Exercise
from grader.core.language import N_
from grader.exercises._attention import attention
from grader.exercises._groups import BACKENDS_AND_BATCHES

EXERCISE = Exercise(
    "scaled_dot_product_attention",
    N_("Scaled dot-product attention"),
    BatchedParams,
    lambda params: attention(params.backend, params.batched),
    BACKENDS_AND_BATCHES,
)
