"""Analyses a block of rows. One machine and a cluster's workers run this same code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

import torch

from zero_shot_absa.batch.screening import is_answer, skip_reason
from zero_shot_absa.core.categories import Categories
from zero_shot_absa.core.cores import usable_cores
from zero_shot_absa.core.records import SENTIMENTS
from zero_shot_absa.pipelines.loading import load_pipeline

Block = Sequence[Mapping[str, str]]
"""Each row's texts, by column."""

_BARE_ANSWER_WORDS = 4


class Outcome(TypedDict):
    """What came of one row."""

    findings: list[dict[str, Any]]
    skipped: str | None


@dataclass(frozen=True)
class Settings:
    """All that decides what is found in a text."""

    model: str | None = None
    categories: Categories | None = None
    detector: str | None = None
    threshold: float | None = None
    backend: str | None = None
    entity: str | None = None
    device: str | None = None
    batch_size: int | None = None
    expect: dict[str, str] = field(default_factory=dict)
    name_columns: bool = False


class Analyst:
    """A loaded model with its settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        torch.set_num_threads(usable_cores())
        on_cuda = torch.cuda.is_available() and (settings.device or "cuda").startswith("cuda")
        self.pipeline = load_pipeline(
            settings.model,
            categories=settings.categories,
            detector=settings.detector,
            threshold=settings.threshold,
            backend=settings.backend,
            entity=settings.entity,
            device=settings.device,
            dtype="float16" if on_cuda and settings.backend != "onnx" else None,
            batch_size=settings.batch_size,
        )

    def __call__(self, block: Block) -> list[Outcome]:
        outcomes = [Outcome(findings=[], skipped=skip_reason(texts.values())) for texts in block]
        answers = [
            (outcome, column, text)
            for outcome, texts in zip(outcomes, block, strict=True)
            for column, text in texts.items()
            if not outcome["skipped"] and is_answer(text)
        ]
        results = self.pipeline([text for _, _, text in answers], backend=self.settings.backend)
        for (outcome, column, text), findings in zip(answers, results, strict=True):
            expected = self.settings.expect.get(column)
            for finding in map(dict, findings):
                if expected and _is_bare_mention(finding, text):
                    finding["sentiment"] = expected
                    finding["scores"] = {each: float(each == expected) for each in SENTIMENTS}
                if self.settings.name_columns:
                    finding["column"] = column
                outcome["findings"].append(finding)
        return outcomes


def _is_bare_mention(finding: Mapping[str, Any], text: str) -> bool:
    """Named but not judged. In an answer such as "The price", any leaning is the model's guess."""
    if finding["opinions"] or finding["aspect"] is None:
        return False
    return finding["sentiment"] == "neutral" or len(text.split()) <= _BARE_ANSWER_WORDS
