"""Double propagation (Qiu, Liu, Bu and Chen 2011): opinion words and targets find each other."""

from collections import Counter
from collections.abc import Iterable, Set

from zero_shot_absa.data_scripts.rnli import words
from zero_shot_absa.data_scripts.rnli.records import Mention


def propagate(
    mentions: list[Mention], seeds: Set[str], lexicon: Iterable[str]
) -> tuple[set[str], set[str]]:
    """The targets and opinion words that the four rule families reach from the seeds."""
    linked = [mention for mention in mentions if mention.opinions or mention.peers or mention.owner]
    targets, opinions = set(seeds), set(lexicon)
    while True:
        new_targets = {m.head for m in linked if is_reached(m, targets, opinions)}
        new_targets -= targets | words.NON_ASPECTS
        found = Counter(word for m in linked for word in _reach_opinions(m, targets, opinions))
        new_opinions = {word for word, count in found.items() if count > 1}
        new_opinions -= opinions | words.DESCRIPTIVE
        if not new_targets and not new_opinions:
            return targets, opinions
        targets |= new_targets
        opinions |= new_opinions


def is_reached(mention: Mention, targets: Set[str], opinions: Set[str]) -> bool:
    """R1: an opinion word describes it. R3: it is conjoined with a target, or a target has it."""
    return (
        any(word in opinions for word in mention.opinions)
        or any(peer in targets for peer in mention.peers)
        or mention.owner in targets
    )


def _reach_opinions(mention: Mention, targets: Set[str], opinions: Set[str]) -> tuple[str, ...]:
    """R2: the words describe a target. R4: they describe a noun together with an opinion word."""
    is_linked = mention.head in targets or not opinions.isdisjoint(mention.opinions)
    return mention.opinions if is_linked else ()


def prune_clause(reached: list[Mention], counts: Counter[str]) -> list[Mention]:
    """Qiu's pruning: no other products or dealers, and in a clause only the commonest target.

    Those conjoined with it stay, and so do those that the lexicon judges directly.
    """
    reached = [mention for mention in reached if not mention.is_rival]
    best = max((mention.head for mention in reached), key=counts.__getitem__, default=None)
    return [
        mention
        for mention in reached
        if best in (mention.head, *mention.peers) or mention.is_judged
    ]
