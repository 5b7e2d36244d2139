"""Loads the model that a run starts from, and chooses which of its weights learn."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, PreTrainedModel

from zero_shot_absa.checkpoints import resolve
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.modeling.checkpoint import EncoderConfig, bare_encoder, load_tokenizer, loading
from zero_shot_absa.training.recipe import Recipe


def load_backbone(recipe: Recipe, kind: type[PreTrainedModel]) -> tuple[Any, Any]:
    """An encoder or a finished model of `kind`, in fp32, with its tokenizer."""
    name, revision = resolve(recipe.backbone), recipe.backbone_revision or "main"
    with loading(name):
        config = AutoConfig.from_pretrained(name, revision=revision)
        finished = isinstance(config, EncoderConfig)
        if finished and type(config) is not kind.config_class:
            raise InputError(
                f"{name} is a {config.model_type} model, which this trainer cannot use."
            )
        # On a CPU the fused attention's backward pass takes as long as all the rest of a step.
        attention = None if torch.accelerator.is_available() else "eager"
        model = (kind if finished else AutoModel).from_pretrained(
            name, revision=revision, dtype="float32", attn_implementation=attention
        )
        tokenizer = load_tokenizer(model, revision)
    return model if finished else bare_encoder(model), tokenizer


def choose_weights(model: Any, recipe: Recipe, heads: list[str]) -> Any:
    """Freeze what the recipe leaves alone. With LoRA, returns peft's wrapper around `model`."""
    model.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
    for module in model.encoder.modules():
        if isinstance(module, torch.nn.Dropout) and recipe.dropout is not None:
            module.p = recipe.dropout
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


def save_adapter(lora: Any, folder: Path) -> None:
    """Store peft's files alone, in fp16."""
    halves = {name: tensor.half() for name, tensor in lora.state_dict().items()}
    lora.save_pretrained(folder, state_dict=halves, save_embedding_layers=False)
    (folder / "README.md").unlink()  # peft's empty form; the model's card is one level up
