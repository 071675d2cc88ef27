"""Right code with a helper file, prints, a tiny guard against 0/0 and a demo at the top level."""

import numpy as np
from toolbox import Attender, row_norm


def dot_product(query, key):
    print("shapes:", query.shape, key.shape)
    return (query.reshape(1, -1) @ key.reshape(-1, 1)).item()


def weighted_sum(weights, values):
    total = np.zeros(values.shape[1])
    for weight, value in zip(weights, values, strict=True):
        total += weight * value
    return total


def variance(numbers):
    # np.var(numbers) is not allowed here.
    return np.linalg.norm(numbers - numbers.mean()) ** 2 / numbers.size


def score_spread(queries, keys):
    return tuple(np.std(Attender(keys, None, scale).scores(queries)) for scale in (False, True))


def softmax(scores, axis=-1):
    """The same as scipy.special.softmax(scores, axis)."""
    return row_norm(np.exp(scores - np.expand_dims(scores.max(axis), axis)))


def dot_product_attention(query, keys, values):
    return Attender(keys, values, scale=False)(query[None])[0]


def scaled_dot_product_attention(queries, keys, values):
    return Attender(keys, values)(queries)


def masked_attention(queries, keys, values, mask):
    return Attender(keys, values)(queries, hidden=np.logical_not(mask))


def causal_attention(queries, keys, values):
    return Attender(keys, values)(queries, hidden=np.triu(np.ones((len(keys),) * 2), k=1) == 1)


def self_attention(x, wq, wk, wv):
    return Attender(x @ wk, x @ wv)(x @ wq)


def multi_head_attention(x, wq, wk, wv, wo):
    heads = Attender(x @ wk, x @ wv)(x @ wq)
    return heads.transpose(1, 0, 2).reshape(len(x), -1) @ wo


def fused_multi_head_attention(x, wq, wk, wv, wo, h):
    q, k, v = (x @ np.hstack([wq, wk, wv])).reshape(len(x), 3, h, -1).transpose(1, 2, 0, 3)
    return np.concatenate(Attender(k, v)(q), axis=1) @ wo


def positional_encoding(length, width):
    turns = np.exp(1j * np.outer(range(length), np.logspace(0, -4, width // 2, endpoint=False)))
    return np.stack([turns.imag, turns.real], axis=2).reshape(length, width)


def layer_norm(x, gamma, beta, eps=1e-5):
    rows = x.reshape(-1, x.shape[-1]).T
    return ((rows - rows.mean(0)) / np.hypot(rows.std(0), eps**0.5)).T.reshape(
        x.shape
    ) * gamma + beta


print(softmax(np.array([1.0, 2.0, 3.0])))
if __name__ == "__main__":
    print(self_attention(*np.random.rand(4, 3, 3)))
