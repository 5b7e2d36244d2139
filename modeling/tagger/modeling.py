"""The tagger: one encoder pass gives aspects, sentiment, opinion words and categories."""

from typing import Any

from torch import Tensor
from transformers import AutoModel, PreTrainedModel

from zero_shot_absa.modeling.checkpoint import bare_encoder, build_encoder, without_notices
from zero_shot_absa.modeling.publishing import PublishableModel
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.heads import TaggerHeads
from zero_shot_absa.modeling.tagger.outputs import Description, TaggerOutput
from zero_shot_absa.modeling.tagger.reach import within_reach

ADAPTER_FOLDER = "adapter"


class AbsaTagger(PublishableModel):
    """Any encoder with heads that find findings (`forward`) and say what they are (`describe`)."""

    config_class = AbsaTaggerConfig
    config: AbsaTaggerConfig
    base_model_prefix = "encoder"

    def __init__(self, config: AbsaTaggerConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.encoder = encoder or build_encoder(config)
        self.heads = TaggerHeads(config)
        self.post_init()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load full weights, or the config's `backbone` with the folder's adapter merged in."""
        path = pretrained_model_name_or_path
        access: dict[str, Any] = {
            key: kwargs[key] for key in ("token", "cache_dir", "local_files_only") if key in kwargs
        }
        own: dict[str, Any] = {**access, "revision": kwargs.get("revision")}
        config = kwargs.get("config") or AbsaTaggerConfig.from_pretrained(
            path, subfolder=kwargs.get("subfolder", ""), **own
        )
        if config.backbone is None:
            return super().from_pretrained(path, *args, **kwargs)

        from peft import PeftModel

        with without_notices():
            encoder = AutoModel.from_pretrained(
                config.backbone, revision=config.backbone_revision, dtype="float32", **access
            )
        model = cls(config, within_reach(bare_encoder(encoder), config.reach))
        adapted = PeftModel.from_pretrained(model, str(path), subfolder=ADAPTER_FOLDER, **own)
        merged = adapted.merge_and_unload().requires_grad_().eval()
        # From here on it holds full weights, and is saved with them.
        merged.name_or_path = str(path)
        merged.tokenizer_source = (config.backbone, config.backbone_revision)
        config.backbone = config.backbone_revision = None
        dtype = kwargs.get("dtype", "auto")
        return merged if dtype in ("auto", None) else merged.to(dtype)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Any:
        """Encode a batch and tag its tokens. Returns a `TaggerOutput`."""
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return TaggerOutput(logits=self.heads.tags(hidden).float(), last_hidden_state=hidden)

    def describe(self, hidden: Tensor, attention_mask: Tensor, spans: Tensor) -> Description:
        """Give any spans their sentiment, opinion words and category, with no second pass.

        Args:
            hidden: The `last_hidden_state` of `forward`.
            attention_mask: The mask of that pass.
            spans: `(spans, 4)`. The row in the batch, the first token, the token after the last,
                and 1 where the span is the opinion of a finding that names no aspect, else 0.
        """
        return self.heads.describe(hidden, attention_mask, spans)

    def embed_names(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Category names as `(names, name_size)` unit vectors, to compare with a `Description`."""
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return self.heads.as_names(hidden, attention_mask)
