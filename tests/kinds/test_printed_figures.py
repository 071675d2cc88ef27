"""Figures from teaching material earn full marks, through a spec, a handout and answers.yaml."""

from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.classroom import Classroom

FIGURES = yaml.safe_load(Path(__file__).with_name("printed_figures.yaml").read_bytes())


def attention_in_plain_numpy(given):
    X, W_Q, W_K = (np.array(given[name]) for name in ("X", "W_Q", "W_K"))
    scaled = (X @ W_Q) @ (X @ W_K).T / np.sqrt(W_K.shape[1])
    return {"scaled": scaled, "weights": np.exp(scaled) / np.exp(scaled).sum(1, keepdims=True)}


def answers_of(figure):
    if "printed" in figure:
        return figure["printed"]
    answers = attention_in_plain_numpy(figure["problem"]["given"])
    for name, entries in figure["printed_entries"].items():
        for row, column, value in entries:
            answers[name][row - 1, column - 1] = value
    return {name: value.round(2).tolist() for name, value in answers.items()}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("figures"))
    answers = {f"p{number}": answers_of(figure) for number, figure in enumerate(FIGURES)}
    problems = [
        {"id": name, **figure["problem"], "ask": list(answers[name])}
        for name, figure in zip(answers, FIGURES, strict=True)
    ]
    room.generate("--student=ada", spec=yaml.dump({"format": 1, "id": "hw", "problems": problems}))
    (room.submissions / "ada").mkdir(parents=True)
    (room.submissions / "ada" / "answers.yaml").write_text(yaml.dump({"answers": answers}))
    room.grade()
    return room.result("ada")["problems"]


@pytest.mark.parametrize(
    "number", range(len(FIGURES)), ids=[figure["problem"]["kind"] for figure in FIGURES]
)
def test_a_printed_figure_earns_full_marks(marks, number):
    assert {part["status"] for part in marks[number]["parts"]} == {"correct"}
    assert marks[number]["score"] == 1
