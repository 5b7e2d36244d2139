"""The points of each chart, ready for the page's script to draw."""

from collections.abc import Sequence
from typing import Any

from zero_shot_absa.report.evidence import Evidence
from zero_shot_absa.summary.figures import JUDGEMENTS, Category, Figures, Ratings, Segment, Tally
from zero_shot_absa.summary.rankings import leading
from zero_shot_absa.summary.statistics import fraction
from zero_shot_absa.summary.wording import counted, percent

MAX_BARS = 12

Row = dict[str, Any]


def chart_data(figures: Figures, evidence: Evidence) -> dict[str, Any]:
    """Each chart's rows, or a list of them where the reader chooses a category."""
    reviews, categories = figures["reviews"], figures["categories"]
    charts: dict[str, Any] = {
        "categories": [
            _tally_row(each, reviews, evidence, ("category", "", each["name"]))
            | {"rank": categories.index(each)}
            for each in leading(figures, MAX_BARS)
        ],
        "aspects": [_aspect_rows(each, reviews, evidence) for each in categories],
    }
    if figures["ratings"]:
        charts["ratings"] = _rating_chart(figures["ratings"], evidence)
    if figures["groups"]:
        charts["groups"] = _segment_charts("group", figures["groups"]["segments"], evidence)
    if figures["trend"]:
        charts["trend"] = _segment_charts("period", figures["trend"]["segments"], evidence)
    return charts


def _tally_row(tally: Tally, reviews: int, evidence: Evidence, key: tuple[str, str, str]) -> Row:
    row: Row = {"name": tally["name"]}
    for stance, count in zip(JUDGEMENTS, (tally["positive"], tally["negative"]), strict=True):
        row[stance] = {
            "value": count / reviews,
            "label": percent(count, reviews),
            "note": f"{counted(count, 'review')} {stance}",
            "figure": evidence.number(*key, stance),
        }
    return row


def _aspect_rows(category: Category, reviews: int, evidence: Evidence) -> list[Row]:
    return [
        _tally_row(aspect, reviews, evidence, ("aspect", aspect["key"], category["name"]))
        for aspect in category["aspects"]
        if aspect["positive"] or aspect["negative"]
    ]


def _rating_chart(ratings: Ratings, evidence: Evidence) -> dict[str, Any]:
    rows = [
        {
            "name": each["category"],
            "value": each["mean"],
            "low": each["low"],
            "high": each["high"],
            "label": f"{each['mean']:.1f}",
            "note": counted(each["reviews"], "rated review"),
            "figure": evidence.number("category", "", each["category"], "negative"),
        }
        for each in ratings["complaints"]
    ]
    return {"mean": ratings["mean"], "rows": rows}


def _segment_charts(kind: str, segments: Sequence[Segment], evidence: Evidence) -> list[list[Row]]:
    return [
        [_segment_row(kind, segment, category, evidence) for segment in segments]
        for category in segments[0]["shares"]
    ]


def _segment_row(kind: str, segment: Segment, category: str, evidence: Evidence) -> Row:
    row: Row = {key: segment.get(key) for key in ("name", "partial", "after_gap")}
    for stance, share in segment["shares"][category].items():
        interval = f"95% interval {percent(share['low'])} to {percent(share['high'])}"
        row[stance] = {
            "value": fraction(share),
            "low": share["low"],
            "high": share["high"],
            "label": percent(fraction(share)),
            "note": f"{share['count']:,} of {share['of']:,} {stance}, {interval}",
            "figure": evidence.number(kind, segment["name"], category, stance),
        }
    return row
