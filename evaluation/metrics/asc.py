"""Aspect sentiment classification (ASC): accuracy and macro-F1 for given aspects."""

import evaluate
from datasets import Features, Value

from zero_shot_absa.evaluation.scoring import sentiment_scores


class Asc(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=__doc__,
            citation="",
            inputs_description=(
                "predictions and references hold a sentiment for each aspect. "
                "Returns accuracy, macro_precision, macro_recall and macro_f1."
            ),
            features=Features({"predictions": Value("string"), "references": Value("string")}),
        )

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return sentiment_scores(predictions, references)
