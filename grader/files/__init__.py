"""The files that users write and keep: how they are read, checked and written."""
