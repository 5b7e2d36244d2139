"""Loads the model that a run starts from, and chooses which of its weights learn."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.modeling.checkpoint import bare_encoder
from zero_shot_absa.pipelines.loading import loading
from zero_shot_absa.training.recipe import Recipe


def load_backbone(recipe: Recipe) -> tuple[PreTrainedModel, Any]:
    """The recipe's encoder in fp32, and its tokenizer."""
    source = {
        "pretrained_model_name_or_path": recipe.backbone,
        "revision": recipe.backbone_revision,
    }
    with loading(recipe.backbone):
        config = AutoConfig.from_pretrained(**source)
        if hasattr(config, "encoder_config"):
            raise InputError(f"{recipe.backbone} is a finished model. A backbone is an encoder.")
        # On a CPU the fused attention's backward pass takes as long as all the rest of a step.
        attention = None if torch.accelerator.is_available() else "eager"
        model = AutoModel.from_pretrained(**source, dtype="float32", attn_implementation=attention)
        return bare_encoder(model), AutoTokenizer.from_pretrained(**source)


def choose_weights(model: Any, recipe: Recipe, heads: list[str]) -> Any:
    """Freeze what the recipe leaves alone. With LoRA, returns peft's wrapper around `model`."""
    model.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
    if recipe.lora_rank is None:
        return None
    from peft import LoraConfig, get_peft_model

    linear = [
        f"encoder.{name}"
        for name, module in model.encoder.named_modules()
        if isinstance(module, torch.nn.Linear)
    ]
    lora = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=2 * recipe.lora_rank,
        target_modules=linear,
        modules_to_save=heads,
    )
    return get_peft_model(model, lora)
