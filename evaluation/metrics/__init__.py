"""The metrics as `evaluate` modules. `evaluate.load(metric_path(name))` needs no network."""

from pathlib import Path

import evaluate
from datasets import Features

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.semeval import FINDINGS

METRICS = ("ae_f1", "asc", "e2e_f1", "triplet_f1")


def metric_path(name: str) -> str:
    """The file of one of `METRICS`, for `evaluate.load`."""
    if name not in METRICS:
        raise InputError(f"There is no metric {name!r}. Choose from {', '.join(METRICS)}.")
    return str(Path(__file__).with_name(f"{name}.py"))


def findings_info(description: str) -> evaluate.MetricInfo:
    """The description of a metric that compares findings."""
    return evaluate.MetricInfo(
        description=description,
        citation="",
        inputs_description=(
            "predictions and references hold a list of findings for each text. "
            "Returns micro-averaged precision, recall and f1."
        ),
        features=Features({"predictions": FINDINGS, "references": FINDINGS}),
    )
