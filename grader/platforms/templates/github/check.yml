# Checks your work on every push. The result is advice: your instructor sets the mark.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - name: Install the grader
        run: python -I -m pip install --quiet -r requirements.txt
      - name: Check
        run: grader check --format github
