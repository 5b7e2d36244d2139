import json
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from transformers import pipeline

from zero_shot_absa import DEFAULT
from zero_shot_absa.data_scripts.labelled import read_labelled
from zero_shot_absa.training.tagger.data import WRITTEN
from zero_shot_absa.training.tagger.examples import Label, labelled_example, make_examples
from zero_shot_absa.training.tagger.swapping import AspectSwapper
from zero_shot_absa.training.tagger.variants import mistyped, untidy
from zero_shot_absa_cli.main import main

EXAMPLES = [
    example
    for row in read_labelled(WRITTEN / "written.jsonl.gz")[::10]
    for example in make_examples(row)
]
SWAPPER = AspectSwapper(EXAMPLES)


def row(aspect, opinion, sentiment):
    finding = {"aspect": aspect, "sentiment": sentiment, "opinions": [{"text": opinion}]}
    return {"text": f"The {aspect} was {opinion}.", "findings": [finding | {"category": "food"}]}


@pytest.fixture
def data(tmp_path):
    opinions = [("great", "positive"), ("awful", "negative")]
    rows = [row(aspect, *opinion) for aspect in ("soup", "rice", "cake") for opinion in opinions]
    rows.append({"text": "We went home.", "findings": []})
    path = tmp_path / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, rows * 10)))
    return str(path)


