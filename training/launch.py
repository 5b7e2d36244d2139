"""Lets `accelerate launch -m` start a trainer."""

import sys
from importlib.metadata import distribution
from typing import NoReturn


def run_trainer(model: str) -> NoReturn:
    """Run the installed `absa train MODEL`, so that both ways in take the same options."""
    absa = distribution("zero-shot-absa").entry_points["absa"].load()
    sys.exit(absa(["train", model, *sys.argv[1:]]))
