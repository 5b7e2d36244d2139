"""Runs the `python` and `bash` blocks of the README, the docs and the model card."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from zero_shot_absa.core.cards import PLACE
from zero_shot_absa_cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "checkpoints/tagger/README.md"]
NEED_DATA = {"corn.md", "evaluation.md", "rnli.md"}
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


def run_shell(block):
    for command in block.replace("\\\n", " ").splitlines():
        words = shlex.split(command, comments=True)
        if words[:1] == ["absa"] and not set(command) & set("|<>*$"):
            assert main(words[1:]) == 0, command  # in this process, to spare the imports
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", command], check=True)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=name
)
def test_examples_run(page, tmp_path, monkeypatch, request):
    if page.name in NEED_DATA:
        request.getfixturevalue("data_dir")
    if page.name == "speed.md":  # to spare a second export
        monkeypatch.setenv("ABSA_CACHE_DIR", str(request.getfixturevalue("onnx_cache")))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(block.replace(PLACE, str(page.parent)), name(page), "exec"), names)
        else:
            run_shell(block)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
