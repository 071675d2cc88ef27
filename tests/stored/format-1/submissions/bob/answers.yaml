# Write each answer after its colon, then run: grader check
# A matrix goes on one line, or one row a line below its name.
format: 1
assignment: hw1
student: bob
answers:

  p1:  # Attention
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    scores: [[2, 4, 1, 1], [2, 6, 0, 2]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    scaled: [[2, 4, 1, 1], [2, 6, 0, 2]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    weights: [[0.11, 0.81, 0.04, 0.04], [0.018, 0.962, 0.002, 0.018]]
    # 2 rows of 2 numbers: [[_, _], [_, _]]
    output: [[0.81, 1.15], [0.978, 1.02]]

  p2:  # Attention
    # 2 numbers: [_, _]
    weights: [[0.880797077977882, 0.119202922022118]]
    # 2 numbers: [_, _]
    output: [[1.76159415595576, 0.238405844044235]]

  p3:  # RMS normalization
    # one number
    mean_square: 1.25
    # 4 numbers: [_, _, _, _]
    output: [1.79, 0, 0.89, 0]

  attention:  # Attention
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores: [[-2, 0, 4], [5, 5, 7]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled: [[-0.894, 0, 1.789], [2.236, 2.236, 3.13]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights: [[0.055, 0.135, 0.809], [0.225, 0.225, 0.55]]
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    output: [[-0.459, 2.619, -0.025, -0.674], [-0.1, 2.1, 0.225, -0.325]]

  cost:  # The cost of attention
    # one number
    d_k: 50
    # one number
    parameters: 160000
    # one number
    score_entries: 2500
    # one number
    multiply_adds: 250000
    # 3 numbers: [_, _, _]
    doubled_n: [160000, 10000, 1000000]
    # 3 numbers: [_, _, _]
    doubled_h: [160000, 5000, 250000]

  cross_attention:  # Cross-attention
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    Q: [[0, 1, 1, 1], [0, 1, -2, 0]]
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K: [[2, 1, 1, 1], [0, -1, 2, 0], [-1, 0, -1, 0]]
    # 3 rows of 6 numbers: [[_, _, _, _, _, _], ...]
    V: [[1, 1, 1, 1, 0, 0], [0, -1, 0, 0, 1, 1], [0, 0, -1, 0, -1, -1]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores: [[3, 1, -1], [-1, -5, 2]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled: [[1.5, 0.5, -0.5], [-0.5, -2.5, 1]]
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights: [[0.665, 0.245, 0.09], [0.178, 0.024, 0.798]]
    # 2 rows of 6 numbers: [[_, _, _, _, _, _], [_, _, _, _, _, _]]
    output: [[0.665, 0.421, 0.575, 0.665, 0.155, 0.155], [0.178, 0.154, -0.62, 0.178, -0.774, -0.774]]

  derivation:  # Deriving the scale and the slopes
    # an expression in d_k, s
    mean: 0
    # an expression in d_k, s
    variance: 900*d_k*s^2
    # an expression in d_k, s
    divisor: 30*sqrt(d_k)*s
    # an expression in a_i, a_j
    own_slope: 4*a_i*(1 - a_i)
    # an expression in a_i, a_j
    cross_slope: -4*a_i*a_j

  design_query:  # Design a query
    # 3 numbers: [_, _, _]
    query: [0, 0, 12]

  dot_product:  # Dot product
    # 4 numbers: [_, _, _, _]
    products: [6, 6, -12, 4]
    # one number
    dot: 4

  find_the_bug:  # Find the bug
    # one of: scores, scaled, weights, output
    step: scaled
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    value: [[2, 1, -0.5], [1.5, 1, 0.5]]

  head_merge:  # Joining the heads
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    heads: [[[1.1, 2, 0.9]], [[-0.6, 1.5, -1]]]
    # 6 numbers: [_, _, _, _, _, _]
    concat: [[1.1, 2, 0.9, -0.6, 1.5, -1]]
    # 6 numbers: [_, _, _, _, _, _]
    output: [[-2.6, 0.5, 2, 0.5, 0.3, 0.1]]

  layer_norm:  # Layer normalization
    # one number
    mean: 3
    # one number
    variance: 2
    # 4 numbers: [_, _, _, _]
    normalized: [0, 0, 1.348, -1.348]
    # 4 numbers: [_, _, _, _]
    output: [1, 0, 3.697, -2.348]

  multi_head:  # Multi-head attention
    # 2 matrices, each 3 rows of 3 numbers: [[[_, _, _], [_, _, _], [_, _, _]],
    # ...]
    weights: [[[0.122, 0.547, 0.331], [0.736, 0.164, 0.1], [0.547, 0.122, 0.331]], [[0.547, 0.331, 0.122], [0.164, 0.736, 0.1], [0.212, 0.576, 0.212]]]
    # 2 matrices, each 3 rows of 4 numbers: [[[_, _, _, _], [_, _, _, _], [_, _,
    # _, _]], ...]
    heads: [[[1.425, -0.878, 0.21, 0.425], [0.428, -0.264, -0.637, -0.572], [0.575, -0.453, -0.215, -0.425]], [[0.785, 0.331, -0.238, -0.425], [1.572, 0.736, -1.408, -0.065], [1.364, 0.576, -1.152, 0]]]
    # 3 rows of 8 numbers: [[_, ...], [_, ...], [_, ...]]
    concat: [[1.425, -0.878, 0.21, 0.425, 0.785, 0.331, -0.238, -0.425], [0.428, -0.264, -0.637, -0.572, 1.572, 0.736, -1.408, -0.065], [0.575, -0.453, -0.215, -0.425, 1.364, 0.576, -1.152, 0]]
    # 3 rows of 5 numbers: [[_, _, _, _, _], ...]
    output: [[0.57, -0.849, 2.21, -0.669, 1.023], [2.144, 0.507, 2, -0.9, 2.979], [1.728, 0.425, 1.94, -0.669, 2.516]]

  positional_encoding:  # Positional encoding
    # 4 numbers: [_, _, _, _]
    angles: [1787, 178.7, 17.87, 1.787]
    # 8 numbers: [_, ...]
    encoding: [0.536, -0.844, 0.362, -0.932, -0.83, 0.557, 0.977, -0.215]

  rescaling:  # Scaling and spread
    # one number
    variance: 24
    # one number
    std: 4.899
    # 5 numbers: [_, _, _, _, _]
    scaled: [0.5, -1, -2.5, -1.5, 0.75]
    # one number
    scaled_variance: 1.5
    # one number
    scaled_std: 1.225

  saturation:  # Softmax saturation
    # 3 numbers: [_, _, _]
    raw_weights: [0.007, 0.993, 0]
    # 3 numbers: [_, _, _]
    scaled: [0.25, 1.5, -0.5]
    # 3 numbers: [_, _, _]
    weights: [0.202, 0.703, 0.095]
    # one number
    raw_slope: 0.007
    # one number
    slope: 0.209

  scaling_table:  # The √d_k table
    # 3 numbers: [_, _, _]
    variance: [36, 225, 3600]
    # 3 numbers: [_, _, _]
    std: [6, 15, 60]
    # 3 numbers: [_, _, _]
    scaled_std: [3, 3, 3]

  self_attention:  # Self-attention
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    Q: [[-1, 1, 1, -1], [1, 0, 0, 1], [2, 0, -1, 0]]
    # 3 rows of 4 numbers: [[_, _, _, _], [_, _, _, _], [_, _, _, _]]
    K: [[1, -1, -1, 0], [0, 1, 0, 1], [0, 0, 1, 1]]
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    V: [[1, 0], [1, 2], [-1, 1]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scores: [[-3, 0, 0], [1, 1, 1], [3, 0, -1]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scaled: [[-1.5, 0, 0], [0.5, 0.5, 0.5], [1.5, 0, -0.5]]
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    weights: [[0.1, 0.45, 0.45], [0.333, 0.333, 0.333], [0.736, 0.164, 0.1]]
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    output: [[0.1, 1.349], [0.333, 1], [0.801, 0.428]]

  shapes:  # Shapes in multi-head attention
    # 3 numbers: [_, _, _]
    projected: [8, 35, 60]
    # 4 numbers: [_, _, _, _]
    split: [8, 3, 35, 20]
    # 4 numbers: [_, _, _, _]
    scores: [8, 3, 35, 35]
    # 4 numbers: [_, _, _, _]
    weighted: [8, 3, 35, 20]
    # 3 numbers: [_, _, _]
    merged: [8, 35, 60]

  softmax:  # Softmax
    # 3 numbers: [_, _, _]
    exponentials: [0.905, 1.649, 14.88]
    # one number
    total: 17.433
    # 3 numbers: [_, _, _]
    weights: [0.052, 0.095, 0.854]

  variance:  # Variance and standard deviation
    # one number
    mean: 9
    # 5 numbers: [_, _, _, _, _]
    deviations: [2, 0, -1, 2, -3]
    # one number
    variance: 3.6
    # one number
    std: 1.897

  weighted_sum:  # Weighted sum
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    terms: [[0.8, 1], [1.5, -0.5], [-0.3, 1.5]]
    # 2 numbers: [_, _]
    output: [2, 2]
