"""Zero-shot aspect-based sentiment analysis. Importing it registers the task and the models."""

from importlib import import_module
from typing import Any

from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
)
from transformers.pipelines import PIPELINE_REGISTRY

from zero_shot_absa.checkpoints import DEFAULT
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Finding
from zero_shot_absa.modeling.corn.configuration import CornConfig
from zero_shot_absa.modeling.corn.modeling import CornModel
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.absa import AbsaPipeline
from zero_shot_absa.pipelines.loading import TASK

__all__ = [
    "DEFAULT",
    "AbsaPipeline",
    "AbsaTagger",
    "AbsaTaggerConfig",
    "CornConfig",
    "CornModel",
    "Finding",
    "InputError",
]

AutoConfig.register(AbsaTaggerConfig.model_type, AbsaTaggerConfig)
AutoModelForTokenClassification.register(AbsaTaggerConfig, AbsaTagger)
AutoConfig.register(CornConfig.model_type, CornConfig)
AutoModelForSequenceClassification.register(CornConfig, CornModel)
PIPELINE_REGISTRY.register_pipeline(
    TASK,
    pipeline_class=AbsaPipeline,
    # Auto classes only: a concrete class would load a stock checkpoint with random weights.
    pt_model=(AutoModelForSequenceClassification, AutoModelForTokenClassification),  # type: ignore[arg-type]
    default={"model": (DEFAULT, "main")},
    type="text",
)

# These bring in pandas and the chart library, so they load on first use.
_ON_FIRST_USE = {
    "highlight": "notebook",
    "summarize": "frames",
    "to_dataframe": "frames",
    "write_report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
