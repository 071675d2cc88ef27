"""Marking code: cases go to the sandbox, and what comes back is compared and explained."""
