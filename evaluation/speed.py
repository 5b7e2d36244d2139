"""Times the pipeline beside its own bare encoder, on the same sentences in one run."""

import time
from collections.abc import Callable, Sequence
from statistics import median

import torch

from zero_shot_absa.pipelines.absa import BATCH_SIZE, AbsaPipeline
from zero_shot_absa.pipelines.batching import batches_by_length

BARE = "bare fp32 encoder, tensors in"
PIPELINE = "pipeline, text in to findings out"


def _bare_encoder(pipe: AbsaPipeline, sentences: Sequence[str]) -> Callable[[], object]:
    """The encoder alone, on batches that are tokenised and sorted before the clock starts."""
    encoder, tokenizer = pipe.model.get_submodule("encoder"), pipe.reader.tokenizer
    rows = tokenizer(list(sentences), truncation=True, max_length=512)["input_ids"]
    batches = [
        tokenizer.pad({"input_ids": batch}, return_tensors="pt").to(pipe.device)
        for batch in batches_by_length(rows, BATCH_SIZE, len)
    ]

    @torch.inference_mode()
    def run() -> None:
        for batch in batches:
            encoder(**batch).last_hidden_state[0, 0, 0].item()  # waits for a GPU

    return run


def compare_speed(pipe: AbsaPipeline, sentences: Sequence[str], rounds: int) -> dict[str, float]:
    """Each contender's median sentences a second. They take turns, after one round to warm up."""
    sentences = list(dict.fromkeys(sentences))
    contenders = {BARE: _bare_encoder(pipe, sentences), PIPELINE: lambda: pipe(sentences)}
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, run in contenders.items():
            started = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - started)
    return {name: len(sentences) / median(times[1:]) for name, times in seconds.items()}
