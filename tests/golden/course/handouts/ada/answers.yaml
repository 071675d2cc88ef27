# Write each answer after its colon, then run: grader check
# A matrix goes on one line, or one row a line below its name.
format: 1
assignment: golden
student: ada
answers:

  attention:  # Attention
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights:
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    output:

  cost:  # The cost of attention
    # one number
    d_k:
    # one number
    parameters:
    # one number
    score_entries:
    # one number
    multiply_adds:
    # 3 numbers: [_, _, _]
    doubled_n:
    # 3 numbers: [_, _, _]
    doubled_h:

  cross_attention:  # Cross-attention
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    Q:
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K:
    # 3 rows of 6 numbers: [[_, _, _, _, _, _], ...]
    V:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights:
    # 2 rows of 6 numbers: [[_, _, _, _, _, _], [_, _, _, _, _, _]]
    output:

  derivation:  # Deriving the scale and the slopes
    # an expression in d_k, s
    mean:
    # an expression in d_k, s
    variance:
    # an expression in d_k, s
    divisor:
    # an expression in a_i, a_j
    own_slope:
    # an expression in a_i, a_j
    cross_slope:

  design_query:  # Design a query
    # 3 numbers: [_, _, _]
    query:

  dot_product:  # Dot product
    # 4 numbers: [_, _, _, _]
    products:
    # one number
    dot:

  find_the_bug:  # Find the bug
    # one of: scores, scaled, weights, output
    step:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    value:

  head_merge:  # Joining the heads
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    heads:
    # 6 numbers: [_, _, _, _, _, _]
    concat:
    # 6 numbers: [_, _, _, _, _, _]
    output:

  layer_norm:  # Layer normalization
    # one number
    mean:
    # one number
    variance:
    # 4 numbers: [_, _, _, _]
    normalized:
    # 4 numbers: [_, _, _, _]
    output:

  multi_head:  # Multi-head attention
    # 2 matrices, each 3 rows of 3 numbers: [[[_, _, _], [_, _, _], [_, _, _]],
    # ...]
    weights:
    # 2 matrices, each 3 rows of 4 numbers: [[[_, _, _, _], [_, _, _, _], [_, _,
    # _, _]], ...]
    heads:
    # 3 rows of 8 numbers: [[_, ...], [_, ...], [_, ...]]
    concat:
    # 3 rows of 5 numbers: [[_, _, _, _, _], ...]
    output:

  positional_encoding:  # Positional encoding
    # 4 numbers: [_, _, _, _]
    angles:
    # 8 numbers: [_, ...]
    encoding:

  rescaling:  # Scaling and spread
    # one number
    variance:
    # one number
    std:
    # 5 numbers: [_, _, _, _, _]
    scaled:
    # one number
    scaled_variance:
    # one number
    scaled_std:

  saturation:  # Softmax saturation
    # 3 numbers: [_, _, _]
    raw_weights:
    # 3 numbers: [_, _, _]
    scaled:
    # 3 numbers: [_, _, _]
    weights:
    # one number
    raw_slope:
    # one number
    slope:

  scaling_table:  # The √d_k table
    # 3 numbers: [_, _, _]
    variance:
    # 3 numbers: [_, _, _]
    std:
    # 3 numbers: [_, _, _]
    scaled_std:

  self_attention:  # Self-attention
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    Q:
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K:
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    V:
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scores:
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scaled:
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    weights:
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    output:

  shapes:  # Shapes in multi-head attention
    # 3 numbers: [_, _, _]
    projected:
    # 4 numbers: [_, _, _, _]
    split:
    # 4 numbers: [_, _, _, _]
    scores:
    # 4 numbers: [_, _, _, _]
    weighted:
    # 3 numbers: [_, _, _]
    merged:

  softmax:  # Softmax
    # 3 numbers: [_, _, _]
    exponentials:
    # one number
    total:
    # 3 numbers: [_, _, _]
    weights:

  variance:  # Variance and standard deviation
    # one number
    mean:
    # 5 numbers: [_, _, _, _, _]
    deviations:
    # one number
    variance:
    # one number
    std:

  weighted_sum:  # Weighted sum
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    terms:
    # 2 numbers: [_, _]
    output:
