"""Problem generator and autograder for the maths of Transformer attention.

The public Python API is `grader.api`. Every other module is internal.
"""

__version__ = "0.1.0"
