# Grades the class for the record. This repository holds the key, so keep it private.
# The secret STUDENT_REPOSITORIES_TOKEN must be able to read the students' repositories.
name: Grade

on: workflow_dispatch

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - name: Refuse to run in public
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          if [ "$VISIBILITY" != private ]; then
            echo "::error::This repository holds the key and the marks. Make it private."
            exit 1
          fi
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - name: Install the grader
        run: python -m pip install --quiet -r requirements.txt
      # Both steps print students' text, so the runner is told to obey no command in it.
      - name: Fetch the work
        env:
          STUDENT_REPOSITORIES_TOKEN: ${{ secrets.STUDENT_REPOSITORIES_TOKEN }}
        run: |
          fence=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$fence"
          trap 'echo "::$fence::"' EXIT
          python -m grader.platforms.fetching github 2>&1
      # A repository that could not be fetched fails the job, but the others are graded.
      - name: Grade
        if: ${{ !cancelled() && hashFiles('times.csv') != '' }}
        run: |
          fence=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$fence"
          trap 'echo "::$fence::"' EXIT
          grader grade course submissions --times times.csv --out results 2>&1
          grader report results --out report 2>&1
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && hashFiles('results/class.json') != '' }}
        with:
          name: results
          path: |
            results
            report
            submissions
            times.csv
