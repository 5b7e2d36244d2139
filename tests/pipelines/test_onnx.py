"""The onnx back end, beyond the contract that it shares with the others."""

import json
from pathlib import Path

import pytest
import torch
from transformers import pipeline

from zero_shot_absa import ACCURATE
from zero_shot_absa.data_scripts.reviews import read_texts
from zero_shot_absa.evaluation.scoring import aspect_sentiment_set, findings_f1
from zero_shot_absa.pipelines.backends.cache import ExportCache
from zero_shot_absa.pipelines.backends.quantize import Int8Linear, Seen
from zero_shot_absa_cli.main import main

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
TEXTS = list(read_texts(REVIEWS))[:120]


def test_it_finds_what_torch_finds(onnx, absa):
    assert findings_f1(aspect_sentiment_set, onnx(TEXTS), absa(TEXTS))["f1"] > 0.96


def test_outsized_weights_do_not_cost_the_accurate_tagger_its_findings():
    exact, rounded = (
        pipeline("zero-shot-absa", model=ACCURATE, backend=backend, device="cpu")(TEXTS[:80])
        for backend in ("torch", "onnx")
    )
    assert findings_f1(aspect_sentiment_set, rounded, exact)["f1"] > 0.97


def test_a_result_does_not_depend_on_its_neighbours(onnx, same_findings):
    for text, together in zip(TEXTS, onnx(TEXTS), strict=True):
        same_findings(onnx(text), together)


def test_a_pair_of_products_fits_in_16_bits():
    layer = Int8Linear(
        torch.nn.Linear(8, 4), Seen(-torch.rand(8), torch.rand(8), torch.zeros(8), 1)
    )
    assert 2 * 255 * int(layer.weight.abs().max()) < 2**15


def test_the_cache_is_keyed_by_the_weights_and_notices_damage(exported):
    other = pipeline("zero-shot-absa", device="cpu").model
    assert ExportCache(other).is_whole()
    with torch.no_grad():
        other.heads.tags.bias[0] += 1
    assert not ExportCache(other).is_whole()
    with (exported.folder / "tag.onnx").open("r+b") as file:
        file.seek(10**6)
        file.write(b"damage")
    assert not exported.is_whole()


def test_an_export_is_chosen_where_it_repays(absa, tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path))
    assert [absa.fastest_backend(count) for count in (10, 10**6)] == ["torch", "onnx"]
    (tmp_path / "file").touch()
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path / "file" / "unwritable"))
    assert absa.fastest_backend(10**6) == "torch"


@pytest.mark.parametrize(("option", "backend"), [([], "onnx"), (["--backend", "torch"], "torch")])
def test_analyze_takes_a_cached_export_and_records_it(exported, tmp_path, option, backend):
    (tmp_path / "in.csv").write_text("review\nThe soup was cold.\n")
    main(["analyze", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.jsonl"), *option])
    assert json.loads((tmp_path / "out.jsonl.about.json").read_text())["backend"] == backend
    assert json.loads((tmp_path / "out.jsonl").read_text())["findings"][0]["aspect"] == "soup"


def test_export_writes_files_that_run_alone(exported, absa, tmp_path, capsys):
    import onnxruntime  # only after the back end has switched its telemetry off

    assert main(["export", "--out", str(tmp_path / "out")]) == 0
    ids = absa.tokenizer("The soup was cold.", return_tensors="np")["input_ids"]
    session = onnxruntime.InferenceSession(tmp_path / "out" / "tag.onnx")
    [tags] = session.run(["tags"], {"input_ids": ids})
    assert tags[0, 1:-1, 0].argmax(-1).tolist() == [0, 1, 0, 0, 0]
    assert b"site-packages" not in (tmp_path / "out" / "describe.onnx").read_bytes()
    assert main(["export", "--out", str(tmp_path / "out")]) == 1
    assert "not empty" in capsys.readouterr().err


def test_bench_prints_ratios_to_the_bare_encoder(exported, capsys):
    options = ["--only", "onnx", "torch", "stock", "--limit", "6", "--rounds", "1", "--json"]
    assert main(["bench", str(REVIEWS), *options]) == 0
    results = json.loads(capsys.readouterr().out)
    [bare] = [result for result in results if result["title"].startswith("bare")]
    assert [result["sentences"] for result in results] == [6] * 4
    assert all(r["ratio"] == pytest.approx(r["speed"] / bare["speed"]) for r in results)
