"""One file per code exercise."""
