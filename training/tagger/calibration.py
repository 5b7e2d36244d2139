"""Fits the tagger's `score` to the chance that a finding is right (Platt scaling)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from zero_shot_absa.core.records import Finding, LabelledText, aspect_span
from zero_shot_absa.evaluation.scoring import is_right
from zero_shot_absa.pipelines.readings import ASPECT, GIVEN, IMPLIED, log_odds
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.tagging import TaggerReader

UNCHANGED = np.array([1.0, 0.0])


def read_findings(
    reader: TaggerReader,
    requests: Sequence[Request],
    threshold: float | None = None,
    backend: str = "torch",
) -> list[list[Finding]]:
    reader.start(32, threshold=threshold, backend=backend)(requests)
    return [request.answer() for request in requests]


def fit_calibration(reader: TaggerReader, rows: Sequence[LabelledText]) -> dict[str, list[float]]:
    """A config's `calibration`, from a model that has none and rows that it did not train on."""
    requests = [
        Request(row["text"], pairs=list(filter(None, map(aspect_span, row["findings"]))))
        for row in rows
    ]
    outcomes = defaultdict(list)
    found = read_findings(reader, requests, threshold=0.0)
    for row, request, findings in zip(rows, requests, found, strict=True):
        kinds = [(IMPLIED if f["aspect"] is None else ASPECT, f) for f in findings]
        for kind, finding in [*kinds, *((GIVEN, f) for f in request.described.values())]:
            outcomes[kind].append(
                (log_odds(finding["score"] or 0), is_right(finding, row["findings"]))
            )
    return {kind: _fit(*np.array(pairs).T) for kind, pairs in outcomes.items()}


def _fit(odds: np.ndarray, right: np.ndarray) -> list[float]:
    """Logistic regression, drawn towards no change so that a few rows cannot run it wild."""

    def loss(line: np.ndarray) -> float:
        logits = line[0] * odds + line[1]
        return (np.logaddexp(0, logits) - right * logits).sum() + ((line - UNCHANGED) ** 2).sum()

    return minimize(loss, UNCHANGED, bounds=[(0.1, 5), (-5, 5)]).x.round(4).tolist()
