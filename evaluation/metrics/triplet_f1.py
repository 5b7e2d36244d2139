"""Triplet extraction: F1 of exact (aspect, opinion, sentiment) triplets."""

import evaluate

from zero_shot_absa.evaluation.metrics import findings_info
from zero_shot_absa.evaluation.scoring import Findings, findings_f1, triplet_set


class TripletF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return findings_info(__doc__)

    def _compute(self, predictions: list[Findings], references: list[Findings]) -> dict[str, float]:
        return findings_f1(triplet_set, predictions, references)
