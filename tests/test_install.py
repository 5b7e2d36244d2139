"""The package as a user gets it: from a wheel, outside the checkout, with no network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
JOB = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(99)

sys.addaudithook(refuse)
from zero_shot_absa_cli.main import build_parser, main
build_parser()
assert "torch" not in sys.modules

import zero_shot_absa
from transformers import pipeline
assert zero_shot_absa.DEFAULT.startswith(os.environ["PYTHONPATH"])
assert pipeline("zero-shot-absa")("The screen is great.")[0]["aspect"] == "screen"
code = main(["analyze", "reviews.csv", "--output", "out.jsonl", "--report", "out.html"])
assert "spacy" not in sys.modules
sys.exit(code)
"""


def test_a_wheel_runs_the_main_job_offline(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "runs", "build", "*.egg-info", "__pycache__")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted), tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "--quiet", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    for shipped in (
        "py.typed",
        "training/recipes/tagger.yaml",
        "training/data/written.jsonl.gz",
        "pipelines/backends/samples.txt",
        "checkpoints/accurate/adapter/adapter_model.safetensors",
    ):
        assert (site / "zero_shot_absa" / shipped).exists()

    (tmp_path / "reviews.csv").write_text("review\nThe pizza was awful.\n")
    environment = {**os.environ, "PYTHONPATH": str(site), "HF_HOME": str(tmp_path / "empty")}
    subprocess.run([sys.executable, "-c", JOB], cwd=tmp_path, env=environment, check=True)
    [finding] = json.loads((tmp_path / "out.jsonl").read_text())["findings"]
    assert (finding["aspect"], finding["sentiment"]) == ("pizza", "negative")
