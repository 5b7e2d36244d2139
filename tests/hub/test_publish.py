import json
import re
import shutil
from pathlib import Path

import pytest
from transformers import AutoConfig, AutoTokenizer, pipeline

import zero_shot_absa
from zero_shot_absa import (
    AbsaTagger,
    AbsaTaggerConfig,
    DetectorStudent,
    DetectorStudentConfig,
    DetectorTeacher,
    DetectorTeacherConfig,
    InputError,
)
from zero_shot_absa.data_scripts import semeval
from zero_shot_absa.data_scripts.conceptnet import build_conceptnet
from zero_shot_absa_cli.main import main

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"


def snippet(hub, kind, name):
    card = hub.repos[kind, name]["files"]["README.md"].decode()
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


@pytest.fixture
def tagger(tiny_backbone, tmp_path):
    config = AbsaTaggerConfig(
        encoder_config=AutoConfig.from_pretrained(tiny_backbone), headings=["a"]
    )
    AbsaTagger(config).save_pretrained(tmp_path / "tagger")
    AutoTokenizer.from_pretrained(tiny_backbone).save_pretrained(tmp_path / "tagger")
    return tmp_path / "tagger"


def test_from_reviews_to_a_published_corn(hub, fresh, recipe, data_dir, tmp_path):
    rnli, corn = str(tmp_path / "rnli"), str(tmp_path / "corn")
    assert main(["data", "rnli", "--reviews", str(REVIEWS), "--size", "60", "--out", rnli]) == 0
    assert main(["publish", rnli, "me/rnli"]) == 0
    trainer = ["-m", "zero_shot_absa.training.corn", recipe(max_steps=2), "--data", "me/rnli"]
    fresh("-m", "accelerate.commands.launch", "--num_processes", 1, *trainer, "--out", corn)
    assert main(["publish", corn, "me/corn"]) == 0

    asked = "print(absa('The soup is hot.', aspects=[(4, 8)])[0]['sentiment'])"
    program = snippet(hub, "dataset", "me/rnli") + snippet(hub, "model", "me/corn") + asked
    [local] = pipeline("zero-shot-absa", model=corn)("The soup is hot.", aspects=[(4, 8)])
    assert fresh("-c", program).split()[-1] == local["sentiment"]
    for repo in hub.repos.values():
        assert repo["private"]
        assert not any(name.startswith("training") for name in repo["files"])
        assert not any(str(tmp_path.parent).encode() in data for data in repo["files"].values())


def test_every_kind_loads_by_its_id_and_a_tagger_without_the_import(
    hub, fresh, tiny_backbone, tmp_path
):
    assert main(["publish", "default", "me/tagger"]) == 0
    encoder = AutoConfig.from_pretrained(tiny_backbone)
    student = DetectorStudent(DetectorStudentConfig(encoder_config=encoder, categories=["price"]))
    student.push_to_hub("me/student", tokenizer=AutoTokenizer.from_pretrained(tiny_backbone))
    DetectorTeacher(DetectorTeacherConfig(categories=["price"], words=["cost"])).push_to_hub("me/t")

    program = f"""
from transformers import pipeline
absa = pipeline("zero-shot-absa", model="me/tagger", trust_remote_code=True)
assert absa("The screen is great.", detector="me/student")[0]["aspect"] == "screen"
absa.save_pretrained({str(tmp_path / "again")!r})
"""
    program += "".join(snippet(hub, "model", name) for name in ("me/tagger", "me/student", "me/t"))
    assert "battery life" in fresh("-c", program)
    assert not list((tmp_path / "again").glob("*.py"))
    assert pipeline("zero-shot-absa", model=tmp_path / "again")("The screen is great.")


def test_only_a_models_own_files_go_up_and_stale_ones_go(hub, tagger):
    for stray in ("reviews.csv", "notes.json", ".env", "training/log.jsonl"):
        (tagger / stray).parent.mkdir(exist_ok=True)
        (tagger / stray).write_text("private")
    zero_shot_absa.push_to_hub(zero_shot_absa.ACCURATE, "me/model")
    files = hub.repos["model", "me/model"]["files"]
    assert "adapter/adapter_model.safetensors" in files
    files["LICENSE"] = b"the owner's own"

    zero_shot_absa.push_to_hub(tagger, "me/model")
    assert sorted(files) == [
        "LICENSE",
        "README.md",
        "config.json",
        "model.safetensors",
        "modeling_zero_shot_absa.py",
        "tokenizer.json",
        "tokenizer_config.json",
    ]
    assert "auto_map" not in json.loads((tagger / "config.json").read_text())


def test_a_pipeline_pushes_privately_with_its_tokenizer(hub, tagger):
    pipeline("zero-shot-absa", model=tagger).push_to_hub("mine")
    repo = hub.repos["model", "me/mine"]
    assert repo["private"]
    assert "tokenizer.json" in repo["files"]
    assert 'model="me/mine"' in snippet(hub, "model", "me/mine")


def test_nothing_becomes_public_unasked(hub, tagger, capsys):
    assert main(["publish", str(tagger), "me/open", "--public"]) == 0
    repo = hub.repos["model", "me/open"]
    assert not repo["private"]
    repo["files"].clear()
    assert main(["publish", str(tagger), "me/open"]) == 1
    assert "is public" in capsys.readouterr().err
    assert repo["files"] == {}


@pytest.mark.parametrize("token", [None, "hf_wrong"])
def test_without_a_good_token_it_says_how_to_log_in(hub, tagger, monkeypatch, capsys, token):
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tagger / "none"))
    monkeypatch.setenv("HF_TOKEN", token or "")
    assert main(["publish", str(tagger), "me/model"]) == 1
    assert "hf auth login" in capsys.readouterr().err
    assert hub.repos == {}


def test_semeval_and_other_folders_are_refused(hub, tiny_backbone, tmp_path):
    (tmp_path / "graph.tsv").write_text("IsA\tsoup\tfood\t1\n")
    build_conceptnet(tmp_path / "graph.tsv", tmp_path / "set")
    renamed = shutil.copytree(tmp_path / "set", tmp_path / "renamed") / "README.md"
    renamed.write_text(renamed.read_text().replace("English ConceptNet", semeval.TITLE))
    refused = {"renamed": "SemEval", "set/english": "no finished", tiny_backbone: "did not make"}
    for folder, message in refused.items():
        with pytest.raises(InputError, match=message):
            zero_shot_absa.push_to_hub(tmp_path / folder, "me/set")
    assert hub.repos == {}
