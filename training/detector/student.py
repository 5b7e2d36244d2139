"""The student's stage, and with it the whole of `absa train detector`."""

import random
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import PartialState
from torch import Tensor, nn

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.segments import split_segments
from zero_shot_absa.data_scripts.conceptnet import graph_digest
from zero_shot_absa.data_scripts.reviews import sample_pieces
from zero_shot_absa.modeling.checkpoint import EncoderConfig, loading, save_half
from zero_shot_absa.modeling.detector.configuration import MISC, DetectorStudentConfig
from zero_shot_absa.modeling.detector.student import DetectorStudent, DistillationLoss
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.detecting import Detector
from zero_shot_absa.training.backbone import choose_weights, load_backbone
from zero_shot_absa.training.card import write_trained_card
from zero_shot_absa.training.detector.recipe import DetectorRecipe
from zero_shot_absa.training.detector.seeds import read_seeds
from zero_shot_absa.training.detector.stages import Stages
from zero_shot_absa.training.loop import hold_out, train
from zero_shot_absa.training.state import RUN_FOLDER, Progress, kept_json

MIN_SEGMENTS = 20
OVERVIEW_SEGMENTS = 3000
TYPICAL = 3


class Share(NamedTuple):
    """A label's share of the segments, and those that the student is surest of."""

    label: str
    share: float
    typical: list[str]


class StudentTask:
    """See `training.loop.Task`. An example is a segment's number."""

    def __init__(self, recipe: DetectorRecipe, stages: Stages) -> None:
        self.recipe, self.segments = recipe, stages.segments
        self.labels = stages.soft_labels(recipe, stages.corpus)
        self.training, held_out = hold_out(list(range(len(self.segments))), recipe.seed)
        self.held_out = held_out[:500]
        start, tokenizer = load_backbone(recipe, AbsaTagger)
        encoder = start.encoder if isinstance(start.config, EncoderConfig) else start
        config = DetectorStudentConfig(
            encoder_config=deepcopy(encoder.config),
            categories=[name for name in stages.seeds if name != MISC],
        )
        torch.manual_seed(recipe.seed)  # the same start, whether the stages ran or were kept
        self.detector = Detector(DetectorStudent(config, encoder), tokenizer)
        self.ids = self.detector.tokenize(self.segments)
        self.lora = choose_weights(self.detector.model, recipe, ["pooling", "classifier"])
        self.loss: nn.Module = DistillationLoss(self.detector.model)

    def examples(self, rng: random.Random) -> list[int]:
        return self.training

    def length(self, example: int) -> int:
        return len(self.ids[example])

    def collate(self, examples: Sequence[int], rng: random.Random) -> dict[str, Tensor]:
        inputs = self.detector.pad(self.ids[row] for row in examples)
        return {**inputs, "labels": self.labels[list(examples)]}

    def validate(self) -> dict[str, float]:
        chances = self.detector.classify([self.segments[row] for row in self.held_out])
        agrees = chances.argmax(-1) == self.labels[self.held_out].argmax(-1)
        return {"score": agrees.float().mean().item()}

    def save(self, out: Path, result: Progress) -> None:
        model = self.detector.model
        save_half(self.lora.merge_and_unload() if self.lora else model, out)
        self.detector.tokenizer.save_pretrained(out)
        data = (
            f"{len(self.training):,} unlabelled segments of its maker's reviews, model-labelled "
            f"from seed words {'with' if self.recipe.graph else 'without'} a knowledge graph. "
            "`score` is how often it agrees with those labels on held-out segments."
        )
        write_trained_card(out, model.config, data, self.recipe, result)


def read_segments(recipe: DetectorRecipe) -> list[str]:
    """The same sample whatever the seed, so that runs can share their stages."""
    segments = sample_pieces(recipe.reviews, recipe.text_column, split_segments, recipe.segments, 0)
    if len(segments) < MIN_SEGMENTS:
        raise InputError(
            f"The reviews hold {len(segments)} distinct clauses. A detector needs at least "
            f"{MIN_SEGMENTS}, and learns well from some thousands."
        )
    return segments


def train_student(recipe: DetectorRecipe, stages: Stages, out: Path) -> Progress:
    """Train a student into `out`, after whichever of the `stages` are not finished."""
    # The files count by what they hold, wherever they lie.
    inputs = (stages.segments, stages.given, recipe.graph and graph_digest(recipe.graph))
    unplaced = recipe.model_copy(update={"seeds": None, "graph": None})
    return train(lambda *_: StudentTask(recipe, stages), unplaced, inputs, out)


def _overview(out: Path, segments: list[str]) -> list[Share]:
    with loading(str(out)):
        detector = Detector.load(str(out))
    sure, chosen = detector.classify(segments).max(-1)
    order = [row for row in sure.argsort(descending=True).tolist() if " " in segments[row]]
    return [
        Share(
            label,
            (chosen == index).float().mean().item(),
            [segments[row] for row in order if chosen[row] == index][:TYPICAL],
        )
        for index, label in enumerate([*detector.model.config.categories, MISC])
    ]


def train_detector(recipe: DetectorRecipe, out: Path) -> list[Share]:
    """Run every stage into `out`. The first process gets an overview of a sample of segments."""
    if not recipe.reviews or not recipe.seeds:
        raise InputError("A detector needs --reviews and --seeds.")
    seeds = read_seeds(recipe.seeds)
    stages = Stages(read_segments(recipe), seeds, out / RUN_FOLDER)
    train_student(recipe, stages, out)
    if not PartialState().is_main_process:
        return []
    sample = stages.segments[:OVERVIEW_SEGMENTS]
    shares = kept_json(out / RUN_FOLDER / "overview.json", lambda: _overview(out, sample))
    return [Share(*share) for share in shares]
