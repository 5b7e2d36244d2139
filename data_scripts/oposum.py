"""Reads OpoSum (Angelidis and Lapata 2018) and its seed words, and builds a dataset of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import TypedDict

import pyarrow as pa
from datasets import ClassLabel, Features, List, Value

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import LabelledText, make_finding
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts.dataset_folder import Sizes, as_tables, write_dataset
from zero_shot_absa.data_scripts.files import read_lines

TITLE = "OpoSum"
DOMAINS = ("bags_and_cases", "bluetooth", "boots", "keyboards", "tv", "vacuums")
NONE = "None"  # the label of a segment that is about none of the categories

_SPLITS = {"dev": "dev", "test": "tst"}
# OpoSum's own two scripts expect a review's id and its rating in opposite orders.
_REVIEW_HEADING = re.compile(r"(\w+-\d+)\s+\S+|\S+\s+(\w+-\d+)")
_LFS_POINTER = "version https://git-lfs"
_SECTIONS = {
    "Columns": """
| column | meaning |
|---|---|
| `review_id` | The product's id, a dash and the review's number. Rows are in reading order. |
| `text` | One segment, about a clause long, as OpoSum has it. |
| `labels` | One or more of the domain's nine labels; `None` means none of the other eight. |

A domain has a `train` split only if its unlabelled file was given. There, `labels` is empty.
""",
    "Credit and terms": """
Collected and labelled for Angelidis and Lapata (2018), "Summarizing Opinions: Aspect Extraction
Meets Sentiment Prediction and They Are Both Weakly Supervised". Its
[repository](https://github.com/stangelid/oposum) is under the Apache License 2.0. The segments
quote Amazon reviews.
""",
}


class Segment(TypedDict):
    """A clause of a review. `labels` holds places in the domain's `label_names`."""

    review_id: str
    text: str
    labels: list[int]


def _gold_file(domain: str, split: str) -> Path:
    if domain not in DOMAINS or split not in _SPLITS:
        raise InputError(
            f"OpoSum has the domains {', '.join(DOMAINS)} and the splits dev and test; "
            f"got {domain!r} and {split!r}."
        )
    return fetch(f"oposum/gold/{domain}-{_SPLITS[split]}.asp")


def _paragraphs(path: Path) -> Iterator[list[tuple[int, str]]]:
    """Each run of lines between blank ones, with their numbers."""
    lines = enumerate(map(str.strip, read_lines(path)), 1)
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line[1])) if filled)


def label_names(domain: str) -> list[str]:
    """A domain's nine labels in OpoSum's order. The place of `NONE` differs by domain."""
    path = _gold_file(domain, "dev")
    names = next(read_lines(path), "").strip().split("|")
    if NONE not in names:
        raise InputError(f"{path} does not begin with OpoSum's label names.")
    return names


def category_names(domain: str) -> list[str]:
    """A domain's labels other than `NONE`."""
    return [name for name in label_names(domain) if name != NONE]


def read_segments(domain: str, split: str) -> Iterator[Segment]:
    """The labelled segments of a domain's "dev" or "test" split."""
    path = _gold_file(domain, split)
    places = {str(place) for place in range(len(label_names(domain)))}
    for (_, review_id), *lines in islice(_paragraphs(path), 1, None):
        for number, line in lines:
            text, _, cell = line.rpartition("\t")
            if not text or not places.issuperset(cell.split()):
                raise InputError(f"{path}, line {number}: expected a segment, a tab and labels.")
            yield {"review_id": review_id, "text": text, "labels": list(map(int, cell.split()))}


def read_oposum(domain: str, split: str) -> list[LabelledText]:
    """The segments with one finding for each label. `NONE` becomes a `category` of None."""
    names = [None if name == NONE else name for name in label_names(domain)]
    return [
        {
            "text": segment["text"],
            "findings": [make_finding("", category=names[label]) for label in segment["labels"]],
        }
        for segment in read_segments(domain, split)
    ]


def read_unlabelled(path: Path) -> Iterator[Segment]:
    """The segments of one of OpoSum's training files, such as data/train/tv.trn.

    A review is a line with its id and rating, its sentences with EDU_BREAK between their segments,
    and a blank line.
    """
    is_empty = True
    for (number, heading), *sentences in _paragraphs(path):
        if heading.startswith(_LFS_POINTER):
            raise InputError(f"{path} is a Git LFS pointer. Get its text with `git lfs pull`.")
        if not (found := _REVIEW_HEADING.fullmatch(heading)):
            raise InputError(
                f"{path}, line {number}: in OpoSum's .trn files, a review begins with its id and "
                f"rating; got {heading[:60]!r}."
            )
        for _, sentence in sentences:
            for text in filter(None, map(str.strip, sentence.split("EDU_BREAK"))):
                is_empty = False
                yield {"review_id": found[1] or found[2], "text": text, "labels": []}
    if is_empty:
        raise InputError(f"{path} holds no reviews.")


def read_seeds(domain: str, size: int = 30) -> dict[str, dict[str, float]]:
    """Each label's seed words with their weights, `NONE` included, from the lists of 5 or 30.

    The files fill a short list by repeating it; here each word stands once.
    """
    if size not in (5, 30):
        raise InputError(f"OpoSum has lists of 5 and of 30 seed words, not of {size!r}.")
    names = label_names(domain)
    path = fetch(f"oposum/seeds/{domain}.{size}-weights.txt")
    lists = [[seed.split(":") for seed in line.split()] for line in read_lines(path)]
    try:
        return {
            name: {word: float(weight) for word, weight in seeds}
            for name, seeds in zip(names, filter(None, lists), strict=True)
        }
    except ValueError:
        raise InputError(f"{path} must hold {len(names)} lines of word:weight pairs.") from None


def by_domain(paths: Iterable[Path]) -> dict[str, Path]:
    """Files of unlabelled reviews, under the domain that each one's name begins with."""
    files: dict[str, Path] = {}
    for path in paths:
        found = re.match(f"({'|'.join(DOMAINS)})(?![a-z])", path.name.lower())
        if not found:
            raise InputError(
                f"{path} must be named for its domain, as tv.trn is: {', '.join(DOMAINS)}."
            )
        if files.setdefault(found[1], path) != path:
            raise InputError(f"{files[found[1]]} and {path} are both for {found[1]}. Give one.")
    return files


def _splits(domain: str, unlabelled: Path | None) -> dict[str, Iterator[pa.Table]]:
    labels = List(ClassLabel(names=label_names(domain)))
    features = Features(review_id=Value("string"), text=Value("string"), labels=labels)
    splits = {"train": read_unlabelled(unlabelled)} if unlabelled else {}
    splits |= {split: read_segments(domain, split) for split in _SPLITS}
    return {split: as_tables(segments, features) for split, segments in splits.items()}


def build_oposum(folder: Path, unlabelled: Iterable[Path] = ()) -> Sizes:
    """Write a config for each domain. Each `unlabelled` file becomes its domain's train split."""
    files = by_domain(unlabelled)
    return write_dataset(
        folder,
        {domain: _splits(domain, files.get(domain)) for domain in DOMAINS},
        title=TITLE,
        summary="Segments of product reviews in six domains, with human labels for their category.",
        sections=_SECTIONS,
        metadata={"language": ["en"], "task_categories": ["text-classification"]},
    )
