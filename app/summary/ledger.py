"""Keeps reviews and findings in a temporary database, so that memory does not grow with them."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.marking import located_spans
from zero_shot_absa.masking import blank_out, mask, name_blanks
from zero_shot_absa.summary.figures import NO_CATEGORY
from zero_shot_absa.summary.labels import aspect_key, label, opinion_phrase, printable, spelling

SEED = 0

_SCHEMA = """
PRAGMA journal_mode = OFF;
-- Each id that was met, with the reason why its row could not be analysed, if so.
CREATE TABLE ids (id TEXT PRIMARY KEY, left_out TEXT);
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY, rating REAL,
    group_cell TEXT, group_name TEXT, date_cell TEXT, date_name TEXT
);
-- `source` is the text's column, where there are several.
CREATE TABLE texts (id INTEGER PRIMARY KEY, source TEXT, text TEXT);
-- `draw` orders a category's reviews at random, whatever order they came in.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY, review INTEGER, text INTEGER, category TEXT, stance TEXT,
    aspect TEXT, spelling TEXT, score REAL, spans TEXT, draw INTEGER
);
CREATE TABLE opinions (finding INTEGER, words TEXT, PRIMARY KEY (finding, words)) WITHOUT ROWID;
"""


def open_ledger() -> sqlite3.Connection:
    """An empty database in a nameless file, which goes when it is closed or the process ends."""
    db = sqlite3.connect("", check_same_thread=False)
    db.executescript(_SCHEMA)
    return db


@contextmanager
def disk_errors() -> Iterator[None]:
    """Tell a full disk as the `OSError` that it is."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise OSError(
            f"The summary's temporary file failed ({error}). Point TMPDIR at a disk with room."
        ) from error


def record_review(
    db: sqlite3.Connection,
    texts: Mapping[str, str],
    findings: Sequence[Mapping[str, Any]],
    cells: tuple[str, str, float | None],
) -> None:
    """Store a review with its group, date and rating. Addresses and numbers are never stored."""
    texts = {column: printable(text) for column, text in texts.items()}
    review = db.execute(
        "INSERT INTO reviews (group_cell, date_cell, rating) VALUES (?, ?, ?)", cells
    ).lastrowid
    draw = zlib.crc32("".join(texts.values()).encode(), SEED)
    stored: dict[str, tuple[int | None, str]] = {}
    for finding in findings:
        if not finding.get("sentiment"):
            continue  # an aspect that was asked about and not mentioned
        column = finding.get("column") or next(iter(texts), "")
        text = texts.get(column, "")
        if column not in stored:
            values = label(column) if len(texts) > 1 else None, blank_out(text)
            text_id = db.execute("INSERT INTO texts VALUES (NULL, ?, ?)", values).lastrowid
            stored[column] = text_id, values[1]
        _record_finding(db, finding, review, draw, *stored[column])


def index_findings(db: sqlite3.Connection) -> None:
    """Prepare for counting. Where a model gives no categories, each aspect becomes one."""
    db.execute(
        "CREATE INDEX IF NOT EXISTS by_aspect ON findings (category, aspect, stance, review)"
    )
    filed = "SELECT 1 FROM findings WHERE category NOT IN (?, ?) LIMIT 1"
    if not db.execute(filed, (OVERALL, NO_CATEGORY)).fetchone():
        db.execute(
            """UPDATE findings SET category = commonest.spelling FROM (
                SELECT aspect, spelling, MAX(uses) FROM (
                    SELECT aspect, spelling, COUNT(*) AS uses FROM findings GROUP BY 1, 2
                ) WHERE aspect != '' GROUP BY aspect
            ) AS commonest WHERE commonest.aspect = findings.aspect AND category = ?""",
            (NO_CATEGORY,),
        )


def _record_finding(
    db: sqlite3.Connection,
    finding: Mapping[str, Any],
    review: int | None,
    draw: int,
    text_id: int | None,
    blanked: str,
) -> None:
    spans = located_spans(finding, len(blanked))
    words = [(role, name_blanks(blanked[start:end])) for start, end, role in spans]
    aspect = next((text for role, text in words if role == "aspect"), None)
    aspect = aspect or mask(finding.get("aspect") or "")
    category, stance = label(finding.get("category") or NO_CATEGORY), finding["sentiment"]
    if stance == "neutral":
        stance = "lukewarm" if finding.get("opinions") else "mentioned"
    finding_id = db.execute(
        "INSERT INTO findings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            review,
            text_id,
            category,
            stance,
            aspect_key(spelling(aspect)),
            spelling(aspect),
            finding.get("score"),
            json.dumps(spans),
            zlib.crc32(category.encode(), draw),
        ),
    ).lastrowid
    db.executemany(
        "INSERT OR IGNORE INTO opinions VALUES (?, ?)",
        [(finding_id, opinion_phrase(text, aspect)) for role, text in words if role == "opinion"],
    )
