"""What the kinds that end in attention share: options, masks, wording and pictures."""

from collections.abc import Mapping, Sequence
from typing import Literal

from grader.core.document import Figure, Heatmap
from grader.core.draws import Draws
from grader.core.kind import Given, Params
from grader.core.language import _
from grader.core.step import Step, Values
from grader.core.wording import joined
from grader.reference.attention import Array
from grader.steps.attention import attention_steps
from grader.steps.masking import CAUSAL_MASK, PADDING_MASK


class AttendingOptions(Params):
    scaled: bool = True
    mask: Literal["none", "causal", "padding"] = "none"
    labels: tuple[str, ...] = ()  # a word for each key


def mask_givens(options: AttendingOptions) -> list[Given]:
    return [Given("padding", symbol="p", whole=True)] if options.mask == "padding" else []


def sample_mask(draws: Draws, options: AttendingOptions, keys: int) -> Values:
    if options.mask != "padding":
        return {}
    return {"padding": min(draws.integer(1, max(keys - 2, 1)), keys - 1)}


def mask_objection(keys: int, pinned: Mapping[str, Array]) -> str | None:
    if "padding" in pinned and not 0 <= pinned["padding"] < keys:
        return f"padding counts the hidden keys at the end, so it runs from 0 to {keys - 1}."
    return None


def check_labels(labels: Sequence[str], keys: int) -> str | None:
    if labels and len(labels) != keys:
        return f"labels has {len(labels)} words, but there are {keys} keys. Give one for each."
    return None


def attending_steps(options: AttendingOptions) -> list[Step]:
    """From Q, K and V on. The sizes `queries` and `keys` must exist."""
    masks = {"none": [], "causal": [CAUSAL_MASK], "padding": [PADDING_MASK]}[options.mask]
    return [*masks, *attention_steps(options.scaled, masked=bool(masks))]


def conventions(options: AttendingOptions) -> str:
    sentences = [
        _(r"Scale the scores by $1 / \sqrt{d_k}$, where $d_k$ is the number of entries in a key.")
        if options.scaled
        else _("Do not scale the scores.")
    ]
    if options.mask == "causal":
        sentences.append(_("Use a causal mask: query $i$ attends only to keys $1$ to $i$."))
    if options.mask == "padding":
        sentences.append(_("The last $p$ keys are padding: mask them for every query."))
    return joined(sentences)


def heatmaps(values: Values, queries: Sequence[str], keys: Sequence[str]) -> list[Figure]:
    """Scores and weights. Rows and columns without words are numbered."""
    rows, columns = values["scores"].shape
    queries = queries or [f"q{row + 1}" for row in range(rows)]
    keys = keys or [f"k{column + 1}" for column in range(columns)]
    return [
        Heatmap(_("Scores"), values["scores"].tolist(), queries, keys),
        Heatmap(_("Attention weights"), values["weights"].tolist(), queries, keys),
    ]
