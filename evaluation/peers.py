"""What `absa bench` compares the pipeline with. Each is set up before the clock starts."""

import tempfile
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, pipeline

from zero_shot_absa.core.cores import cpu_has_bfloat16
from zero_shot_absa.core.parsing import PARSER
from zero_shot_absa.core.records import Finding, LabelledText, make_finding
from zero_shot_absa.evaluation.scoring import CONFLICT
from zero_shot_absa.pipelines.absa import BATCH_SIZE, AbsaPipeline
from zero_shot_absa.pipelines.batching import batches_by_length

SETFIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETFIT_SENTENCES, SETFIT_STEPS = 128, 120
STOCK_BATCH_SIZES = (1, 4, 8, 16, 32)


def seconds(run: Callable[[], object]) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def bare_encoder(pipe: AbsaPipeline, sentences: Sequence[str]) -> Callable[[], None]:
    """The encoder alone, on batches that are already tokenised and sorted."""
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


def stock_pipeline(pipe: AbsaPipeline, sentences: Sequence[str]) -> Callable[[], None]:
    """`pipeline("token-classification")` on the same encoder, at its best batch size.

    Its head is untrained and tags nothing, which spares it all the work of grouping spans.
    """
    encoder: Any = pipe.model.get_submodule("encoder")
    config = deepcopy(encoder.config)
    config.id2label = {0: "O", 1: "B-aspect", 2: "I-aspect"}
    model = AutoModelForTokenClassification.from_config(config)
    model.base_model.load_state_dict(encoder.state_dict())
    torch.nn.init.zeros_(model.classifier.weight)
    stock = pipeline(  # type: ignore[call-overload]
        "token-classification",
        model=model.eval(),
        tokenizer=pipe.reader.tokenizer,
        device=pipe.device,
        aggregation_strategy="simple",
    )
    trial = list(sentences[:96])
    best = min(STOCK_BATCH_SIZES, key=lambda size: seconds(partial(stock, trial, batch_size=size)))

    def run() -> None:
        stock(list(sentences), batch_size=best)

    return run


def train_setfit(
    rows: Sequence[LabelledText], device: Any
) -> Callable[[Sequence[str]], list[list[Finding]]]:
    """SetFit ABSA on the tagger's backbone, trained on people's labels for `rows`."""
    from datasets import Dataset
    from setfit import AbsaModel, AbsaTrainer, TrainingArguments

    labels = [
        {
            "text": row["text"],
            "span": finding["aspect"],
            "label": finding["sentiment"],
            "ordinal": row["text"][: finding["start"]].count(finding["aspect"]),
        }
        for row in rows
        for finding in row["findings"]
        if finding["aspect"] and finding["sentiment"] != CONFLICT
    ]
    model = AbsaModel.from_pretrained(SETFIT_ENCODER, spacy_model=PARSER, device=str(device))
    with tempfile.TemporaryDirectory() as scratch:
        settings = TrainingArguments(
            output_dir=scratch,
            max_steps=SETFIT_STEPS,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        with torch.autocast("cpu", enabled=cpu_has_bfloat16(), cache_enabled=False):
            AbsaTrainer(model, settings, train_dataset=Dataset.from_list(labels)).train()

    def predict(texts: Sequence[str]) -> list[list[Finding]]:
        return list(map(_located, texts, model.predict(list(texts)), strict=True))

    return predict


def _located(text: str, predictions: list[dict[str, str]]) -> list[Finding]:
    """SetFit gives no offsets, so each term is taken at its next occurrence."""
    findings, start = [], 0
    for each in predictions:
        if (found := text.find(each["span"], start)) >= 0:
            start = found + len(each["span"])
            findings.append(make_finding(text, (found, start), sentiment=str(each["polarity"])))
    return findings
