"""The tagger's settings, and the texts that they name."""

import random
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, NonNegativeInt, PositiveInt

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import LabelledText
from zero_shot_absa.core.sentences import split_sentences
from zero_shot_absa.data_scripts.labelled import read_labelled
from zero_shot_absa.data_scripts.reviews import sample_pieces
from zero_shot_absa.training.loop import hold_out
from zero_shot_absa.training.recipe import Recipe

WRITTEN = Path(__file__).parents[1] / "data"


class TaggerRecipe(Recipe):
    """The tagger's own settings, beside the shared ones."""

    untidy: float = Field(0.0, ge=0, le=1)
    typos: float = Field(0.0, ge=0, le=1)
    swap: float = Field(0.0, ge=0, le=1)
    masking: float = Field(0.0, ge=0, lt=1)
    repeat: dict[str, NonNegativeInt] = Field(default_factory=dict)
    replay: NonNegativeInt = 0
    reach: PositiveInt | None = None
    aspect_cut: float | None = Field(None, gt=0, lt=1)
    adapter: bool = False
    teacher: str | None = None
    sentences: PositiveInt = 20_000


class TaggerData(NamedTuple):
    """Labelled rows and sentences for a teacher, to train on and to validate on."""

    rows: list[LabelledText]
    held_out: list[LabelledText]
    sentences: list[str]
    held_out_sentences: list[str]
    replayed: list[LabelledText]


def _read_rows(data: Path, recipe: TaggerRecipe) -> tuple[list[LabelledText], list[LabelledText]]:
    """Training and validation rows, from one file or from a folder's JSON Lines files."""
    rows: list[LabelledText] = []
    held_out: list[LabelledText] = []
    for file in sorted(data.glob("*.jsonl*")) if data.is_dir() else [data]:
        validates = data.is_dir() and file.name.lower().startswith("validation")
        kept = [row for row in read_labelled(file) if recipe.repeat.get(row.get("domain", ""), 1)]
        (held_out if validates else rows).extend(kept)
    if not held_out:
        rows, held_out = hold_out(rows, recipe.seed)
    if not any(row["findings"] for row in rows):
        raise InputError(f"{data} has too few labelled rows to train on.")
    return rows, held_out


def read_data(recipe: TaggerRecipe) -> TaggerData:
    """Read and check all that a run needs, before any model loads."""
    if bool(recipe.teacher) != bool(recipe.reviews):
        raise InputError(
            "Distilling takes both --reviews and a recipe with a teacher, as in: "
            "absa train tagger adapt --reviews FILE --out DIR"
        )
    if recipe.adapter and recipe.lora_rank is None:
        raise InputError("`adapter: true` needs a `lora_rank`.")
    if recipe.replay and not (recipe.data or recipe.reviews):
        raise InputError("This recipe trains on your labelled texts. Name them with --data.")
    files = sorted(WRITTEN.glob("*.jsonl*")) if recipe.replay else []
    written = [row for file in files for row in read_labelled(file)]
    replayed = random.Random(recipe.seed).sample(written, min(recipe.replay, len(written)))
    if not recipe.reviews:
        return TaggerData(*_read_rows(Path(recipe.data or WRITTEN), recipe), [], [], replayed)
    sentences = sample_pieces(
        recipe.reviews, recipe.text_column, split_sentences, recipe.sentences, recipe.seed
    )
    if recipe.data:
        rows, held_out = _read_rows(Path(recipe.data), recipe)
        unseen = {row["text"] for row in held_out}
        return TaggerData(rows, held_out, [s for s in sentences if s not in unseen], [], replayed)
    if len(sentences) < 2:
        raise InputError("The reviews hold one sentence, which is too little to learn from.")
    return TaggerData([], [], *hold_out(sentences, recipe.seed), replayed)
