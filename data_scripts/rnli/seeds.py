"""The seed aspects from which double propagation starts, as the lemmas of their head nouns."""

from collections import Counter
from collections.abc import Iterable

from zero_shot_absa.data_scripts.rnli import words
from zero_shot_absa.data_scripts.rnli.records import Sentence


def seeds_from_features(features: Iterable[Sentence]) -> set[str]:
    """The common nouns of products' feature descriptions."""
    heads = {m.head for feature in features for m in feature.mentions if not m.is_name}
    return heads - words.NON_ASPECTS


def seeds_from_lexicon(sentences: Iterable[Sentence]) -> set[str]:
    """The nouns that the lexicon judges in a tenth of their mentions; a quarter, if only once."""
    seen: Counter[str] = Counter()
    judged: Counter[str] = Counter()
    for sentence in sentences:
        for mention in sentence.mentions:
            seen[mention.head] += 1
            judged[mention.head] += mention.is_judged
    seeds = {head for head, n in judged.items() if n * (10 if n > 1 else 4) >= seen[head]}
    return seeds - words.NON_ASPECTS
