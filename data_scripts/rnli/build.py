"""Builds RNLI from review files, parsing more of them only while the set falls short."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from datasets import ClassLabel, Dataset, DatasetDict, Features, Value

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.sources import cache_folder
from zero_shot_absa.data_scripts.amazon import read_features
from zero_shot_absa.data_scripts.dataset_folder import check_destination
from zero_shot_absa.data_scripts.lexicon import load_lexicon
from zero_shot_absa.data_scripts.rnli import card
from zero_shot_absa.data_scripts.rnli.aspects import AspectSet
from zero_shot_absa.data_scripts.rnli.categories import Category, open_categories
from zero_shot_absa.data_scripts.rnli.corpus import read_reviews, sample_sentences
from zero_shot_absa.data_scripts.rnli.examples import clause_streams
from zero_shot_absa.data_scripts.rnli.parse_cache import BLOCK, parse_groups
from zero_shot_absa.data_scripts.rnli.prompts import prompt_streams
from zero_shot_absa.data_scripts.rnli.records import LABELS, Row
from zero_shot_absa.data_scripts.rnli.sampling import draw
from zero_shot_absa.data_scripts.rnli.seeds import seeds_from_features, seeds_from_lexicon
from zero_shot_absa.data_scripts.rnli.splits import SHARES, Labelled, deal

PAPER_SIZE = 300_000
_SENTENCES_PER_ROW = 0.5
_MIN_SENTENCES = 1000  # a category's; with fewer, pruning has little to count
_GROWTH = 1.5
_FEATURE_SENTENCES = 1000


def build_rnli(
    reviews: Sequence[str | Path],
    out: str | Path,
    *,
    metadata: Sequence[str | Path] = (),
    size: int = PAPER_SIZE,
    seed: int = 0,
    text_column: str | None = None,
    workers: int | None = None,
) -> dict[str, DatasetDict]:
    """Write the configs `rnli` and `prompts` to `out`, and return them.

    Each has `size` rows over all splits, rounded down to a multiple of three, or as many as the
    text allows.
    """
    if size < (smallest := len(LABELS) * len(SHARES)):
        raise InputError(f"The size must be at least {smallest}, not {size}.")
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers must be at least 1, not {workers}.")
    check_destination(Path(out), card.TITLE)
    categories = open_categories([*map(Path, reviews)], [*map(Path, metadata)], text_column)
    per_label = size // len(LABELS)
    for _ in _parse_ever_more(categories, size, seed, text_column, workers):
        configs = _draw_configs(categories, per_label, seed)
        if all(sum(map(len, c.values())) == per_label * len(LABELS) for c in configs.values()):
            break
    if not all(configs.values()):
        raise InputError(
            f"{sum(c.reviews for c in categories):,} reviews are too little text for RNLI: each "
            "split needs an aspect that is both praised and criticised, in English. Add reviews."
        )
    datasets = {
        name: DatasetDict({split: _as_dataset(rows) for split, rows in splits.items()})
        for name, splits in configs.items()
    }
    card.write_rnli(Path(out), datasets, categories, size, seed)
    return datasets


def _parse_ever_more(
    categories: list[Category], size: int, seed: int, text_column: str | None, workers: int | None
) -> Iterator[None]:
    """Fill `categories` with a first sample, then with a larger one at each step."""
    cache = cache_folder() / "parses"
    features = [
        sample_sentences(
            ((text, 0) for path in category.metadata for text in read_features(path)),
            _FEATURE_SENTENCES,
            seed,
        )
        for category in categories
    ]
    for category, parsed in zip(categories, parse_groups(features, cache, workers), strict=True):
        category.features = parsed
    per_review = size * _SENTENCES_PER_ROW / max(1, sum(c.reviews for c in categories))
    scale = 1.0
    while growing := [category for category in categories if not category.is_exhausted]:
        samples = []
        for category in growing:
            wanted = scale * max(_MIN_SENTENCES, per_review * category.reviews)
            budget = BLOCK * math.ceil(wanted / BLOCK)
            sample = sample_sentences(read_reviews(category.path, text_column), budget, seed)
            category.is_exhausted = len(sample) < budget and category.reviews <= budget
            known = {sentence.text for sentence in category.sentences}
            samples.append([rated for rated in sample if rated[0] not in known])
        for category, parsed in zip(growing, parse_groups(samples, cache, workers), strict=True):
            category.sentences += parsed
        yield
        scale *= _GROWTH


def _draw_configs(
    categories: list[Category], per_label: int, seed: int
) -> dict[str, dict[str, list[Row]]]:
    background = Counter(m.head for c in categories for s in c.sentences for m in s.mentions)
    labelled: list[Labelled] = []
    entities: dict[str, list[str]] = {}
    taken: set[str] = set()
    for category in categories:
        seeds = seeds_from_features(category.features) or seeds_from_lexicon(category.sentences)
        aspects = AspectSet(category.name, category.sentences, seeds, load_lexicon(), background)
        entities[category.name] = aspects.entities
        labelled += deal(category.name, category.sentences, aspects, taken)
    random = Random(seed)
    return {
        "rnli": draw(clause_streams(labelled, random), per_label, random),
        "prompts": draw(prompt_streams(labelled, entities, random), per_label, random),
    }


def _as_dataset(rows: list[Row]) -> Dataset:
    features = Features({name: Value("string") for name in Row._fields})
    features["label"] = ClassLabel(names=list(LABELS))
    columns: dict[str, list] = {
        name: [row[i] for row in rows] for i, name in enumerate(Row._fields)
    }
    columns["label"] = [LABELS.index(row.label) for row in rows]
    return Dataset.from_dict(columns, features)
