"""The one training loop, on Accelerate."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, send_to_device
from torch import nn
from tqdm.auto import tqdm

from zero_shot_absa.core.cores import cpu_has_bfloat16
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.pipelines.batching import batches_by_length
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import Progress, RunFolder, copy_into, digest

LOG_EVERY = 20
SORTED_BATCHES = 50


class Task(Protocol):
    """What a model brings to the loop.

    Attributes:
        loss: Takes a collated batch and gives its loss. Its parameters outside a module called
            `encoder` learn at the heads' rate.
    """

    loss: nn.Module

    def examples(self, rng: random.Random) -> Sequence[Any]:
        """One epoch's examples: always as many."""

    def length(self, example: Any) -> int:
        """How long an example is, for grouping."""

    def collate(self, examples: Sequence[Any], rng: random.Random) -> Any:
        """Examples as tensors."""

    def validate(self) -> dict[str, float]:
        """Figures on held-out data. A higher `score` is a better model."""

    def save(self, out: Path, result: Progress) -> None:
        """Write the finished model and its card."""


def hold_out[T](rows: list[T], seed: int) -> tuple[list[T], list[T]]:
    """Rows to train on, and 5% of them, at most 1,500, to validate on."""
    rows = random.Random(seed).sample(rows, len(rows))
    count = min(max(1, len(rows) // 20), 1500)
    return rows[count:], rows[:count]


def half_precision() -> str | None:
    """The 16-bit type that this machine computes faster in, if it has one."""
    if torch.cuda.is_available():
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    return "bfloat16" if cpu_has_bfloat16() else None


def _mixed_precision(precision: str) -> str:
    if precision == "fp16" and not torch.accelerator.is_available():
        raise InputError("fp16 needs a GPU. Set `precision: auto` in the recipe.")
    if precision != "auto":
        return "no" if precision == "fp32" else precision
    return {"bfloat16": "bf16", "float16": "fp16", None: "no"}[half_precision()]


def _optimizer(weights: dict[str, Any], recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, weight in weights.items():
        rate = recipe.learning_rate if ".encoder." in name else recipe.head_learning_rate
        groups.setdefault((rate, recipe.weight_decay * (weight.ndim > 1)), []).append(weight)
    return torch.optim.AdamW(
        [{"params": p, "peak": rate, "weight_decay": decay} for (rate, decay), p in groups.items()],
        fused=True,
    )


def _epoch(task: Task, recipe: Recipe, epoch: int) -> list[list[Any]]:
    """Shuffled batches of like length. They depend on the seed alone, so a resume sees the same."""
    rng = random.Random(f"{recipe.seed}/epoch/{epoch}")
    examples = list(task.examples(rng))
    rng.shuffle(examples)
    pool = recipe.batch_size * SORTED_BATCHES
    batches = [
        batch
        for start in range(0, len(examples), pool)
        for batch in batches_by_length(
            examples[start : start + pool], recipe.batch_size, task.length
        )
    ]
    rng.shuffle(batches)
    return batches


class Trainer:
    """Steps, validates, stops early and resumes. A batch is shared out among the processes."""

    def __init__(
        self, task: Task, recipe: Recipe, run: RunFolder, accelerator: Accelerator
    ) -> None:
        self.task, self.recipe, self.run, self.accelerator = task, recipe, run, accelerator
        task.loss.to(accelerator.device)
        self.weights: dict[str, Any] = {
            name: weight for name, weight in task.loss.named_parameters() if weight.requires_grad
        }
        optimizer = _optimizer(self.weights, recipe)
        self.progress, self.best = run.restore(self.weights, optimizer)
        if self.progress.scaler:
            accelerator.scaler.load_state_dict(self.progress.scaler)
        self.loss, self.optimizer = accelerator.prepare(task.loss, optimizer)
        self.epoch_steps = len(_epoch(task, recipe, 0))
        self.total = recipe.max_steps or recipe.epochs * self.epoch_steps

    def fit(self) -> Progress:
        """Train to the end, and leave the best weights in the model."""
        progress, recipe, main = self.progress, self.recipe, self.accelerator.is_main_process
        losses, started = [], time.monotonic()
        with tqdm(total=self.total, initial=progress.step, unit="step", disable=not main) as bar:
            for batch in self._batches():
                losses.append(self._step(batch))
                progress.step += 1
                bar.update()
                last = progress.step == self.total
                if last or progress.step % LOG_EVERY == 0:
                    loss = torch.stack(losses).mean().item()
                    self._log(loss=loss, seconds=round(time.monotonic() - started, 1))
                    bar.set_postfix(loss=loss, best=progress.best.get("score"), refresh=False)
                    losses.clear()
                if last or progress.step % (recipe.validate_every or self.epoch_steps) == 0:
                    self._validate()
                if main and progress.step % recipe.save_every == 0:
                    if self.accelerator.scaler:
                        progress.scaler = self.accelerator.scaler.state_dict()
                    self.run.save(progress, self.weights, self.best, self.optimizer)
        copy_into(self.weights, self.best)
        return progress

    def _batches(self) -> Iterator[list[Any]]:
        batches: list[list[Any]] = []
        while self.progress.step < self.total and self.progress.stale < self.recipe.patience:
            epoch, index = divmod(self.progress.step, self.epoch_steps)
            if index == 0 or not batches:
                batches = _epoch(self.task, self.recipe, epoch)
            yield batches[index]

    def _step(self, batch: list[Any]) -> torch.Tensor:
        accelerator, step = self.accelerator, self.progress.step
        rank, processes = accelerator.process_index, accelerator.num_processes
        rng = random.Random(f"{self.recipe.seed}/step/{step}/{rank}")
        torch.manual_seed(rng.getrandbits(63))
        # Every process needs as many examples; a short last batch repeats some.
        share = [batch[(start + rank) % len(batch)] for start in range(0, len(batch), processes)]
        warmup = self.recipe.warmup * self.total
        rate = min((step + 1) / (warmup + 1), (self.total - step) / (self.total - warmup))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate

        self.loss.train()
        loss = self.loss(send_to_device(self.task.collate(share, rng), accelerator.device))
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()

    def _validate(self) -> None:
        self.loss.eval()
        with torch.no_grad(), self.accelerator.autocast():
            # All processes stop on the first one's figures, or they could disagree and hang.
            [figures] = broadcast_object_list([self.task.validate()])
        self._log(**figures)
        progress = self.progress
        if not progress.best or figures["score"] > progress.best["score"]:
            progress.best, progress.best_step, progress.stale = figures, progress.step, 0
            self.best = {name: w.detach().to("cpu", copy=True) for name, w in self.weights.items()}
        else:
            progress.stale += 1

    def _log(self, **entry: float) -> None:
        if self.accelerator.is_main_process:
            self.run.log(step=self.progress.step, **entry)


def train(build: Callable[..., Task], recipe: Recipe, data: tuple, out: Path) -> Progress:
    """Train `build(recipe, *data)` into `out`, going on from wherever that run stopped."""
    settings = recipe.model_dump(exclude={"data", "reviews", "save_every"})
    run = RunFolder(out, {**settings, "data": digest(data)})
    if result := run.finished():
        return result
    accelerator = Accelerator(mixed_precision=_mixed_precision(recipe.precision))
    torch.manual_seed(recipe.seed)
    task = build(recipe, *data)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        run.write_record()
    result = Trainer(task, recipe, run, accelerator).fit()
    if accelerator.is_main_process:
        with accelerator.autocast():
            task.save(out, result)
        run.write_record(result)
    accelerator.wait_for_everyone()
    return result
