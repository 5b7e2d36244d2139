import json
import shutil
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import product
from types import SimpleNamespace

import pytest
import yaml
from transformers import pipeline

from zero_shot_absa import DEFAULT, InputError
from zero_shot_absa.training.detector.seeds import read_seeds
from zero_shot_absa_cli.main import main

SUBJECTS = ["sound", "speakers", "bass", "price", "cost"]
CLAUSES = [f"the {a} seemed {b}" for a, b in product(SUBJECTS, ["good", "awful", "fine", "great"])]
CLAUSES += [
    f"my {who} came on {day}"
    for who, day in product(["aunt", "son", "friend", "uncle"], ["Monday", "Friday", "Sunday"])
]
SEEDS = {"Audio": {"sound": 2, "speaker": 1, "woofer": 1}, "Price": []}
STAGES = {
    "precision": "fp32",
    "graph_stage": {"max_steps": 30, "size": 8},
    "teacher_stage": {"max_steps": 10, "misc_vectors": 4},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    (folder / "reviews.csv").write_text("\n".join(["review", *CLAUSES]))
    (folder / "seeds.yaml").write_text(yaml.safe_dump(SEEDS))
    (folder / "recipe.yaml").write_text(yaml.safe_dump(STAGES | {"max_steps": 20}))
    edges = (f"RelatedTo\t{word}\tthing_{n}\t1\n" for word in SUBJECTS for n in range(6))
    (folder / "graph.tsv").write_text("".join(edges))
    command = ["train", "detector", str(folder / "recipe.yaml"), "--out", str(folder / "out")]
    for option, name in {
        "reviews": "reviews.csv",
        "seeds": "seeds.yaml",
        "graph": "graph.tsv",
    }.items():
        command += [f"--{option}", str(folder / name)]
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        assert main(command) == 0, err.getvalue()
    return SimpleNamespace(
        folder=folder, model=folder / "out", command=command, out=out.getvalue(), err=err.getvalue()
    )


def test_it_ends_with_shares_and_warns_once(run):
    assert all(f"%  {label}\n" in run.out for label in ("Audio", "Price", "Misc"))
    assert "seemed" in run.out
    assert run.err.count("woofer") == 1
    assert "filtered MRR" in run.err
    assert not any(str(run.folder) in path.read_text() for path in run.model.glob("*.[mj][ds]*"))


def test_the_student_runs_in_the_stock_pipeline(run):
    texts = ["the speakers are tinny", "the price is too high", "my aunt came on Tuesday"]
    results = pipeline("text-classification", model=run.model)(texts)
    assert [result["label"] for result in results] == ["Audio", "Price", "Misc"]


def test_it_sets_the_category_of_findings(run, absa, tmp_path):
    text = "Great TV. I love the sound and the price."
    findings = absa(text, detector=run.model)
    assert [finding["category"] for finding in findings] == ["overall", "Audio", "Price"]
    assert absa(text, detector=run.model, aspects=[(21, 26)])[0]["category"] == "Audio"

    (tmp_path / "in.csv").write_text(f"review\n{text}\n")
    options = ["--detector", str(run.model), "--output", str(tmp_path / "out.jsonl")]
    assert main(["analyze", str(tmp_path / "in.csv"), *options]) == 0
    assert json.loads((tmp_path / "out.jsonl").read_text())["findings"][1]["category"] == "Audio"


def test_a_model_in_the_wrong_place_is_told_where_it_belongs(run, absa):
    for model in (run.model, *run.model.glob("training/teacher-*")):
        with pytest.raises(InputError, match="detector="):
            pipeline("zero-shot-absa", model=model)
    with pytest.raises(InputError, match="model="):
        absa("Fine.", detector=DEFAULT)
    with pytest.raises(InputError, match="not both"):
        absa("Fine.", detector=run.model, categories=["food"])


def test_finished_stages_are_kept(run, tmp_path, capsys):
    out = tmp_path / "out"
    shutil.copytree(run.model / "training", out / "training")
    for name in ("run.json", "overview.json", "log.jsonl"):  # as if killed before the student
        (out / "training" / name).unlink()
    stages = {path: path.stat().st_mtime_ns for path in out.rglob("*") if path.is_file()}
    assert main([*run.command, "--out", str(out)]) == 0
    assert stages == {path: path.stat().st_mtime_ns for path in stages}
    assert len(list(out.glob("training/*-*"))) == len(list(run.model.glob("training/*-*")))
    assert capsys.readouterr().out.splitlines()[:-1] == run.out.splitlines()[:-1]


def test_a_category_without_a_usable_seed_is_named(run, tmp_path, capsys):
    (tmp_path / "seeds.json").write_text(json.dumps({"Price": "cost", "Wifi": ["router"]}))
    options = ["--seeds", str(tmp_path / "seeds.json"), "--out", str(tmp_path / "out")]
    assert main([*run.command, *options]) == 1
    assert "No seed of 'Wifi'" in capsys.readouterr().err


def test_the_papers_base_model_trains_in_two_processes(run, launch, recipe, tmp_path):
    (tmp_path / "seeds.yaml").write_text("Audio: [sound, good]\nPrice: [price, good]\n")
    files = ["--reviews", run.folder / "reviews.csv", "--seeds", tmp_path / "seeds.yaml"]
    settings = recipe(tagger_weight=0, max_steps=2, **STAGES)
    launch("detector", settings, *files, "--out", tmp_path / "out")
    [teacher] = (tmp_path / "out").glob("training/teacher-*/config.json")
    assert json.loads(teacher.read_text())["knowledge_size"] == 0
    assert (tmp_path / "out" / "model.safetensors").exists()


@pytest.mark.parametrize(
    ("written", "seeds"),
    [
        ("[Ease_of_use, Misc]", {"Ease_of_use": {"ease of use": 1}}),
        ("No: [4K, No]\nnone: [aunt]", {"No": {"4k": 1, "no": 1}, "Misc": {"aunt": 1}}),
        (
            "Price: cheap, dear\nSound: {bass: 0.5}",
            {"Price": {"cheap": 1, "dear": 1}, "Sound": {"bass": 0.5}},
        ),
    ],
)
def test_seed_files(tmp_path, written, seeds):
    (tmp_path / "seeds.yaml").write_text(written)
    assert read_seeds(tmp_path / "seeds.yaml") == seeds


@pytest.mark.parametrize("written", ["Price: {cheap: much}", "Price: {cheap: -1}", "[Misc]", "[a"])
def test_a_bad_seed_file_is_named(tmp_path, written):
    (tmp_path / "seeds.yaml").write_text(written)
    with pytest.raises(InputError, match=r"seeds\.yaml"):
        read_seeds(tmp_path / "seeds.yaml")


def test_reproduce_prints_the_ablation(run, recipe, data_dir, tmp_path, capsys):
    reviews = next(data_dir.glob("oposum/unlabelled/boots*"))
    options = ["--domain", "boots", "--split", "dev", "--graph", str(run.folder / "graph.tsv")]
    settings = recipe(segments=400, max_steps=2, tagger_weight=0, **STAGES)
    command = ["reproduce", "oposum", settings, "--unlabelled", str(reviews), *options]
    assert main([*command, "--out", str(tmp_path / "out")]) == 0
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[-4:]]
    assert [row[1].strip() for row in rows] == ["Base", "+ KG", "+ student", "default recipe"]
    assert float(rows[0][2]) > 40
    assert len(list((tmp_path / "out").glob("boots/stages/graph-*"))) == 1
