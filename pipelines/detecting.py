"""Lets a trained detector set the category of findings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import OVERALL, Finding, Span, aspect_span
from zero_shot_absa.core.segments import split_segments
from zero_shot_absa.modeling.checkpoint import loading
from zero_shot_absa.modeling.detector.configuration import DetectorStudentConfig
from zero_shot_absa.modeling.detector.student import DetectorStudent
from zero_shot_absa.pipelines.batching import batches_by_length, pad_with_mask
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.windows import words_in

BATCH_SIZE = 64
MAX_TOKENS = 128


class Detector:
    """A detector's student with its tokenizer."""

    def __init__(self, model: DetectorStudent, tokenizer: PreTrainedTokenizerBase) -> None:
        self.model, self.tokenizer = model, tokenizer

    @classmethod
    def load(cls, name: str, device: Any = "cpu") -> Self:
        with loading(name):
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if not isinstance(config, DetectorStudentConfig):
                raise InputError(
                    f"{name} is a {config.model_type} model, not what `absa train detector` leaves "
                    "in its --out. A tagger or an NLI model belongs in model=, or --model."
                )
            model = DetectorStudent.from_pretrained(name, dtype="float32").to(device)
            return cls(model, AutoTokenizer.from_pretrained(name))

    def tokenize(self, segments: Sequence[str]) -> list[list[int]]:
        texts = [segment.encode(errors="replace").decode() for segment in segments]
        options: dict[str, Any] = {"max_length": MAX_TOKENS, "split_special_tokens": True}
        return self.tokenizer(texts, truncation=True, **options)["input_ids"] if texts else []

    def pad(self, rows: Iterable[list[int]]) -> dict[str, Tensor]:
        padded = pad_with_mask(list(rows), self.tokenizer.pad_token_id)
        return dict(
            zip(("input_ids", "attention_mask"), map(torch.from_numpy, padded), strict=True)
        )

    @torch.no_grad()
    def classify(self, segments: Sequence[str]) -> Tensor:
        """`(segments, categories + 1)` chances. The last is Misc."""
        ids = self.tokenize(segments)
        chances = torch.zeros(len(ids), len(self.model.config.categories) + 1)
        for rows in batches_by_length(range(len(ids)), BATCH_SIZE, lambda row: len(ids[row])):
            inputs = self.pad(ids[row] for row in rows)
            logits = self.model(**{k: t.to(self.model.device) for k, t in inputs.items()}).logits
            chances[rows] = logits.softmax(-1).cpu()
        return chances

    def __call__(self, requests: Sequence[Request]) -> None:
        """Give each finding but the `overall` ones its clause's category, or None for Misc."""
        clauses: dict[str, list[Finding]] = {}
        for request in requests:
            for clause, finding in _clauses(request):
                clauses.setdefault(clause, []).append(finding)
        names = [*self.model.config.categories, None]
        chosen = self.classify(list(clauses)).argmax(-1).tolist()
        for findings, index in zip(clauses.values(), chosen, strict=True):
            for finding in findings:
                finding["category"] = names[index]


def _clauses(request: Request) -> Iterator[tuple[str, Finding]]:
    """Each finding's segment, less the other aspects: "great sound and picture" has two topics."""
    anchored = [(mention.anchor, mention.finding) for mention in request.found]
    anchored += request.described.items()
    segments = list(split_segments(request.text)) if anchored else []
    groups: dict[Span, list[tuple[Span, Finding]]] = {}
    for anchor, finding in anchored:
        first, last = words_in(segments, anchor)
        if finding["category"] != OVERALL and first < last:
            segment = segments[first][0], segments[last - 1][1]
            groups.setdefault(segment, []).append((anchor, finding))
    for (start, end), group in groups.items():
        aspects = list(filter(None, (aspect_span(finding) for _, finding in group)))
        for anchor, finding in group:
            hidden = {at for span in aspects for at in range(*span)}.difference(range(*anchor))
            yield "".join(request.text[at] for at in range(start, end) if at not in hidden), finding
