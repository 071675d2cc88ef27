# Write each answer after its colon, then run: grader check
# A matrix goes on one line, or one row a line below its name.
format: 1
assignment: attention
student: example
answers:

  p1:  # Attention
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scores:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    scaled:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    weights:
    # 2 rows of 4 numbers: [[_, _, _, _], [_, _, _, _]]
    output:

  p2:  # Attention
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    scaled:
    # 3 rows of 3 numbers: [[_, _, _], [_, _, _], [_, _, _]]
    weights:
    # 3 rows of 2 numbers: [[_, _], [_, _], [_, _]]
    output:

  p3:  # Self-attention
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

  p4:  # Design a query
    # 3 numbers: [_, _, _]
    query:

  p5:  # Find the bug
    # one of: scores, scaled, weights, output
    step:
    # 2 rows of 3 numbers: [[_, _, _], [_, _, _]]
    value:
