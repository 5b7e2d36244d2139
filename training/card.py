"""The card of a newly trained model."""

from pathlib import Path

import yaml
from transformers import PreTrainedConfig

from zero_shot_absa.checkpoints import SHIPPED
from zero_shot_absa.core.model_cards import write_model_card
from zero_shot_absa.training.recipe import Recipe
from zero_shot_absa.training.state import Progress

# These may hold paths on the maker's machine, or the maker's own words.
_PRIVATE = {"data", "reviews", "backbone", "teacher", "text_column", "repeat", "seeds", "graph"}


def write_trained_card(
    out: Path, config: PreTrainedConfig, data: str, recipe: Recipe, result: Progress
) -> None:
    """Say how the model was made and how it did, without naming a path on this machine."""
    settings = yaml.safe_dump(recipe.model_dump(exclude=_PRIVATE, exclude_none=True))
    figures = [f"| {name} | {value:.3f} |" for name, value in result.best.items()]
    on_the_hub = recipe.backbone not in SHIPPED and not Path(recipe.backbone).exists()
    write_model_card(
        out,
        config.model_type,
        base_model=recipe.backbone if on_the_hub else None,
        training=f"{data}\n\n```yaml\n{settings}```",
        results="\n".join([f"| validation, step {result.best_step} | |", "|---|---|", *figures]),
    )
