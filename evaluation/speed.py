"""Times the pipeline beside its peers, on the same sentences in one run."""

import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from statistics import median
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from zero_shot_absa.core.cores import cpu_has_bfloat16
from zero_shot_absa.core.records import OVERALL, LabelledText
from zero_shot_absa.data_scripts.semeval import read_semeval
from zero_shot_absa.evaluation import peers
from zero_shot_absa.evaluation.benchmarks import sample
from zero_shot_absa.evaluation.scoring import aspect_sentiment_set, findings_f1
from zero_shot_absa.pipelines.loading import load_pipeline

NLI_MODEL = "facebook/bart-large-mnli"
BARE = "bare"


class Contender(NamedTuple):
    """What is shown of a contender, and the most sentences that it is given, if it is slow."""

    title: str
    limit: int | None = None


CONTENDERS = {
    "onnx": Contender("tagger, onnx"),
    "torch": Contender("tagger, torch"),
    BARE: Contender("bare fp32 encoder, tensors in"),
    "stock": Contender("stock token-classification pipeline"),
    "setfit": Contender("SetFit ABSA", 400),
    "accurate-onnx": Contender("accurate tagger, onnx"),
    "accurate": Contender("accurate tagger, torch", 200),
    "nli": Contender("bart-large-mnli, default casting", 20),
    "nli-paper": Contender("bart-large-mnli, paper's casting", 2),
}


class Result(NamedTuple):
    """One contender's median sentences a second, and its E2E F1 where there are labels."""

    title: str
    sentences: int
    speed: float
    ratio: float
    f1: float | None


def bench_rows(limit: int | None) -> list[LabelledText]:
    """SemEval-2014's test restaurants without repeats, in a fixed random order."""
    rows = list({row["text"]: row for row in read_semeval(2014, "restaurants", "test")}.values())
    return sample(rows, limit or len(rows))


def _set_up(name: str, texts: list[str], tagger: Any, load: Any) -> Callable[[], Any]:
    """A function that reads `texts`, and gives findings if the contender has any."""
    match name:
        case "bare":
            return peers.bare_encoder(tagger, texts)
        case "stock":
            return peers.stock_pipeline(tagger, texts)
        case "setfit":
            labelled = [
                row for row in read_semeval(2014, "restaurants", "train") if row["findings"]
            ]
            with redirect_stdout(sys.stderr):
                setfit = peers.train_setfit(sample(labelled, peers.SETFIT_SENTENCES), tagger.device)
            return partial(setfit, texts)
        case "accurate" | "accurate-onnx":
            return partial(load("accurate"), texts, backend="onnx" if "onnx" in name else "torch")
        case "nli" | "nli-paper":
            nli = load(NLI_MODEL, dtype="bfloat16" if cpu_has_bfloat16() else None)
            casting = "paper" if "paper" in name else None
            return partial(nli, texts, entity="Restaurant", casting=casting)
    return partial(tagger, texts, backend=name)


def compare_speed(
    rows: Sequence[LabelledText], names: Collection[str], rounds: int, device: str | None = None
) -> list[Result]:
    """The contenders take turns, after a round that warms them up and is scored.

    Each `ratio` is to the bare encoder's speed, which always runs.
    """
    load = cache(partial(load_pipeline, device=device))
    shares = {
        name: rows[: contender.limit]
        for name, contender in CONTENDERS.items()
        if name in names or name == BARE
    }
    runs, scores = {}, {}
    for name, share in tqdm(shares.items(), "Setting up", leave=False, disable=None):
        runs[name] = _set_up(name, [row["text"] for row in share], load(), load)
        found, labels = runs[name](), [row["findings"] for row in share]
        if found and any(labels):
            named = [[each for each in row if each["category"] != OVERALL] for row in found]
            scores[name] = findings_f1(aspect_sentiment_set, named, labels)["f1"]
    times = [
        {name: peers.seconds(run) for name, run in runs.items()}
        for _ in tqdm(range(rounds), "Timing", leave=False, disable=None)
    ]
    speeds = {name: len(shares[name]) / median(each[name] for each in times) for name in runs}
    return [
        Result(CONTENDERS[n].title, len(shares[n]), speed, speed / speeds[BARE], scores.get(n))
        for n, speed in speeds.items()
    ]


def format_results(results: Sequence[Result]) -> str:
    lines = [f"{'':36}{'sentences':>10}{'a second':>10}{'x bare':>9}{'E2E F1':>8}"]
    for title, sentences, speed, ratio, f1 in results:
        accuracy = "" if f1 is None else f"{100 * f1:8.1f}"
        lines.append(
            f"{title:36}{sentences:10}{speed:10.{0 if speed > 20 else 2}f}{ratio:9.3g}{accuracy}"
        )
    return "\n".join(lines)
