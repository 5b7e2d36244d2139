"""Seed words: read from the user's file, and checked against their reviews."""

import math
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from zero_shot_absa.core.categories import as_categories, spoken
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.names import read_names
from zero_shot_absa.modeling.detector.configuration import MISC

Seeds = dict[str, dict[str, float]]
"""Each category's seeds with their weights. `MISC` may have some too."""

_MISC_NAMES = ("misc", "none")
_LINKS = frozenset("a an and for in of on or the to".split())


def _weight(name: str, word: str, written: object) -> float:
    try:
        weight = float(str(1 if written in (None, "") else written))
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise InputError(f"{name}: the weight of {word!r} must be above 0; got {written!r}.")
    return weight


def as_seeds(given: object) -> Seeds:
    """Check a list of names, or a mapping of name to words, or to words with weights."""
    seeds: Seeds = {}
    for name, phrases in as_categories(given).items():
        written = given[name] if isinstance(given, Mapping) else None
        if isinstance(written, Mapping):
            weights = {word: _weight(name, word, written[word]) for word in phrases}
        else:
            weights = {word: 1.0 for phrase in phrases for word in phrase.split(",")}
        weights = {spoken(word): weight for word, weight in weights.items() if spoken(word)}
        if spoken(name) not in _MISC_NAMES:
            seeds[name] = weights or {spoken(name): 1.0}
        elif weights:
            seeds[MISC] = seeds.get(MISC, {}) | weights
    if not seeds.keys() - {MISC}:
        raise InputError(f"Name at least one category other than {MISC}.")
    return seeds


def read_seeds(path: str | Path) -> Seeds:
    return read_names(path, as_seeds)


def seed_words(seed: str) -> list[str]:
    """The words of a seed such as "ease of use"."""
    words = re.findall(r"\w+", seed)
    return [word for word in words if word not in _LINKS] or words


def _warn(what: str, seeds: Iterable[str]) -> None:
    if listed := ", ".join(seeds):
        print(f"Warning: {what}: {listed}.", file=sys.stderr)


def usable_seeds(seeds: Seeds, known: Collection[str]) -> Seeds:
    """The seeds that have a word among the `known`. Each one amiss is warned of once."""
    owners = Counter(seed for weights in seeds.values() for seed in weights)
    absent = [seed for seed in owners if not any(word in known for word in seed_words(seed))]
    usable = {
        name: {seed: weight for seed, weight in weights.items() if seed not in absent}
        for name, weights in seeds.items()
    }
    for name, weights in usable.items():
        if not weights and name != MISC:
            raise InputError(
                f"No seed of {name!r} occurs in the reviews ({', '.join(seeds[name])}). "
                "Give it words that people use."
            )
    _warn("these seeds occur nowhere in the reviews, and are left out", absent)
    shared = (seed for seed, count in owners.items() if count > 1 and seed not in absent)
    _warn("these seeds stand under several categories, and count for each", shared)
    return {name: weights for name, weights in usable.items() if weights}
