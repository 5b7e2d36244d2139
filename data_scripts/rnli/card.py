"""Saves RNLI with its dataset card."""

from pathlib import Path

from datasets import DatasetDict

from zero_shot_absa.core.cards import literal
from zero_shot_absa.data_scripts.dataset_folder import write_dataset
from zero_shot_absa.data_scripts.rnli.categories import Category
from zero_shot_absa.data_scripts.rnli.splits import SHARES

TITLE = "Review NLI (RNLI)"

_SUMMARY = """
Natural language inference examples made from raw reviews by rules, for zero-shot aspect-based
sentiment analysis. No person checked the labels, and some are wrong.
"""
_CONFIGS = """
In `rnli`, a premise is 6 to 10 review clauses and the hypothesis is another clause. In `prompts`,
a premise is one sentence or up to three clauses, and the hypothesis is a prompt such as
"Product has battery life." or "The screen is bad.". Each label has a third of each split, and
the splits share no clause.
"""
_COLUMNS = """
| column | meaning |
|---|---|
| `premise`, `hypothesis` | The pair of texts. |
| `label` | entailment, neutral or contradiction. |
| `aspect` | The phrase in question, in small letters. |
| `category` | The review file that the row is from. |
| `premise_polarity` | positive, neutral or negative; null where the premise lacks the aspect. |
| `hypothesis_polarity` | positive, neutral or negative. |
"""
_CREDIT = """
The method is that of CORN (Shu et al. 2022), with double propagation (Qiu et al. 2011) and the
opinion lexicon of Hu and Liu (2004). The rows quote the reviews, so the reviews' terms of use
apply to them, and they may hold personal details.
"""


def write_rnli(
    folder: Path, configs: dict[str, DatasetDict], categories: list[Category], size: int, seed: int
) -> None:
    """Write the configs, and a card that says what they hold and what they were made from."""
    counts = [
        f"| `{name}` | {' | '.join(f'{len(splits[split]):,}' for split in SHARES)} |"
        for name, splits in configs.items()
    ]
    sources = [
        f"| {literal(category.name)} | {category.reviews:,} | {len(category.sentences):,} | "
        f"{'metadata' if category.features else 'lexicon'} |"
        for category in categories
    ]
    sections = {
        "Configs": "\n".join(
            [_CONFIGS, f"| config | {' | '.join(SHARES)} |", "|---|---|---|---|", *counts]
        ),
        "Columns": _COLUMNS,
        "Sources": "\n".join(
            [
                f"Built by `absa data rnli` with `--size {size} --seed {seed}`.\n",
                "| category | reviews | sentences parsed | seed aspects from |",
                "|---|---|---|---|",
                *sources,
            ]
        ),
        "Credit and terms": _CREDIT,
    }
    metadata = {
        "language": ["en"],
        "annotations_creators": ["machine-generated"],
        "task_categories": ["text-classification"],
        "task_ids": ["natural-language-inference"],
    }
    write_dataset(
        folder, configs, title=TITLE, summary=_SUMMARY, sections=sections, metadata=metadata
    )
