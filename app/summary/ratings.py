"""Which complaints go with the lowest ratings."""

import sqlite3

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.summary.figures import NO_CATEGORY, RatedComplaint, Ratings
from zero_shot_absa.summary.statistics import MIN_REVIEWS, mean_margin

MAX_COMPLAINTS = 10
MIN_SHARE = 0.005  # a rarer complaint is no priority, however low its ratings


def rate_complaints(db: sqlite3.Connection, column: str, categories: set[str]) -> Ratings:
    """The complaints whose reviews most surely have a low mean rating, the lowest mean first.

    Intervals use the spread of all ratings, since five reviews may agree by chance.
    """
    reviews, mean, mean_square, lowest, highest = db.execute(
        """SELECT COUNT(rating), AVG(rating), AVG(rating * rating), MIN(rating), MAX(rating)
        FROM reviews"""
    ).fetchone()
    if not reviews:
        raise InputError(f"The rating column {column!r} holds no numbers, such as 4 or '4 stars'.")
    rows = db.execute(
        """SELECT category, COUNT(rating), AVG(rating)
        FROM (SELECT DISTINCT category, review FROM findings WHERE stance = 'negative')
        JOIN reviews ON reviews.id = review GROUP BY category HAVING COUNT(rating) >= ?""",
        (max(MIN_REVIEWS, MIN_SHARE * reviews),),
    )
    complaints: list[RatedComplaint] = []
    for category, count, its_mean in rows:
        if category in categories and category not in (OVERALL, NO_CATEGORY):
            margin = mean_margin(count, mean_square - mean**2)
            low, high = max(lowest, its_mean - margin), min(highest, its_mean + margin)
            complaints.append(
                {"category": category, "reviews": count, "mean": its_mean, "low": low, "high": high}
            )
    surest = sorted(complaints, key=lambda each: each["high"])[:MAX_COMPLAINTS]
    surest.sort(key=lambda each: each["mean"])
    return {"column": column, "reviews": reviews, "mean": mean, "complaints": surest}
