"""CORN's config."""

from typing import Any

from zero_shot_absa.modeling.checkpoint import EncoderConfig

LABELS = ("entailment", "neutral", "contradiction")


class CornConfig(EncoderConfig):
    """The config of a `CornModel`.

    Args:
        contrastive_temperature: The τ of equation 2, which also scales similarity to a prototype.
        output_layer: Whether it predicts with a linear layer trained by cross-entropy. Without
            one it predicts the label whose prototype is nearest.
        casting: The pipeline's casting for this model, unless the caller names another.
    """

    model_type = "corn"

    contrastive_temperature: float = 0.1
    output_layer: bool = False
    casting: str = "lenient"

    def __post_init__(self, **kwargs: Any) -> None:
        self.id2label = dict(enumerate(LABELS))
        self.label2id = {label: index for index, label in enumerate(LABELS)}
        super().__post_init__(**kwargs)
