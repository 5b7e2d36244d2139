"""The pipeline's findings as a DataFrame or a summary, from the reviews as Python holds them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import Any

import pandas as pd

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.columns import (
    choose_text_column,
    column_names,
    find_column,
    list_names,
)
from zero_shot_absa.data_scripts.reviews import SAMPLE_ROWS
from zero_shot_absa.results import TABLE_COLUMNS, AnalysedRow, findings_rows
from zero_shot_absa.summary import Summary

# Texts, or a table of them: a pandas DataFrame, a `datasets.Dataset` or a list of dicts.
Reviews = Iterable[str] | Iterable[Mapping[str, Any]]
Findings = Iterable[Iterable[Mapping[str, Any]]]


def to_dataframe(
    findings: Findings, reviews: Reviews, *, text_column: str | None = None
) -> pd.DataFrame:
    """One row a finding, with its review's columns, as in the tables of `absa analyze`.

    `row` counts the reviews from 1. A review with no finding keeps one row.
    """
    records = list(findings_rows(_analysed_rows(findings, reviews, text_column)))
    frame = pd.DataFrame(records, columns=None if records else list(TABLE_COLUMNS))
    kinds = {int: "Int64", float: "float64", str: "string"}
    frame = frame.astype({name: kinds[kind] for name, kind in TABLE_COLUMNS.items()})
    return frame.drop(columns=["column", "error", "skipped"])


def summarize(
    findings: Findings,
    reviews: Reviews,
    *,
    text_column: str | None = None,
    group_by: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    id_column: str | None = None,
    date_order: str | None = None,
) -> Summary:
    """The summary that `absa analyze` prints, from the pipeline's `findings` for `reviews`.

    `reviews` is the list of texts, or a table (DataFrame, Dataset or list of dicts) that holds
    them with the columns that the other arguments name.
    """
    summary = Summary(group_by, date_column, rating_column, id_column, date_order)
    for row in _analysed_rows(findings, reviews, text_column):
        summary.add(row)
    return summary


def _analysed_rows(
    findings: Findings, reviews: Reviews, text_column: str | None
) -> Iterator[AnalysedRow]:
    """Each review with its findings. A blank one is marked as skipped."""
    records = _records(reviews)
    sample = list(islice(records, SAMPLE_ROWS))
    column = _text_column(sample, text_column) if sample else ""
    for position, (found, record) in enumerate(zip_longest(findings, chain(sample, records))):
        if isinstance(found, Mapping):
            raise InputError("Expected a list of findings for each review. Pass [findings].")
        if found is None or record is None:
            missing = "review" if record is None else "list of findings"
            raise InputError(f"Findings and reviews must pair up: no {missing} at {position}.")
        text = cell if isinstance(cell := record.get(column), str) else ""
        own = [dict(finding) for finding in found]
        yield AnalysedRow(record, {column: text}, own, skipped=None if text.strip() else "blank")


def _records(reviews: Reviews) -> Iterator[dict[str, Any]]:
    if isinstance(reviews, str | Mapping):
        raise InputError("Expected a list of texts or a table with a row for each review.")
    if isinstance(reviews, pd.DataFrame):
        reviews = reviews.astype(object).where(reviews.notna(), None).to_dict("records")
    for review in reviews:
        if isinstance(review, Mapping):
            yield {str(name): cell for name, cell in review.items()}
        else:
            yield {"text": review}


def _text_column(sample: list[dict[str, Any]], wanted: str | None) -> str:
    if wanted is not None:
        return find_column(column_names(sample), wanted)
    try:
        return choose_text_column(sample)
    except InputError:
        names = list_names(column_names(sample))
        raise InputError(f"Say with text_column= which of {names} holds the reviews.") from None
