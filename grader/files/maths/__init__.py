"""The bounded grammar behind `grader.files.values`. Typed text is parsed here, never executed."""
