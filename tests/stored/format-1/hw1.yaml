format: 1
id: hw1
title: Stored in format 1
language: en
decimals: 3
feedback: full
plugins: [rms_norm.py, rms_code.py]
late: {due: "2027-01-15 17:00", timezone: UTC, per_day: 10%}
problems:
  - {id: p1, kind: attention, points: 4, params: {queries: 2, keys: 4, d_k: 3, d_v: 2}, follow_through: 0.5}
  - id: p2
    kind: attention
    params: {scaled: false}
    given: {Q: [[1, 0, 1]], K: [[1, 0, 1], [0, 1, 0]], V: [[2, 0], [0, 2]]}
    ask: [weights, output]
    weights: {output: 3}
    tolerance: {atol: 0.01}
    per_cell: true
    expressions: false
  - {id: p3, kind: rms_norm, decimals: 2}
  - {id: attention, kind: attention}
  - {id: cost, kind: cost}
  - {id: cross_attention, kind: cross_attention}
  - {id: derivation, kind: derivation}
  - {id: design_query, kind: design_query}
  - {id: dot_product, kind: dot_product}
  - {id: find_the_bug, kind: find_the_bug}
  - {id: head_merge, kind: head_merge}
  - {id: layer_norm, kind: layer_norm}
  - {id: multi_head, kind: multi_head}
  - {id: positional_encoding, kind: positional_encoding}
  - {id: rescaling, kind: rescaling}
  - {id: saturation, kind: saturation}
  - {id: scaling_table, kind: scaling_table}
  - {id: self_attention, kind: self_attention}
  - {id: shapes, kind: shapes}
  - {id: softmax, kind: softmax}
  - {id: variance, kind: variance}
  - {id: weighted_sum, kind: weighted_sum}
  - {id: c1, exercise: softmax, points: 3, timeout: 5, function: my_softmax, allowed: [scipy.special.softmax]}
  - {id: c2, exercise: rms_norm}
