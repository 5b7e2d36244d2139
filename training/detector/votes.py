"""The shipped tagger as a second teacher: what its findings say that each segment is about."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax
from tqdm.auto import tqdm

from zero_shot_absa.core.records import SENTIMENTS
from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.modeling.detector.configuration import MISC
from zero_shot_absa.pipelines.loading import load_pipeline
from zero_shot_absa.pipelines.matching import NameMatcher, NameTable, nearness
from zero_shot_absa.pipelines.readings import Sentence
from zero_shot_absa.pipelines.windows import MAX_WORDS
from zero_shot_absa.training.detector.seeds import Seeds

MISC_NEARNESS = 0.2  # a finding that is no nearer to any category is most likely Misc
SHARPNESS = 20.0
SEEDS_SHARE = 0.65  # of a category's vector; the rest is its name's
NEUTRAL_WEIGHT = 0.75  # a bare mention is often only the setting


def _table(matcher: NameMatcher, seeds: Seeds) -> NameTable:
    """A vector for each category, between its name and the weighted mean of its seeds."""
    names = tuple(name for name in seeds if name != MISC)
    rows = []
    for name in names:
        own, *words = (
            matcher.table({phrase: []}).vectors[-1] - matcher.centre
            for phrase in (name, *seeds[name])
        )
        mean = np.average(words, 0, list(seeds[name].values()))
        rows.append(_unit(SEEDS_SHARE * _unit(mean) + (1 - SEEDS_SHARE) * _unit(own)))
    return NameTable(names, np.array([*rows, matcher.centre], np.float32), np.arange(len(names)))


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


def tagger_votes(segments: Sequence[str], seeds: Seeds) -> np.ndarray:
    """`(segments, categories + 1)` chances. A segment with no finding in a category is Misc."""
    pipe: Any = load_pipeline(device="cpu")
    examiner = pipe.reader.examiner(64, backend=pipe.fastest_backend(len(segments)), doubtful=True)
    table = _table(examiner.matcher, seeds)
    sentences = [
        Sentence(tuple(text[a:b] for a, b in split_words(text)[:MAX_WORDS])) for text in segments
    ]
    votes = {sentence: np.zeros(len(table.names)) for sentence in sentences}
    batches = replace(examiner, table=table)(votes)
    for batch in tqdm(batches, "Tagger", leave=False, disable=None, unit="batch"):
        if (said := batch.said) is None:
            continue
        leads = np.pad(nearness(said, table) - MISC_NEARNESS, ((0, 0), (0, 1)))
        neutral = said.sentiments[:, SENTIMENTS.index("neutral")]
        weights = (1 - said.overall) * (1 - (1 - NEUTRAL_WEIGHT) * neutral)
        chances = softmax(SHARPNESS * leads, -1)[:, :-1] * weights[:, None]
        for reading, own in zip(batch.readings, chances, strict=True):
            vote = votes[batch.sentences[reading.row]]
            np.maximum(vote, own, out=vote)
    named = np.stack([votes[sentence] for sentence in sentences])
    found = named.max(-1, keepdims=True)
    shares = named / np.maximum(named.sum(-1, keepdims=True), 1e-9)
    return np.hstack([found * shares, 1 - found]).astype(np.float32)
