from tests.classroom import Classroom, grader


def test_the_demo_grades_its_simulated_class_and_can_be_repeated(tmp_path):
    for _ in range(2):
        output = grader("demo", tmp_path).output
    room = Classroom(tmp_path)
    assert room.scores()["sim-right"] == room.scores()["sim-rounder"] == "14"

    def mistakes(student):
        problems = room.result(student)["problems"]
        return {code for p in problems for part in p["parts"] for code in part["mistakes"]}

    assert mistakes("sim-unscaled") == {"no-scaling"}
    assert mistakes("sim-muddled") == {"sample-variance", "wrong-axis"}
    assert "overflow" in mistakes("sim-buggy")
    assert "simulated" in output
    assert output.split()[-1] == (tmp_path / "report/index.html").as_uri()
    assert (tmp_path / "report/index.html").is_file()


def test_the_demo_keeps_out_of_a_folder_with_other_files(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    grader("demo", tmp_path, exit_code=2)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_list_shows_everything_and_prints_a_spec_that_works(room):
    overview = grader("list").output
    assert all(name in overview for name in ("scaling_table", "multi_head_attention", "numpy-lab"))
    assert "temperature: 1" in grader("list", "softmax").output
    room.generate("--count=1", spec=grader("list", "demo").stdout)
