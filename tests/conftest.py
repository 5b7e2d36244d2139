import os
import shutil
from pathlib import Path

import pytest
import torch
import yaml
from accelerate.state import AcceleratorState
from hypothesis import settings
from transformers import AutoTokenizer, BertConfig, BertModel, pipeline

import zero_shot_absa
from zero_shot_absa.pipelines.backends.cache import ExportCache

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def absa():
    return pipeline("zero-shot-absa")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSA_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def onnx_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("onnx-cache")


@pytest.fixture(scope="session")
def onnx(onnx_cache):
    """The shipped tagger on ONNX. Its cache is apart, or later commands would choose it too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSA_CACHE_DIR", str(onnx_cache))
        pipe = pipeline("zero-shot-absa", backend="onnx", device="cpu")
        pipe("Export.")
    return pipe


@pytest.fixture
def exported(onnx, onnx_cache, tmp_path, monkeypatch):
    """A cache that holds the shipped tagger's export."""
    monkeypatch.setenv("ABSA_CACHE_DIR", str(shutil.copytree(onnx_cache, tmp_path / "cache")))
    return ExportCache(onnx.model)


@pytest.fixture(autouse=True)
def fresh_accelerator():
    """Accelerate keeps its precision for the life of a process."""
    yield
    AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture
def recipe(tmp_path, tiny_backbone):
    """Writes a recipe for the tiny backbone, and gives its path."""

    def write(**settings):
        path = tmp_path / "recipe.yaml"
        base = {"backbone": str(tiny_backbone), "precision": "fp32", "learning_rate": 3e-3}
        path.write_text(yaml.safe_dump(base | settings))
        return str(path)

    return write


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("ABSA_DATA_DIR")
    if not folder:
        pytest.skip("needs the benchmark files: set ABSA_DATA_DIR")
    return Path(folder)


@pytest.fixture(scope="session")
def nli():
    return pipeline("zero-shot-absa", model="cross-encoder/nli-MiniLM2-L6-H768")


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """A very small BERT without dropout, so that steps are quick and can be compared."""
    folder = tmp_path_factory.mktemp("tiny-backbone")
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        initializer_range=0.2,
    )
    BertModel(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(zero_shot_absa.DEFAULT).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def same_findings():
    """Checks that two results are the same, with scores equal up to rounding error."""

    def check(first, second):
        assert len(first) == len(second)
        for a, b in zip(first, second, strict=True):
            assert {**a, "score": 0, "scores": 0} == {**b, "score": 0, "scores": 0}
            assert a["score"] == pytest.approx(b["score"], abs=1e-3)
            assert a["scores"] == pytest.approx(b["scores"], abs=1e-3)

    return check
