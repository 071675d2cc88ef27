"""otter-grader without Docker. Its own parallel command, `otter grade`, needs containers."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import indent

from benchmarks.speed.classroom import Classroom
from benchmarks.speed.peers.cases import peer_tests, verify_peer
from benchmarks.speed.peers.environment import installed
from benchmarks.speed.running import Stopwatch, run, vacated, write

RELEASE = "7.0.0"
NAME = f"otter-grader {RELEASE}"

_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "{name}"


@test_case(points=1)
def test({function}):
{body}
"""

# Workers live for the whole run, so otter is imported once and only the kernel starts afresh.
_POOL = """\
import json, sys
from concurrent.futures import ProcessPoolExecutor
from otter.api import grade_submission


def grade(path):
    try:
        results = grade_submission(path, "autograder.zip", quiet=True)
    except RuntimeError:  # Kernels that start together can pick the same port.
        results = grade_submission(path, "autograder.zip", quiet=True)
    return {name: test.score for name, test in results.results.items()}


if __name__ == "__main__":
    with ProcessPoolExecutor(int(sys.argv[1])) as pool:
        print(json.dumps(list(pool.map(grade, sys.argv[2:]))))
"""


def time_otter(
    room: Classroom, students: Sequence[str], peers: Path, workers: int, api: bool = True
) -> float:
    """Through its Python API, or else with one `otter run` for each submission."""
    environment = installed(peers / "otter", "otter-grader", RELEASE)
    otter, python = environment.program("otter"), environment.program("python")
    folder = vacated(room.folder / "otter")
    env = environment.variables(folder)
    for test in peer_tests():
        text = _TEST.format(
            name=test.name, function=test.function, body=indent(test.body(), "    ")
        )
        write(folder / "tests" / f"{test.name}.py", text)
    write(folder / "otter_config.json", json.dumps({"print_summary": False, "print_score": False}))
    driver = write(folder / "grade_all.py", _POOL)
    run([otter, "generate"], folder, env)
    paths = [room.submissions / student / "solution.py" for student in students]

    def by_command(path: Path) -> dict[str, float]:
        out = folder / "results" / path.parent.name
        out.mkdir(parents=True, exist_ok=True)
        run([otter, "run", "--no-logo", "-o", out, path], folder, env)
        tests = json.loads((out / "results.json").read_bytes())["tests"]
        return {test["name"]: test["score"] for test in tests if "score" in test}

    by_command(paths[0])  # warms the caches
    with Stopwatch() as watch, ThreadPoolExecutor(workers) as pool:
        if api:
            said = run([python, driver, str(workers), *paths], folder, env)
            scores = json.loads(said.splitlines()[-1])
        else:
            scores = list(pool.map(by_command, paths))
    verify_peer(NAME, students, dict(zip(students, scores, strict=True)))
    return watch.seconds
