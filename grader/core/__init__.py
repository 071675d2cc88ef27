"""Steps, mistakes, kinds and the other ideas that everything else is derived from."""
