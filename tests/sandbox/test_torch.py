from importlib.util import find_spec

import numpy as np
import pytest

from grader.sandbox.jobs import Call, Job
from tests.sandbox.running import X, failure, linux_only, numbers, outcome, program

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")

TOP = "import torch, torch.nn as nn, torch.nn.functional as F\n"
W = np.array([[1.0, 0, 2], [0, 3, 0]])


def run_module(sandbox, layers, forward, parameters, **options):
    source = TOP + (
        "class M(nn.Module):\n"
        "    def __init__(self, n):\n"
        f"        super().__init__(); {layers}\n"
        f"    def forward(self, x): return {forward}\n"
        "torch.set_grad_enabled(False)"
    )
    call = Call((X,), constructor=(3,), parameters=parameters, upstream=np.array([1.0, 10]))
    return sandbox.run(program(source), [Job("M", [call], "torch", **options)])[0]


@pytest.mark.parametrize(
    ("layers", "forward", "path", "extra"),
    [
        ("self.W = nn.Linear(n, 2, bias=False)", "self.W(x)", "W.weight", ()),
        (
            "self.W = nn.Linear(n, 2); self.d = nn.Dropout()",
            "self.d(self.W(x))",
            "W.weight",
            ("W.bias",),
        ),
        (
            "self.h = nn.ModuleList([nn.Linear(n, 2)])",
            "self.h[0](x), None",
            "h.0.weight",
            ("h.0.bias",),
        ),
        ("self.h = [nn.Linear(n, 2)]", "[self.h[0](x), x]", "h.0.weight", ("h.0.bias",)),
        ("self.W = nn.Parameter(torch.ones(2, n))", "self.W @ x", "W", ()),
    ],
)
def test_a_module_gets_its_weights_and_gives_gradients(sandbox, layers, forward, path, extra):
    [result] = run_module(sandbox, layers, forward, {path: W}).results
    output = result.value[0] if isinstance(result.value, tuple) else result.value
    assert (output.values.tolist(), output.dtype, result.extra_parameters) == (
        [7, 6],
        "float64",
        extra,
    )
    assert result.gradients[0].tolist() == [1, 30, 2]
    assert result.gradients[path].tolist() == [[1, 2, 3], [10, 20, 30]]


def test_a_detached_output_has_no_gradients(sandbox):
    result = run_module(sandbox, "self.W = nn.Linear(n, 2)", "self.W(x).detach()", {"W.weight": W})
    assert result.results[0].gradients == {0: None, "W.weight": None}


def test_a_failing_backward_pass_keeps_the_value(sandbox):
    [result] = run_module(sandbox, "pass", "x[:2].exp().mul_(0)", {}).results
    assert numbers(result) == [0, 0]
    assert "inplace" in result.gradient_failure.message


@pytest.mark.parametrize(
    ("layers", "kind", "words"),
    [
        ("self.other = nn.Linear(n, 2)", "missing-layer", "M has no W.weight"),
        ("self.W = nn.Linear(2, n)", "misshapen-layer", "(3, 2), but it should have shape (2, 3)"),
    ],
)
def test_a_missing_or_misshapen_layer_is_named(sandbox, layers, kind, words):
    found = failure(run_module(sandbox, layers, "x", {"W.weight": W}))
    assert (found.kind, found.detail, found.untouched) == (kind, "W.weight", False)
    assert words in found.message


def test_tensors_keep_their_dtype_and_changes_to_them_are_seen(sandbox):
    [result] = outcome(sandbox, "def f(x): return x.mul_(2).bfloat16()", backend="torch").results
    assert (numbers(result), result.value.dtype, result.mutated) == ([2, 4, 6], "bfloat16", (0,))


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("F.softmax(x, 0)", "torch.nn.functional.softmax"),
        ("x.softmax(0)", "torch.Tensor.softmax"),
        ("torch.softmax(x, 0)", "torch.softmax"),
        ("layer(x)", "torch.nn.Softmax"),
        ("nn.Sequential(layer)(x)", "torch.nn.Softmax"),
        (
            "F.scaled_dot_product_attention(*[x[None]] * 3)",
            "torch.nn.functional.scaled_dot_product_attention",
        ),
    ],
)
def test_only_the_call_that_the_student_made_is_forbidden(sandbox, expression, name):
    names = {name, "torch.nn.functional.softmax", "torch.Tensor.softmax", "torch.softmax"}
    source = f"{TOP}layer = nn.Softmax(0)\ndef f(x): return {expression}"
    result = outcome(sandbox, source, backend="torch", forbidden=sorted(names))
    assert [(call.name, call.location.line) for call in result.forbidden] == [(name, 3)]
    assert result.results[0].failure is None


def test_a_stand_in_speaks_tensors_also_behind_a_decorator(sandbox):
    source = f"{TOP}@torch.no_grad()\ndef g(x): return x\ndef f(x): return g(x).neg()"
    stand_ins = {"g": lambda args, kwargs: args[0] * 2}
    assert numbers(outcome(sandbox, source, backend="torch", stand_ins=stand_ins)) == [-2, -4, -6]


def test_a_scripted_function_runs(sandbox):
    source = f"{TOP}@torch.jit.script\ndef f(x): return x + 1"
    assert numbers(outcome(sandbox, source, backend="torch")) == [2, 3, 4]


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        pytest.param("torch.ones(2**33)", "memory", marks=linux_only),
        ("x.long().softmax(0)", "exception"),  # PyTorch's own NotImplementedError
    ],
)
def test_pytorchs_errors_are_classed_by_their_cause(sandbox, expression, kind):
    source = f"{TOP}def f(x): return {expression}"
    assert failure(outcome(sandbox, source, backend="torch")).kind == kind
