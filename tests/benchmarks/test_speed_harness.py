"""The speed benchmarks' workloads get the marks that they expect, and other marks are refused."""

import ast
import json
import sys
from collections import Counter

import pytest

from benchmarks.speed.code_work import code_class, code_expectations, habit_of, source_of
from benchmarks.speed.hand_work import hand_class, hand_in
from benchmarks.speed.peers.cases import peer_tests, verify_peer
from benchmarks.speed.running import BenchmarkError, run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="The benchmarks run on Linux.")
STUDENTS = [f"s{number:03}" for number in range(1, 301)]


def test_no_two_submissions_share_a_function_and_each_habit_has_a_quarter():
    trees = [ast.parse(source_of(student, "numpy")) for student in STUDENTS]
    functions = {ast.dump(n) for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)}
    assert len(functions) == 900
    assert list(Counter(map(habit_of, STUDENTS)).values()) == [75] * 4


def passes(student, test):
    try:
        exec(source_of(student, "numpy") + test.body(), {})
    except AssertionError:
        return False
    return True


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_peers_24_cases_tell_the_habits_apart():
    assert sum(len(test.cases) for test in peer_tests()) == 24
    students = STUDENTS[:12]
    scores = {s: {test.name: passes(s, test) for test in peer_tests()} for s in students}
    verify_peer("a peer", students, scores)
    scores["s002"] = scores.pop("s001")
    with pytest.raises(BenchmarkError, match=r"s001 \(right\).*\n.*s002 \(unscaled\)"):
        verify_peer("a peer", students, scores)


@on_linux
def test_code_gets_the_expected_marks_and_a_lost_diagnosis_is_refused(tmp_path):
    room = code_class(tmp_path / "code", 4, "numpy")
    run([*room.grade, "--unconfined"])
    room.verify(code_expectations(room))
    result = room.results / "students" / "s002.json"
    result.write_bytes(result.read_bytes().replace(b"no-scaling", b"other"))
    with pytest.raises(BenchmarkError, match="no-scaling is not named"):
        room.verify(code_expectations(room))


@on_linux
def test_answers_get_the_expected_marks_and_another_mark_is_refused(tmp_path):
    room = hand_class(tmp_path / "class", 6)
    run(room.generate)
    expectations = hand_in(room)
    assert any(0 < e.score < 1 for student in expectations.values() for e in student.values())
    run(room.grade)
    room.verify(expectations)
    path = room.results / "students" / "s003.json"
    result = json.loads(path.read_bytes())
    result["problems"][0]["score"] += 0.25
    path.write_text(json.dumps(result))
    with pytest.raises(BenchmarkError, match="s003 dot_product"):
        room.verify(expectations)
