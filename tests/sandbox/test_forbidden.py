import pytest

from grader.sandbox.jobs import ForbiddenCall, Location
from tests.sandbox.running import failure, job, needs_scipy, numbers, outcome, program

FORBIDDEN = ["numpy.var", "numpy.ndarray.std", "numpy.exp", "statistics.pvariance"]


@pytest.mark.parametrize(
    ("top", "expression", "name"),
    [
        ("import numpy as np", "np.var(x)", "numpy.var"),
        ("from numpy import var as spread", "spread(x)", "numpy.var"),
        ("from numpy import *", "var(x)", "numpy.var"),
        ("import numpy", "getattr(numpy, 'v' + 'ar')(x)", "numpy.var"),
        ("import numpy", "eval('numpy.var(x)')", "numpy.var"),
        ("import numpy", "numpy.apply_along_axis(numpy.var, 0, x)", "numpy.var"),
        ("import functools, numpy; v = functools.partial(numpy.var)", "v(x)", "numpy.var"),
        ("import numpy", "numpy.exp(x)", "numpy.exp"),
        ("", "x.std()", "numpy.ndarray.std"),
        ("", "type(x).std(x)", "numpy.ndarray.std"),
        ("from statistics import pvariance", "pvariance(x.tolist())", "statistics.pvariance"),
        ("", "__import__('statistics').pvariance(x.tolist())", "statistics.pvariance"),
    ],
)
def test_a_forbidden_call_counts_under_any_name(sandbox, top, expression, name):
    result = outcome(sandbox, f"#\n{top}\ndef f(x):\n    return {expression}", forbidden=FORBIDDEN)
    assert result.forbidden == (ForbiddenCall(name, Location("solution.py", 4)),)
    assert result.results[0].failure is None


def test_comments_demos_unused_code_and_libraries_own_calls_do_not_count(sandbox):
    source = """
        import numpy as np, statistics
        from numpy import var
        def unused(x): return var(x)
        def f(x):
            # np.var(x) would do
            if False: var(x)
            return np.ma.std(np.ma.array(x)) * 0 + np.exp.nin + x.mean()
        assert f(np.ones(2)) != np.var([1, 2]) + np.ones(2).std()
    """
    result = outcome(sandbox, source, forbidden=FORBIDDEN)
    assert (result.forbidden, result.notes, numbers(result)) == ((), (), 3)


def test_each_job_has_its_own_list_and_sees_through_helpers(sandbox):
    source = "import helper\ndef f(x): return helper.spread(x)\ng = f"
    code = program(source, helper="import numpy\n\ndef spread(x): return numpy.var(x)")
    f, g = sandbox.run(code, [job("f", forbidden=["numpy.var"]), job("g")])
    assert f.forbidden == (ForbiddenCall("numpy.var", Location("helper.py", 3)),)
    assert g.forbidden == ()


@needs_scipy
@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import softmax as f",
        "def f(x):\n    from scipy import special\n    return special.softmax(x)",
        "from scipy.special._logsumexp import softmax\ndef f(x): return softmax(x)",
    ],
)
def test_scipys_softmax_is_seen(sandbox, source):
    result = outcome(sandbox, source, forbidden=["scipy.special.softmax"])
    assert [call.name for call in result.forbidden] == ["scipy.special.softmax"]


@pytest.mark.parametrize(
    "source",
    [
        "from grader.reference import softmax\ndef f(x): return softmax(x)",
        "from grader.reference import softmax as f",
        "from grader.reference import *\ndef f(x): return softmax(x)",
        "def f(x): import grader.sandbox.wire; return x",
        "def f(x): return __import__('importlib').import_module('grader').softmax(x)",
    ],
)
def test_needing_the_graders_package_is_a_forbidden_call(sandbox, source):
    result = outcome(sandbox, source)
    assert failure(result).kind == "forbidden"
    assert result.forbidden == (ForbiddenCall("grader", Location("solution.py", 1)),)


def test_an_unused_import_of_the_grader_is_only_a_note(sandbox):
    result = outcome(sandbox, "import grader\ndef f(x): return 1")
    assert (result.forbidden, len(result.notes), numbers(result)) == ((), 1, 1)
