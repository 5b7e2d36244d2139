"""Counts within groups or periods, and the differences between them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from zero_shot_absa.summary.figures import JUDGEMENTS, Difference, Segment
from zero_shot_absa.summary.statistics import MIN_REVIEWS, share

MAX_DIFFERENCES = 8
MAX_COMPARED = 10
MIN_LEADING = 4

# Reviews counted by category and sentiment, and their number in all.
Pool = tuple[Counter[tuple[str, str]], int]


class Segments:
    """The reviews, split by a name that `name_of` gives to each cell. None leaves a review out."""

    def __init__(
        self, db: sqlite3.Connection, dimension: str, name_of: Callable[[str], str | None]
    ) -> None:
        db.create_function("name_of", 1, name_of)
        db.execute(f"UPDATE reviews SET {dimension}_name = name_of({dimension}_cell)")
        self._sizes: dict[str, int] = {}
        self._ratings: dict[str, float | None] = {}
        for name, size, rating in db.execute(
            f"SELECT {dimension}_name, COUNT(*), AVG(rating) FROM reviews GROUP BY 1"
        ):
            self._sizes[name], self._ratings[name] = size, rating
        self.names = list(self._sizes)
        self._counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for name, category, stance, count in db.execute(
            f"""SELECT {dimension}_name, category, stance, COUNT(DISTINCT review)
            FROM findings JOIN reviews ON reviews.id = review
            WHERE stance IN ('positive', 'negative') GROUP BY 1, 2, 3"""
        ):
            self._counts[name][category, stance] = count

    def pooled(self, names: Sequence[str]) -> Pool:
        """These segments as one."""
        counts: Counter[tuple[str, str]] = Counter()
        for name in names:
            counts.update(self._counts[name])
        return counts, sum(self._sizes[name] for name in names)

    def describe(self, name: str, categories: Sequence[str]) -> Segment:
        """One segment's shares in these categories."""
        size, counts = self._sizes[name], self._counts[name]
        shares = {
            category: {stance: share(counts[category, stance], size) for stance in JUDGEMENTS}
            for category in categories
        }
        return {"name": name, "reviews": size, "rating": self._ratings[name], "shares": shares}


def candidates(
    segment: str,
    measures: Iterable[tuple[str, str]],
    here: Pool,
    there: Pool,
) -> list[Difference]:
    """The measures on which two sets of reviews can be compared."""
    (counts, size), (other_counts, other_size) = here, there
    if min(size, other_size) < MIN_REVIEWS:
        return []
    return [
        {
            "segment": segment,
            "category": measure[0],
            "sentiment": measure[1],
            "share": share(counts[measure], size),
            "baseline": share(other_counts[measure], other_size),
        }
        for measure in measures
        if counts[measure] + other_counts[measure] >= MIN_REVIEWS
    ]


def compared_categories(differences: Sequence[Difference], ranked: Sequence[str]) -> list[str]:
    """The categories that the differences are about, made up with the first of `ranked`."""
    chosen = dict.fromkeys([*ranked[:MIN_LEADING], *(each["category"] for each in differences)])
    return list(dict.fromkeys([*chosen, *ranked]))[: max(MAX_COMPARED, len(chosen))]
