"""Exports a tagger's two steps to ONNX, with an int8 encoder."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from zero_shot_absa.modeling.tagger.inference import Describing, Said, Tagged, Tagging
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.backends.interface import ONNX_FILES
from zero_shot_absa.pipelines.backends.quantize import quantize
from zero_shot_absa.pipelines.batching import unpadded_batches
from zero_shot_absa.pipelines.pieces import WordTokenizer

OPSET = 23  # the first with attention as one operator
SAMPLES = Path(__file__).with_name("samples.txt")  # model-written texts that set the int8 scales


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter's notices are about torch's insides, and no user can act on them."""
    loggers = [logging.getLogger(name) for name in ("torch.onnx", "onnxscript", "onnx_ir")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _write(
    step: nn.Module, inputs: dict[str, Tensor], axes: Any, outputs: Sequence[str], path: Path
) -> None:
    program: Any = torch.onnx.export(
        step.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_shapes=axes,
        opset_version=OPSET,
        verbose=False,
    )
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with paths on this machine
    program.save(path, external_data=False)


@torch.no_grad()
def export_onnx(model: AbsaTagger, words: WordTokenizer, folder: Path) -> None:
    """Write `ONNX_FILES` into `folder`. They take batches whose rows have one length, unpadded."""
    model = deepcopy(model).to("cpu", torch.float32).eval()
    tagging = Tagging(model)
    samples = map(words.phrase, SAMPLES.read_text(encoding="utf-8").splitlines())
    batches = [torch.tensor(rows) for rows in unpadded_batches(samples, 64, 4096, len)]
    ids = next(batch for batch in batches if len(batch) > 1)
    states = tagging(ids).states
    spans = torch.tensor([[0, 1, 2, 0], [1, 1, 3, 1], [1, 2, 3, 0]])
    names = torch.zeros(5, model.config.name_size)
    quantize(model.encoder, lambda: [tagging(batch) for batch in batches])

    rows = {0: "sentences", 1: "tokens"}
    with _quiet():
        _write(tagging, {"input_ids": ids}, [rows], Tagged._fields, folder / ONNX_FILES[0])
        inputs = {"states": states, "spans": spans, "names": names}
        axes = [rows, {0: "spans"}, {0: "names"}]
        _write(Describing(model), inputs, axes, Said._fields, folder / ONNX_FILES[1])
