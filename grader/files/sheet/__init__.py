"""The stages behind `grader.files.answers`: lines to fields, and a field to its text."""
