"""Answers or outputs in, a result out. Nothing here prints."""
