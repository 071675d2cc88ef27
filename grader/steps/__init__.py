"""Reusable steps, each with the ways people get it wrong."""
