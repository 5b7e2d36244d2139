"""Runs benchmark suites through the public pipeline, and lays out the results."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any, TypedDict

from tqdm.auto import tqdm

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Finding, Span, aspect_span
from zero_shot_absa.evaluation.benchmarks import AVERAGED, SUITES, Part, file_parts
from zero_shot_absa.evaluation.floors import Predictions
from zero_shot_absa.evaluation.tasks import TOPICS

FILE = "file"  # the suite of a user's own labels

# The entity and categories, the text, and the aspects given with it (none for extraction).
_Request = tuple[tuple[str, ...], str, tuple[Span, ...]]
_Answers = dict[_Request, list[Finding]]
_Pipeline = Callable[..., Any]


class Floor(TypedDict):
    """The best score of a trivial system, and which one that is."""

    score: float
    system: str


class Row(TypedDict):
    """One task on one domain. Scores are fractions.

    `seconds` is the pipeline's wall time on the `new_texts` that no earlier row had sent to it.
    """

    suite: str
    split: str
    domain: str
    task: str
    limit: int | None
    texts: int
    new_texts: int
    seconds: float
    scores: dict[str, float]
    floors: dict[str, Floor]


def run_suite(
    pipe: _Pipeline, name: str, *, split: str = "test", limit: int | None = None
) -> list[Row]:
    """Score `pipe` on one of `SUITES`; with `limit`, on a fixed sample from each domain."""
    return run_suites(pipe, [name], split=split, limit=limit)


def run_suites(
    pipe: _Pipeline,
    names: Iterable[str],
    *,
    files: Iterable[str] = (),
    split: str = "test",
    limit: int | None = None,
) -> list[Row]:
    """`run_suite` for several suites and labelled `files`. Each distinct text is read once."""
    names = list(dict.fromkeys(names))
    _check(names, split, limit)
    # All files are read first, so that a missing one does not end a run of hours.
    parts = [(name, part) for name in names for part in SUITES[name](split, limit)]
    parts += [(FILE, part) for file in files for part in file_parts(file, limit)]
    answers: _Answers = {}
    rows: list[Row] = []
    for name, part in parts:
        known, started = len(answers), time.perf_counter()
        predicted = _predict(pipe, part, answers)
        rows.append(
            {
                "suite": name,
                "split": "all" if name == FILE else split,
                "domain": part.domain,
                "task": part.task.name,
                "limit": limit,
                "texts": len(part.texts),
                "new_texts": len(answers) - known,
                "seconds": round(time.perf_counter() - started, 3),
                "scores": part.task.score(predicted, part.texts),
                "floors": _floors(part),
            }
        )
    return [row for name in (*names, FILE) for row in _suite_rows(name, rows)]


def _suite_rows(name: str, rows: list[Row]) -> list[Row]:
    own = [row for row in rows if row["suite"] == name]
    return [*own, _mean_row(own)] if name in AVERAGED else own


def _mean_row(rows: list[Row]) -> Row:
    """Each domain counts the same, whatever its size."""
    first = rows[0]
    return {
        **first,
        "domain": "mean",
        "texts": sum(row["texts"] for row in rows),
        "new_texts": 0,
        "seconds": 0.0,
        "scores": {name: fmean(row["scores"][name] for row in rows) for name in first["scores"]},
        "floors": {
            name: {**floor, "score": fmean(row["floors"][name]["score"] for row in rows)}
            for name, floor in first["floors"].items()
        },
    }


def _check(names: list[str], split: str, limit: int | None) -> None:
    for name in names:
        if name not in SUITES:
            raise InputError(f"There is no suite {name!r}. Choose from {', '.join(SUITES)}.")
    if split not in ("test", "dev"):
        raise InputError(f"The split must be test or dev, not {split!r}.")
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")


def _predict(pipe: _Pipeline, part: Part, answers: _Answers) -> Predictions:
    """The findings for each text; for given aspects, one for each label, in the labels' order."""
    requests: list[_Request] = []
    for text in part.texts:
        given = text["findings"] if part.task.given_aspects else []
        spans = tuple(filter(None, map(aspect_span, given)))
        requests.append(((part.entity, *part.categories), text["text"], spans))
    if new := [request for request in dict.fromkeys(requests) if request not in answers]:
        inputs = (
            {"text": text, "aspects": sorted(set(spans))} if spans else text
            for _, text, spans in new
        )
        options = {"categories": list(part.categories)} if part.categories else {}
        results = pipe(inputs, entity=part.entity, **options)
        label = f"{part.domain} {part.task.name}"
        progress = tqdm(results, label, total=len(new), unit="text", leave=False, disable=None)
        answers.update(zip(new, progress, strict=True))
    if part.task.given_aspects:
        return [_in_order(answers[request], request[2]) for request in requests]
    return [list(filter(part.counts, answers[request])) for request in requests]


def _in_order(findings: list[Finding], spans: Sequence[Span]) -> list[Finding]:
    by_span = {aspect_span(finding): finding for finding in findings}
    return [by_span[span] for span in spans]


def _floors(part: Part) -> dict[str, Floor]:
    floors: dict[str, Floor] = {}
    for system, predicted in part.task.floors(part.texts).items():
        for metric, score in part.task.score(predicted, part.texts).items():
            if metric not in floors or score > floors[metric]["score"]:
                floors[metric] = {"score": score, "system": system}
    return floors


def format_table(rows: Sequence[Row]) -> str:
    """The rows in percent, a line a metric. Exact-span precision and recall are left out."""
    lines = [
        ["suite", "split", "domain", "task", "texts", "metric", "score", "floor", "floor from"]
    ]
    for row in rows:
        part = [row["suite"], row["split"], row["domain"], row["task"], str(row["texts"])]
        for metric, score in row["scores"].items():
            if metric not in ("precision", "recall"):
                spans = metric == "f1" and row["task"] != TOPICS.name
                name = "exact-span F1" if spans else metric.replace("_", " ")
                name = name.replace("f1", "F1").replace("none", "None")
                floor = row["floors"].get(metric)
                beside = [f"{100 * floor['score']:5.1f}", floor["system"]] if floor else ["", ""]
                lines.append([*part, name, f"{100 * score:5.1f}", *beside])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = ["  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines]
    limits = sorted({row["limit"] for row in rows if row["limit"]})
    notes = [f"\nScored on a fixed sample of at most {limit} texts a domain." for limit in limits]
    return "\n".join(table + notes)
