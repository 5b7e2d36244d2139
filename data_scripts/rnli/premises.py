"""Picks the clauses of a premise, and writes them as sentences."""

from collections.abc import Sequence
from random import Random

from zero_shot_absa.data_scripts.rnli.records import Clause, Mention


def speaks_of(text: str, mention: Mention) -> bool:
    """Whether `text` has the mention's head noun in any form. It errs towards yes."""
    lowered = text.lower()
    stem = mention.head[:-1] if mention.head.endswith("y") and mention.head[3:] else mention.head
    return stem in lowered or mention.text in lowered


def is_only_mention(text: str, mention: Mention) -> bool:
    """Whether `text` names the mention's head noun once, and so cannot judge it twice."""
    lowered = text.lower()
    return lowered.count(mention.text) == 1 and not speaks_of(
        lowered.replace(mention.text, " "), mention
    )


def pick_others(
    pool: Sequence[Clause], count: int, avoided: Mention, random: Random
) -> list[Clause]:
    """Up to `count` different clauses that do not speak of `avoided`."""
    candidates = random.sample(pool, min(len(pool), count + 6))
    return [clause for clause in candidates if not speaks_of(clause.text, avoided)][:count]


def as_sentence(text: str) -> str:
    """A clause with a capital and a stop."""
    return f"{text[0].upper()}{text[1:]}."
