"""The paper's Table 2 on OpoSum, and the default recipe beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from torch import Tensor

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.sources import fetch
from zero_shot_absa.data_scripts import oposum
from zero_shot_absa.evaluation.scoring import category_scores
from zero_shot_absa.pipelines.detecting import Detector
from zero_shot_absa.training.detector.recipe import DetectorRecipe
from zero_shot_absa.training.detector.seeds import as_seeds
from zero_shot_absa.training.detector.stages import Stages
from zero_shot_absa.training.detector.student import read_segments, train_student
from zero_shot_absa.training.state import RUN_FOLDER, kept_json
from zero_shot_absa.training.tables import markdown_table, spread

PAPER_DOMAINS = ("tv", "keyboards")
Scores = dict[str, dict[str, list[float]]]
"""By model and domain, the micro-F1 of each seed."""


def _in_data_folder(name: str, option: str) -> Path:
    try:
        return fetch(name)
    except InputError:
        raise InputError(f"Give {option}, or put {name} under ABSA_DATA_DIR.") from None


class Domain:
    """One domain's stages, which all its runs share, and its labelled segments."""

    def __init__(
        self, name: str, reviews: Path, recipe: DetectorRecipe, split: str, out: Path
    ) -> None:
        if reviews.suffix == ".trn":  # OpoSum's own files are already cut into segments
            distinct = dict.fromkeys(each["text"] for each in oposum.read_unlabelled(reviews))
            segments = list(distinct)[:: 1 + len(distinct) // (recipe.segments + 1)]
        else:
            segments = read_segments(recipe.model_copy(update={"reviews": [str(reviews)]}))
        self.folder, self.split = out / name, split
        self.stages = Stages(segments, as_seeds(oposum.read_seeds(name)), self.folder / "stages")
        self.names = [*oposum.category_names(name), None]
        labelled = oposum.read_oposum(name, split)
        self.texts = [row["text"] for row in labelled]
        self.gold = [{finding["category"] for finding in row["findings"]} for row in labelled]

    def score(self, chances: Tensor) -> float:
        found = [self.names[index] for index in chances.argmax(-1).tolist()]
        return category_scores(found, self.gold)["micro_f1"]

    def teacher(self, recipe: DetectorRecipe) -> float:
        return self.score(self.stages.soft_labels(recipe, self.stages.parse(self.texts)))

    def student(self, recipe: DetectorRecipe, name: str) -> float:
        folder = self.folder / f"{name}-seed{recipe.seed}"
        train_student(recipe, self.stages, folder)

        def score() -> float:
            return self.score(Detector.load(str(folder)).classify(self.texts))

        return kept_json(folder / RUN_FOLDER / f"{self.split}.json", score)


def run_ablation(
    out: Path,
    *,
    domains: Sequence[str] = oposum.DOMAINS,
    unlabelled: Sequence[Path] = (),
    graph: str | None = None,
    seeds: int = 3,
    split: str = "test",
    recipe: str | None = None,
    max_steps: int | None = None,
) -> Scores:
    """Train and score each model, with `seeds` runs on the paper's domains and one on the rest.

    A `recipe` file changes both the paper's recipe and the default one.
    """
    given = oposum.by_domain(unlabelled)
    files = {
        name: given.get(name)
        or _in_data_folder(f"oposum/unlabelled/{name}.jsonl.gz", "--unlabelled")
        for name in domains
    }
    graph = graph or str(_in_data_folder("conceptnet/english_subset.tsv.gz", "--graph"))
    scores: Scores = {}
    for name, reviews in files.items():
        domain = Domain(name, reviews, DetectorRecipe.load("detector", recipe), split, out)
        for seed in range(seeds if name in PAPER_DOMAINS else 1):
            paper, default = (
                DetectorRecipe.load(each, recipe, graph=graph, seed=seed, max_steps=max_steps)
                for each in ("detector-paper", "detector")
            )
            run = {
                "Base": domain.teacher(paper.model_copy(update={"graph": None})),
                "+ KG": domain.teacher(paper),
                "+ student": domain.student(paper, "paper"),
                "default recipe": domain.student(default, "default"),
            }
            for model, score in run.items():
                scores.setdefault(model, {}).setdefault(name, []).append(score)
    return scores


def format_ablation(scores: Mapping[str, Mapping[str, list[float]]]) -> str:
    """A Markdown table of micro-F1: the mean over seeds, and the deviation."""
    lines = [["model", *scores["Base"], "mean"]]
    for model, domains in scores.items():
        means = [sum(runs) / len(runs) for runs in domains.values()]
        lines.append([model, *map(spread, domains.values()), spread([sum(means) / len(means)])])
    return markdown_table(lines)
