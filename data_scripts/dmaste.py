"""Reads DMASTE (Xu et al. 2023): whole reviews with (aspect, opinion, sentiment) triplets."""

import ast

from zero_shot_absa.core.records import LabelledText, Span, make_finding
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts.tokenized import SENTIMENT_TAGS, join_tokens

DOMAINS = ("beauty", "book", "electronics", "fashion", "grocery", "home", "pet", "toy")


def read_dmaste(domain: str, split: str) -> list[LabelledText]:
    """The reviews of a domain's "dev" or "test" split, with one finding a triplet."""
    with fetch(f"benchmarks/dmaste/{domain}/{split}.txt").open(encoding="utf-8") as lines:
        return [_read_review(line) for line in lines if line.strip()]


def _read_review(line: str) -> LabelledText:
    review, triplets, _ = line.split("####")
    text, tokens = join_tokens(review.split())

    def span(indices: list[int]) -> Span:
        return tokens[indices[0]][0], tokens[indices[-1]][1]

    findings = [
        make_finding(
            text,
            None if aspect == [-1] else span(aspect),
            sentiment=SENTIMENT_TAGS[tag],
            opinions=[span(opinion)],
        )
        for aspect, opinion, tag in ast.literal_eval(triplets)
    ]
    return {"text": text, "findings": findings}
