"""The card of a newly trained model."""

from pathlib import Path

import yaml

from zero_shot_absa.core.cards import write_card
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import Progress

USAGE = """```python
import zero_shot_absa
from transformers import pipeline

absa = pipeline("zero-shot-absa", model="path/to/this/folder")
absa("The battery life is superb, but it cost a fortune.")
```"""


def write_model_card(
    out: Path, *, title: str, summary: str, data: str, recipe: Recipe, result: Progress
) -> None:
    """Say how the model was made and how it did, without naming a path on this machine."""
    settings = recipe.model_dump(exclude={"data", "backbone"}, exclude_none=True)
    metadata = {"language": "en", "library_name": "transformers", "tags": ["zero-shot-absa"]}
    if not Path(recipe.backbone).exists():
        metadata["base_model"] = recipe.backbone
    figures = [f"| {name} | {value:.3f} |" for name, value in result.best.items()]
    write_card(
        out,
        title=title,
        summary=summary,
        metadata=metadata,
        sections={
            "Use": USAGE,
            "Training": f"{data}\n\n```yaml\n{yaml.safe_dump(settings)}```",
            "Validation": "\n".join([f"| at step {result.best_step} | |", "|---|---|", *figures]),
        },
    )
