"""The shipped tagger as a second teacher: what its findings say that each segment is about."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax
from tqdm.auto import tqdm

from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.modeling.detector.configuration import MISC
from zero_shot_absa.pipelines.loading import load_pipeline
from zero_shot_absa.pipelines.matching import NameMatcher, NameTable
from zero_shot_absa.pipelines.readings import Sentence
from zero_shot_absa.pipelines.windows import MAX_WORDS
from zero_shot_absa.training.detector.seeds import Seeds

MISC_COSINE = 0.55  # a finding nearer than this to no category is most likely Misc
SHARPNESS = 20.0


def _table(matcher: NameMatcher, seeds: Seeds) -> NameTable:
    """For each category: its name, the weighted mean of its seeds, and the two together."""
    names = [name for name in seeds if name != MISC]
    rows = []
    for name in names:
        own, *words = (matcher.table({phrase: []}).vectors[-1] for phrase in (name, *seeds[name]))
        mean = np.average(words, 0, list(seeds[name].values()))
        mean /= np.linalg.norm(mean)
        rows += [own, mean, (own + mean) / np.linalg.norm(own + mean)]
    return NameTable(tuple(names), np.array(rows, np.float32), 3 * np.arange(len(names)))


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
        cosines = np.maximum(said.topic_cosines, said.term_cosines)
        cosines = np.maximum.reduceat(cosines, table.starts, axis=1)
        chances = softmax(SHARPNESS * np.pad(cosines - MISC_COSINE, ((0, 0), (0, 1))), -1)
        for reading, own, overall in zip(batch.readings, chances, said.overall, strict=True):
            vote = votes[batch.sentences[reading.row]]
            np.maximum(vote, own[:-1] * (1 - overall), out=vote)
    named = np.stack([votes[sentence] for sentence in sentences])
    found = named.max(-1, keepdims=True)
    shares = named / np.maximum(named.sum(-1, keepdims=True), 1e-9)
    return np.hstack([found * shares, 1 - found]).astype(np.float32)
