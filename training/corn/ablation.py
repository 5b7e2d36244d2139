"""The ablation of the paper's Table 5: a backbone before post-training, and after each kind."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from zero_shot_absa.evaluation.suites import Row, run_suite
from zero_shot_absa.pipelines.loading import load_pipeline
from zero_shot_absa.training.corn.task import CornRecipe, train_corn
from zero_shot_absa.training.state import digest, kept_json
from zero_shot_absa.training.tables import markdown_table, spread

VARIANTS = {
    "CE": {"loss": "ce", "data_config": "rnli"},
    "SCL": {"loss": "scl", "data_config": "rnli"},
    "SCL-prompts": {"loss": "scl", "data_config": "prompts"},
}
COLUMNS = {
    "ASC accuracy": ("ASC", "accuracy"),
    "ASC macro-F1": ("ASC", "macro_f1"),
    "AE token accuracy": ("AE", "token_accuracy"),
    "E2E token macro-F1": ("E2E", "token_macro_f1"),
    "E2E exact F1": ("E2E", "f1"),
}
Runs = dict[str, list[list[Row]]]


def _scores(model: str, folder: Path, limit: int | None, options: dict[str, Any]) -> list[Row]:
    """A model's rows on the `corn` suite, kept in `folder` once they are worked out."""
    kept = folder / f"scores-{digest([model, limit, options])[:12]}.json"
    return kept_json(kept, lambda: run_suite(load_pipeline(model, **options), "corn", limit=limit))


def run_ablation(
    recipe: CornRecipe,
    out: Path,
    seeds: int,
    compare: Sequence[str] = (),
    limit: int | None = None,
    casting: str = "strict",
    dtype: str | None = None,
) -> Runs:
    """Score the backbone, then train and score each variant, all with one `casting`.

    The models to `compare` run as they do by default.
    """
    options = {"dtype": dtype, "casting": casting}
    runs = {
        f"{model}, as by default": [_scores(model, out / "scores", limit, {"dtype": dtype})]
        for model in compare
    }
    runs[recipe.backbone] = [_scores(recipe.backbone, out / "scores", limit, options)]
    for seed in range(seeds):
        for name, settings in VARIANTS.items():
            folder = out / f"{name.lower()}-seed{seed}"
            train_corn(recipe.model_copy(update={**settings, "seed": seed}), folder)
            rows = _scores(str(folder), folder / "training", limit, options)
            runs.setdefault(f"+ {name}", []).append(rows)
    return runs


def _figures(runs: list[list[Row]], task: str, metric: str) -> Iterator[str]:
    by_domain: dict[Any, list[float]] = {}
    for row in (row for rows in runs for row in rows if row["task"] == task):
        by_domain.setdefault(row["domain"], []).append(row["scores"][metric])
    return map(spread, by_domain.values())


def format_ablation(runs: Runs) -> str:
    """A Markdown table of restaurants / laptops: the mean over seeds, and the deviation."""
    lines = [["model", *COLUMNS]]
    for name, rows in runs.items():
        lines.append([name, *(" / ".join(_figures(rows, *at)) for at in COLUMNS.values())])
    return markdown_table(lines)
