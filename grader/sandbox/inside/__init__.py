"""What runs in the sandbox's own processes. It imports nothing of the grader beyond the sandbox."""
