"""Puts together the tagger that a run trains: a new one, a finished one, or an open adapter."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from zero_shot_absa.checkpoints import resolve
from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.modeling.checkpoint import loading, save_half
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.modeling import ADAPTER_FOLDER, AbsaTagger
from zero_shot_absa.modeling.tagger.reach import within_reach
from zero_shot_absa.training.backbone import choose_weights, load_backbone, save_adapter
from zero_shot_absa.training.tagger.data import TaggerRecipe
from zero_shot_absa.training.tagger.names import NameSpace


def _open_adapter(recipe: TaggerRecipe) -> tuple[AbsaTaggerConfig | None, dict[str, torch.Tensor]]:
    """The config and weights of the adapter that a run trains on from, if it starts from one."""
    from peft import PeftConfig, load_peft_weights

    name = resolve(recipe.backbone)
    where: dict[str, Any] = {"revision": recipe.backbone_revision or "main"}
    with loading(name):
        config = AutoConfig.from_pretrained(name, **where)
        if not isinstance(config, AbsaTaggerConfig):
            return None, {}
        if config.backbone is None:
            raise InputError("`adapter: true` needs a bare encoder or an adapter as its backbone.")
        lora: Any = PeftConfig.from_pretrained(name, subfolder=ADAPTER_FOLDER, **where)
        weights = load_peft_weights(name, device="cpu", subfolder=ADAPTER_FOLDER, **where)
    if lora.r != recipe.lora_rank:
        raise InputError(f"To train on from {recipe.backbone}, set `lora_rank: {lora.r}`.")
    return config, weights


class Assembly:
    """A run's tokenizer, and after `build` its `model`."""

    def __init__(self, recipe: TaggerRecipe) -> None:
        self._earlier, self._adapter = _open_adapter(recipe) if recipe.adapter else (None, {})
        if self._earlier:  # the adapter goes back onto the encoder that it was made for
            own = ("backbone", "backbone_revision", "reach")
            recipe = recipe.model_copy(update={key: getattr(self._earlier, key) for key in own})
        self.recipe = recipe
        self._start, self.tokenizer = load_backbone(recipe, AbsaTagger)

    def build(self, names: NameSpace) -> AbsaTagger:
        """The model, with today's headings, and with the weights that learn set apart."""
        recipe, start = self.recipe, self._start
        finished = isinstance(start, AbsaTagger)
        earlier = start.config if finished else self._earlier
        encoder = start.encoder if finished else within_reach(start, recipe.reach)
        headings = list(built_in_categories())
        config = AbsaTaggerConfig(
            encoder_config=deepcopy(encoder.config),
            headings=headings,
            name_size=names.size,
            reach=earlier.reach if earlier else recipe.reach,
        )
        if earlier:
            config.calibration, config.aspect_cut = earlier.calibration, earlier.aspect_cut
        config.aspect_cut = recipe.aspect_cut or config.aspect_cut
        self.model = AbsaTagger(config, encoder)
        if finished:
            self.model.heads = start.heads
        vectors = self.model.heads.heading_vectors = torch.from_numpy(names[headings])
        self._lora = choose_weights(self.model, recipe, ["heads"])
        if self._adapter:
            from peft import set_peft_model_state_dict

            today = {key: vectors for key in self._adapter if key.endswith(".heading_vectors")}
            set_peft_model_state_dict(self._lora, self._adapter | today)
        return self.model

    def save(self, out: Path) -> None:
        """Write the config, with the adapter alone or with full weights and the tokenizer."""
        config, recipe = self.model.config, self.recipe
        if recipe.adapter:
            config.backbone, config.backbone_revision = recipe.backbone, recipe.backbone_revision
            config.architectures = [AbsaTagger.__name__]
            config.save_pretrained(out)
            save_adapter(self._lora, out / ADAPTER_FOLDER)
        else:
            save_half(self._lora.merge_and_unload() if self._lora else self.model, out)
            self.tokenizer.save_pretrained(out)
