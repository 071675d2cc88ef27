"""Marking by-hand answers, step by step."""
