"""End-to-end analysis (E2E): F1 of exact aspect spans with their sentiment."""

import evaluate

from zero_shot_absa.evaluation.metrics import findings_info
from zero_shot_absa.evaluation.scoring import Findings, aspect_sentiment_set, findings_f1


class E2eF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return findings_info(__doc__)

    def _compute(self, predictions: list[Findings], references: list[Findings]) -> dict[str, float]:
        return findings_f1(aspect_sentiment_set, predictions, references)
