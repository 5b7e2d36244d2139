"""Lists the figures that a reader can click, and draws a sample of the reviews behind each."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from jinja2.utils import htmlsafe_json_dumps

from zero_shot_absa.report.quotes import read_quote
from zero_shot_absa.summary import wording
from zero_shot_absa.summary.figures import JUDGEMENTS, Figures, Segment, Tally, Trend

SAMPLE_SIZES = {"category": 12, "aspect": 6, "group": 5, "period": 4, "since": 8}


class Key(NamedTuple):
    """A figure: the reviews of `part` (an aspect, group or period) that judge a category so."""

    kind: str
    part: str
    category: str
    stance: str


class Evidence:
    """Each figure's title, count and quotes, by its number on the page."""

    def __init__(self, figures: Figures) -> None:
        self.entries: list[dict[str, Any]] = []
        self.quotes: list[dict[str, Any]] = []
        self._numbers: dict[Key, int] = {}
        self._changes_before: dict[str, set[str]] = {}  # by period, those where a change set in
        self._list(figures)

    def number(self, kind: str, part: str, category: str, stance: str) -> int | None:
        """A figure's number, or None where no review is behind it."""
        return self._numbers.get(Key(kind, part, category, stance))

    def add_quotes(self, db: sqlite3.Connection, room: int) -> None:
        """Give every figure a first quote, then a second, until `room` bytes of JSON are used."""
        drawn = self._draw(db)
        places: dict[int, int] = {}
        for turn in zip_longest(*drawn.values()):
            for number, finding in zip(drawn, turn, strict=True):
                if finding is None:
                    continue
                place = places.setdefault(finding, len(self.quotes))
                new = [read_quote(db, finding)] if place == len(self.quotes) else []
                room -= len(htmlsafe_json_dumps([place, *new]))
                if room < 0:
                    return
                self.quotes += new
                self.entries[number]["quotes"].append(place)

    def example(self, category: str, stance: str) -> dict[str, Any] | None:
        """Of a category's sample, a short quote in typical words that the model is sure of."""
        number = self.number("category", "", category, stance)
        if number is None:
            return None
        entry = self.entries[number]
        quotes = (self.quotes[place] for place in entry["quotes"])
        return max(quotes, key=lambda quote: _clarity(quote, entry["words"]), default=None)

    def _list(self, figures: Figures) -> None:
        for category in (figures["overall"], *figures["categories"]):
            name = category["name"]
            self._add_tally(Key("category", "", name, ""), category, figures["reviews"])
            for aspect in category["aspects"]:
                self._add_tally(Key("aspect", aspect["key"], name, ""), aspect, figures["reviews"])
        if groups := figures["groups"]:
            for group in groups["segments"]:
                self._add_segment("group", group)
        if trend := figures["trend"]:
            for period in trend["segments"]:
                self._add_segment("period", period)
            self._add_changes(trend)

    def _add_tally(self, key: Key, tally: Tally, reviews: int) -> None:
        counts = {"positive": tally["positive"], "negative": tally["negative"]}
        if key.kind == "category":
            counts |= {"lukewarm": tally["lukewarm"], "mentioned": tally["mentioned"]}
        part = tally["name"] if key.kind == "aspect" else ""
        for stance, count in counts.items():
            self._add(key._replace(stance=stance), part, count, reviews, tally["words"].get(stance))

    def _add_segment(self, kind: str, segment: Segment) -> None:
        for category, shares in segment["shares"].items():
            for stance in JUDGEMENTS:
                key = Key(kind, segment["name"], category, stance)
                self._add(key, segment["name"], shares[stance]["count"], segment["reviews"])

    def _add_changes(self, trend: Trend) -> None:
        for change in trend["differences"]:
            key = Key("since", change["segment"], change["category"], change["sentiment"])
            share = change["share"]
            self._add(key, wording.since(change, trend), share["count"], share["of"])
        starts = {change["segment"] for change in trend["differences"]}
        periods = [period["name"] for period in trend["segments"]]
        for index, period in enumerate(periods):
            self._changes_before[period] = starts.intersection(periods[: index + 1])

    def _add(
        self, key: Key, part: str, count: int, of: int, words: list[str] | None = None
    ) -> None:
        if not count:
            return
        title = wording.capital(wording.measure(key.category, key.stance))
        self._numbers[key] = len(self.entries)
        self.entries.append(
            {
                "title": f"{title}: {part}" if part else title,
                "stance": key.stance,
                "count": f"{count:,} of {wording.counted(of, 'review')}",
                "share": wording.percent(count, of),
                "reviews": count,
                "words": words or [],
                "quotes": [],
            }
        )

    def _draw(self, db: sqlite3.Connection) -> dict[int, list[int]]:
        """Each figure's first findings in the reviews' random order, one for each wording."""
        drawn: dict[int, dict[int, int]] = defaultdict(dict)
        for finding, draw, category, stance, *parts in db.execute(
            """SELECT findings.id, draw, category, stance, aspect, group_name, date_name
            FROM findings JOIN reviews ON reviews.id = review
            ORDER BY draw, score DESC, findings.id"""
        ):
            for kind, part in self._parts(*parts):
                number = self.number(kind, part, category, stance)
                if number is not None and len(drawn[number]) < SAMPLE_SIZES[kind]:
                    drawn[number].setdefault(draw, finding)
        return {number: list(drawn[number].values()) for number in sorted(drawn)}

    def _parts(self, aspect: str, group: str, period: str) -> Iterator[tuple[str, str]]:
        yield from (("category", ""), ("aspect", aspect), ("group", group), ("period", period))
        yield from (("since", start) for start in self._changes_before.get(period, ()))


def _clarity(quote: dict[str, Any], typical: list[str]) -> tuple[bool, bool, float]:
    is_typical = any(roles and text.lower() in typical for text, roles in quote["pieces"])
    length = sum(len(text) for text, _ in quote["pieces"])
    return is_typical, 30 <= length <= 200, quote["score"]
