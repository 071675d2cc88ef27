"""One file per by-hand kind."""
