"""The graph stage: the corpus's part of ConceptNet, its R-GCN, and a vector for each word."""

import random
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.conceptnet import Edge
from zero_shot_absa.modeling.detector.graph import GraphEncoder, LinkLoss
from zero_shot_absa.training.detector.recipe import GraphRecipe
from zero_shot_absa.training.state import Progress

VECTORS = "vectors.safetensors"
HELD_OUT = 500
MIN_EDGES = 4


class Subgraph(NamedTuple):
    """Distinct `(edges, 3)` head, relation and tail ids. The selecting words have the first ids."""

    edges: Tensor
    entities: int
    relations: int


def select_subgraph(edges: Iterable[Edge], words: Sequence[str]) -> Subgraph:
    """The edges that have one of `words` at either end."""
    entities = {word: index for index, word in enumerate(words)}
    relations: dict[str, int] = {}
    chosen = set(words)
    rows = (
        (
            entities.setdefault(head, len(entities)),
            relations.setdefault(edge["relation"], len(relations)),
            entities.setdefault(tail, len(entities)),
        )
        for edge in edges
        if (head := edge["head"]) != (tail := edge["tail"]) and (head in chosen or tail in chosen)
    )
    distinct = np.unique(np.fromiter(rows, (np.int64, 3)), axis=0)
    if len(distinct) < MIN_EDGES:
        raise InputError("The graph has next to no edge at the reviews' words. Leave --graph out.")
    return Subgraph(torch.from_numpy(distinct), len(entities), len(relations))


def filtered_ranks(model: GraphEncoder, states: Tensor, asked: Tensor, known: Tensor) -> Tensor:
    """The rank of each asked edge's tail, then of each head, less other `known` answers."""
    ranks = []
    for queries, facts in ((asked, known), (asked.flip(1), known.flip(1))):
        keys = facts[:, 0] * len(model.diagonals) + facts[:, 1]
        for batch in queries.split(100):
            heads, relations, tails = batch.T
            scores = model.score(states[heads], relations, states)
            true = scores.gather(1, tails[:, None])
            wanted = heads * len(model.diagonals) + relations
            near = torch.isin(keys, wanted)
            rows, places = (wanted[:, None] == keys[near]).nonzero(as_tuple=True)
            scores[rows, facts[near, 2][places]] = -torch.inf
            ranks.append(1 + (scores >= true).sum(-1))
    return torch.cat(ranks)


class GraphTask:
    """See `training.loop.Task`. An example is an edge's number."""

    def __init__(self, recipe: GraphRecipe, graph: Subgraph, words: Collection[str]) -> None:
        self.graph, self.words = graph, len(words)
        shuffled = graph.edges[torch.randperm(len(graph.edges))]
        count = min(HELD_OUT, max(1, len(shuffled) // 20))
        self.held_out, self.training = shuffled[:count], shuffled[count:]
        sizes = (recipe.size, recipe.bases, recipe.layers)
        self.model = GraphEncoder(graph.entities, graph.relations, *sizes)
        self.loss: nn.Module = LinkLoss(self.model, recipe.negatives)
        self.untrained = {f"untrained_{name}": value for name, value in self._ranking().items()}

    def examples(self, rng: random.Random) -> range:
        return range(len(self.training))

    def length(self, example: int) -> int:
        return 1

    def collate(self, examples: Sequence[int], rng: random.Random) -> Tensor:
        return self.training[torch.tensor(examples)]

    @torch.no_grad()
    def _ranking(self) -> dict[str, float]:
        device = self.model.entities.device
        with torch.autocast(device.type, enabled=False):
            states = self.model(self.training.to(device))
            edges = (self.held_out.to(device), self.graph.edges.to(device))
            ranks = filtered_ranks(self.model, states, *edges)
        return {"mrr": (1 / ranks).mean().item(), "hits_at_10": (ranks <= 10).float().mean().item()}

    def validate(self) -> dict[str, float]:
        ranking = self._ranking()
        size = {"entities": self.graph.entities, "edges": len(self.graph.edges)}
        return {"score": ranking["mrr"], **ranking, **self.untrained, **size}

    @torch.no_grad()
    def save(self, out: Path, result: Progress) -> None:
        """Each word's unit vector: the mean over it and its neighbours, or zeros without any."""
        edges = self.graph.edges
        with torch.autocast("cpu", enabled=False):
            states = self.model.cpu()(edges)
        states = F.normalize(states - states.mean(0), dim=-1)
        ends, neighbours = torch.cat([edges, edges.flip(1)])[:, ::2].T
        in_graph = ends.bincount(minlength=len(states))[:, None] > 0
        sums = states.index_add(0, ends, states[neighbours]) * in_graph
        save_file({"vectors": F.normalize(sums[: self.words], dim=-1)}, out / VECTORS)