def log(out):
    return list(map(json.loads, (out / "training" / "log.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("lora_rank", [None, 4])
def test_it_learns_a_users_file_and_is_saved_whole(recipe, data, tmp_path, lora_rank):
    out = tmp_path / "out"
    settings = recipe(
        max_steps=150, validate_every=150, head_learning_rate=0.01, lora_rank=lora_rank
    )
    assert main(["train", "tagger", settings, "--data", data, "--out", str(out)]) == 0
    [finding] = pipeline("zero-shot-absa", model=out)("The rice was awful.")
    assert (finding["aspect"], finding["sentiment"]) == ("rice", "negative")
    assert (finding["opinions"][0]["text"], finding["category"]) == ("awful", "food")
    assert log(out)[0]["loss"] > log(out)[-2]["loss"]
    assert not any(str(tmp_path.parent) in path.read_text() for path in out.glob("*.[mj][ds]*"))


def test_an_adapter_is_saved_without_its_backbone(recipe, data, tmp_path):
    settings = recipe(
        max_steps=150, validate_every=150, head_learning_rate=0.01, lora_rank=4, adapter=True
    )
    assert main(["train", "tagger", settings, "--data", data, "--out", str(tmp_path / "out")]) == 0
    assert [p.parent.name for p in (tmp_path / "out").rglob("*.safetensors")] == ["adapter"]
    [finding] = pipeline("zero-shot-absa", model=tmp_path / "out")("The rice was awful.")
    assert (finding["aspect"], finding["sentiment"]) == ("rice", "negative")

    # An adapter trains on as an adapter: one small step leaves what it has learned.
    settings = recipe(max_steps=1, head_learning_rate=1e-5, lora_rank=4, adapter=True)
    command = ["--backbone", str(tmp_path / "out"), "--data", data, "--out", str(tmp_path / "on")]
    assert main(["train", "tagger", settings, *command]) == 0
    shutil.rmtree(tmp_path / "out")
    assert [p.parent.name for p in (tmp_path / "on").rglob("*.safetensors")] == ["adapter"]
    [again] = pipeline("zero-shot-absa", model=tmp_path / "on")("The rice was awful.")
    assert again["scores"] == pytest.approx(finding["scores"], abs=0.01)


@pytest.mark.parametrize(
    ("backbone", "message"), [("default", "bare encoder"), ("accurate", "`lora_rank: 12`")]
)
def test_an_adapter_needs_a_start_that_fits(recipe, data, tmp_path, capsys, backbone, message):
    command = ["--backbone", backbone, "--data", data, "--out", str(tmp_path / "out")]
    assert main(["train", "tagger", recipe(lora_rank=4, adapter=True), *command]) == 1
    assert message in capsys.readouterr().err


def test_it_stops_early_when_validation_stops_improving(recipe, data, tmp_path):
    settings = recipe(max_steps=5000, validate_every=10, patience=2, head_learning_rate=0.01)
    main(["train", "tagger", settings, "--data", data, "--out", str(tmp_path / "out")])
    scores = [entry["score"] for entry in log(tmp_path / "out") if "score" in entry]
    assert len(scores) < 100
    assert max(scores[-2:]) <= scores[-3]


def test_a_killed_run_resumes_to_the_same_weights(recipe, data, tmp_path):
    settings = recipe(max_steps=120, save_every=5, validate_every=60, batch_size=4)
    command = ["train", "tagger", settings, "--data", data, "--out"]
    main([*command, str(tmp_path / "whole")])

    out = tmp_path / "killed"
    with subprocess.Popen([Path(sys.executable).with_name("absa"), *command, out]) as process:
        while process.poll() is None and not (out / "training" / "log.jsonl").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert (out / "training" / "state.safetensors").exists()
    assert not (out / "model.safetensors").exists()

    main([*command, str(out)])
    whole, resumed = (load_file(tmp_path / n / "model.safetensors") for n in ("whole", "killed"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_folder_that_holds_something_else_is_left_alone(recipe, data, tmp_path, capsys):
    command = ["train", "tagger", recipe(), "--data", data, "--out"]
    assert main([*command, str(tmp_path)]) == 1
    assert "not empty" in capsys.readouterr().err

    out = tmp_path / "out"
    assert main([*command, str(out), "--max-steps", "1"]) == 0
    written = (out / "model.safetensors").stat().st_mtime_ns
    assert main([*command, str(out), "--max-steps", "1"]) == 0
    assert main([*command, str(out), "--max-steps", "2"]) == 1
    assert "differs in: max_steps" in capsys.readouterr().err
    assert (out / "model.safetensors").stat().st_mtime_ns == written


def test_accelerate_launch_trains_on_the_packaged_sentences(recipe, launch, tmp_path):
    launch("tagger", recipe(), "--max-steps", 3, "--out", tmp_path / "out")
    assert "model-written" in (tmp_path / "out" / "README.md").read_text()
    assert log(tmp_path / "out")[-1]["step"] == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"epoch": 1}, "epoch:"), ({"batch_size": 0}, "batch_size:"), ({"precision": 8}, "precision")],
)
def test_a_bad_setting_is_named(recipe, tmp_path, capsys, settings, message):
    assert main(["train", "tagger", recipe(**settings), "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"aspect": "soup", "start": 0, "end": 4}, "'The ' at 0 to 4"),
        ({"aspect": "s"}, "occurs 2 times"),
        ({"aspect": "soup", "sentiment": "good"}, "sentiment must be"),
        ({"aspect": "soup", "opinions": "hot"}, "opinions must be"),
    ],
)
def test_a_bad_label_is_reported_with_its_line(tmp_path, capsys, label, message):
    bad = {"text": "The soup was hot.", "findings": [{"sentiment": "positive", **label}]}
    path = tmp_path / "labels.jsonl"
    path.write_text(f"{json.dumps(row('rice', 'great', 'positive'))}\n\n{json.dumps(bad)}\n")
    assert main(["train", "tagger", "--data", str(path), "--out", str(tmp_path / "out")]) == 1
    error = capsys.readouterr().err
    assert "line 3" in error
    assert message in error


@given(st.sampled_from(EXAMPLES), st.sampled_from(EXAMPLES), st.integers(0, 999))
def test_untidy_variants_keep_their_labels_on_the_same_words(example, other, seed):
    def labelled(e):
        return [e.phrase(span) for label in e.labels for span in (*label.anchors, *label.opinions)]

    changed = untidy(example, [other], random.Random(seed), 0.7)
    assert labelled(changed) in (labelled(example), labelled(example) + labelled(other))
    assert (changed.tags == labelled_example(changed.words, changed.labels, "").tags).all()


@given(st.sampled_from(EXAMPLES), st.integers(0, 999))
def test_swapping_changes_only_aspects_and_a_typo_only_one_word(example, seed):
    def opinions(e):
        return [e.phrase(span) for label in e.labels for span in label.opinions]

    swapped = SWAPPER(example, random.Random(seed), 1.0)
    assert opinions(swapped) == opinions(example)
    for old, new in zip(example.labels, swapped.labels, strict=True):
        if old.aspect and example.phrase(old.aspect) != swapped.phrase(new.aspect):
            assert (tuple(swapped.words[slice(*new.aspect)]), new.category) in SWAPPER.names
    typed = mistyped(example, random.Random(seed), 1.0).words
    assert sum(a != b for a, b in zip(typed, example.words, strict=True)) <= 1


@pytest.mark.parametrize(
    ("text", "swaps"), [("Great service", True), ("They service it", False), ("Also works", False)]
)
def test_only_nouns_are_swapped(text, swaps):
    def second_word_of(text):
        return labelled_example(text.split(), [Label((1, 2), [], [0, 0, 1], "topic")], "")

    swapper = AspectSwapper(list(map(second_word_of, ["The service", "The soup", "It works"])))
    made = [swapper(second_word_of(text), random.Random(seed), 1.0).words for seed in range(20)]
    assert any(words != text.split() for words in made) == swaps


def test_a_stricter_cut_is_saved_inherited_and_keeps_fewer_aspects(recipe, data, tmp_path):
    strict, heir = tmp_path / "strict", tmp_path / "heir"
    for settings, start, out in (({"aspect_cut": 0.99}, DEFAULT, strict), ({}, strict, heir)):
        command = ["--backbone", str(start), "--data", data, "--out", str(out)]
        settings = recipe(max_steps=1, learning_rate=1e-9, head_learning_rate=1e-9, **settings)
        assert main(["train", "tagger", settings, *command]) == 0
    texts = [" ".join(example.words) for example in EXAMPLES[:60]]
    usual, kept = (
        {(i, f["start"]) for i, each in enumerate(absa(texts)) for f in each if f["aspect"]}
        for absa in (pipeline("zero-shot-absa", model=model) for model in (DEFAULT, heir))
    )
    assert set() < kept < usual


def test_a_finished_tagger_trains_on_with_what_it_knows(data, tmp_path):
    command = ["train", "tagger", "tagger-polish", "--backbone", DEFAULT, "--max-steps", "2"]
    assert main([*command, "--data", data, "--out", str(tmp_path / "out")]) == 0
    [finding] = pipeline("zero-shot-absa", model=tmp_path / "out")("The battery life is superb.")
    assert (finding["aspect"], finding["category"]) == ("battery life", "battery")
