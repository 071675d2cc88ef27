# Grades the class for the record. This project holds the key, so keep it private.
# The masked variable STUDENT_REPOSITORIES_TOKEN needs read_repository and read_api.
grade:
  image: python:3.12
  timeout: 2 hours
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" || $CI_PIPELINE_SOURCE == "schedule"
  before_script:
    - python -m pip install --quiet -r requirements.txt
    # Without Landlock, student code runs as another user, to whom these must be closed.
    - chmod go-rwx . "$(python -c 'import grader; print(grader.__path__[0])')"
  script:
    - |
      if [ "$CI_PROJECT_VISIBILITY" != private ]; then
        echo "This project holds the key and the marks. Make it private."
        exit 1
      fi
    # A repository that could not be fetched fails the job, but the others are graded.
    - fetched=0
    - python -m grader.platforms.fetching gitlab || fetched=$?
    - test -f times.csv
    - unset STUDENT_REPOSITORIES_TOKEN
    - grader grade course submissions --times times.csv --out results
    - grader report results --out report
    - exit "$fetched"
  artifacts:
    when: always
    paths: [results, report, submissions, times.csv]
