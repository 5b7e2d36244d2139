"""The tagger's data, validation and finished folder."""

import random
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from pydantic import Field, PositiveInt
from torch import nn

from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import LabelledText
from zero_shot_absa.data_scripts.labelled import read_labelled
from zero_shot_absa.evaluation.scoring import aspect_sentiment_set, findings_f1, triplet_set
from zero_shot_absa.modeling.checkpoint import save_half
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.loss import TaggerBatch, TaggerLoss
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.pieces import WordTokenizer
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.tagging import TaggerReader
from zero_shot_absa.training.backbone import choose_weights, load_backbone
from zero_shot_absa.training.card import write_model_card
from zero_shot_absa.training.loop import hold_out, train
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import Progress
from zero_shot_absa.training.tagger.collation import Collator
from zero_shot_absa.training.tagger.examples import Example, make_examples, untidy
from zero_shot_absa.training.tagger.names import NameSpace

WRITTEN = Path(__file__).parents[1] / "data"


class TaggerRecipe(Recipe):
    """The tagger's own settings, beside the shared ones."""

    untidy: float = Field(0.0, ge=0, le=1)
    masking: float = Field(0.0, ge=0, lt=1)
    repeat: dict[str, PositiveInt] = Field(default_factory=dict)


def read_data(recipe: TaggerRecipe) -> tuple[list[LabelledText], list[LabelledText]]:
    """Training and validation rows, from one file or from a folder's JSON Lines files."""
    data = Path(recipe.data or WRITTEN)
    rows: list[LabelledText] = []
    held_out: list[LabelledText] = []
    for file in sorted(data.glob("*.jsonl*")) if data.is_dir() else [data]:
        validates = data.is_dir() and file.name.lower().startswith("validation")
        (held_out if validates else rows).extend(read_labelled(file))
    if not held_out:
        rows, held_out = hold_out(rows, recipe.seed)
    if not any(row["findings"] for row in rows):
        raise InputError(f"{data} has too few labelled rows to train on.")
    return rows, held_out


class TaggerTask:
    """See `training.loop.Task`."""

    def __init__(
        self, recipe: TaggerRecipe, rows: list[LabelledText], held_out: list[LabelledText]
    ) -> None:
        self.recipe, self.held_out, self.size = recipe, held_out, len(rows)
        start, self.tokenizer = load_backbone(recipe, AbsaTagger)
        encoder = start.encoder if isinstance(start, AbsaTagger) else start
        self.tidy = [example for row in rows for example in make_examples(row)]
        self.by_domain: dict[str, list[Example]] = {}
        for example in self.tidy:
            self.by_domain.setdefault(example.domain, []).append(example)
        names = NameSpace(self.tidy, random.Random(recipe.seed))
        self.collator = Collator(WordTokenizer(self.tokenizer), names, recipe.masking)

        headings = list(built_in_categories())
        config = AbsaTaggerConfig(
            encoder_config=deepcopy(encoder.config),
            headings=headings,
            name_size=names.vectors.shape[1],
        )
        self.model = AbsaTagger(config, encoder)
        if isinstance(start, AbsaTagger):
            self.model.heads = start.heads
        self.model.heads.heading_vectors = names[headings]
        self.lora = choose_weights(self.model, recipe, ["heads"])
        self.loss: nn.Module = TaggerLoss(self.model)

    def examples(self, rng: random.Random) -> list[Example]:
        return [
            untidy(example, self.by_domain[example.domain], rng, self.recipe.untidy)
            for example in self.tidy
            for _ in range(self.recipe.repeat.get(example.domain, 1))
        ]

    def length(self, example: Example) -> int:
        return len(self.collator.words(example.words).ids)

    def collate(self, examples: Sequence[Example], rng: random.Random) -> TaggerBatch:
        return self.collator(examples, rng)

    def validate(self) -> dict[str, float]:
        requests = [Request(row["text"]) for row in self.held_out]
        TaggerReader(self.model, self.tokenizer).read(requests, self.recipe.batch_size)
        found = [request.answer() for request in requests]
        labelled = [row["findings"] for row in self.held_out]
        e2e, triplet = (
            findings_f1(keys, found, labelled)["f1"] for keys in (aspect_sentiment_set, triplet_set)
        )
        return {"score": (e2e + triplet) / 2, "e2e_f1": e2e, "triplet_f1": triplet}

    def save(self, out: Path, result: Progress) -> None:
        save_half(self.lora.merge_and_unload() if self.lora else self.model, out)
        self.tokenizer.save_pretrained(out)
        source = (
            "the package's model-written sentences" if self.recipe.data is None else "its maker"
        )
        write_model_card(
            out,
            title="ABSA tagger",
            summary="Finds aspects, their sentiment, opinion words and category in one pass.",
            data=f"{self.size:,} labelled texts from {source}; {len(self.held_out):,} held out.",
            recipe=self.recipe,
            result=result,
        )


def train_tagger(recipe: TaggerRecipe, out: Path) -> Progress:
    """Train a tagger into `out`."""
    return train(TaggerTask, recipe, read_data(recipe), out)
