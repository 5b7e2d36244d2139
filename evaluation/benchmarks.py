"""The suites: which texts each one scores, on which tasks, and which findings count there."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from zero_shot_absa.core.records import OVERALL, Finding, LabelledText
from zero_shot_absa.data_scripts import dmaste, oposum
from zero_shot_absa.data_scripts.corn_benchmarks import read_corn_ae, read_corn_e2e
from zero_shot_absa.data_scripts.labelled import MIXED, read_labelled
from zero_shot_absa.data_scripts.mams import read_mams
from zero_shot_absa.data_scripts.semeval import read_restaurant_categories, read_semeval
from zero_shot_absa.evaluation.perturbations import glue_stops, lower_case
from zero_shot_absa.evaluation.scoring import CONFLICT
from zero_shot_absa.evaluation.tasks import (
    AE,
    ASC,
    CALIBRATION,
    CATEGORY,
    CORN_AE,
    CORN_E2E,
    E2E,
    TOPICS,
    TRIPLETS,
    Task,
)

_ENTITIES = {"restaurants": "Restaurant", "laptops": "Laptop"}
_SEED = "0"


def _any_finding(finding: Finding) -> bool:
    return True


def _not_overall(finding: Finding) -> bool:
    """SemEval-2014 and MAMS do not mark the reviewed thing as a whole."""
    return finding["category"] != OVERALL


def _judged(finding: Finding) -> bool:
    """DMASTE does not mark bare mentions."""
    return finding["sentiment"] != "neutral" or bool(finding["opinions"])


def _in_categories(names: Sequence[str], finding: Finding) -> bool:
    """`overall` and None are not among the categories asked for."""
    return finding["category"] in names


@dataclass(frozen=True)
class Part:
    """One task on one set of texts. Only findings that pass `counts` are scored."""

    domain: str
    task: Task
    texts: Sequence[LabelledText]
    entity: str = "Product"
    counts: Callable[[Finding], bool] = _any_finding
    categories: tuple[str, ...] = ()


def sample(texts: Sequence[LabelledText], limit: int | None) -> list[LabelledText]:
    """The `limit` texts whose letters have the lowest seeded hash.

    Two files that hold the same sentences, however ordered or spaced, thus give the same sample.
    """

    def rank(labelled: LabelledText) -> bytes:
        letters = "".join(filter(str.isalnum, labelled["text"]))
        return hashlib.sha256(f"{_SEED}{letters}".encode()).digest()

    return list(texts) if limit is None else sorted(texts, key=rank)[:limit]


def _is_asked(label: Finding) -> bool:
    return label["aspect"] is not None and label["sentiment"] != CONFLICT


def _asc_part(domain: str, texts: Sequence[LabelledText], limit: int | None) -> Part:
    asked: list[LabelledText] = [
        {"text": text["text"], "findings": findings}
        for text in texts
        if (findings := list(filter(_is_asked, text["findings"])))
    ]
    return Part(domain, ASC, sample(asked, limit), _ENTITIES.get(domain, "Product"))


def _aspect_term_parts(
    domain: str, texts: Sequence[LabelledText], limit: int | None
) -> Iterator[Part]:
    for task in (AE, E2E):
        yield Part(domain, task, sample(texts, limit), _ENTITIES[domain], _not_overall)
    yield _asc_part(domain, texts, limit)


def _read_2014(domain: str, split: str) -> list[LabelledText]:
    return read_semeval(2014, domain, "train" if split == "dev" else split)


def _semeval2014(split: str, limit: int | None) -> Iterator[Part]:
    for domain in _ENTITIES:
        yield from _aspect_term_parts(domain, _read_2014(domain, split), limit)


def _mams(split: str, limit: int | None) -> Iterator[Part]:
    return _aspect_term_parts("restaurants", read_mams("val" if split == "dev" else split), limit)


def _triplet_parts(groups: dict[str, list[LabelledText]]) -> Iterator[Part]:
    for name, texts in groups.items():
        for task in (E2E, TRIPLETS):
            yield Part(name, task, texts, counts=_judged)


def _read_reviews(split: str, limit: int | None) -> dict[str, list[LabelledText]]:
    """DMASTE by domain, and pooled as "all"."""
    domains = {name: sample(dmaste.read_dmaste(name, split), limit) for name in dmaste.DOMAINS}
    return domains | {"all": [text for texts in domains.values() for text in texts]}


def _dmaste(split: str, limit: int | None) -> Iterator[Part]:
    return _triplet_parts(_read_reviews(split, limit))


def _robustness(split: str, limit: int | None) -> Iterator[Part]:
    texts = _read_reviews(split, limit)["all"]
    return _triplet_parts(
        {
            "as is": texts,
            "glued stops": [glue_stops(text) for text in texts],
            "lower case": [lower_case(text) for text in texts],
        }
    )


def _corn(split: str, limit: int | None) -> Iterator[Part]:
    for domain, entity in _ENTITIES.items():
        yield _asc_part(domain, _read_2014(domain, split), limit)
        # The restaurants for AE are SemEval-2016's, which does mark "this place".
        counts = _any_finding if domain == "restaurants" else _not_overall
        yield Part(domain, CORN_AE, sample(read_corn_ae(domain, split), limit), entity, counts)
        texts = sample(read_corn_e2e(domain, split), limit)
        yield Part(domain, CORN_E2E, texts, entity, _not_overall)


def _oposum(split: str, limit: int | None) -> Iterator[Part]:
    for domain in oposum.DOMAINS:
        names = tuple(oposum.category_names(domain))
        texts = sample(oposum.read_oposum(domain, split), limit)
        yield Part(domain, CATEGORY, texts, counts=partial(_in_categories, names), categories=names)


def _categories(split: str, limit: int | None) -> Iterator[Part]:
    """SemEval-2014's restaurant categories, less "anecdotes/miscellaneous", which names none."""
    names = ("food", "service", "price", "ambience")
    counts = partial(_in_categories, names)
    texts = sample(read_restaurant_categories("train" if split == "dev" else split), limit)
    for text in texts:
        text["findings"] = list(filter(counts, text["findings"]))
    yield Part("restaurants", TOPICS, texts, "Restaurant", counts, names)


def file_parts(path: str, limit: int | None) -> Iterator[Part]:
    """A user's labelled file. A `mixed` aspect counts neither way, as SemEval's `conflict`."""
    texts = sample(read_labelled(path), limit)
    labels = [finding for text in texts for finding in text["findings"]]
    for finding in labels:
        finding["sentiment"] = CONFLICT if finding["sentiment"] == MIXED else finding["sentiment"]
    has_opinions = any(finding["opinions"] for finding in labels)
    for task in (AE, E2E, *[TRIPLETS] * has_opinions, CALIBRATION):
        yield Part(Path(path).name, task, texts)
    if (given := _asc_part(Path(path).name, texts, None)).texts:
        yield given


SUITES: dict[str, Callable[[str, int | None], Iterator[Part]]] = {
    "semeval2014": _semeval2014,
    "mams": _mams,
    "dmaste": _dmaste,
    "robustness": _robustness,
    "corn": _corn,
    "oposum": _oposum,
    "categories": _categories,
}
# The suites of one task whose figure is the plain mean of their domains.
AVERAGED = {"oposum"}
