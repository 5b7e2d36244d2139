"""Zero-shot aspect-based sentiment analysis. Importing it registers the task and the models."""

from importlib import import_module
from typing import Any

import transformers
from transformers import AutoConfig
from transformers.pipelines import PIPELINE_REGISTRY

from zero_shot_absa.checkpoints import ACCURATE, DEFAULT
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.model_cards import KINDS
from zero_shot_absa.core.records import Finding
from zero_shot_absa.modeling.corn.configuration import CornConfig
from zero_shot_absa.modeling.corn.modeling import CornModel
from zero_shot_absa.modeling.detector.configuration import (
    DetectorStudentConfig,
    DetectorTeacherConfig,
)
from zero_shot_absa.modeling.detector.student import DetectorStudent
from zero_shot_absa.modeling.detector.teacher import DetectorTeacher
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.absa import AbsaPipeline
from zero_shot_absa.pipelines.loading import TASK, AutoModelForAbsa

__all__ = [
    "ACCURATE",
    "DEFAULT",
    "AbsaPipeline",
    "AbsaTagger",
    "AbsaTaggerConfig",
    "CornConfig",
    "CornModel",
    "DetectorStudent",
    "DetectorStudentConfig",
    "DetectorTeacher",
    "DetectorTeacherConfig",
    "Finding",
    "InputError",
]

for _model in (AbsaTagger, CornModel, DetectorTeacher, DetectorStudent):
    _config: Any = _model.config_class
    AutoConfig.register(_config.model_type, _config)
    getattr(transformers, KINDS[_config.model_type].auto_class).register(_config, _model)
PIPELINE_REGISTRY.register_pipeline(
    TASK,
    pipeline_class=AbsaPipeline,
    pt_model=(AutoModelForAbsa,),
    default={"model": (DEFAULT, "main")},
    type="text",
)

# These bring in pandas, datasets and the chart library, so they load on first use.
_ON_FIRST_USE = {
    "highlight": "notebook",
    "push_to_hub": "publish",
    "summarize": "frames",
    "to_dataframe": "frames",
    "write_report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
