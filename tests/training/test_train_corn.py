import json

import pytest
import torch
from datasets import ClassLabel, Dataset, DatasetDict
from safetensors.torch import load_file
from transformers import BartConfig, BartModel, pipeline

from zero_shot_absa.data_scripts.dataset_folder import write_dataset
from zero_shot_absa_cli.main import main

NAMES = ["contradiction", "entailment", "neutral"]  # not in the model's order
SAID = {"bad": "contradiction", "good": "entailment", "here": "neutral"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rows = [
        {"premise": f"The {a} is {word}.", "hypothesis": f"The {a} is good.", "label": label}
        for a in ("soup", "rice", "cake", "wine", "room", "bed", "pool", "view")
        for word, label in SAID.items()
    ]
    split = Dataset.from_list(rows).cast_column("label", ClassLabel(names=NAMES))
    splits = DatasetDict(train=split, validation=split)
    folder = tmp_path_factory.mktemp("nli") / "pairs"
    write_dataset(folder, {"rnli": splits, "prompts": splits}, title="T", summary="S", sections={})
    return str(folder)


@pytest.mark.parametrize(
    "settings",
    [{"loss": "scl"}, {"loss": "ce"}, {"loss": "both"}, {"loss": "both", "lora_rank": 8}],
)
def test_each_loss_learns_and_runs_in_both_pipelines(recipe, data, tmp_path, settings):
    out = tmp_path / "out"
    command = ["train", "corn", recipe(max_steps=120, **settings), "--data", data]
    assert main([*command, "--out", str(out)]) == 0
    classify = pipeline("text-classification", model=out)
    for word, label in SAID.items():
        pair = {"text": f"The soup is {word}.", "text_pair": "The soup is good."}
        assert classify(pair)["label"] == label
    absa = pipeline("zero-shot-absa", model=out, templates={"negative": None})
    assert absa.model.config.casting == "strict"
    assert absa("The soup is bad.", aspects=[(4, 8)])[0]["sentiment"] == "negative"


def test_two_processes_take_the_same_steps_as_one(recipe, data, launch, tiny_backbone, tmp_path):
    command = [recipe(max_steps=3, batch_size=8, loss="both"), "--data", data, "--out"]
    main(["train", "corn", *command, str(tmp_path / "one")])
    launch("corn", *command, tmp_path / "two")
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    name = "encoder.layer.0.output.dense.weight"
    start = load_file(tiny_backbone / "model.safetensors")[name]
    assert (one[f"encoder.{name}"] - start).abs().mean() > 1e-3
    for name in one:
        if "key.bias" not in name:  # its true gradient is zero, so Adam follows rounding noise
            assert torch.allclose(one[name], two[name], atol=2e-4, rtol=1e-3), name


def test_the_papers_recipe_steps_saves_and_reloads_on_bart(nli, data, tmp_path):
    shape = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 16}
    BartModel(BartConfig(**shape)).save_pretrained(tmp_path / "bart")
    nli.tokenizer.save_pretrained(tmp_path / "bart")
    command = ["train", "corn", "corn-paper", "--backbone", str(tmp_path / "bart"), "--data", data]
    assert main([*command, "--max-steps", "2", "--out", str(tmp_path / "out")]) == 0
    absa = pipeline("zero-shot-absa", model=tmp_path / "out")
    assert absa.model.config.encoder_config.model_type == "bart"
    assert absa.model.prototypes.norm(dim=-1).tolist() == pytest.approx([1, 1, 1], abs=1e-2)
    assert absa("The soup is bad.", aspects=[(4, 8)])[0]["aspect"] == "soup"


@pytest.mark.parametrize(("labels", "code"), [([0, 1, 2, -1], 0), (NAMES, 0), (["yes", "no"], 1)])
def test_a_plain_mnli_shaped_folder(recipe, tmp_path, capsys, labels, code):
    rows = [{"premise": "A.", "hypothesis": "B.", "label": label} for label in labels * 30]
    (tmp_path / "mnli").mkdir()
    (tmp_path / "mnli" / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["train", "corn", recipe(max_steps=1), "--data", str(tmp_path / "mnli")]
    assert main([*command, "--out", str(tmp_path / "out")]) == code
    assert ("needs the labels" in capsys.readouterr().err) == bool(code)


def test_the_ablation_gives_deviations_and_keeps_finished_runs(
    recipe, data, data_dir, tiny_backbone, tmp_path, capsys
):
    backbone = pipeline("text-classification", model=tiny_backbone, model_kwargs={"num_labels": 3})
    backbone.model.config.id2label = dict(enumerate(NAMES))
    backbone.save_pretrained(tmp_path / "nli")
    command = ["reproduce", "corn", recipe(max_steps=2), "--backbone", str(tmp_path / "nli")]
    command += ["--data", data, "--seeds", "2", "--limit", "3", "--out", str(tmp_path / "out")]
    assert main(command) == 0
    table = capsys.readouterr().out
    assert [line.count("±") for line in table.splitlines() if "| + " in line] == [10, 10, 10]

    files = {path: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*")}
    assert main(command) == 0
    assert capsys.readouterr().out == table
    assert files == {path: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*")}
