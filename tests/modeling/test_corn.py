import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F
from transformers import AutoConfig, AutoModelForSequenceClassification

from zero_shot_absa import CornConfig, CornModel
from zero_shot_absa.modeling.corn.loss import supervised_contrastive_loss

BART = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2}
BERT = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


@given(st.lists(st.integers(0, 2), min_size=1, max_size=8), st.integers(0, 99))
def test_the_contrastive_loss_is_equations_2_and_3(labels, seed):
    z = torch.randn(len(labels), 5, generator=torch.Generator().manual_seed(seed))
    z = F.normalize(z).requires_grad_()
    total = 0.0
    for i, label in enumerate(labels):
        others = {k: math.exp((z[i] @ z[k]).item() / 0.1) for k in range(len(labels)) if k != i}
        same = [weight for k, weight in others.items() if labels[k] == label]
        total -= sum(math.log(weight / sum(others.values())) / len(same) for weight in same)

    loss = supervised_contrastive_loss(z, torch.tensor(labels), 0.1)
    loss.backward()
    assert loss.item() == pytest.approx(total / len(labels), abs=1e-4)
    assert z.grad.isfinite().all()


@pytest.mark.parametrize(("kind", "shape"), [("bart", BART), ("bert", BERT)])
def test_it_predicts_by_prototypes_that_are_saved_with_it(kind, shape, tmp_path):
    torch.manual_seed(0)
    encoder = AutoConfig.for_model(kind, vocab_size=50, **shape)
    model = CornModel(CornConfig(encoder_config=encoder)).eval()
    ids, labels = torch.tensor([[5, 6, 2], [7, 8, 2], [9, 10, 2]]), torch.tensor([2, 0, 1])
    embeddings = model(ids).embeddings
    assert torch.allclose(embeddings.norm(dim=-1), torch.ones(3))
    model.set_prototypes(embeddings, labels)
    model.save_pretrained(tmp_path)

    again = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    assert not any("decoder" in name for name in again.state_dict())
    assert again(ids).logits.argmax(-1).tolist() == [2, 0, 1]
    assert torch.allclose(again(ids).logits, model(ids).logits, atol=1e-5)
