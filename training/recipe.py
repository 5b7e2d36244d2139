"""Recipes: the settings of a training run, read from YAML and checked."""

from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from zero_shot_absa.core.errors import InputError

RECIPES = Path(__file__).with_name("recipes")


class Recipe(BaseModel):
    """The settings that all trainers share. `docs/training.md` describes them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    backbone: str
    backbone_revision: str | None = None
    data: str | None = None
    reviews: list[str] = Field(default_factory=list)
    text_column: str | None = None
    seed: NonNegativeInt = 0
    epochs: PositiveInt = 1
    max_steps: PositiveInt | None = None
    batch_size: PositiveInt = 32
    learning_rate: float = Field(1e-4, gt=0)
    head_learning_rate: float = Field(1e-3, gt=0)
    weight_decay: float = Field(0.01, ge=0)
    warmup: float = Field(0.05, ge=0, lt=1)
    dropout: float | None = Field(None, ge=0, lt=1)
    freeze_embeddings: bool = True
    lora_rank: PositiveInt | None = None
    precision: Literal["auto", "fp32", "fp16", "bf16"] = "auto"
    validate_every: PositiveInt | None = None
    patience: PositiveInt = 3
    save_every: PositiveInt = 200

    @classmethod
    def load(cls, default: str, recipe: str | None = None, **overrides: Any) -> Self:
        """A shipped recipe's settings, then those of the user's `recipe`, then the overrides.

        `recipe` is a file, or the name of another shipped recipe.
        """
        settings: dict[str, Any] = {}
        given = {name: value for name, value in overrides.items() if value is not None}
        for layer in (_read(default), _read(recipe) if recipe else {}, given):
            if "backbone" in layer:
                settings.pop("backbone_revision", None)  # it pinned another model
            settings |= layer
        try:
            return cls(**settings)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise InputError(f"Bad setting in the recipe. {'; '.join(problems)}.") from None


def _read(recipe: str) -> dict[str, Any]:
    path = Path(recipe) if Path(recipe).is_file() else RECIPES / f"{Path(recipe).stem}.yaml"
    if not path.is_file() or (path.parent == RECIPES and recipe not in (str(path), path.stem)):
        shipped = ", ".join(sorted(file.stem for file in RECIPES.glob("*.yaml")))
        raise InputError(f"No recipe {recipe!r}. Give a YAML file, or one of: {shipped}.")
    try:
        settings = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{recipe} is not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{recipe} must be a mapping of setting to value.")
    return {str(name): value for name, value in settings.items()}
