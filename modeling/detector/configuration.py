"""The configs of the detector's teacher and student."""

from dataclasses import field
from typing import Any

from zero_shot_absa.modeling.checkpoint import EncoderConfig, VersionedConfig

MISC = "Misc"


def _name_labels(config: VersionedConfig, categories: list[str]) -> None:
    labels = [*categories, MISC]
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: index for index, label in enumerate(labels)}


class DetectorTeacherConfig(VersionedConfig):
    """The config of a `DetectorTeacher`.

    Args:
        categories: The seeds' names. The labels are these, then Misc.
        words: The lemmas that have a vector. A word's id is its place here plus one.
        word_size: The width of a word's own vector.
        knowledge_size: The width of its graph vector; 0 in the Base model.
        misc_vectors: How many learned rows stand for Misc.
        sharpness: What cosines are multiplied by, in the attention and in the first classifier.
    """

    model_type = "absa-detector-teacher"

    categories: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    word_size: int = 384
    knowledge_size: int = 0
    misc_vectors: int = 20
    sharpness: float = 10.0

    def __post_init__(self, **kwargs: Any) -> None:
        _name_labels(self, self.categories)
        super().__post_init__(**kwargs)


class DetectorStudentConfig(EncoderConfig):
    """The config of a `DetectorStudent`.

    Args:
        categories: The seeds' names. The labels are these, then Misc.
    """

    model_type = "absa-detector"

    categories: list[str] = field(default_factory=list)

    def __post_init__(self, **kwargs: Any) -> None:
        _name_labels(self, self.categories)
        super().__post_init__(**kwargs)
