# Write each answer after its colon, then run: grader check
# A matrix goes on one line, or one row a line below its name.
format: 1
assignment: hw1
student: ada
answers:

  p1:  # Attention
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    scores: [[4, 5, 4, 5], [5, 4, 4, 3]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    scaled: [[2.309, 2.887, 2.309, 2.887], [2.887, 2.309, 2.309, 1.732]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    weights: [[0.18, 0.32, 0.18, 0.32], [0.41, 0.23, 0.23, 0.129]]
    # 2 rows of 2 numbers: [[_, _], [_, _]]
    output: [[0.32, 0.039], [-0.051, 0.23]]

  p2:  # Attention
    # 2 numbers: [_, _]
    weights: [[0.880797077977882, 0.119202922022118]]
    # 2 numbers: [_, _]
    output: [[1.76159415595576, 0.238405844044235]]

  p3:  # RMS normalization
    # one number
    mean_square: 7.25
    # 4 numbers: [_, _, _, _]
    output: [-1.49, -0.74, -1.11, 0]

  attention:  # Attention
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores: [[3, 1, 6], [8, 5, 3]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled: [[1.342, 0.447, 2.683], [3.578, 2.236, 1.342]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights: [[0.191, 0.078, 0.731], [0.731, 0.191, 0.078]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    output: [[2.193, 1.271, 2.08, 2.271], [0.234, -0.575, -0.305, 0.425]]

  cost:  # The cost of attention
    # one number
    d_k: 40
    # one number
    parameters: 230400
    # one number
    score_entries: 2646
    # one number
    multiply_adds: 211680
    # 3 numbers: [_, _, _]
    doubled_n: [230400, 10584, 846720]
    # 3 numbers: [_, _, _]
    doubled_h: [230400, 5292, 211680]

  cross_attention:  # Cross-attention
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    Q: [[1, -1, -1, 1], [-1, 0, -1, 2]]
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K: [[0, -1, 0, -1], [0, 2, -2, 1], [1, 2, -1, 1]]
    # 3 rows of 6 numbers: [[_, _, _, _, _, _], ...]
    V: [[0, 1, 0, 0, -1, 0], [1, -1, 0, -1, 1, 1], [0, -1, 1, -1, 1, 1]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores: [[0, 1, 1], [-2, 4, 2]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled: [[0, 0.5, 0.5], [-1, 2, 1]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights: [[0.233, 0.384, 0.384], [0.035, 0.705, 0.259]]
    # 2 rows of 6 numbers: [[_, _, _, _, _, _], [_, _, _, _, _, _]]
    output: [[0.384, -0.535, 0.384, -0.767, 0.535, 0.767], [0.705, -0.93, 0.259, -0.965, 0.93, 0.965]]

  derivation:  # Deriving the scale and the slopes
    # an expression in d_k, s
    mean: 0
    # an expression in d_k, s
    variance: 2916*d_k*s^2
    # an expression in d_k, s
    divisor: 54*sqrt(d_k)*s
    # an expression in a_i, a_j
    own_slope: 2*a_i*(1 - a_i)
    # an expression in a_i, a_j
    cross_slope: -2*a_i*a_j

  design_query:  # Design a query
    # 3 numbers: [_, _, _]
    query: [0, 0, 12]

  dot_product:  # Dot product
    # 4 numbers: [_, _, _, _]
    products: [-9, -3, -3, -2]
    # one number
    dot: -17

  find_the_bug:  # Find the bug
    # one of: scores, scaled, weights, output
    step: scores
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    value: [[-1, -1, -2], [2, 5, 2]]

  head_merge:  # Joining the heads
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    heads: [[[0.6, 0.5, -0.2]], [[1, 0.9, 1.1]]]
    # 6 numbers: [_, _, _, _, _, _]
    concat: [[0.6, 0.5, -0.2, 1, 0.9, 1.1]]
    # 6 numbers: [_, _, _, _, _, _]
    output: [[0.1, 1.4, -0.4, -0.8, 1.5, 2]]

  layer_norm:  # Layer normalization
    # one number
    mean: 5
    # one number
    variance: 2.5
    # 4 numbers: [_, _, _, _]
    normalized: [1.24, 0.62, -1.24, -0.62]
    # 4 numbers: [_, _, _, _]
    output: [2.721, 3.24, -2.481, -0.62]

  multi_head:  # Multi-head attention
    # 2 matrices, each 3 rows of 3 numbers: [[[_, _, _], [_, _, _], [_, _, _]],
    # ...]
    weights: [[[0.274, 0.452, 0.274], [0.1, 0.736, 0.164], [0.422, 0.422, 0.155]], [[0.384, 0.233, 0.384], [0.233, 0.384, 0.384], [0.452, 0.274, 0.274]]]
    # 2 matrices, each 3 rows of 4 numbers: [[[_, _, _, _], [_, _, _, _], [_, _,
    # _, _]], ...]
    heads: [[[-0.178, 0.356, -0.274, -0.178], [-0.572, 1.208, -0.164, -0.572], [-0.267, 0.267, -0.155, -0.267]], [[0.686, -0.767, 0.233, 0], [0.233, -0.616, 0.384, 0], [0.452, -0.726, 0.274, 0]]]
    # 3 rows of 8 numbers: [[_, ...], [_, ...], [_, ...]]
    concat: [[-0.178, 0.356, -0.274, -0.178, 0.686, -0.767, 0.233, 0], [-0.572, 1.208, -0.164, -0.572, 0.233, -0.616, 0.384, 0], [-0.267, 0.267, -0.155, -0.267, 0.452, -0.726, 0.274, 0]]
    # 3 rows of 5 numbers: [[_, _, _, _, _], ...]
    output: [[0.274, 0.59, 0.918, -0.533, -0.274], [0.164, 0.044, 0.616, -1.78, -0.164], [0.155, 0.459, 0.726, -0.534, -0.155]]

  positional_encoding:  # Positional encoding
    # 4 numbers: [_, _, _, _]
    angles: [640, 64, 6.4, 0.64]
    # 8 numbers: [_, ...]
    encoding: [-0.774, 0.633, 0.92, 0.392, 0.117, 0.993, 0.597, 0.802]

  rescaling:  # Scaling and spread
    # one number
    variance: 43.6
    # one number
    std: 6.603
    # 5 numbers: [_, _, _, _, _]
    scaled: [1.5, 2.125, -0.125, 1.25, 0.25]
    # one number
    scaled_variance: 0.681
    # one number
    scaled_std: 0.825

  saturation:  # Softmax saturation
    # 3 numbers: [_, _, _]
    raw_weights: [0.007, 0.991, 0.002]
    # 3 numbers: [_, _, _]
    scaled: [0.25, 1.5, 0]
    # 3 numbers: [_, _, _]
    weights: [0.19, 0.662, 0.148]
    # one number
    raw_slope: 0.009
    # one number
    slope: 0.224

  scaling_table:  # The √d_k table
    # 3 numbers: [_, _, _]
    variance: [3, 937.5, 2400]
    # 3 numbers: [_, _, _]
    std: [1.732, 30.619, 48.99]
    # 3 numbers: [_, _, _]
    scaled_std: [1.225, 1.225, 1.225]

  self_attention:  # Self-attention
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    Q: [[0, 1, 0, 0], [2, 1, 1, 1], [2, 1, 0, 2]]
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K: [[0, 1, 0, 0], [1, 1, -1, 1], [0, -1, 0, 0]]
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    V: [[1, 0], [1, -1], [1, -2]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scores: [[1, 1, -1], [1, 3, -1], [1, 5, -1]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scaled: [[0.5, 0.5, -0.5], [0.5, 1.5, -0.5], [0.5, 2.5, -0.5]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    weights: [[0.422, 0.422, 0.155], [0.245, 0.665, 0.09], [0.114, 0.844, 0.042]]
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    output: [[1, -0.733], [1, -0.845], [1, -0.928]]

  shapes:  # Shapes in multi-head attention
    # 3 numbers: [_, _, _]
    projected: [16, 23, 256]
    # 4 numbers: [_, _, _, _]
    split: [16, 8, 23, 32]
    # 4 numbers: [_, _, _, _]
    scores: [16, 8, 23, 23]
    # 4 numbers: [_, _, _, _]
    weighted: [16, 8, 23, 32]
    # 3 numbers: [_, _, _]
    merged: [16, 23, 256]

  softmax:  # Softmax
    # 3 numbers: [_, _, _]
    exponentials: [16.445, 3.32, 0.407]
    # one number
    total: 20.171
    # 3 numbers: [_, _, _]
    weights: [0.815, 0.165, 0.02]

  variance:  # Variance and standard deviation
    # one number
    mean: 9
    # 5 numbers: [_, _, _, _, _]
    deviations: [2, -3, 2, -1, 0]
    # one number
    variance: 3.6
    # one number
    std: 1.897

  weighted_sum:  # Weighted sum
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    terms: [[1.8, 1.8], [0, 0.9], [-0.1, 0]]
    # 2 numbers: [_, _]
    output: [1.7, 2.7]
