"""The phrases that teach the tagger the space of category names, and their frozen vectors."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer

from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.modeling.tagger.heads import masked_mean
from zero_shot_absa.pipelines.batching import batches_by_length
from zero_shot_absa.pipelines.loading import loading
from zero_shot_absa.training.tagger.examples import Example

NAME_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NAME_ENCODER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
NAMES_A_STEP = 20
JOINS = ("{} {}", "{} and {}", "{} / {}", "{} & {}", "{}, {} and {}", "the {}, {} or {} of the {}")


class NameSpace:
    """Category names, aspects, opinions and made-up descriptions, embedded by a frozen encoder."""

    def __init__(self, examples: Sequence[Example], rng: random.Random) -> None:
        labels = [(example, label) for example in examples for label in example.labels]
        built_in = built_in_categories()
        topics = sorted({label.category for _, label in labels if label.category})
        terms = sorted({e.phrase(span) for e, label in labels for span in label.anchors})
        names = sorted({*topics, *built_in})
        joined = [rng.choice(JOINS).format(*rng.choices(names, k=4)) for _ in terms[::5]]
        self.rows = {phrase: row for row, phrase in enumerate(sorted({*names, *terms, *joined}))}
        self.vectors = _embed(list(self.rows))
        # Users mostly give short names, so those come up more often.
        lessons = names * 6 + joined + [term for term in terms if term.count(" ") < 4]
        rng.shuffle(lessons)
        self.lessons = batches_by_length(lessons, NAMES_A_STEP, lambda name: len(name) // 8)

    def __getitem__(self, phrases: Sequence[str | None]) -> Tensor:
        """`(phrases, size)` unit vectors, with zeros for None."""
        return self.vectors[[self.rows.get(phrase or "", -1) for phrase in phrases]]


@torch.no_grad()
def _embed(phrases: list[str]) -> Tensor:
    """A vector for each phrase, then one of zeros."""
    with loading(NAME_ENCODER):
        tokenizer = AutoTokenizer.from_pretrained(NAME_ENCODER, revision=NAME_ENCODER_REVISION)
        encoder = AutoModel.from_pretrained(NAME_ENCODER, revision=NAME_ENCODER_REVISION)
    vectors = torch.zeros(len(phrases) + 1, encoder.config.hidden_size)
    ids = tokenizer(phrases, truncation=True)["input_ids"]
    for rows in batches_by_length(range(len(phrases)), 128, lambda row: len(ids[row])):
        batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
        hidden = encoder(**batch).last_hidden_state
        vectors[rows] = F.normalize(masked_mean(hidden, batch["attention_mask"]), dim=-1)
    return vectors
