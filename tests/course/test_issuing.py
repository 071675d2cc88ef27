import json

import pytest
import yaml

from tests.classroom import BY_HAND, WITH_CODE, Classroom, edit, snapshot


def test_students_get_different_numbers_and_a_secret_seed(room):
    room.generate("--count=40", spec=BY_HAND)
    givens = [room.givens(f"s{number:03}") for number in range(1, 41)]
    assert len({json.dumps(each["p1"]) for each in givens}) == 40
    assert len({json.dumps(each["p2"]) for each in givens}) == 40
    seed = json.loads((room.course / "key/course.json").read_bytes())["seed"]
    assert len(seed) == 32
    assert not any(seed.encode() in text for text in snapshot(room.course / "handouts").values())


def test_numbers_depend_on_ids_and_not_on_order_or_workers(tmp_path_factory):
    first, second = (Classroom(tmp_path_factory.mktemp("room")) for _ in range(2))
    first.generate("--count=160", "--seed=x", "--jobs=2", spec=BY_HAND)
    header, p1, p2 = BY_HAND.split("  - ")
    ids = [f"--student=s{number:03}" for number in (150, 3, 77)]
    second.generate(*ids, "--seed=x", "--jobs=1", spec=f"{header}  - {p2}  - {p1}")
    assert all(first.givens(each)["p1"] == second.givens(each)["p1"] for each in ("s003", "s150"))
    assert first.givens("s003") == second.givens("s003")


def test_repeating_changes_nothing(room):
    room.generate("--count=3", spec=WITH_CODE)
    before = snapshot(room.course)
    assert "0 of them new" in room.generate("--count=3").output
    assert snapshot(room.course) == before


def test_a_late_student_is_added_and_the_others_keep_their_handouts(room):
    room.generate("--student=bob", spec=BY_HAND)
    before = snapshot(room.handout("bob"))
    assert "2 handouts, 1 of them new" in room.generate("--student=ada").output
    assert snapshot(room.handout("bob")) == before
    assert room.givens("ada") != room.givens("bob")


def test_a_new_problem_reaches_handouts_but_never_overwrites_edits(room):
    room.generate("--student=ada", "--student=bob", spec=BY_HAND)
    issued, answers = room.givens("ada"), room.handout("ada") / "answers.yaml"
    edit(answers, "mean:", "mean: 7")
    edited = answers.read_bytes()
    output = room.generate(spec=BY_HAND + "  - {id: p3, kind: softmax}\n").output
    assert answers.read_bytes() == edited
    assert f"{answers} was edited" in output
    assert "p3:" in (room.handout("bob") / "answers.yaml").read_text(encoding="utf-8")
    assert all(room.givens("ada")[problem] == issued[problem] for problem in issued)
    assert list(room.givens("ada")) == ["p1", "p2", "p3"]


def test_a_deleted_handout_comes_back_the_same(room):
    room.generate("--student=ada", spec=BY_HAND)
    before = snapshot(room.course)
    (room.handout("ada") / "problems.yaml").unlink()
    room.generate()
    assert snapshot(room.course) == before


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("kind: variance", "kind: softmax", "kind of p2"),
        ("kind: variance", "exercise: variance", "kind of p2"),
        ("points: 4", "params: {keys: 4}", "params (keys) of p1"),
        ("points: 2", "given: {x: [1, 2, 3, 4, 5]}", "givens of p2"),
        ("id: hw1", "id: hw2", "made for hw1"),
    ],
)
def test_a_change_that_would_alter_issued_numbers_is_refused(room, old, new, named):
    room.generate("--student=ada", spec=BY_HAND)
    before = snapshot(room.course)
    assert (
        named in room.generate("--student=bob", spec=BY_HAND.replace(old, new), exit_code=2).output
    )
    assert snapshot(room.course) == before


def test_another_seed_is_refused(room):
    room.generate("--student=ada", "--seed=one", spec=BY_HAND)
    assert "another seed" in room.generate("--seed=two", exit_code=2).output


def test_an_edited_copy_of_the_spec_is_not_overwritten(room):
    room.generate("--student=ada", spec=BY_HAND)
    edit(room.course / "key/spec.yaml", "points: 4", "points: 5")
    assert "was edited" in room.generate("--student=bob", exit_code=2).output
    room.spec = room.course / "key/spec.yaml"
    assert "2 handouts" in room.generate("--student=bob").output


def test_numbers_repeat_only_once_the_variants_run_out(room):
    problem = "{id: p, kind: scaling_table, params: {columns: 1, unit_variance: true}}"
    spec = f"format: 1\nid: hw\nproblems: [{problem}]\n"
    assert "ran out" not in room.generate("--count=18", "--seed=x", spec=spec).output
    assert len({json.dumps(room.givens(f"s{number:03}")) for number in range(1, 19)}) == 18
    output = room.generate("--count=40").output
    distinct = len({json.dumps(room.givens(f"s{number:03}")) for number in range(1, 41)})
    assert f"The variants of p ran out: {40 - distinct} students" in output


def test_ids_that_yaml_would_misread_stay_text(room):
    for student in ("007", "no", "1e3", "山田 太郎", "o'neil #1"):
        room.generate(f"--student={student}", spec=BY_HAND)
        for name in ("problems.yaml", "answers.yaml"):
            assert yaml.safe_load((room.handout(student) / name).read_bytes())["student"] == student
