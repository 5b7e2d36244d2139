"""The tagger's examples, validation and finished folder."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from accelerate import PartialState
from torch import nn

from zero_shot_absa.evaluation import scoring
from zero_shot_absa.modeling.tagger.loss import TaggerBatch, TaggerLoss
from zero_shot_absa.pipelines.pieces import WordTokenizer
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.tagging import TaggerReader
from zero_shot_absa.training.card import write_trained_card
from zero_shot_absa.training.loop import train
from zero_shot_absa.training.state import RUN_FOLDER, Progress
from zero_shot_absa.training.tagger.assembly import Assembly
from zero_shot_absa.training.tagger.calibration import fit_calibration, read_findings
from zero_shot_absa.training.tagger.collation import Collator
from zero_shot_absa.training.tagger.data import TaggerData, TaggerRecipe, read_data
from zero_shot_absa.training.tagger.examples import Example, make_examples
from zero_shot_absa.training.tagger.names import NameSpace
from zero_shot_absa.training.tagger.swapping import AspectSwapper
from zero_shot_absa.training.tagger.teaching import Teacher, teach
from zero_shot_absa.training.tagger.variants import mistyped, untidy

FEW_ROWS = 200  # fewer than these say too little to replace a finished model's calibration


class TaggerTask:
    """See `training.loop.Task`. A teacher's labels are kept in `lessons`."""

    def __init__(self, recipe: TaggerRecipe, data: TaggerData, lessons: Path) -> None:
        self.recipe, self.data, self.held_out = recipe, data, data.held_out
        self.assembly = Assembly(recipe)
        self.tokenizer = self.assembly.tokenizer
        self.tidy = [e for row in (*data.rows, *data.replayed) for e in make_examples(row)]
        self.swapper = AspectSwapper(self.tidy)
        if recipe.teacher:
            self._add_taught(recipe.teacher, lessons)
        self.by_domain: dict[str, list[Example]] = {}
        for example in self.tidy:
            self.by_domain.setdefault(example.domain, []).append(example)
        names = NameSpace(self.tidy, random.Random(recipe.seed))
        self.collator = Collator(WordTokenizer(self.tokenizer), names, recipe.masking)
        self.model = self.assembly.build(names)
        self.loss: nn.Module = TaggerLoss(self.model)

    def _add_taught(self, name: str, lessons: Path) -> None:
        teacher = Teacher(name, len(self.data.sentences))
        with PartialState().main_process_first():
            self.tidy += teach(teacher, self.data.sentences, lessons)
        if texts := self.data.held_out_sentences:
            self.held_out = teacher.label(texts)

    def examples(self, rng: random.Random) -> list[Example]:
        return [
            self._variant(example, rng)
            for example in self.tidy
            for _ in range(self.recipe.repeat.get(example.domain, 1))
        ]

    def _variant(self, example: Example, rng: random.Random) -> Example:
        recipe = self.recipe
        example = self.swapper(example, rng, recipe.swap)
        example = untidy(example, self.by_domain[example.domain], rng, recipe.untidy)
        return mistyped(example, rng, recipe.typos)

    def length(self, example: Example) -> int:
        return len(self.collator.words(example.words).ids)

    def collate(self, examples: Sequence[Example], rng: random.Random) -> TaggerBatch:
        return self.collator(examples, rng)

    def validate(self) -> dict[str, float]:
        requests = [Request(row["text"]) for row in self.held_out]
        found = read_findings(TaggerReader(self.model, self.tokenizer), requests)
        labelled = [row["findings"] for row in self.held_out]
        e2e, triplet = (
            scoring.findings_f1(keys, found, labelled)["f1"]
            for keys in (scoring.aspect_sentiment_set, scoring.triplet_set)
        )
        return {"score": (e2e + triplet) / 2, "e2e_f1": e2e, "triplet_f1": triplet}

    def save(self, out: Path, result: Progress) -> None:
        config, recipe = self.model.config, self.recipe
        if len(self.data.held_out) >= FEW_ROWS:  # labelled ones: a teacher's would flatter it
            config.calibration = {}
            reader = TaggerReader(self.model.eval(), self.tokenizer)
            config.calibration = fit_calibration(reader, self.held_out)
        self.assembly.save(out)
        write_trained_card(out, config, self._sources(), recipe, result)

    def _sources(self) -> str:
        data = self.data
        origin = "from its maker" if self.recipe.data else "of the package's, model-written"
        parts: dict[str, Sequence[object]] = {
            f"labelled texts {origin}": data.rows,
            "sentences of its maker's, model-labelled by a larger tagger": data.sentences,
            "of the package's model-written sentences": data.replayed,
            "held out for validation": self.held_out,
        }
        return "; ".join(f"{len(rows):,} {what}" for what, rows in parts.items() if rows) + "."


def train_tagger(recipe: TaggerRecipe, out: Path) -> Progress:
    """Train a tagger into `out`."""
    task = partial(TaggerTask, lessons=out / RUN_FOLDER / "teacher")
    return train(task, recipe, (read_data(recipe),), out)
