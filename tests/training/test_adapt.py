"""Adapting a tagger to a user's domain, without labels and with a few."""

import json
from itertools import product

import pytest
from transformers import pipeline

from zero_shot_absa import DEFAULT
from zero_shot_absa.data_scripts.labelled import read_labelled
from zero_shot_absa_cli.main import main


@pytest.mark.parametrize("cache", ["own_cache", "exported"], ids=["torch", "onnx"])
def test_a_student_learns_what_its_teacher_says_of_unlabelled_reviews(
    recipe, tmp_path, request, cache
):
    request.getfixturevalue(cache)
    texts = product(["soup", "pizza", "pasta", "steak", "salad", "wine"], ["great", "awful"])
    lines = [f"{start} {a} was {b}." for a, b in texts for start in ("The", "Our", "My")]
    (tmp_path / "reviews.csv").write_text("\n".join(["review", *lines, "We went home."]))
    settings = recipe(teacher=DEFAULT, max_steps=150, validate_every=150, head_learning_rate=0.01)
    options = ["--reviews", str(tmp_path / "reviews.csv"), "--out", str(tmp_path / "out")]
    assert main(["train", "tagger", settings, *options]) == 0
    [finding] = pipeline("zero-shot-absa", model=tmp_path / "out")("The pizza was awful.")
    assert (finding["aspect"], finding["sentiment"]) == ("pizza", "negative")
    assert (finding["opinions"][0]["text"], finding["category"]) == ("awful", "food")
    assert "pizza" not in (tmp_path / "out" / "README.md").read_text()


@pytest.mark.parametrize(("name", "message"), [("adapt", "--reviews"), ("corrections", "--data")])
def test_a_recipe_asks_for_the_texts_that_it_needs(name, message, tmp_path, capsys):
    assert main(["train", "tagger", name, "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err


def analysed(tmp_path, table, *options):
    (tmp_path / "in.csv").write_text(table)
    main(["analyze", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.jsonl"), *options])
    return list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))


def test_corrected_output_is_scored_and_learned(tmp_path, capsys):
    comments = [f"The {part} is sick." for part in ("deck", "grip", "finish", "paint", "shape")]
    rows = analysed(tmp_path, "\n".join(["id,Comment", *(f"7,{c}" for c in comments), "8,N/A"]))
    for row in rows[:-1]:
        aspect = row["Comment"].split()[1]
        row["findings"] = [
            {"aspect": aspect, "sentiment": "neutral", "opinions": [{"text": "sick"}]}
        ]
    corrected, out = tmp_path / "corrected.jsonl", str(tmp_path / "mine")
    corrected.write_text("\n".join(map(json.dumps, rows)))
    assert [row["text"] for row in read_labelled(corrected)] == comments

    def accuracy(*model):
        capsys.readouterr()
        assert main(["evaluate", "--data", str(corrected), "--json", *model]) == 0
        return json.loads(capsys.readouterr().out)["rows"][-1]["scores"]["accuracy"]

    (tmp_path / "quick.yaml").write_text(
        "{backbone: default, lora_rank: 8, max_steps: 25, learning_rate: 0.001}"
    )
    main(["train", "tagger", str(tmp_path / "quick.yaml"), "--data", str(corrected), "--out", out])
    assert accuracy() < 0.5 < accuracy("--model", out)


def test_each_analysed_column_is_a_text_of_its_own(tmp_path):
    table = "liked,disliked\nThe soup was great.,The waiter was rude.\n"
    analysed(tmp_path, table, "--text-column", "liked", "--text-column", "disliked")
    rows = read_labelled(tmp_path / "out.jsonl")
    assert [(row["text"][4:8], row["findings"][0]["aspect"]) for row in rows] == [
        ("soup", "soup"),
        ("wait", "waiter"),
    ]
