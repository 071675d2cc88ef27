"""Other ways to grade the same code, each set up to be as fast as it can."""
