"""Variances, and what is built on them."""

from benchmarks.simulated.attention import scale
from benchmarks.simulated.paper import columns, each, pairs


def _spread(me, rows, names, several=False, known=None, down_the_columns=False):
    """The mean, the deviations and the variance of each row, as the three steps `names`."""

    def step(name, right, wrong, miswritten):
        """The ways give one result a row. A single row is written without its brackets."""

        def laid_out(way):
            return way if several else lambda: way()[0]

        wrong, miswritten = ({c: laid_out(w) for c, w in x.items()} for x in (wrong, miswritten))
        value = me.step(name, laid_out(right), wrong, miswritten)
        return value if several else [value]

    def by_column(measure):
        return {"wrong-axis": lambda: list(map(measure, columns(rows)))} if down_the_columns else {}

    means = step(
        names[0],
        lambda: list(map(me.mean, rows)),
        {"no-division": lambda: list(map(sum, rows))},
        by_column(me.mean),
    )
    centred = [[x - mean for x in row] for row, mean in pairs(rows, means)]
    deviations = step(
        names[1],
        lambda: centred,
        {
            "no-centering": lambda: rows,
            "absolute-deviations": lambda: each(abs, centred),
            "reversed-deviations": lambda: each(lambda d: -d, centred),
        },
        {},
    )
    count, squares = len(rows[0]), [me.dot(row, row) for row in deviations]

    def right():
        # Whoever slips on the way to the deviations is someone who uses them.
        if not any(map(me.errs_at, names[:2])):
            if known and "known spread" in me.routes:
                return [known()]
            if "mean of squares" in me.routes:
                return [
                    me.over(me.dot(row, row), count) - me.jot(mean * mean)
                    for row, mean in pairs(rows, means)
                ]
        return [me.over(total, count) for total in squares]

    variances = step(
        names[2],
        right,
        {
            "sample-variance": lambda: [me.over(total, count - 1) for total in squares],
            "no-division": lambda: squares,
            "absolute-deviations": lambda: [me.mean(each(abs, row)) for row in deviations],
        },
        {
            "std-for-variance": lambda: each(me.root, right()),
            **by_column(lambda column: _variance_of(me, column)),
        },
    )
    return deviations, variances


def _variance_of(me, numbers):
    deviations = [x - me.mean(numbers) for x in numbers]
    return me.over(me.dot(deviations, deviations), len(numbers))


def _std(me, name, variances):
    return me.step(name, lambda: each(me.root, variances), {"variance-for-std": lambda: variances})


def variance(me, given, options):
    _deviations, [spread] = _spread(me, [given["x"]], ("mean", "deviations", "variance"))
    _std(me, "std", spread)


def rescaling(me, given, options):
    scores, d_k = given["scores"], given["d_k"]
    before = ("mean", "deviations", "variance")
    _deviations, [spread] = _spread(me, [scores], before)
    _std(me, "std", spread)
    scaled = scale(me, scores, d_k, {"scaled-by-length": len(scores)})
    _deviations, [scaled_spread] = _spread(
        me,
        [scaled],
        [f"scaled_{name}" for name in before],
        known=None if me.errs_at("scaled") else lambda: me.over(spread, d_k),
    )
    _std(me, "scaled_std", scaled_spread)


def scaling_table(me, given, options):
    widths, of_q, of_k = given["d_k"], given["var_q"], given["var_k"]
    one_term = me.jot(of_q * of_k)
    variances = me.step(
        "variance",
        lambda: [d * one_term for d in widths],
        {
            "dk-ignored": lambda: [one_term for _d in widths],
            "dk-squared": lambda: [d * d * one_term for d in widths],
            "variances-added": lambda: [d * (of_q + of_k) for d in widths],
        },
        {"std-for-variance": lambda: [me.root(d * one_term) for d in widths]},
    )
    table = list(pairs(_std(me, "std", variances), widths))

    def right():
        if "known spread" in me.routes and not me.errs_at("std"):
            return [me.root(me.over(spread, d)) for spread, d in pairs(variances, widths)]
        return [me.over_root(std, d) for std, d in table]

    me.step(
        "scaled_std",
        right,
        {
            "no-scaling": lambda: [std for std, _d in table],
            "divided-by-dk": lambda: [me.over(std, d) for std, d in table],
            "multiplied-by-sqrt-dk": lambda: [me.jot(std * me.root(d)) for std, d in table],
        },
    )


def layer_norm(me, given, options):
    several, eps = options["rows"] > 1, given["eps"]
    rows = given["x"] if several else [given["x"]]
    names = ("mean", "deviations", "variance")
    deviations, variances = _spread(me, rows, names, several, down_the_columns=several)

    def divided(by):
        table = [[me.over(d, by(v)) for d in row] for row, v in pairs(deviations, variances)]
        return table if several else table[0]

    def as_a_batch(column):
        divisor = me.root(_variance_of(me, column) + eps)
        return [me.over(x - me.mean(column), divisor) for x in column]

    wrong = {
        "variance-for-std": lambda: divided(lambda v: v + eps),
        "eps-outside-root": lambda: divided(lambda v: me.root(v) + eps),
    }
    if several:
        wrong["wrong-axis"] = lambda: columns(list(map(as_a_batch, columns(rows))))
    normalized = me.step("normalized", lambda: divided(lambda v: me.root(v + eps)), wrong)

    def finished(formula):
        table = [
            [me.jot(formula(*n)) for n in zip(row, given["gamma"], given["beta"], strict=True)]
            for row in (normalized if several else [normalized])
        ]
        return table if several else table[0]

    me.step(
        "output",
        lambda: finished(lambda z, gamma, beta: me.jot(gamma * z) + beta),
        {
            "no-scale-and-shift": lambda: normalized,
            "shift-before-scale": lambda: finished(lambda z, gamma, beta: gamma * (z + beta)),
        },
    )
