"""CORN's post-training (section 3.3): its batches, prototypes, validation and finished folder."""

import random
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Literal

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.modeling.checkpoint import save_half
from zero_shot_absa.modeling.corn.configuration import CornConfig
from zero_shot_absa.modeling.corn.loss import CornLoss
from zero_shot_absa.modeling.corn.modeling import CornModel, CornOutput
from zero_shot_absa.pipelines.batching import batches_by_length
from zero_shot_absa.pipelines.nli.entailment import encode_pairs
from zero_shot_absa.training.backbone import choose_weights, load_backbone
from zero_shot_absa.training.card import write_trained_card
from zero_shot_absa.training.corn.data import NliExample, read_nli
from zero_shot_absa.training.loop import train
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import Progress


class CornRecipe(Recipe):
    """CORN's own settings, beside the shared ones."""

    data_config: str | None = None
    loss: Literal["scl", "ce", "both"] = "scl"
    temperature: float = Field(0.1, gt=0)
    max_length: int = Field(512, ge=16)
    prototype_examples: PositiveInt = 128
    validation_examples: PositiveInt = 512


class CornTask:
    """See `training.loop.Task`."""

    def __init__(
        self,
        recipe: CornRecipe,
        examples: list[NliExample],
        held_out: list[NliExample],
        config_name: str,
    ) -> None:
        self.recipe, self.training = recipe, examples
        rng = random.Random(recipe.seed)
        self.held_out = rng.sample(held_out, min(len(held_out), recipe.validation_examples))
        self.typical: list[NliExample] = []
        for label in range(3):
            labelled = [example for example in examples if example.label == label]
            self.typical += rng.sample(labelled, min(len(labelled), recipe.prototype_examples))

        start, self.tokenizer = load_backbone(recipe, CornModel)
        encoder = start.encoder if isinstance(start, CornModel) else start
        config = CornConfig(
            encoder_config=deepcopy(encoder.config),
            contrastive_temperature=recipe.temperature,
            output_layer=recipe.loss != "scl",
            # Only a model that was taught the question of what is an aspect is trusted with it.
            casting="strict" if config_name == "prompts" else "lenient",
        )
        self.model = CornModel(config, encoder)
        self.lora = choose_weights(self.model, recipe, ["classifier"] * config.output_layer)
        self.loss: nn.Module = CornLoss(self.model, contrastive=recipe.loss != "ce")

    def examples(self, rng: random.Random) -> list[NliExample]:
        return self.training

    def length(self, example: NliExample) -> int:
        return len(example.premise) + len(example.hypothesis)

    def collate(self, examples: Sequence[NliExample], rng: object = None) -> dict[str, Tensor]:
        pairs = [(example.premise, example.hypothesis) for example in examples]
        labels = torch.tensor([example.label for example in examples])
        return {**encode_pairs(self.tokenizer, pairs, self.recipe.max_length), "labels": labels}

    @torch.no_grad()
    def _run(self, examples: list[NliExample], field: str) -> tuple[Tensor, Tensor]:
        """One field of the model's output for all of `examples`, with their labels."""
        outputs: list[CornOutput] = []
        labels = []
        for batch in batches_by_length(examples, self.recipe.batch_size, self.length):
            inputs = {name: t.to(self.model.device) for name, t in self.collate(batch).items()}
            outputs.append(self.model(**inputs))
            labels.append(inputs["labels"])
        return torch.cat([output[field] for output in outputs]), torch.cat(labels)

    def _set_prototypes(self) -> None:
        if not self.model.config.output_layer:
            self.model.set_prototypes(*self._run(self.typical, "embeddings"))

    def validate(self) -> dict[str, float]:
        self._set_prototypes()
        logits, labels = self._run(self.held_out, "logits")
        return {"score": (logits.argmax(-1) == labels).float().mean().item()}

    def save(self, out: Path, result: Progress) -> None:
        self._set_prototypes()  # those of the best weights, which may not be the last
        save_half(self.lora.merge_and_unload() if self.lora else self.model, out)
        self.tokenizer.save_pretrained(out)
        data = f"Drawn from {len(self.training):,} NLI pairs. `score` is validation accuracy."
        write_trained_card(out, self.model.config, data, self.recipe, result)


def train_corn(recipe: CornRecipe, out: Path) -> Progress:
    """Post-train a CORN model into `out`."""
    if recipe.data is None:
        raise InputError("CORN needs --data: an NLI dataset, such as `absa data rnli` builds.")
    data = read_nli(recipe.data, recipe.data_config, recipe.seed)
    return train(CornTask, recipe, data, out)
