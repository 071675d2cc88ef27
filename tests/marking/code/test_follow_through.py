import pytest

from grader.core.starter import model_source
from tests.marking.code.bugs import OVERFLOWING, SCORES, SHIFT, UNSCALED, along, edited
from tests.marking.code.corpus import codes_in, mark, right_files, skip_without_torch, task

SOFTMAX, ATTENTION = task("softmax"), task("scaled_dot_product_attention")
FUSED = task("fused_multi_head_attention")
FIRST_LINE = f"e = np.exp(x{SHIFT})"


def statuses(result):
    return {part.status for part in result.parts} - {"correct"}


@pytest.mark.parametrize(
    "edit",
    [along(0), OVERFLOWING, (FIRST_LINE, "e = exp(x)"), (FIRST_LINE, "raise NotImplementedError")],
)
def test_one_bug_costs_once(sandbox, edit):
    first, *later = mark(sandbox, [SOFTMAX, ATTENTION, FUSED], edited(*edit))
    assert first.score < 1
    assert [(each.score, statuses(each)) for each in later] == [(1, {"follow_through"})] * 2
    assert {name for part in later[1].parts for name in part.carried_from} == {"softmax"}


def test_a_callers_own_bug_still_costs_and_is_the_one_named(sandbox):
    _, second = mark(sandbox, [SOFTMAX, ATTENTION], edited(*along(0), *UNSCALED))
    assert second.score <= 0.5
    assert codes_in(second) == {"no-scaling"}
    assert second.notes == ["This was run with a right softmax in place of yours."]


def test_the_same_bug_written_twice_costs_twice(sandbox):
    inline = "softmax(scaled); w = np.exp(scaled); weights = w / w.sum(1, keepdims=True)"
    source = edited(*OVERFLOWING, "weights = softmax(scaled)", inline)
    assert [statuses(each) for each in mark(sandbox, [SOFTMAX, ATTENTION], source)] == [
        {"wrong"}
    ] * 2


def test_the_spec_sets_what_follow_through_earns(sandbox):
    tasks = [SOFTMAX, task(ATTENTION.name, points=10, follow_through=0.5)]
    second = mark(sandbox, tasks, edited(*OVERFLOWING))[1]
    assert second.score == 9
    assert [part.carried_from for part in second.parts if part.carried_from] == [["softmax"]]


def test_a_stand_in_does_not_add_stacks_to_a_function_that_has_none(sandbox):
    source = edited(*UNSCALED, SCORES, "Q @ K.T")
    assert mark(sandbox, [ATTENTION, FUSED], source)[1].score <= 0.5


def test_calling_the_same_exercise_under_another_name_earns_nothing(sandbox):
    source = "def softmax(x):\n    pass\ndef again(x):\n    return softmax(x)\n"
    assert mark(sandbox, [SOFTMAX, task("softmax", function="again")], source)[1].score == 0


def test_two_functions_cannot_stand_in_for_each_other(sandbox):
    source = (
        "import numpy as np\n"
        "def softmax(x):\n"
        "    return dot_product_attention(np.ones(1), x[:, None], np.eye(len(x)))\n"
        "def dot_product_attention(q, K, V):\n    return softmax(K @ q) @ V\n"
    )
    assert mark(sandbox, [SOFTMAX, task("dot_product_attention")], source)[0].score == 0


@pytest.mark.parametrize(
    ("style", "old", "new", "faulty"),
    [
        ("single_precision", " ** -0.5", " ** -1", ATTENTION.name),
        ("loops", "total += q[i] * k[i]", "total = q[i] * k[i]", "dot_product"),
    ],
)
def test_a_stand_in_fits_callers_that_unpack_pairs_or_pass_lists(sandbox, style, old, new, faulty):
    source = right_files(style)["solution.py"].decode().replace(old, new)
    results = mark(sandbox, [task(faulty), task("multi_head_attention")], source)
    assert [each.score == 1 for each in results] == [False, True]


def test_a_forbidden_call_costs_once(sandbox):
    tasks = [task(name, {"backend": "torch"}) for name in (ATTENTION.name, "multi_head_attention")]
    skip_without_torch(*tasks)
    ready_made = "torch.nn.functional.scaled_dot_product_attention(Q, K, V)"
    results = mark(sandbox, tasks, model_source(tasks).replace("softmax(scores) @ V", ready_made))
    assert [each.score for each in results] == [0, 1]


@pytest.mark.parametrize("first", ["softmax", "ScaledDotProductAttention", "SelfAttention"])
def test_a_module_follows_through_from_a_function_or_another_module(sandbox, first):
    tasks = [task(first, {"backend": "torch"}), task("MultiHeadAttention", {"layout": "heads"})]
    skip_without_torch(*tasks)
    source = model_source(tasks).replace("dim=-1, keepdim", "dim=-2, keepdim")
    faulty, later = mark(sandbox, tasks, source)
    assert faulty.score <= 0.5
    assert (later.score, statuses(later)) == (1, {"follow_through"})


@pytest.mark.parametrize(
    ("faulty", "caller", "lost"),
    [
        ("raise NotImplementedError", "self.W_V(X)", []),
        ("powers = x", "self.W_V(X)", []),
        ("powers = x", "self.W_V(X).detach()", [("gradients", ["detached-gradient"])]),
    ],
)
def test_a_stand_in_is_not_blamed_on_the_callers_gradients(sandbox, faulty, caller, lost):
    tasks = [task("softmax", {"backend": "torch"}), task("SelfAttention")]
    skip_without_torch(*tasks)
    source = model_source(tasks).replace("return powers", f"{faulty}; return powers")
    later = mark(sandbox, tasks, source.replace("self.W_V(X)", caller))[1]
    assert [(part.name, part.mistakes) for part in later.parts if not part.score] == lost
