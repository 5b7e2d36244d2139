"""What a caller asks of one text, and how a model's reading of it becomes the answer."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

import regex

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Finding, Span, make_finding


class Mention(NamedTuple):
    """A finding, the words that stand for it, and the names asked about that it fits."""

    finding: Finding
    anchor: Span
    fits: frozenset[str] = frozenset()


@dataclass
class Request:
    """One text and what is asked of it. A model fills in `found` and `described`.

    Attributes:
        restricted: Whether only the given aspects are wanted.
        pairs: The aspects given as offsets.
        names: The aspects given as strings, each with its occurrences in the text.
        found: What the model finds by itself, if the request `searches`.
        described: What the model says about each of the request's `spans`.
    """

    text: str
    restricted: bool = False
    pairs: list[Span] = field(default_factory=list)
    names: dict[str, list[Span]] = field(default_factory=dict)
    found: list[Mention] = field(default_factory=list)
    described: dict[Span, Finding] = field(default_factory=dict)

    @property
    def searches(self) -> bool:
        return not self.restricted or bool(self.names)

    @property
    def spans(self) -> list[Span]:
        return self.pairs + [span for spans in self.names.values() for span in spans]

    def answer(self) -> list[Finding]:
        """The findings in reading order, then one empty finding for each name not mentioned."""
        found = drop_repeats(self.found) if len(self.found) > 1 else self.found
        if not self.restricted:
            return [mention.finding for mention in sorted(found, key=lambda m: m.anchor)]
        mentions = [self._given(span) for span in self.pairs]
        unmentioned = []
        for name, occurrences in self.names.items():
            about = [self._given(span) for span in occurrences] + [
                mention
                for mention in found
                if name in mention.fits and not touches(mention.anchor, occurrences)
            ]
            mentions += [Mention({**m.finding, "category": name}, m.anchor) for m in about]
            if not about:
                unmentioned.append(make_finding(self.text, category=name))
        return [_copy(m.finding) for m in sorted(mentions, key=lambda m: m.anchor)] + unmentioned

    def _given(self, span: Span) -> Mention:
        # A span of white space has no words to judge, so it gets no sentiment.
        return Mention(self.described.get(span) or make_finding(self.text, span), span)


def drop_repeats(mentions: list[Mention]) -> list[Mention]:
    """Keep one of the findings that say the same thing, the most confident.

    Overlapping windows can both find an aspect, and an implied finding with several opinions is
    found once from each of them.
    """
    kept: list[Mention] = []
    taken: dict[bool, set[int]] = {False: set(), True: set()}
    for mention in sorted(mentions, key=lambda m: -(m.finding["score"] or 0)):
        implied = mention.finding["aspect"] is None
        if taken[implied].isdisjoint(range(*mention.anchor)):
            kept.append(mention)
            taken[implied].update(range(*mention.anchor))
            for opinion in mention.finding["opinions"] if implied else ():
                taken[implied].update(range(opinion["start"], opinion["end"]))
    return kept


def _copy(finding: Finding) -> Finding:
    scores, opinions = finding["scores"], finding["opinions"]
    return {**finding, "scores": scores and dict(scores), "opinions": [o.copy() for o in opinions]}


def touches(span: Span, others: Sequence[Span]) -> bool:
    """Whether `span` overlaps one of `others`, which are in order and apart."""
    index = bisect_right(others, span[0], key=lambda other: other[1])
    return index < len(others) and others[index][0] < span[1]


def _occurrences(name: str, text: str) -> list[Span]:
    words = r"\s+".join(regex.escape(word) for word in name.split())
    pattern = r"(?<!\w)" + regex.sub("['’]", "['’]", words) + r"(?!\w|['’]t\b)"
    return [found.span() for found in regex.finditer(pattern, text, regex.I | regex.F)]


def _is_pair(aspect: Any) -> bool:
    return (
        isinstance(aspect, tuple | list)
        and len(aspect) == 2
        and all(isinstance(end, Integral) and not isinstance(end, bool) for end in aspect)
    )


def make_request(item: object, position: int, aspects: Any = None) -> Request:
    """Check one input. Its own `aspects` take the place of those given for the whole call."""
    text = item
    if isinstance(item, Mapping):
        if "text" not in item:
            raise TypeError(f"Input {position} has no 'text' key; its keys are {list(item)}.")
        text = item["text"]
        aspects = aspects if item.get("aspects") is None else item["aspects"]
    if not isinstance(text, str):
        raise TypeError(
            f"Input {position} must be a string or a dict with a string as its 'text'; "
            f"got {type(text).__name__}: {text!r:.60}."
        )
    request = Request(text, restricted=aspects is not None)
    if aspects is None:
        return request
    single = isinstance(aspects, str) or _is_pair(aspects) or not isinstance(aspects, Iterable)
    for aspect in [aspects] if single else aspects:
        aspect = aspect.tolist() if hasattr(aspect, "tolist") else aspect
        if isinstance(aspect, str):
            if not aspect.strip():
                raise InputError(f"Input {position}: an aspect cannot be blank.")
            request.names[aspect] = _occurrences(aspect, text)
        elif not _is_pair(aspect):
            raise TypeError(
                f"Input {position}: an aspect is a string or a (start, end) pair; got {aspect!r}."
            )
        elif 0 <= aspect[0] < aspect[1] <= len(text):
            request.pairs.append((int(aspect[0]), int(aspect[1])))
        else:
            raise InputError(
                f"Input {position}: {tuple(aspect)} is not a span of its {len(text)} characters."
            )
    return request
