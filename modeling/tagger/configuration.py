"""The tagger's config."""

from dataclasses import field
from typing import Any

from zero_shot_absa.modeling.checkpoint import EncoderConfig

OUTSIDE, BEGIN, INSIDE = range(3)
TAGS = [f"{tag}-{layer}" for layer in ("aspect", "implied") for tag in "OBI"]


class AbsaTaggerConfig(EncoderConfig):
    """The config of an `AbsaTagger`.

    Args:
        headings: The built-in categories, in the order of their saved vectors.
        name_size: The width of the space in which findings are matched with category names.
        link_size: The width of the head that links a finding to its opinion words.
        max_distance: Tokens further than this from a finding all count as equally far.
        reach: The same for a DeBERTa encoder's tokens and each other. None is as it was trained.
        aspect_cut: The mean chance of its words' tags above which an aspect is kept.
        calibration: For "aspect", "implied" and "given" findings, the slope and the bias that
            turn the log-odds of the model's confidence into those of being right.
        backbone: For a checkpoint that holds only an adapter, the encoder that it applies to.
        backbone_revision: That encoder's pinned revision.
    """

    model_type = "absa-tagger"

    headings: list[str] = field(default_factory=list)
    name_size: int = 384
    link_size: int = 128
    max_distance: int = 24
    reach: int | None = None
    aspect_cut: float = 0.65
    calibration: dict[str, list[float]] = field(default_factory=dict)
    backbone: str | None = None
    backbone_revision: str | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        self.id2label = dict(enumerate(TAGS))
        self.label2id = {tag: index for index, tag in enumerate(TAGS)}
        super().__post_init__(**kwargs)
