"""The maths in plain NumPy."""
