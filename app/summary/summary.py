"""Takes analysed reviews one at a time and works out the figures."""

import re
import weakref
from collections import Counter
from collections.abc import Iterable, Mapping

from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.data_scripts.columns import column_key, find_column
from zero_shot_absa.results import AnalysedRow
from zero_shot_absa.summary import ledger
from zero_shot_absa.summary.figures import NO_CATEGORY, Figures
from zero_shot_absa.summary.groups import compare_groups
from zero_shot_absa.summary.labels import label, plain_cell, read_rating
from zero_shot_absa.summary.plain_text import format_summary
from zero_shot_absa.summary.rankings import count_verdicts, rank_categories, top
from zero_shot_absa.summary.ratings import rate_complaints
from zero_shot_absa.summary.trend import follow_trend

BROKEN = "with an error"
REPEATED = "with a repeated id"

_TIME_OF_DAY = re.compile(r"(?<![\d:+-])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")


class Summary:
    """The figures of the rows added so far. Print it, or read `figures`."""

    def __init__(
        self,
        group_by: str | None = None,
        date_column: str | None = None,
        rating_column: str | None = None,
        id_column: str | None = None,
        date_order: str | None = None,
    ) -> None:
        self.group_by, self.date_column, self.rating_column = group_by, date_column, rating_column
        self.id_column, self.date_order = id_column, date_order
        self.db = ledger.open_ledger()
        weakref.finalize(self, self.db.close)
        self._asked = [name for name in (group_by, date_column, rating_column, id_column) if name]
        self._columns_met: dict[str, None] = {}
        self._left_out: Counter[str] = Counter()
        self._figures: Figures | None = None

    def check_columns(self, columns: Iterable[str]) -> None:
        """Raise `InputError` if a column that was asked for is not among `columns`."""
        names = list(columns)
        for wanted in self._asked:
            find_column(names, wanted)

    def add(self, row: AnalysedRow) -> None:
        """Count one row, or the reason why it could not be analysed."""
        self._figures = None
        self._columns_met.update(dict.fromkeys(row.columns))
        left_out = BROKEN if row.error else row.skipped and label(row.skipped)
        with ledger.disk_errors():
            if not self._is_new(_cell(row.columns, self.id_column), left_out):
                self._left_out[REPEATED] += 1
            elif left_out:
                self._left_out[left_out] += 1
            else:
                # With one time of day for all, there are only as many dates to parse as days.
                day = _TIME_OF_DAY.sub("12:00", _cell(row.columns, self.date_column), count=1)
                rating = read_rating(_cell(row.columns, self.rating_column))
                group = _cell(row.columns, self.group_by)
                ledger.record_review(self.db, row.texts, row.findings, (group, day, rating))

    @property
    def figures(self) -> Figures:
        """Every figure, as JSON-ready dicts and lists."""
        if self._figures is None:
            with ledger.disk_errors():
                self._figures = self._work_out()
        return self._figures

    def __repr__(self) -> str:
        return format_summary(self.figures)

    def _is_new(self, review_id: str, left_out: str | None) -> bool:
        """A copy that could be analysed takes the place of an earlier one that could not."""
        if not review_id:
            return True
        met = self.db.execute("SELECT left_out FROM ids WHERE id = ?", (review_id,)).fetchone()
        if met and (left_out or not met[0]):
            return False
        if met:
            self._left_out.update({met[0]: -1, REPEATED: 1})
        self.db.execute("REPLACE INTO ids VALUES (?, ?)", (review_id, left_out))
        return True

    def _work_out(self) -> Figures:
        db = self.db
        (reviews,) = db.execute("SELECT COUNT(*) FROM reviews").fetchone()
        if reviews:
            self._check_columns_met()
        ledger.index_findings(db)
        overall, categories = rank_categories(db)
        complaints, praise = top(categories, "negative"), top(categories, "positive")
        names = (each["name"] for each in categories if each["name"] != NO_CATEGORY)
        ranked = list(dict.fromkeys([OVERALL, *complaints, *names]))
        figures: Figures = {
            "reviews": reviews,
            "left_out": dict((+self._left_out).most_common()),
            "overall": overall,
            "no_verdict": reviews - count_verdicts(db),
            "categories": categories,
            "complaints": complaints,
            "praise": praise,
            "ratings": None,
            "groups": None,
            "trend": None,
        }
        if reviews and self.rating_column:
            figures["ratings"] = rate_complaints(db, self.rating_column, set(ranked))
        if reviews and self.group_by:
            figures["groups"] = compare_groups(db, self.group_by, ranked)
        if reviews and self.date_column:
            figures["trend"] = follow_trend(db, self.date_column, self.date_order, ranked)
        return figures

    def _check_columns_met(self) -> None:
        # Two exports may spell one column in two ways, which is no ambiguity.
        self.check_columns({column_key(name): name for name in self._columns_met}.values())


def _cell(columns: Mapping[str, object], wanted: str | None) -> str:
    """The cell of that column, which a row of JSON may lack."""
    if wanted is None:
        return ""
    if wanted not in columns and column_key(wanted) in map(column_key, columns):
        wanted = find_column(columns, wanted)
    return plain_cell(columns.get(wanted))
