"""8-bit matrix products for x86 processors without bfloat16, which run about twice as fast as float32."""

from functools import cache
from typing import Any

lazy import torch
lazy from scipy.linalg import hadamard

BLOCK_SIZE = 64
MAX_CODE = 127
ZERO_POINT = 128


@cache
def _create_rotation() -> torch.Tensor:
    return torch.tensor(hadamard(BLOCK_SIZE) / BLOCK_SIZE**0.5, dtype=torch.float32)


def _quantize_rows(matrix: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the integer codes of the rotated `matrix` as floats, and a column with the scale of each row."""
    rotated = (matrix.reshape(-1, BLOCK_SIZE) @ _create_rotation()).view(matrix.shape)
    scales = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True)).clamp(1e-12) / MAX_CODE
    return rotated.div_(scales).round_(), scales


class _Int8Product:
    """The function of a linear layer, with one scale per output channel and one per token.

    Weights and inputs are multiplied by the same orthogonal matrix before rounding. This leaves their product unchanged
    and spreads the inputs' outliers over a block of channels (Ashkboos et al. 2024, QuaRot).
    """

    def __init__(self, layer: torch.nn.Linear) -> None:
        codes, scales = _quantize_rows(layer.weight.detach().float())
        self._weight = torch.ops.onednn.qlinear_prepack(codes.to(torch.int8), None)
        self._scales, self._zero_points = scales.flatten(), torch.zeros(layer.out_features, dtype=torch.long)
        self._bias = layer.bias

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        codes, scales = _quantize_rows(inputs.flatten(0, -2))
        operands = (
            codes.add_(ZERO_POINT).to(torch.uint8),
            1.0,
            ZERO_POINT,
            self._weight,
            self._scales,
            self._zero_points,
        )
        outputs = torch.ops.onednn.qlinear_pointwise(*operands, None, 1.0, 0, torch.float32, "none", [], "")
        outputs = outputs.mul_(scales).view(*inputs.shape[:-1], -1)
        return outputs if self._bias is None else outputs.add_(self._bias)


def quantize_linear_layers(network: torch.nn.Module) -> None:
    """Convert the linear layers of `network` in place, one at a time, so that no float32 copy of it is ever held."""
    layers: list[Any] = [module for module in network.modules() if isinstance(module, torch.nn.Linear)]
    for layer in layers:
        if layer.in_features % BLOCK_SIZE == 0:
            layer.forward = _Int8Product(layer)
            del layer.weight
