"""Issuing, submitting, collecting and grading a class."""
