import json
import shutil
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, pipeline

from zero_shot_absa import DEFAULT, AbsaTagger, AbsaTaggerConfig, InputError
from zero_shot_absa.modeling.tagger.reach import within_reach

IDS = torch.tensor([[1, 11, 12, 13, 2]])
SMALL = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 50}


def test_the_shipped_weights_are_half_precision_safetensors_of_format_1():
    weights = load_file(Path(DEFAULT) / "model.safetensors")
    assert {tensor.dtype for tensor in weights.values()} == {torch.float16}
    model = AutoModelForTokenClassification.from_pretrained(DEFAULT)
    assert isinstance(model, AbsaTagger)
    assert model.config.format_version == 1
    assert all(torch.equal(t, weights[name].float()) for name, t in model.state_dict().items())


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2", "distilbert", "modernbert"])
def test_any_encoder_saves_and_reloads(kind, tmp_path):
    encoder = AutoConfig.for_model(kind, pad_token_id=0, **SMALL)
    model = AbsaTagger(AbsaTaggerConfig(encoder_config=encoder, headings=["a"])).eval()
    model.save_pretrained(tmp_path)
    again = AutoModelForTokenClassification.from_pretrained(tmp_path)
    assert again(IDS).logits.shape == (1, 5, 6)
    assert torch.allclose(again(IDS).logits, model(IDS).logits, atol=1e-6)


def test_a_later_format_is_refused(tmp_path):
    config = json.loads((Path(DEFAULT) / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        pipeline("zero-shot-absa", model=tmp_path)


def test_an_adapter_folder_is_assembled_merged_and_saved_whole(tiny_backbone, tmp_path):
    backbone = shutil.copytree(tiny_backbone, tmp_path / "backbone")
    encoder = AutoModel.from_pretrained(backbone, add_pooling_layer=False)
    config = AbsaTaggerConfig(encoder_config=encoder.config, headings=["a"], backbone=str(backbone))
    model = AbsaTagger(config, encoder)
    model.heads.heading_vectors.normal_()
    lora = LoraConfig(target_modules=["query"], modules_to_save=["heads"], init_lora_weights=False)
    adapted = get_peft_model(model, lora).eval()
    config.save_pretrained(tmp_path / "tagger")
    adapted.save_pretrained(tmp_path / "tagger" / "adapter")

    absa = pipeline("zero-shot-absa", model=tmp_path / "tagger", device="cpu")
    assert torch.allclose(absa.model(IDS).logits, adapted(IDS).logits, atol=1e-4)
    assert torch.equal(absa.model.heads.heading_vectors, model.heads.heading_vectors)
    assert absa.tokenizer.tokenize("battery") == ["battery"]

    absa.save_pretrained(tmp_path / "whole")
    shutil.rmtree(backbone)
    whole = pipeline("zero-shot-absa", model=tmp_path / "whole", device="cpu")
    assert torch.allclose(whole.model(IDS).logits, adapted(IDS).logits, atol=1e-4)


def test_a_shorter_reach_changes_nothing_within_it():
    relative = {"relative_attention": True, "position_buckets": 32, "pos_att_type": ["p2c", "c2p"]}
    config = AutoConfig.for_model("deberta-v2", initializer_range=0.3, **relative, **SMALL)
    encoder = AutoModel.from_config(config).eval()
    near = within_reach(encoder, 8)
    assert len(near.encoder.rel_embeddings.weight) == 16
    assert torch.allclose(near(IDS).last_hidden_state, encoder(IDS).last_hidden_state, atol=1e-5)
