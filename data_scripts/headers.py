"""Finds a table's header among the titles above it and the survey labels under it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.columns import column_key, is_text_name

Cells = Sequence[object]

_TITLE_ROWS = 20
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")


def is_blank(cell: object) -> bool:
    """Whether a cell holds nothing but white space."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def count_filled(cells: Cells) -> int:
    """The number of cells that are not blank."""
    return sum(not is_blank(cell) for cell in cells)


def names_text(cells: Cells, expected: Collection[str]) -> bool:
    """Whether a row names a usual text column, or one of the `expected` columns."""
    keys = set(map(column_key, expected))
    return any(is_text_name(cell) or column_key(cell) in keys for cell in cells)


def find_header(rows: Sequence[Cells], expected: Collection[str]) -> int:
    """The header's index in a table's first rows. What stands above it is narrower or set off."""
    first = next((index for index, cells in enumerate(rows) if count_filled(cells)), 0)
    best, widest = first, 0
    for index, cells in enumerate(rows[: first + _TITLE_ROWS]):
        filled = count_filled(cells)
        if index > first and not _holds_data(cells) and not _is_survey_label(rows[best], cells):
            named, best_named = names_text(cells, expected), names_text(rows[best], expected)
            if filled > widest:
                fits = widest <= 2 and not best_named and _heads(cells, rows[index + 1 :])
                best = index if named or fits else best
            elif named and not best_named and not count_filled(rows[index - 1]):
                best = index
        widest = max(widest, filled)
    return best


def read_header(rows: Sequence[Cells], expected: Collection[str]) -> tuple[list[str], int]:
    """The names of the columns from `rows[0]` on, and how many rows the header takes."""
    header, second, third = [*rows[:3], (), ()][:3]
    if (_holds_data(header) or _is_sentence(header)) and not names_text(header, expected):
        shown = ", ".join(str(cell)[:30] for cell in header[:4])
        raise InputError(
            f"The first row ({shown}) looks like data. Add a row of column names above it, "
            "or, if it is one, name the text's column with --text-column."
        )
    names = ["" if cell is None else str(cell).strip() for cell in header]
    if _is_survey_label(header, second):
        return _join_labels(names, second), 2
    if _is_import_ids(third):
        return names, 3
    # Qualtrics repeats "StartDate" as "Start Date", and words each question there.
    echoes = sum(
        bool(a) and column_key(a) == column_key(b) for a, b in zip(names, second, strict=False)
    )
    return names, 2 if echoes >= 2 or _is_import_ids(second) else 1


def unique_names(names: Iterable[str]) -> list[str]:
    """Names for columns that have none ("column 3") or share one ("Comment 2")."""
    names = [name or f"column {number}" for number, name in enumerate(names, 1)]
    taken, seen = set(names), Counter[str]()
    unique = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} {seen[name]}" in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return unique


def _holds_data(cells: Cells) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(str(cell).strip()) for cell in cells)


def _is_sentence(cells: Cells) -> bool:
    """Whether a row is one statement, whole or cut at its commas, and so no question or name."""
    line = ",".join(map(str, cells)).strip()
    cut = line[:1].isupper() and all(str(cell).lstrip()[:1].islower() for cell in cells[1:])
    worded = all(len(str(cell).split()) >= (3 if len(cells) == 1 else 2) for cell in cells)
    return (cut or len(cells) == 1) and worded and "?" not in line and not line.endswith(":")


def _heads(cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether unknown names head the rows below, and are not a sentence cut at its commas."""
    lengths = Counter(len(row) for row in below if count_filled(row))
    return 2 * lengths[len(cells)] > lengths.total() and not any(
        str(cell).startswith(" ") for cell in cells
    )


def _is_import_ids(cells: Cells) -> bool:
    return any(str(cell).startswith('{"ImportId"') for cell in cells)


def _is_survey_label(header: Cells, cells: Cells) -> bool:
    """Whether `cells` is SurveyMonkey's second header row."""
    if "Open-Ended Response" in cells:
        return True
    return (
        bool(count_filled(cells)) and column_key(header[0]) == "respondentid" and is_blank(cells[0])
    )


def _join_labels(names: Sequence[str], labels: Cells) -> list[str]:
    """A question stands over the first of its columns, and each option under it."""
    joined, question = [], ""
    for name, label in zip_longest(names, labels):
        question = name or question
        plain = is_blank(label) or label in ("Response", "Open-Ended Response")
        joined.append((name or "") if plain else f"{question} - {label}")
    return joined
