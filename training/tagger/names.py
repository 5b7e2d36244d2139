"""The phrases that teach the tagger the space of category names, and their frozen vectors."""

import random
from collections.abc import Sequence

import numpy as np

from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.pipelines.batching import batches_by_length
from zero_shot_absa.training.phrases import embed_phrases
from zero_shot_absa.training.tagger.examples import Example

NAMES_A_STEP = 20
JOINS = ("{} {}", "{} and {}", "{} / {}", "{} & {}", "{}, {} and {}", "the {}, {} or {} of the {}")


class NameSpace:
    """Category names, aspects, opinions and made-up descriptions, embedded by a frozen encoder."""

    def __init__(self, examples: Sequence[Example], rng: random.Random) -> None:
        labels = [(example, label) for example in examples for label in example.labels]
        built_in = built_in_categories()
        topics = sorted({label.category for _, label in labels if isinstance(label.category, str)})
        terms = sorted({e.phrase(span) for e, label in labels for span in label.anchors})
        names = sorted({*topics, *built_in})
        joined = [rng.choice(JOINS).format(*rng.choices(names, k=4)) for _ in terms[::5]]
        self.rows = {phrase: row for row, phrase in enumerate(sorted({*names, *terms, *joined}))}
        self.vectors = embed_phrases(list(self.rows)).numpy()
        self.size: int = self.vectors.shape[1]
        # Users mostly give short names, so those come up more often.
        lessons = names * 6 + joined + [term for term in terms if term.count(" ") < 4]
        rng.shuffle(lessons)
        self.lessons = batches_by_length(lessons, NAMES_A_STEP, lambda name: len(name) // 8)

    def __getitem__(self, phrases: Sequence[str | None]) -> np.ndarray:
        """`(phrases, size)` unit vectors, with zeros for None and for a phrase not seen."""
        return self.vectors[[self.rows.get(phrase or "", -1) for phrase in phrases]]
