"""Int8 linear layers with fixed scales, so that no text's result depends on another's."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

# AVX2 adds pairs of products in 16 bits. With this bound 2 * 255 * 64 cannot overflow.
WEIGHT_RANGE = 64
OUTSIZED = 30  # times the median channel's effect
MOST_OUTSIZED = 16  # in one layer


class Seen(NamedTuple):
    """Of each channel of a layer's inputs: the least, the greatest, and the sum over some rows."""

    low: Tensor
    high: Tensor
    total: Tensor
    rows: int


def _outsized(weight: Tensor, extent: Tensor) -> Tensor:
    """The input channels that can move an output far more than the others can."""
    effects = extent * weight.abs().amax(0)
    largest = effects.argsort(descending=True)[:MOST_OUTSIZED]
    return largest[effects[largest] > OUTSIZED * effects.median()]


class Int8Linear(nn.Module):
    """A linear layer for export only, scaled to the inputs that it has `seen`.

    A few of a transformer's channels are far larger than the rest. As in SmoothQuant (Xiao et al.
    2023), the inputs and the weights each take half of that spread. The very largest stay in fp32,
    as in LLM.int8() (Dettmers et al. 2022): DeBERTa has weights beside which the rest of their row
    would round to zero.
    """

    def __init__(self, layer: nn.Linear, seen: Seen) -> None:
        super().__init__()
        extent = torch.maximum(-seen.low, seen.high)
        self.outsized = nn.Buffer(_outsized(layer.weight, extent))
        self.exact = nn.Buffer(layer.weight.T[self.outsized].detach())
        ordinary = torch.ones_like(extent).index_fill(0, self.outsized, 0)
        low, high = seen.low * ordinary, seen.high * ordinary
        spread = extent.clamp(min=extent.median().clamp(min=1e-4)).sqrt()
        bottom, top = (low / spread).min().clamp(max=0), (high / spread).max().clamp(min=1e-4)
        step = (top - bottom) / 255
        weight = layer.weight * (spread * step * ordinary)
        scales = weight.abs().amax(1).clamp(min=1e-12) / WEIGHT_RANGE
        self.factors = nn.Buffer(1 / (spread * step))
        self.one = nn.Buffer(torch.tensor(1.0))
        self.zero = nn.Buffer((-bottom / step).round().to(torch.uint8))
        self.weight = nn.Buffer((weight.T / scales).round().to(torch.int8).contiguous())
        self.scales = nn.Buffer(scales)
        # The bias makes up for what rounding the weights does to the mean input.
        drift = (seen.total / seen.rows * self.factors) @ (weight.T - self.weight * scales)
        self.bias = nn.Buffer((drift if layer.bias is None else drift + layer.bias).detach())

    def forward(self, inputs: Tensor) -> Tensor:
        steps = torch.onnx.ops.symbolic(
            "QuantizeLinear",
            [inputs * self.factors, self.one, self.zero],
            dtype=torch.uint8,
            shape=inputs.shape,
        )
        outputs = torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            [steps, self.weight, self.one, self.scales, self.zero, None, self.bias],
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.scales)),
            version=1,
        )
        if len(self.outsized):
            return outputs + inputs.index_select(-1, self.outsized) @ self.exact
        return outputs


@torch.no_grad()
def quantize(encoder: nn.Module, run_samples: Callable[[], object]) -> None:
    """Replace the encoder's linear layers, with scales from what `run_samples` feeds them."""
    ranges: dict[nn.Module, Seen] = {}

    def watch(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2)
        low, high, total, count = ranges.get(layer, (rows[0], rows[0], 0, 0))
        low, high = torch.minimum(low, rows.amin(0)), torch.maximum(high, rows.amax(0))
        ranges[layer] = Seen(low, high, total + rows.sum(0), count + len(rows))

    layers = {name: m for name, m in encoder.named_modules() if isinstance(m, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(watch)
    run_samples()
    for name, layer in layers.items():
        if layer in ranges:
            encoder.set_submodule(name, Int8Linear(layer, ranges[layer]))
