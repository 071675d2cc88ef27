# Your problems. Marks come from your instructor's copy, so do not edit this
# one.
format: 1
assignment: golden
student: "007"
title: golden
language: en
feedback: hints
problems:

  - id: attention
    title: Attention
    points: 1
    prompt: |-
      Each row of Q is a query, each row of K a key and each row of V a value.
      Work out the attention output. Scale the scores by 1 / √d_k, where d_k
      is the number of entries in a key. Softmax runs along each row. Give 3
      decimal places.
    given:
      Q:
        - [-1,  0,  1,  1,  0]
        - [ 0, -1,  0,  2,  0]
      K:
        - [ 1,  2,  0,  0,  1]
        - [ 0, -1,  1,  1,  2]
        - [ 0,  1,  2, -1,  2]
      V:
        - [ 2, -1,  1, -1]
        - [-1, -1, -1,  2]
        - [ 3, -1, -1,  0]
    steps:
      scores: the raw scores S = Q Kᵀ, one row for each query (2 rows
        of 3 numbers)
      scaled: the scaled scores S' (2 rows of 3 numbers)
      weights: the attention weights A, by softmax along each row (2
        rows of 3 numbers)
      output: the output O, the weighted sum of the values for each
        query (2 rows of 4 numbers)
    # For grader check:
    kind: attention
    decimals: 3
    params: {scaled: true, mask: none, labels: [], v_equals_k: false, queries: 2, keys: 3, d_k: 5, d_v: 4}

  - id: cost
    title: "The cost of attention"
    points: 1
    prompt: |-
      A self-attention layer takes one sequence of n tokens, each with d_model
      entries. Its h heads share the entries equally. It has the square
      matrices W_Q, W_K, W_V and W_O, no biases and no mask. A dot product of
      two vectors with m entries counts as m multiply-adds.
    given:
      "n": 17
      d_model: 192
      h: 12
    steps:
      d_k: the width d_k of one head (one number)
      parameters: the number of parameters P (one number)
      score_entries: the number of scores E, in all the heads together (one
        number)
      multiply_adds: the multiply-adds M in Q Kᵀ and A V, in all the heads
        together (one number)
      doubled_n: what P, E and M become when n is doubled (3 numbers)
      doubled_h: what P, E and M become when h is doubled instead, at the
        same d_model (3 numbers)
    # For grader check:
    kind: cost
    decimals: 3
    params: {symbols: false}

  - id: cross_attention
    title: Cross-attention
    points: 1
    prompt: |-
      The tokens in the rows of X attend to the tokens in the rows of the
      memory M. Project each sequence by multiplying it by a weight matrix on
      the right, and work out the cross-attention. Scale the scores by 1 /
      √d_k, where d_k is the number of entries in a key. Softmax runs along
      each row. Give 3 decimal places.
    given:
      X:
        - [1, 1, 1, 0, 1]
        - [0, 1, 1, 0, 0]
      memory:  # M
        - [ 1,  0,  0,  0, -1]
        - [ 0,  0, -1,  1,  0]
        - [ 1,  0,  1,  1,  0]
      W_Q:
        - [1, 0, 0, 0]
        - [0, 1, 0, 0]
        - [0, 0, 1, 1]
        - [1, 0, 1, 0]
        - [0, 1, 0, 1]
      W_K:
        - [-1,  0,  0,  1]
        - [ 0,  1,  0,  0]
        - [ 0,  1,  0,  0]
        - [ 1,  0,  0, -1]
        - [ 0,  0, -1,  0]
      W_V:
        - [ 0,  0,  1,  0, -1,  0]
        - [ 1,  0,  0,  0,  1,  1]
        - [ 0,  1,  0,  1,  0,  0]
        - [ 1,  0,  0,  1,  0, -1]
        - [ 0,  1,  1,  0,  0,  0]
    steps:
      Q: the queries Q (2 rows of 4 numbers)
      K: the keys K (3 rows of 4 numbers)
      V: the values V (3 rows of 6 numbers)
      scores: the raw scores S = Q Kᵀ, one row for each query (2 rows
        of 3 numbers)
      scaled: the scaled scores S' (2 rows of 3 numbers)
      weights: the attention weights A, by softmax along each row (2
        rows of 3 numbers)
      output: the output O, the weighted sum of the values for each
        query (2 rows of 6 numbers)
    # For grader check:
    kind: cross_attention
    decimals: 3
    params: {scaled: true, mask: none, labels: [], v_equals_k: false, queries: 2, keys: 3, d_model: 5, d_k: 4, d_v: 6}

  - id: derivation
    title: "Deriving the scale and the slopes"
    points: 1
    prompt: |-
      A query q and a key k have d_k entries each, all independent and with
      mean 0. The entries of q have standard deviation u · s, and those of k
      have standard deviation v. Softmax at temperature T turns scores z into
      the weights a_i = e^(z_i / T) / Z, where Z = Σ_m e^(z_m / T). Give exact
      expressions, with the numbers put in for u, v and T.
    given:
      u: 9
      v: 8
      temperature: 8  # T
    steps:
      mean: the mean of q · k (an expression in d_k, s)
      variance: the variance of q · k (an expression in d_k, s)
      divisor: the positive divisor c that gives q · k / c a variance
        of 1 (an expression in d_k, s)
      own_slope: the slope ∂a_i / ∂z_i of a weight with respect to its
        own score (an expression in a_i, a_j)
      cross_slope: the slope ∂a_i / ∂z_j with respect to another score, j ≠
        i (an expression in a_i, a_j)
    # For grader check:
    kind: derivation
    decimals: 3
    params: {textbook: false}

  - id: design_query
    title: "Design a query"
    points: 1
    prompt: |-
      Each row of K is a key, and they are numbered from 1. A query q gives
      them the weights softmax(K q / √d_k), where d_k is the number of entries
      in a key. Design a query whose output copies the value of key t,
      whatever the values are: that key's weight must be at least 0.99.
    given:
      K:
        - [ 1, -1, -2]
        - [ 0, -2, -2]
        - [ 2,  2, -2]
        - [ 0, -2,  0]
      target: [4]  # t
    steps:
      query: a query q that does this (3 numbers)
    # For grader check:
    kind: design_query
    decimals: 3
    params: {keys: 4, d_k: 3, targets: 1}

  - id: dot_product
    title: "Dot product"
    points: 1
    prompt: |-
      Measure how well the query q matches the key k. Give 3 decimal places.
    given:
      q: [4, 3, -3, 4]
      k: [2, 3, 4, -1]
    steps:
      products: the products p_i = q_i k_i, entry by entry (4 numbers)
      dot: the dot product q · k (one number)
    # For grader check:
    kind: dot_product
    decimals: 3
    params: {d_k: 4, signs: false, cosine: false}

  - id: find_the_bug
    title: "Find the bug"
    points: 1
    prompt: |-
      Each row of Q is a query, each row of K a key and each row of V a value.
      Someone has worked out scaled dot-product attention in four steps: the
      raw scores, the scaled scores, the weights and the output. They made one
      mistake, and carried it on. Their rounding is not the mistake. Find the
      first wrong step, and work it out rightly. Give 3 decimal places.
    given:
      Q:
        - [-1, -1,  1, -1]
        - [ 0,  2,  2,  0]
      K:
        - [ 1,  1,  2, -1]
        - [ 0,  1,  0,  1]
        - [ 0,  0,  1, -1]
      V:
        - [ 1,  0,  2]
        - [-1,  1,  1]
        - [ 0,  1,  2]
      shown_scores:
        - [5, 2, 2]
        - [6, 2, 2]
      shown_scaled:
        - [2.5,   1,   1]
        - [  3,   1,   1]
      shown_weights:
        - [0.691, 0.154, 0.154]
        - [0.787, 0.107, 0.107]
      shown_output:
        - [0.537, 0.308, 1.844]
        - [ 0.68, 0.214, 1.895]
    steps:
      step: "the first step that is wrong (one of: scores, scaled, weights, output)"
      value: what that step should have come to (2 rows of 3 numbers)
    # For grader check:
    kind: find_the_bug
    decimals: 3
    params: {queries: 2, keys: 3, d_k: 4}

  - id: head_merge
    title: "Joining the heads"
    points: 1
    prompt: |-
      Each head has one row of attention weights in A, and its own matrix of
      values V. Each row of V is a value vector. Work out each head's output,
      join the heads in order, and multiply the result by W_O on the right.
      Give 3 decimal places.
    given:
      weights:  # A
        - [0.1, 0.3, 0.1, 0.5]  # head 1
        - [0.6, 0.2, 0.1, 0.1]  # head 2
      V:
        - - [ 1, -1,  1]
          - [ 0, -1,  3]
          - [ 1,  1,  1]
          - [ 1,  0,  1]
        - - [ 0,  0,  1]
          - [ 1,  2,  1]
          - [ 2,  0,  1]
          - [ 2, -1,  3]
      W_O:
        - [ 0, -1,  0,  0, -1,  0]
        - [ 0,  0,  1,  0,  1,  0]
        - [ 0, -1,  0,  1,  0,  0]
        - [ 0,  0,  1,  0,  0,  1]
        - [ 1,  0,  0,  0,  0, -1]
        - [-1,  0,  0, -1,  0,  0]
    steps:
      heads: each head's output H, the weighted sum of its values (2
        rows of 3 numbers)
      concat: the heads side by side, C, one row for each token (6
        numbers)
      output: the output O, after the projection W_O (6 numbers)
    # For grader check:
    kind: head_merge
    decimals: 3
    params: {h: 2, queries: 1, keys: 4, d_v: 3, d_model: 6}

  - id: layer_norm
    title: "Layer normalization"
    points: 1
    prompt: |-
      Apply layer normalization to each row of x, with the scale γ and the
      shift β. The variance divides by the number of entries in a row, n, and
      ε is added to it under the square root. Give 3 decimal places.
    given:
      x: [3, 7, 6, 4]
      gamma: [3, 2, 3, 1]  # γ
      beta: [-1, 0, 1, 1]  # β
      eps: 0.25  # ε
    steps:
      mean: the mean μ (one number)
      variance: the variance σ² (one number)
      normalized: the normalized entries z (4 numbers)
      output: the output y, after the scale γ and the shift β (4
        numbers)
    # For grader check:
    kind: layer_norm
    decimals: 3
    params: {length: 4, rows: 1}

  - id: multi_head
    title: "Multi-head attention"
    points: 1
    prompt: |-
      Each row of X is a token. Each head has its own W_Q, W_K and W_V, listed
      in order, and projects the tokens as in Q = X W_Q. Scale the scores by 1
      / √d_k, where d_k is the number of entries in a key. Softmax runs along
      each row. Work out each head's output, join the heads in order, and
      multiply the result by W_O on the right. Give 3 decimal places.
    given:
      X:
        - [ 1, -1,  0,  1, -1]
        - [-1,  0, -1,  0, -1]
        - [ 1,  0,  1,  0,  0]
      W_Q:
        - - [ 1,  0, -1,  0]
          - [-1,  0,  0,  1]
          - [ 0,  1,  0,  0]
          - [ 0,  1,  0,  1]
          - [ 0,  0,  1,  0]
        - - [ 0,  0,  1,  0]
          - [ 0,  0,  0,  1]
          - [ 1,  1,  0,  0]
          - [ 0, -1,  0,  0]
          - [ 1,  0,  1,  0]
      W_K:
        - - [0, 1, 0, 0]
          - [0, 0, 1, 0]
          - [0, 0, 0, 1]
          - [1, 0, 0, 0]
          - [0, 0, 0, 0]
        - - [ 0,  0,  0,  0]
          - [ 0,  1,  0,  0]
          - [ 0,  0,  1,  0]
          - [ 0,  0,  0, -1]
          - [ 1,  0,  0,  0]
      W_V:
        - - [ 0,  1,  0, -1]
          - [ 1,  0,  0,  0]
          - [ 0, -1,  0,  1]
          - [-1,  0,  1,  0]
          - [ 0,  0,  1,  0]
        - - [ 0,  1,  0,  0]
          - [ 1,  1,  0,  0]
          - [ 0,  0,  0,  1]
          - [ 0,  0, -1,  0]
          - [ 1,  0,  1,  1]
      W_O:
        - [ 0,  0,  0,  1,  0]
        - [ 0, -1,  0,  0,  0]
        - [ 0,  0,  1,  0,  1]
        - [ 0,  0,  0, -1,  0]
        - [ 0,  0, -1,  0,  1]
        - [-1,  0,  0,  0,  0]
        - [ 1,  0,  0,  0,  0]
        - [ 0,  1,  0,  0,  0]
    steps:
      weights: each head's attention weights A, one row for each query
        (2 matrices, each 3 rows of 3 numbers)
      heads: each head's output H, the weighted sum of its values (2
        matrices, each 3 rows of 4 numbers)
      concat: the heads side by side, C, one row for each token (3
        rows of 8 numbers)
      output: the output O, after the projection W_O (3 rows of 5
        numbers)
    # For grader check:
    kind: multi_head
    decimals: 3
    params: {scaled: true, mask: none, labels: [], h: 2, tokens: 3, d_k: 4, d_model: 5, fused: false}

  - id: positional_encoding
    title: "Positional encoding"
    points: 1
    prompt: |-
      Encode each position p in d_model entries. They come in pairs, numbered
      from i = 0. Pair i holds the sine and then the cosine of the angle θ_i =
      p / 10000^(2i / d_model), in radians. Give 3 decimal places.
    given:
      position: 948  # p
      d_model: 8
    steps:
      angles: the angles θ_i in radians, one for each pair of entries
        (4 numbers)
      encoding: the encoding, with sines and cosines interleaved (8
        numbers)
    # For grader check:
    kind: positional_encoding
    decimals: 3
    params: {d_model: 8, rows: 1}

  - id: rescaling
    title: "Scaling and spread"
    points: 1
    prompt: |-
      The scores S come from keys with d_k entries. Measure their spread,
      scale them as attention does, and measure it again. The variance divides
      by the number of scores, n. Give 3 decimal places.
    given:
      scores: [1, -2, 1, 0, 5]  # S
      d_k: 4
    steps:
      variance: the variance σ² of the scores (one number)
      std: the standard deviation σ (one number)
      scaled: the scaled scores S' (5 numbers)
      scaled_variance: the variance of the scaled scores (one number)
      scaled_std: the standard deviation of the scaled scores (one number)
    # For grader check:
    kind: rescaling
    decimals: 3
    params: {keys: 5}

  - id: saturation
    title: "Softmax saturation"
    points: 1
    prompt: |-
      The scores S come from keys with d_k entries. Take their softmax as they
      are, and again after scaling them as attention does. The slope of a
      weight w with respect to its own score is w (1 - w): the smaller it is,
      the slower the model learns. Give 3 decimal places.
    given:
      scores: [6, 2, 0]  # S
      d_k: 16
    steps:
      raw_weights: the weights b from the scores as they are (3 numbers)
      scaled: the scaled scores S' (3 numbers)
      weights: the weights a from the scaled scores (3 numbers)
      raw_slope: the slope g_b of the largest weight in b (one number)
      slope: the slope g_a of the largest weight in a (one number)
    # For grader check:
    kind: saturation
    decimals: 3
    params: {keys: 3}

  - id: scaling_table
    title: "The √d_k table"
    points: 1
    prompt: |-
      A query q and a key k have d_k entries each, all independent and with
      mean 0. The entries of q have variance σ_q², and those of k have
      variance σ_k². Fill in the table for each d_k. Give 3 decimal places.
    given:
      d_k: [3, 4, 400]
      var_q: 5  # σ_q²
      var_k: 0.5  # σ_k²
    steps:
      variance: the variance σ² of q · k, for each d_k (3 numbers)
      std: the standard deviation σ of q · k, for each d_k (3
        numbers)
      scaled_std: the standard deviation σ' of q · k / √d_k, for each d_k
        (3 numbers)
    # For grader check:
    kind: scaling_table
    decimals: 3
    params: {columns: 3, unit_variance: false}

  - id: self_attention
    title: Self-attention
    points: 1
    prompt: |-
      Each row of X is a token. Project the tokens by multiplying X by each
      weight matrix on the right, as in Q = X W_Q, and work out their
      self-attention. Scale the scores by 1 / √d_k, where d_k is the number of
      entries in a key. Softmax runs along each row. Give 3 decimal places.
    given:
      X:
        - [-1,  0,  0,  1,  1]
        - [ 1,  0,  0,  1,  0]
        - [ 0,  1, -1,  1,  0]
      W_Q:
        - [-1,  0,  0,  0]
        - [ 0, -1,  0,  1]
        - [-1,  0,  0,  0]
        - [ 0, -1,  1,  0]
        - [ 0,  0,  1, -1]
      W_K:
        - [ 1,  0,  0,  0]
        - [ 0,  1,  0,  0]
        - [ 0,  0,  1,  1]
        - [ 1,  0,  1,  0]
        - [ 0,  1,  0, -1]
      W_V:
        - [ 0,  0]
        - [ 0,  1]
        - [ 1,  0]
        - [ 1,  0]
        - [ 0, -1]
    steps:
      Q: the queries Q (3 rows of 4 numbers)
      K: the keys K (3 rows of 4 numbers)
      V: the values V (3 rows of 2 numbers)
      scores: the raw scores S = Q Kᵀ, one row for each query (3 rows
        of 3 numbers)
      scaled: the scaled scores S' (3 rows of 3 numbers)
      weights: the attention weights A, by softmax along each row (3
        rows of 3 numbers)
      output: the output O, the weighted sum of the values for each
        query (3 rows of 2 numbers)
    # For grader check:
    kind: self_attention
    decimals: 3
    params: {scaled: true, mask: none, labels: [], v_equals_k: false, tokens: 3, d_model: 5, d_k: 4, d_v: 2}

  - id: shapes
    title: "Shapes in multi-head attention"
    points: 1
    prompt: |-
      A batch X holds B sequences of n tokens, each with d_model entries. It
      goes through self-attention with h heads, which share the entries
      equally. The weight matrices are square. Write each shape as a list of
      sizes. The batch comes first, then the heads where there are any, and
      then the rows and columns of one matrix, in which rows are tokens.
    given:
      batch: 4  # B
      tokens: 40  # n
      d_model: 300
      heads: 6  # h
    steps:
      projected: the shape of Q = X W_Q (3 numbers)
      split: the shape of Q once it is split into heads (4 numbers)
      scores: the shape of the scores Q Kᵀ (4 numbers)
      weighted: the shape of the weighted sums A V (4 numbers)
      merged: the shape once the heads are joined again (3 numbers)
    # For grader check:
    kind: shapes
    decimals: 3
    params: {symbols: false}

  - id: softmax
    title: Softmax
    points: 1
    prompt: |-
      Turn the scores x into weights with softmax, along each row. Give 3
      decimal places.
    given:
      x: [1.1, 0.5, 1.4]
    steps:
      exponentials: the exponentials E, with no shift (3 numbers)
      total: the total Z of each row of exponentials (one number)
      weights: the weights a (3 numbers)
    # For grader check:
    kind: softmax
    decimals: 3
    params: {length: 3, rows: 1, temperature: 1, shift: false}

  - id: variance
    title: "Variance and standard deviation"
    points: 1
    prompt: |-
      Measure the spread of the numbers x. The variance divides by their
      number, n. Give 3 decimal places.
    given:
      x: [1, 0, 5, 1, 3]
    steps:
      mean: the mean μ (one number)
      deviations: the deviations d_i = x_i - μ (5 numbers)
      variance: the variance σ² (one number)
      std: the standard deviation σ (one number)
    # For grader check:
    kind: variance
    decimals: 3
    params: {length: 5}

  - id: weighted_sum
    title: "Weighted sum"
    points: 1
    prompt: |-
      Each row of V is a value vector. Mix the rows by the attention weights
      a. Give 3 decimal places.
    given:
      weights: [0.2, 0.5, 0.3]  # a
      V:
        - [-2,  1]
        - [-2,  4]
        - [ 0,  1]
    steps:
      terms: each value times its weight, T, one row for each value
        (3 rows of 2 numbers)
      output: the weighted sum o (2 numbers)
    # For grader check:
    kind: weighted_sum
    decimals: 3
    params: {keys: 3, d_v: 2}

  - id: code
    title: "Multi-head attention"
    points: 1
    prompt: |-
      In solution.py, write the function multi_head_attention(X, W_Q, W_K,
      W_V, W_O).
      Multi-head self-attention. Head i is softmax(Q Kᵀ / √d_k) V, with Q = X
      W_Q[i], K = X W_K[i] and V = X W_V[i]. Set the heads side by side, in
      order, and multiply by W_O.
      Takes:
          X: (n, d_model)  the tokens, one a row
          W_Q: (h, d_model, d_k)  projects tokens to queries
          W_K: (h, d_model, d_k)  projects tokens to keys
          W_V: (h, d_model, d_k)  projects tokens to values
          W_O: (h * d_k, d_model)  projects the joined heads
      Returns:
          result: (n, d_model)  the output for each token
      Sizes may be equal, or 1.
      Scores may be in the thousands, positive or negative.
      The arrays may hold integers.
      Leave the arguments unchanged.
      Work it out yourself: a library's ready-made version earns nothing.
    given: {}
    steps: [values, shapes, large_scores, integers, unchanged_inputs]
    # For grader check:
    exercise: multi_head_attention
    timeout: 5
    params: {backend: numpy, batched: false}
