"""Shows documents and results. Nothing here marks."""
