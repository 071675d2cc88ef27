"""Runs student code."""
