"""The paper's examples: a premise of several clauses, and another clause as the hypothesis."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from random import Random

from zero_shot_absa.core.records import SENTIMENTS
from zero_shot_absa.data_scripts.rnli import premises
from zero_shot_absa.data_scripts.rnli.records import (
    CONTRADICTION,
    ENTAILMENT,
    LABELS,
    NEUTRAL,
    Clause,
    Mention,
    Row,
)
from zero_shot_absa.data_scripts.rnli.sampling import Streams, stream
from zero_shot_absa.data_scripts.rnli.splits import SHARES, Labelled

MIN_CLAUSES, MAX_CLAUSES = 6, 10
CLAUSES_PER_POLARITY = 10
_CLAUSE_WORDS = range(2, 23)


def nli_label(premise_polarity: str | None, hypothesis_polarity: str) -> str:
    """Table 3, and neutral for an aspect that the premise lacks."""
    if premise_polarity is None:
        return NEUTRAL
    if hypothesis_polarity in (premise_polarity, "neutral"):
        return ENTAILMENT
    return NEUTRAL if premise_polarity == "neutral" else CONTRADICTION


def clause_streams(sentences: list[Labelled], random: Random) -> dict[str, Streams]:
    """Each split's streams of rows, one for each pair of polarities."""
    clauses = list(_sentiment_clauses(sentences))
    return {
        split: _Examples(
            [(d.category, c) for d, c in clauses if d.split == split], random
        ).streams()
        for split in SHARES
    }


def _sentiment_clauses(sentences: list[Labelled]) -> Iterator[tuple[Labelled, Clause]]:
    """The clauses with a labelled aspect, at most ten for a category, aspect and polarity."""
    counts: Counter[tuple[str, str, str | None]] = Counter()
    for labelled in sentences:
        for clause in dict.fromkeys(labelled.sentence.clauses):
            mentions = [
                m
                for m in clause.mentions
                if m.polarity and premises.is_only_mention(clause.text, m)
            ]
            keys = [(labelled.category, m.text, m.polarity) for m in mentions]
            has_room = all(counts[key] < CLAUSES_PER_POLARITY for key in keys)
            if keys and has_room and len(clause.text.split()) in _CLAUSE_WORDS:
                counts.update(keys)
                yield labelled, Clause(clause.text, tuple(mentions))


class _Examples:
    """Makes the rows of one split."""

    def __init__(self, clauses: list[tuple[str, Clause]], random: Random) -> None:
        self._random = random
        self._pools: dict[str, list[Clause]] = defaultdict(list)
        self._about: dict[tuple[str, str, str | None], list[Clause]] = defaultdict(list)
        self._hypotheses: dict[str | None, list[tuple[str, Clause, Mention]]] = defaultdict(list)
        for category, clause in clauses:
            self._pools[category].append(clause)
            for mention in clause.mentions:
                self._about[category, mention.text, mention.polarity].append(clause)
                self._hypotheses[mention.polarity].append((category, clause, mention))

    def streams(self) -> Streams:
        streams: Streams = {label: [] for label in LABELS}
        for stated in (*SENTIMENTS, None):
            for claimed in SENTIMENTS:
                hypotheses = [
                    (category, clause, mention)
                    for category, clause, mention in self._hypotheses[claimed]
                    if stated is None or (category, mention.text, stated) in self._about
                ]
                rows = stream(hypotheses, partial(self._row, stated, claimed), self._random)
                streams[nli_label(stated, claimed)].append((1 if stated else 0.5, rows))
        return streams

    def _row(
        self, stated: str | None, claimed: str, item: tuple[str, Clause, Mention]
    ) -> Row | None:
        category, hypothesis, aspect = item
        clauses = []
        if stated:
            anchors = [c for c in self._about[category, aspect.text, stated] if c is not hypothesis]
            if not anchors:
                return None
            clauses.append(self._random.choice(anchors))
        count = self._random.randint(MIN_CLAUSES, MAX_CLAUSES) - len(clauses)
        clauses += premises.pick_others(self._pools[category], count, aspect, self._random)
        self._random.shuffle(clauses)
        premise = " ".join(premises.as_sentence(clause.text) for clause in clauses)
        if len(clauses) < MIN_CLAUSES or hypothesis.text.lower() in premise.lower():
            return None
        text, label = premises.as_sentence(hypothesis.text), nli_label(stated, claimed)
        return Row(premise, text, label, aspect.text, category, stated, claimed)
