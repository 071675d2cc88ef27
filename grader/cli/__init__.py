"""The grader command."""
