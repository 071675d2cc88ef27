"""Shapes, costs and derivations, in numbers and as people type symbols."""

import subprocess
import sys

import pytest

from tests.by_hand import parts, statuses, variant_from

DERIVATION = {"kind": "derivation", "given": {"u": 2, "v": 3, "temperature": 4}}
TEXTBOOK = {"kind": "derivation", "params": {"textbook": True}}
SHAPES = {"kind": "shapes", "given": {"batch": 2, "tokens": 10, "d_model": 512, "heads": 8}}
COST = {"kind": "cost", "given": {"n": 10, "d_model": 512, "h": 8}}
SHAPE_SYMBOLS = {"kind": "shapes", "params": {"symbols": True}}
COST_SYMBOLS = {"kind": "cost", "params": {"symbols": True}}


@pytest.mark.parametrize(
    ("setting", "step", "answers"),
    [
        (DERIVATION, "mean", ["0", "0.0"]),
        (DERIVATION, "variance", ["36*d_k*s^2", "36 s**2 d_k", "(6s)² d_k", "4s^2·9·d_k"]),
        (DERIVATION, "divisor", ["6 s √d_k", r"6s\sqrt{d_k}", "sqrt(36 d_k s^2)", "6*s*d_k^0.5"]),
        (DERIVATION, "own_slope", ["a_i(1-a_i)/4", "0.25(a_i - a_i^2)", r"\frac{a_i(1-a_i)}{4}"]),
        (DERIVATION, "cross_slope", ["-a_i a_j/4", "−0.25·a_j·a_i"]),
        (TEXTBOOK, "divisor", ["√d_k", r"\sqrt{d_k}", "d_k^(1/2)"]),
        (TEXTBOOK, "own_slope", ["a_i - a_i^2"]),
        (SHAPES, "projected", ["(2, 10, 512)", "2 × 10 × 512", "2x10x512"]),
        (SHAPES, "split", ["[2, 8, 10, 64]", "torch.Size([2, 8, 10, 64])", "(2, 8, 10, 512/8)"]),
        (SHAPES, "scores", ["[2, 8, 10, 10]"]),
        (SHAPES, "weighted", ["[2, 8, 10, 64]"]),
        (SHAPES, "merged", ["[2, 10, 512]"]),
        (SHAPE_SYMBOLS, "split", ["(B, h, n, d_model/h)", "B × h × n × d_model/h"]),
        (SHAPE_SYMBOLS, "merged", ["[B, n, d_model]", r"(B, n, d_{\text{model}})"]),
        (COST, "parameters", ["1048576", "1,048,576", "4*512^2"]),
        (COST, "score_entries", ["800"]),
        (COST, "multiply_adds", ["102400", "102,400"]),
        (COST, "doubled_n", ["[1048576, 3200, 409600]"]),
        (COST, "doubled_h", ["[1048576, 1600, 102400]"]),
        (COST_SYMBOLS, "multiply_adds", ["2 n^2 d_model", "2*h*n*n*(d_model/h)"]),
        (COST_SYMBOLS, "doubled_n", ["[4 d_model^2, h (2n)^2, 8 n^2 d_model]"]),
    ],
)
def test_a_right_answer_in_any_form_is_correct(setting, step, answers):
    variant = variant_from(**setting)
    assert {a: statuses(variant, **{step: a})[step] for a in answers} == dict.fromkeys(
        answers, "correct"
    )


@pytest.mark.parametrize(
    ("setting", "step", "answer", "codes"),
    [
        (DERIVATION, "variance", "6 s d_k", ["spreads-not-squared"]),
        (DERIVATION, "variance", "d_k (4 s^2 + 9)", ["variances-added"]),
        (DERIVATION, "variance", "35 d_k s^2", []),
        (DERIVATION, "divisor", "sqrt(d_k)", ["unit-variance-assumed"]),
        (DERIVATION, "divisor", "6 s d_k", ["dk-squared"]),
        (DERIVATION, "cross_slope", "a_i a_j / 4", ["sign-lost"]),
        (TEXTBOOK, "divisor", "1/√d_k", ["factor-for-divisor"]),
        (SHAPES, "split", "[2, 10, 8, 64]", ["split-without-transpose"]),
        (SHAPE_SYMBOLS, "split", "[B, n, h, d_model/h]", ["split-without-transpose"]),
        (COST, "parameters", "786432", ["no-output-projection"]),
        (COST, "parameters", "1048577", []),
        (COST_SYMBOLS, "score_entries", "n^2", ["one-head-only"]),
    ],
)
def test_a_wrong_answer_earns_nothing_and_only_a_known_one_is_named(setting, step, answer, codes):
    part = parts(variant_from(**setting), **{step: answer})[step]
    assert (part.status, part.score, part.mistakes) == ("wrong", 0, codes)


@pytest.mark.parametrize(
    ("setting", "answers"),
    [
        (DERIVATION, {"variance": "d_k (4 s^2 + 9)", "divisor": "√(4 d_k s^2 + 9 d_k)"}),
        (DERIVATION, {"variance": "36 s^2", "divisor": "6s"}),
        (SHAPES, {"split": "[2, 10, 8, 64]", "scores": "[2, 10, 8, 8]"}),
        (COST_SYMBOLS, {"score_entries": "n^2", "multiply_adds": "2 n^2 d_model / h"}),
    ],
)
def test_one_slip_in_a_formula_costs_one_step(setting, answers):
    assert list(statuses(variant_from(**setting), **answers).values()) == [
        "wrong",
        "follow_through",
    ]


@pytest.mark.parametrize("variance", ["1", "0", "-d_k", "1/0", "(s^9 - 7 s + 1)^99", "9^99 s"])
def test_an_invented_variance_earns_no_divisor(variance):
    marked = parts(variant_from(**DERIVATION), variance=variance, divisor="1")
    assert marked["variance"].score == marked["divisor"].score == 0


def test_numbers_never_load_sympy():
    program = (
        "import sys; from grader.kinds import KINDS; from tests.by_hand import variant_from;"
        "list(KINDS.values()); variant_from(kind='cost').exact; sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
