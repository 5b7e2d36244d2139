import math

import pytest
import torch
from transformers import AutoModel

from zero_shot_absa import DetectorTeacher, DetectorTeacherConfig
from zero_shot_absa.modeling.detector import graph
from zero_shot_absa.modeling.detector.teacher import contrastive_loss
from zero_shot_absa.training.detector.graph import filtered_ranks, select_subgraph

EDGES = torch.tensor([[0, 0, 1], [2, 0, 1], [3, 1, 1], [1, 2, 0], [0, 1, 3]])


def test_a_layer_is_equation_1():
    torch.manual_seed(0)
    layer, states = graph.RelationalLayer(size=6, relations=3, bases=2), torch.randn(5, 6)
    matrices = torch.einsum("rb,bio->rio", layer.coefficients, layer.bases)
    expected = states @ layer.loop
    for source, relation, target in EDGES.tolist():
        count = sum(edge[1:] == [relation, target] for edge in EDGES.tolist())
        expected[target] += states[source] @ matrices[relation] / count
    assert torch.allclose(layer(states, EDGES), expected, atol=1e-5)


def test_dgl_and_torch_pass_the_same_messages_and_gradients(monkeypatch):
    monkeypatch.setenv("DGLBACKEND", "pytorch")
    pytest.importorskip("dgl", reason="DGL has no wheel for this Python")
    inputs = torch.randn(5, 2, 6, requires_grad=True), torch.randn(5, 2, requires_grad=True)
    results = []
    for pass_messages in (graph.pass_messages_dgl, graph.pass_messages_torch):
        states = pass_messages(inputs[0], EDGES[:, 0].clone(), EDGES[:, 2].clone(), inputs[1])
        results.append([states, *torch.autograd.grad(states.square().sum(), inputs)])
    torch.testing.assert_close(*results)


def test_ranks_leave_out_other_true_answers():
    model = graph.GraphEncoder(entities=4, relations=1, size=1, bases=1, layers=1)
    states = torch.tensor([[1.0], [2.0], [3.0], [4.0]])
    asked = torch.tensor([[0, 0, 1]])
    assert filtered_ranks(model, states, asked, asked).tolist() == [3, 4]
    known = torch.tensor([[0, 0, 1], [0, 0, 3], [2, 0, 1], [3, 0, 1]])
    assert filtered_ranks(model, states, asked, known).tolist() == [2, 2]


def test_the_subgraph_is_one_hop_from_the_words():
    pairs = ["tv screen", "tv screen", "box tv", "tv tv", "screen glass", "tv show", "loud sound"]
    edges = [dict(zip(["head", "tail"], p.split(), strict=True), relation="r") for p in pairs]
    subgraph = select_subgraph(edges, ["tv", "sound"])
    assert subgraph.edges.tolist() == [[0, 0, 2], [0, 0, 4], [3, 0, 0], [5, 0, 1]]


def test_the_loss_is_equation_5():
    r, v = torch.randn(2, 4, 3)
    sim = [[torch.cosine_similarity(a, b, 0).item() / 0.5 for b in v] for a in r]
    terms = [
        -math.log(math.exp(row[s]) / sum(math.exp(x) for j, x in enumerate(row) if j != s))
        for s, row in enumerate(sim)
    ]
    assert contrastive_loss(r, v, 0.5).item() == pytest.approx(sum(terms) / 4, abs=1e-5)


def test_a_teacher_sums_its_misc_rows_and_reloads(tmp_path):
    words = ["cheap", "loud", "tuesday", "aunt"]
    sizes = {"word_size": 4, "knowledge_size": 2, "misc_vectors": 2}
    teacher = DetectorTeacher(
        DetectorTeacherConfig(categories=["price", "sound"], words=words, **sizes)
    )
    teacher.word_vectors[1:] = torch.eye(4)
    teacher.knowledge[1] = torch.tensor([0.1, 0.0])
    teacher.start_from(torch.eye(4, 6))
    teacher.save_pretrained(tmp_path)
    segments = [["aunt", "cheap"], ["loud"], ["tuesday", "aunt"], ["unknown"], []]
    chances = AutoModel.from_pretrained(tmp_path).classify(segments)
    assert chances.argmax(-1).tolist() == [0, 1, 2, 2, 2]
    assert torch.allclose(chances.sum(-1), torch.ones(5))
    assert torch.allclose(chances[1], teacher.classify([["loud"]])[0])
