"""The stages before the student. Each is kept in a folder named for all that it depends on."""

import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from safetensors.torch import load_file
from torch import Tensor

from zero_shot_absa.data_scripts.conceptnet import graph_digest, read_graph
from zero_shot_absa.modeling.checkpoint import loading
from zero_shot_absa.modeling.detector.teacher import DetectorTeacher
from zero_shot_absa.training.detector.corpus import Corpus, parse_corpus
from zero_shot_absa.training.detector.graph import VECTORS, GraphTask, select_subgraph
from zero_shot_absa.training.detector.recipe import DetectorRecipe
from zero_shot_absa.training.detector.seeds import Seeds, usable_seeds
from zero_shot_absa.training.detector.teacher import TeacherTask
from zero_shot_absa.training.detector.votes import tagger_votes
from zero_shot_absa.training.loop import train
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import digest, kept_json


def _tell(message: str) -> None:
    if PartialState().is_main_process:
        print(message, file=sys.stderr)


class Stages:
    """Parses, graph vectors, the teacher and the tagger's votes for one set of segments."""

    def __init__(self, segments: list[str], seeds: Seeds, folder: Path) -> None:
        self.segments, self.given, self.folder = segments, seeds, folder
        self.graph_figures: dict[str, float] = {}

    def _kept(self, name: str, inputs: object, work: Callable[[], Any]) -> Any:
        with PartialState().main_process_first():
            return kept_json(self.folder / f"{name}-{digest(inputs)[:12]}.json", work)

    def _train(
        self, name: str, recipe: Recipe, inputs: object, build: Callable[[], Any]
    ) -> tuple[Path, dict[str, float]]:
        key = digest([recipe.model_dump(), inputs])
        out = self.folder / f"{name}-{key[:12]}"
        return out, train(lambda *_: build(), recipe, (key,), out).best

    def parse(self, segments: list[str]) -> Corpus:
        return Corpus(*self._kept("parses", segments, lambda: parse_corpus(segments)))

    @cached_property
    def corpus(self) -> Corpus:
        return self.parse(self.segments)

    @cached_property
    def seeds(self) -> Seeds:
        return usable_seeds(self.given, self.corpus.forms)

    def knowledge(self, recipe: DetectorRecipe) -> tuple[str, dict[str, Tensor]]:
        """The graph stage's name, and a vector for each word that selects the subgraph."""
        if (path := recipe.graph) is None:
            return "", {}
        words = self.corpus.graph_words
        settings = recipe.graph_stage.model_copy(update={"precision": recipe.precision})
        out, figures = self._train(
            "graph",
            settings,
            [words, graph_digest(path)],
            lambda: GraphTask(settings, select_subgraph(read_graph(path), words), words),
        )
        if figures != self.graph_figures:
            self.graph_figures = figures
            _tell(
                "Graph: {edges:,} edges among {entities:,} entities. On held-out edges, filtered "
                "MRR {mrr:.3f} and Hits@10 {hits_at_10:.3f}; untrained, {untrained_mrr:.3f} and "
                "{untrained_hits_at_10:.3f}.".format(**figures)
            )
        return out.name, dict(zip(words, load_file(out / VECTORS)["vectors"], strict=True))

    def teacher(self, recipe: DetectorRecipe) -> DetectorTeacher:
        """The Base model, or with the recipe's graph the paper's teacher."""
        seeds = self.seeds
        graph, knowledge = self.knowledge(recipe)
        shared = {"precision": recipe.precision, "seed": recipe.seed}
        settings = recipe.teacher_stage.model_copy(update=shared)
        out, _ = self._train(
            "teacher",
            settings,
            [self.segments, seeds, graph],
            lambda: TeacherTask(settings, self.corpus, seeds, knowledge),
        )
        with loading(str(out)):
            return DetectorTeacher.from_pretrained(out)

    def soft_labels(self, recipe: DetectorRecipe, corpus: Corpus) -> Tensor:
        """`(segments, categories + 1)`: the teacher's chances, mixed with the tagger's."""
        chances = self.teacher(recipe).classify(corpus.lemmas)
        if not recipe.tagger_weight:
            return chances
        inputs = (corpus.segments, self.seeds)
        votes = self._kept("votes", inputs, lambda: tagger_votes(*inputs).tolist())
        return chances.lerp(torch.tensor(votes), recipe.tagger_weight)
