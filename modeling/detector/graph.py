"""Entity vectors from a knowledge graph: an R-GCN trained by DistMult link prediction."""

import os
from importlib.util import find_spec

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def pass_messages_torch(features: Tensor, sources: Tensor, targets: Tensor, mix: Tensor) -> Tensor:
    """For each node, the sum over incoming edges of their sources' `features`, mixed.

    `features` is `(nodes, bases, size)`, and `mix` is `(edges, bases)`.
    """
    total = torch.zeros_like(features[:, 0])
    for basis, weights in zip(features.unbind(1), mix.unbind(1), strict=True):
        total = total.index_add(0, targets, basis.index_select(0, sources) * weights[:, None])
    return total


def pass_messages_dgl(features: Tensor, sources: Tensor, targets: Tensor, mix: Tensor) -> Tensor:
    """`pass_messages_torch` as one sparse kernel."""
    os.environ.setdefault("DGLBACKEND", "pytorch")  # or it asks, and writes a file in the home
    import dgl

    graph = dgl.graph((sources, targets), num_nodes=len(features))
    return dgl.ops.u_mul_e_sum(graph, features, mix.unsqueeze(-1)).sum(1)


class RelationalLayer(nn.Module):
    """Equation 1 before its activation. Each relation's matrix is a mix of a few shared bases."""

    def __init__(self, size: int, relations: int, bases: int) -> None:
        super().__init__()
        self.bases = nn.Parameter(torch.randn(bases, size, size) / size**0.5)
        self.coefficients = nn.Parameter(torch.randn(relations, bases) / (4 * bases) ** 0.5)
        self.loop = nn.Parameter(torch.eye(size))

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        sources, relations, targets = edges.T.contiguous()
        pairs = targets * len(self.coefficients) + relations
        _, pair, counts = pairs.unique(return_inverse=True, return_counts=True)
        mix = self.coefficients.index_select(0, relations) / counts[pair, None]  # 1 / c(i, r)
        features = torch.einsum("ni,bio->nbo", states, self.bases).contiguous()
        # DGL's wheels on PyPI are for the CPU alone.
        on_dgl = states.is_cpu and len(edges) > 0 and find_spec("dgl")
        pass_messages = pass_messages_dgl if on_dgl else pass_messages_torch
        return pass_messages(features, sources, targets, mix) + states @ self.loop


class GraphEncoder(nn.Module):
    """An R-GCN with DistMult's diagonals. Edges are `(edges, 3)`: head, relation and tail."""

    def __init__(self, entities: int, relations: int, size: int, bases: int, layers: int) -> None:
        super().__init__()
        self.entities = nn.Parameter(0.1 * torch.randn(entities, size))
        self.layers = nn.ModuleList(
            RelationalLayer(size, 2 * relations, bases) for _ in range(layers)
        )
        self.diagonals = nn.Parameter(torch.ones(relations, size))

    def forward(self, edges: Tensor, nodes: Tensor | None = None) -> Tensor:
        """The vectors of `nodes`, by default all, where `edges` count places in `nodes`."""
        inverse = edges.flip(1) + edges.new_tensor([0, len(self.diagonals), 0])
        edges = torch.cat([edges, inverse])
        states = self.entities if nodes is None else self.entities.index_select(0, nodes)
        for layer in self.layers:
            states = layer(states, edges).tanh()
        return states

    def score(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """Equation 2 for each head and relation against every tail: `(heads, tails)`."""
        return (heads * self.diagonals.index_select(0, relations)) @ tails.T


class LinkLoss(nn.Module):
    """Link prediction on a sample of edges: half pass messages, and the others are predicted.

    Each is ranked against `negatives` sampled entities, once as its tail and once as its head.
    """

    def __init__(self, model: GraphEncoder, negatives: int) -> None:
        super().__init__()
        self.model, self.negatives = model, negatives

    def forward(self, edges: Tensor) -> Tensor:
        nodes, ends = edges[:, ::2].unique(return_inverse=True)
        edges = torch.stack([ends[:, 0], edges[:, 1], ends[:, 1]], 1)
        shown, asked = edges.tensor_split([len(edges) // 2])
        with torch.autocast(edges.device.type, enabled=False):
            states = self.model(shown, nodes)
            heads, relations, tails = torch.cat([asked, asked.flip(1)]).T
            heads, tails = states.index_select(0, heads), states.index_select(0, tails)
            true = (heads * self.model.diagonals.index_select(0, relations) * tails).sum(-1)
            others = states[torch.randint(len(states), (self.negatives,), device=edges.device)]
            scores = torch.cat([true[:, None], self.model.score(heads, relations, others)], 1)
            return F.cross_entropy(scores, torch.zeros_like(relations))
