"""Projections, heads, positions and normalization, against loops written from the formulas."""

import math

import numpy as np
import pytest

from tests.by_hand import parts, statuses, variant_from


def attend(Q, K, V, causal=False):
    weights = np.zeros((len(Q), len(K)))
    for i, query in enumerate(Q):
        for j, key in enumerate(K[: i + 1] if causal else K):
            weights[i, j] = math.exp(sum(query * key) / math.sqrt(len(key)))
        weights[i] /= sum(weights[i])
    return weights, weights @ V


def all_correct(variant, **answers):
    rounded = {name: np.round(value, 3) for name, value in answers.items()}
    return statuses(variant, **rounded) == dict.fromkeys(answers, "correct")


def named(variant, **answers):
    marked = parts(variant, **{name: np.round(value, 3) for name, value in answers.items()})
    return [code for part in marked.values() for code in part.mistakes]


@pytest.mark.parametrize("mask", ["none", "causal"])
def test_self_attention(mask):
    variant = variant_from(kind="self_attention", params={"mask": mask})
    Q, K, V = (variant.given["X"] @ variant.given[f"W_{name}"] for name in "QKV")
    weights, output = attend(Q, K, V, mask == "causal")
    assert all_correct(variant, Q=Q, K=K, V=V, weights=weights, output=output)


def test_cross_attention_takes_keys_and_values_from_the_memory():
    variant = variant_from(kind="cross_attention")
    X, memory, W_Q, W_K, W_V = variant.given.values()
    assert all_correct(variant, output=attend(X @ W_Q, memory @ W_K, memory @ W_V)[1])
    assert named(variant, K=X @ W_K) == ["wrong-sequence"]


@pytest.mark.parametrize("fused", [False, True])
def test_multi_head(fused):
    variant = variant_from(kind="multi_head", params={"fused": fused})
    X, *projections, W_O = variant.given.values()
    per_head = [np.hsplit(W, 2) for W in projections] if fused else projections
    each = [attend(X @ q, X @ k, X @ v) for q, k, v in zip(*per_head, strict=True)]
    weights, heads = zip(*each, strict=True)
    concat = np.hstack(heads)
    assert all_correct(variant, weights=weights, heads=heads, concat=concat, output=concat @ W_O)
    poured = np.reshape(heads, concat.shape)
    assert named(variant, output=poured @ W_O) == ["merge-without-transpose"]


def test_a_split_without_its_transpose_is_named_from_the_output_alone():
    variant = variant_from(kind="multi_head", params={"fused": True}, ask=["output"])
    X, *projections, W_O = variant.given.values()
    stacks = [(X @ W).reshape(2, 3, 4) for W in projections]
    heads = [attend(*head)[1] for head in zip(*stacks, strict=True)]
    assert named(variant, output=np.hstack(heads) @ W_O) == ["split-without-transpose"]


@pytest.mark.parametrize(
    ("allowed", "code"),
    [
        (np.tri(3, k=1), "causal-off-by-one"),
        (np.tri(3, k=-1), "causal-off-by-one"),
        (np.tri(3).T, "mask-inverted"),
        (1 - np.tri(3), "mask-inverted"),
    ],
)
def test_a_wrong_triangle_is_named_also_where_it_leaves_a_row_of_zeros(allowed, code):
    variant = variant_from(kind="attention", params={"mask": "causal"})
    kept = attend(*variant.given.values())[0] * allowed
    weights = [row / (sum(row) or 1) for row in kept]
    assert named(variant, weights=weights) == [code]


def test_positional_encoding():
    variant = variant_from(kind="positional_encoding", given={"position": 3, "d_model": 4})
    assert all_correct(variant, angles=[3, 0.03], encoding=[0.141, -0.990, 0.030, 1.000])
    assert named(variant, encoding=[0.052, 0.999, 0.001, 1.000]) == ["degrees-for-radians"]


def test_layer_norm_of_a_pinned_row_has_the_usual_eps():
    given = {"x": [1, 2, 3, 6], "gamma": [1, 2, 1, 2], "beta": [0, 0, 1, 1]}
    variant = variant_from(kind="layer_norm", given=given)
    assert variant.given["eps"] == 1e-5
    normalized, output = [-1.069, -0.535, 0, 1.604], [-1.069, -1.069, 1, 4.207]
    assert all_correct(variant, mean=3, variance=3.5, normalized=normalized, output=output)


def test_the_table_allows_a_rounded_factor_but_never_one_rounded_away():
    given = {"d_k": [9, 96, 100], "var_q": 5, "var_k": 2}
    variant = variant_from(kind="scaling_table", given=given)
    assert all_correct(variant, scaled_std=[9.487 * 0.333, 30.984 * 0.102, 31.623 * 0.1])
    coarse = variant_from(kind="scaling_table", given={"d_k": [4, 512]}, decimals=1)
    assert not all_correct(coarse, scaled_std=[1, 2])


def test_a_table_that_ignores_d_k_loses_only_its_first_row():
    variant = variant_from(kind="scaling_table", given={"d_k": [4, 16], "var_q": 3, "var_k": 3})
    marks = statuses(variant, variance=[9, 9], std=[3, 3], scaled_std=[1.5, 0.75])
    assert list(marks.values()) == ["wrong", "follow_through", "follow_through"]
