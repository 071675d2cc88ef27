# Figures printed in teaching material, each with its source. Only the numbers are taken over.
# “course text” is the lecture text that this syllabus follows.

- source: course text
  problem:
    kind: dot_product
    given:
      q: [2, 1, 3]
      k: [1, 2, 2]
  printed:
    products: [2, 2, 6]
    dot: 10

- source: course text
  problem:
    kind: dot_product
    given:
      q: [1, 1, -1, 1]
      k: [1, -1, -1, 1]
  printed:
    products: [1, -1, 1, 1]
    dot: 2

- source: course text
  problem:
    kind: softmax
    decimals: 3
    given:
      x: [2, 0, 1]
  printed:
    exponentials: [7.389, 1, 2.718]
    total: 11.107
    weights: [0.665, 0.09, 0.245]

- source: course text
  problem:
    kind: attention
    decimals: 3
    params: {scaled: false}
    given:
      Q: [[1, 0, 1]]
      K: [[1, 0, 1], [0, 1, 0], [1, 1, 0]]
      V: [[1, 0, 1], [0, 1, 0], [1, 1, 0]]
  printed:
    scores: [2, 0, 1]
    weights: [0.665, 0.09, 0.245]
    output: [0.91, 0.335, 0.665]

- source: course text
  problem:
    kind: variance
    decimals: 0
    given:
      x: [0, 50, 100]
  printed:
    mean: 50
    deviations: [-50, 0, 50]
    variance: 1667
    std: 41

- source: course text
  problem:
    kind: scaling_table
    decimals: 1
    given:
      d_k: [4, 64, 512]
  printed:
    variance: [4, 64, 512]
    std: [2, 8, 22.6]
    scaled_std: [1, 1, 1]

- source: course text
  problem:
    kind: rescaling
    given:
      scores: [-2, 2]
      d_k: 4
  printed:
    variance: 4
    std: 2
    scaled: [-1, 1]
    scaled_variance: 1
    scaled_std: 1

- source: course text
  problem:
    kind: saturation
    decimals: 3
    given:
      scores: [16, 0, 8]
      d_k: 64
  printed:
    raw_weights: [1, 0, 0]
    scaled: [2, 0, 1]
    weights: [0.665, 0.09, 0.245]

- source: course text
  problem:
    kind: weighted_sum
    decimals: 1
    given:
      weights: [0.7, 0.2, 0.1]
      V: [[1, 0], [0, 1], [1, 1]]
  printed:
    output: [0.8, 0.3]

- source: course text
  # The source stops before W_O, so the identity stands in.
  problem:
    kind: head_merge
    decimals: 1
    given:
      weights: [[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]
      V: [[[1, 0], [0, 1], [1, 1]], [[0, 1], [1, 0], [1, 1]]]
      W_O: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
  printed:
    heads: [[0.8, 0.3], [0.9, 0.8]]
    concat: [0.8, 0.3, 0.9, 0.8]

- source: course text
  problem:
    kind: self_attention
    decimals: 2
    given:
      X:
        - [0.0012, 0.2987, -0.2741, -0.8906, -0.4547, -0.9916]
        - [0.0601, 1.3402, -0.4922, -0.6205, 0.4898, 0.3569]
        - [0.1054, -0.9305, -0.0293, 0.6953, -1.3442, -0.4576]
        - [-1.9012, -1.2895, -1.8417, -0.2351, -1.2674, 0.2713]
        - [0.1568, -0.1869, -2.5168, -0.5387, -0.0485, 0.1133]
      W_Q:
        - [-0.9181, -0.2867, -0.5871, -0.4853]
        - [0.6365, -0.4845, -0.0195, 0.5306]
        - [-0.3502, -0.067, 0.0663, 0.0383]
        - [-0.735, 0.0457, 0.8153, -0.9283]
        - [0.5156, 0.0716, -0.3849, 1.2002]
        - [0.4574, -0.7196, 0.0447, 0.346]
      W_K:
        - [-0.1133, 0.4097, -0.0399, 0.4003]
        - [0.8631, -0.4054, 0.1219, -0.278]
        - [0.0764, -0.7123, -0.3476, -0.1177]
        - [0.5393, 0.6871, -0.7941, -0.4768]
        - [0.3881, -1.1955, -0.2779, -0.0584]
        - [0.7542, 0.4136, -0.1963, -0.2211]
      W_V:
        - [-0.1501, 0.9141, -0.2568, -0.1822]
        - [0.2116, -0.0725, -0.1184, -0.6684]
        - [-0.0069, -0.2661, 0.6997, 0.3919]
        - [-0.0145, 0.401, -0.2039, 0.6313]
        - [-0.0032, 0.35, -0.7745, 0.208]
        - [-1.0129, -1.2212, -0.1827, -0.54]
  # Only some entries are printed: [row, column, value], counting from 1.
  printed_entries:
    scaled: [[3, 4, 3.0]]
    weights: [[2, 2, 0.78], [3, 1, 0.07], [3, 2, 0.01], [3, 3, 0.20], [3, 4, 0.64], [3, 5, 0.08]]

- source: Jay Alammar, The Illustrated Transformer
  problem:
    kind: saturation
    decimals: 2
    given:
      scores: [112, 96]
      d_k: 64
  printed:
    scaled: [14, 12]
    weights: [0.88, 0.12]

- source: University of Toronto CSC413 (2024), week 9, exercise 1
  problem:
    kind: attention
    decimals: 2
    params: {scaled: false}
    given:
      Q: [[1, 2, 1]]
      K: [[1, 2, 3], [1, 2, 1], [0, 1, -1]]
      V: [[1, 2, 3], [1, 2, 1], [0, 1, -1]]
  printed:
    weights: [0.88, 0.12, 0]
    output: [1, 2, 2.76]

- source: Sebastian Raschka, LLMs-from-scratch, chapter 3
  problem:
    kind: attention
    decimals: 4
    params: {scaled: false}
    given:
      Q: [[0.55, 0.87, 0.66]]
      K:
        - [0.43, 0.15, 0.89]
        - [0.55, 0.87, 0.66]
        - [0.57, 0.85, 0.64]
        - [0.22, 0.58, 0.33]
        - [0.77, 0.25, 0.1]
        - [0.05, 0.8, 0.55]
      V:
        - [0.43, 0.15, 0.89]
        - [0.55, 0.87, 0.66]
        - [0.57, 0.85, 0.64]
        - [0.22, 0.58, 0.33]
        - [0.77, 0.25, 0.1]
        - [0.05, 0.8, 0.55]
  printed:
    scores: [0.9544, 1.495, 1.4754, 0.8434, 0.707, 1.0865]
    weights: [0.1385, 0.2379, 0.2333, 0.124, 0.1082, 0.1581]
    output: [0.4419, 0.6515, 0.5683]
