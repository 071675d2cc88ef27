"""Classroom 50 runs this in the student's checkout. It installs the grader, and checks the work."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent


def install(venv: str) -> str:
    python = os.path.join(venv, "bin", "python")
    pip = [python, "-I", "-m", "pip", "install", "--quiet", "-r", "requirements.txt"]
    for command in ([sys.executable, "-I", "-m", "venv", venv], pip):
        if subprocess.run(command, cwd=BUNDLE).returncode:
            sys.exit("::error::The grader could not be installed. This is no fault of your work.")
    return python


def main() -> int:
    Path("result.json").unlink(missing_ok=True)  # One that was committed must never count.
    with tempfile.TemporaryDirectory() as venv:
        # GRADER_PYTHON is for runners that have the grader installed already.
        python = os.environ.get("GRADER_PYTHON") or install(venv)
        # With -I, no file in the checkout can stand in for a module.
        command = [python, "-I", "-m", "grader.platforms.classroom50_run", str(BUNDLE)]
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main())
