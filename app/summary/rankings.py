"""Ranks categories and their aspects by the reviews that judge them."""

import sqlite3
from collections.abc import Iterable

from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.summary.figures import IMPLIED, NO_CATEGORY, Aspect, Category, Figures, Tally

MAX_CATEGORIES = 160
MAX_ASPECTS = 12
MAX_WORDS = 6
MAX_TOP = 5
MIN_WORD_SHARE = 0.25

_COUNTS = ", ".join(
    f"COUNT(DISTINCT CASE stance WHEN '{stance}' THEN review END) AS {stance}"
    for stance in ("positive", "negative", "lukewarm", "mentioned")
)
_MOST_JUDGED = "positive + negative DESC, lukewarm + mentioned DESC"


def rank_categories(db: sqlite3.Connection) -> tuple[Category, list[Category]]:
    """The headline, and the other categories from the most judged down."""
    names = db.execute(
        f"""SELECT category FROM (
            SELECT category, {_COUNTS} FROM findings WHERE category != ? GROUP BY category
        ) ORDER BY {_MOST_JUDGED}, category LIMIT ?""",
        (OVERALL, MAX_CATEGORIES),
    ).fetchall()
    ranked = sorted((name for (name,) in names), key=lambda name: name == NO_CATEGORY)
    return _category(db, OVERALL), [_category(db, name) for name in ranked]


def count_verdicts(db: sqlite3.Connection) -> int:
    """The number of reviews that praise or blame the thing as a whole."""
    return db.execute(
        """SELECT COUNT(DISTINCT review) FROM findings
        WHERE category = ? AND stance IN ('positive', 'negative')""",
        (OVERALL,),
    ).fetchone()[0]


def top(categories: Iterable[Category], sentiment: str) -> list[str]:
    """The categories that most reviews praise, or complain about."""
    counts = {
        each["name"]: each["positive"] if sentiment == "positive" else each["negative"]
        for each in categories
        if each["name"] != NO_CATEGORY
    }
    return sorted(filter(counts.get, counts), key=lambda name: -counts[name])[:MAX_TOP]


def leading(figures: Figures, count: int) -> list[Category]:
    """The `count` most judged categories, and any top complaint or praise beyond them."""
    tops = {*figures["complaints"], *figures["praise"]}
    return [
        each
        for rank, each in enumerate(figures["categories"])
        if (rank < count or each["name"] in tops) and (each["positive"] or each["negative"])
    ]


def _category(db: sqlite3.Connection, name: str) -> Category:
    keys = db.execute(
        f"""SELECT aspect FROM (
            SELECT aspect, {_COUNTS} FROM findings WHERE category = ? GROUP BY aspect
        ) ORDER BY {_MOST_JUDGED}, aspect LIMIT ?""",
        (name, MAX_ASPECTS),
    ).fetchall()
    aspects = [_aspect(db, name, key) for (key,) in keys]
    return {**_tally(db, name, "category = ?", (name,)), "aspects": aspects}


def _aspect(db: sqlite3.Connection, category: str, key: str) -> Aspect:
    where = "category = ? AND aspect = ?"
    (name,) = db.execute(
        f"""SELECT spelling FROM findings WHERE {where}
        GROUP BY spelling ORDER BY COUNT(*) DESC, LENGTH(spelling), spelling LIMIT 1""",
        (category, key),
    ).fetchone()
    return {**_tally(db, name or IMPLIED, where, (category, key)), "key": key}


def _tally(db: sqlite3.Connection, name: str, where: str, values: tuple[str, ...]) -> Tally:
    counts = db.execute(f"SELECT {_COUNTS} FROM findings WHERE {where}", values).fetchone()
    positive, negative, lukewarm, mentioned = counts
    return {
        "name": name,
        "positive": positive,
        "negative": negative,
        "lukewarm": lukewarm,
        "mentioned": mentioned,
        "words": {
            stance: _typical_words(db, where, values, stance) for stance in ("positive", "negative")
        },
    }


def _typical_words(
    db: sqlite3.Connection, where: str, values: tuple[str, ...], stance: str
) -> list[str]:
    """The commonest opinions, less those that belong to the other side, as "good" among blame."""
    rows = db.execute(
        f"""SELECT words FROM (
            SELECT words, {_COUNTS}, MAX(CASE stance WHEN '{stance}' THEN score END) AS best
            FROM findings JOIN opinions ON opinions.finding = findings.id
            WHERE {where} AND words != '' GROUP BY words
        ) WHERE {stance} > {MIN_WORD_SHARE} * (positive + negative)
        ORDER BY {stance} DESC, best DESC, words LIMIT ?""",
        (*values, MAX_WORDS),
    )
    return [words for (words,) in rows]
