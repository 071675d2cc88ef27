# Checks your work on every push. The result is advice: your instructor sets the mark.
check:
  image: python:3.12
  timeout: 15 minutes
  interruptible: true
  before_script:
    - python -I -m pip install --quiet -r requirements.txt
  script:
    - grader check || true  # for the log; the next line decides
    - grader check --format junit > report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
