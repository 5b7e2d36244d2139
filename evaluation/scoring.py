"""The scorers behind the metrics, the suites and validation in training. Scores are fractions."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass

from zero_shot_absa.core.records import Finding, Span, aspect_span, opinion_spans

# SemEval-2014's label for an aspect that is both praised and blamed.
CONFLICT = "conflict"

Findings = Sequence[Finding]


@dataclass(frozen=True)
class Matches:
    """How many items were right, predicted and labelled. Counts add up with `+`."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: Matches) -> Matches:
        return Matches(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    def scores(self) -> dict[str, float]:
        """Precision, recall and F1; each is 0 where there is nothing to divide by."""
        return {
            "precision": self.correct / max(self.predicted, 1),
            "recall": self.correct / max(self.gold, 1),
            "f1": 2 * self.correct / max(self.predicted + self.gold, 1),
        }


def match_f1(predicted: Iterable[Set[Hashable]], gold: Iterable[Set[Hashable]]) -> dict[str, float]:
    """Micro-averaged `precision`, `recall` and `f1` of exact matches, given one set a text."""
    total = Matches()
    for found, wanted in zip(predicted, gold, strict=True):
        total += Matches(len(found & wanted), len(found), len(wanted))
    return total.scores()


def label_scores(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> dict[str, float]:
    """`accuracy`, and `macro_precision`, `macro_recall` and `macro_f1` over the labels that occur.

    A prediction of None is a wrong answer, not a label of its own.
    """
    by_label: dict[Hashable, Matches] = {}
    for (found, wanted), count in Counter(zip(predicted, gold, strict=True)).items():
        correct = count if found == wanted else 0
        by_label[wanted] = by_label.get(wanted, Matches()) + Matches(correct, 0, count)
        if found is not None:
            by_label[found] = by_label.get(found, Matches()) + Matches(0, count, 0)
    each = [matches.scores() for matches in by_label.values()]
    return {"accuracy": sum(by_label.values(), Matches()).scores()["recall"]} | {
        f"macro_{name}": sum(scores[name] for scores in each) / max(len(each), 1)
        for name in ("precision", "recall", "f1")
    }


def category_scores(
    predicted: Iterable[str | None], gold: Iterable[Set[str | None]]
) -> dict[str, float]:
    """OpoSum's scores, for one answer and one or more labels a text. None is a class here.

    `micro_f1` is thus 2 * hits / (texts + labels). `f1_without_none` pools the other classes.
    """
    by_label: defaultdict[str | None, Matches] = defaultdict(Matches)
    for found, wanted in zip(predicted, gold, strict=True):
        for label in wanted | {found}:
            is_found, is_wanted = label == found, label in wanted
            by_label[label] += Matches(is_found and is_wanted, is_found, is_wanted)
    each = [matches.scores()["f1"] for matches in by_label.values()]
    named = [matches for label, matches in by_label.items() if label is not None]
    return {
        "micro_f1": sum(by_label.values(), Matches()).scores()["f1"],
        "macro_f1": math.fsum(each) / max(len(each), 1),
        "f1_without_none": sum(named, Matches()).scores()["f1"],
    }


def aspect_set(findings: Iterable[Finding]) -> set[Span]:
    """What aspect extraction (AE) compares: the offsets of the named aspects."""
    return {span for finding in findings if (span := aspect_span(finding))}


def aspect_sentiment_set(findings: Iterable[Finding]) -> set[tuple[Span, str | None]]:
    """What end-to-end analysis (E2E) compares: each named aspect with its sentiment."""
    return {(span, finding["sentiment"]) for finding in findings if (span := aspect_span(finding))}


def category_set(findings: Iterable[Finding]) -> set[str | None]:
    """What category detection compares: the categories that a text speaks of."""
    return {finding["category"] for finding in findings}


def triplet_set(findings: Iterable[Finding]) -> set[tuple[Span | None, Span, str | None]]:
    """One (aspect, opinion, sentiment) for each opinion. An implied aspect is None."""
    return {
        (aspect_span(finding), opinion, finding["sentiment"])
        for finding in findings
        for opinion in opinion_spans(finding)
    }


def findings_f1(
    to_set: Callable[[Findings], Set[Hashable]],
    predicted: Iterable[Findings],
    gold: Iterable[Findings],
) -> dict[str, float]:
    """`match_f1` of each text's findings. A span labelled `conflict` counts neither way."""
    found_sets, wanted_sets = [], []
    for found, wanted in zip(predicted, gold, strict=True):
        skipped = aspect_set(each for each in wanted if each["sentiment"] == CONFLICT)
        found_sets.append(to_set([each for each in found if aspect_span(each) not in skipped]))
        wanted_sets.append(to_set([each for each in wanted if aspect_span(each) not in skipped]))
    return match_f1(found_sets, wanted_sets)


def sentiment_scores(
    predicted: Iterable[str | None], gold: Iterable[str | None]
) -> dict[str, float]:
    """`label_scores` of given aspects' sentiments (ASC), without those labelled `conflict`."""
    pairs = [pair for pair in zip(predicted, gold, strict=True) if pair[1] != CONFLICT]
    return label_scores((found for found, _ in pairs), (wanted for _, wanted in pairs))


def token_labels(tokens: Sequence[Span], findings: Iterable[Finding]) -> list[str | None]:
    """For each token, the sentiment of the first aspect that overlaps it, or else "O"."""
    aspects = [(span, each["sentiment"]) for each in findings if (span := aspect_span(each))]
    return [
        next((sentiment for (a, b), sentiment in aspects if a < end and start < b), "O")
        for start, end in tokens
    ]


def is_right(finding: Finding, labels: Findings) -> bool:
    """Whether a label has its aspect and sentiment and, if it is implied, some of its opinions."""
    span, opinions = aspect_span(finding), opinion_spans(finding)
    return any(
        (aspect_span(label), label["sentiment"]) == (span, finding["sentiment"])
        and (span or any(a < d and c < b for a, b in opinions for c, d in opinion_spans(label)))
        for label in labels
    )


def calibration_error(predicted: Iterable[Findings], gold: Iterable[Findings]) -> float:
    """The mean gap between `score` and the share of findings that are right, over ten bins."""
    gaps: defaultdict[int, float] = defaultdict(float)
    count = 0
    for findings, labels in zip(predicted, gold, strict=True):
        for finding in findings:
            score = finding["score"] or 0.0
            gaps[min(int(10 * score), 9)] += score - is_right(finding, labels)
            count += 1
    return sum(map(abs, gaps.values())) / max(count, 1)
