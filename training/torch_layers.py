"""The layers of `algorithm.layers` in PyTorch, and their training."""

import time
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..algorithm.geometry.arrays import Floats

MOMENTUM = 0.9
DECAY = 0.02
HAS_BFLOAT = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Where the processor lacks these short floats, they are far slower than the usual ones."""


def short_floats() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT)


class Learning:
    """Each layer's matrix is made when the network first asks for it."""

    def __init__(self, seed: int, weights: dict[str, Floats] | None = None) -> None:
        self._random = np.random.default_rng(seed)
        self.matrices = {name: self._parameter(each) for name, each in (weights or {}).items()}

    @property
    def weights(self) -> dict[str, Floats]:
        return {name: each.detach().numpy().copy() for name, each in self.matrices.items()}

    def _parameter(self, values: Floats) -> Tensor:
        return self.constant(values).requires_grad_()

    def _matrix(self, name: str, inputs: int, outputs: int) -> Tensor:
        if name not in self.matrices:
            spread = (0.05 if name == "out" else 0.8) / np.sqrt(inputs)
            start = self._random.normal(0, spread, (inputs, outputs))
            self.matrices[name] = self._parameter(np.r_[start, np.zeros((1, outputs))])
        return self.matrices[name]

    def dense(self, name: str, values: Tensor, width: int) -> Tensor:
        matrix = self._matrix(name, values.shape[-1], width)
        return functional.linear(values, matrix[:-1].T, matrix[-1])

    def convolve(self, name: str, grid: Tensor) -> Tensor:
        width = grid.shape[-1]
        matrix = self._matrix(name, 27 * width, width)
        kernel = matrix[:-1].reshape(3, 3, 3, width, width).permute(4, 3, 0, 1, 2)
        kernel = kernel.contiguous(memory_format=torch.channels_last_3d)
        return functional.conv3d(grid.movedim(-1, 1), kernel, matrix[-1], padding=1).movedim(1, -1)

    def read(self, grid: Tensor, points: Tensor) -> Tensor:
        places = (2 * points - 1).flip(-1)[:, None, None]
        values = functional.grid_sample(
            grid.movedim(-1, 1), places, padding_mode="border", align_corners=False
        )
        return values[:, :, 0, 0].movedim(1, -1)

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, leanings: Tensor) -> Tensor:
        return functional.scaled_dot_product_attention(queries, keys, values, leanings)

    def normalize(self, values: Tensor) -> Tensor:
        return values * (values.square().mean(dim=-1, keepdim=True) + 1e-5).rsqrt()

    def rectify(self, values: Tensor) -> Tensor:
        return values.relu()

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(parts), dim=-1)

    def constant(self, values: Floats) -> Tensor:
        return torch.from_numpy(np.array(values, dtype=np.float32))


def descend(
    layers: Learning,
    loss: Callable[[], Tensor],
    steps: int,
    rate: float,
    title: str,
    roughly: bool = False,
) -> None:
    """Momentum whose singular values are all set to one (Muon), at a rate that falls to zero.

    To set them only `roughly` is quicker.
    """
    whitened = _roughly_whitened if roughly else _whitened
    torch.set_num_threads(1)  # The same sums in the same order, on any number of cores.
    torch.set_flush_denormal(True)
    momenta: dict[str, Tensor] = {}
    recent, start = [], time.process_time()
    for step in range(1, steps + 1):
        value = loss()
        slopes = torch.autograd.grad(value, list(layers.matrices.values()), materialize_grads=True)
        pace = rate * min(step / 20, 1, 1.4 * (1 - step / (steps + 1)))
        with torch.no_grad():
            for (name, matrix), slope in zip(layers.matrices.items(), slopes, strict=True):
                momenta[name] = MOMENTUM * momenta.get(name, 0) + slope
                matrix -= pace * (whitened(slope + MOMENTUM * momenta[name]) + DECAY * matrix)
        recent.append(value.item())
        if step % 100 == 0 or step == steps:
            spent = time.process_time() - start
            print(
                f"{title}: step {step} of {steps}, loss {np.mean(recent):.4f}, {spent:.0f} s",
                flush=True,
            )
            recent.clear()


def _whitened(matrix: Tensor) -> Tensor:
    if matrix.shape[0] < matrix.shape[1]:
        return _whitened(matrix.T).T
    values, vectors = torch.linalg.eigh(matrix.T @ matrix)
    floor = 1e-5 * values[-1] + 1e-30
    return matrix @ (vectors * (values.clamp(min=0) + floor).rsqrt() @ vectors.T)


def _roughly_whitened(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients usual for Muon."""
    if matrix.shape[0] > matrix.shape[1]:
        return _roughly_whitened(matrix.T).T
    rough = (matrix / (matrix.norm() + 1e-12)).to(torch.bfloat16 if HAS_BFLOAT else torch.float32)
    for _ in range(5):
        square = rough @ rough.T
        rough = rough.addmm(
            square.addmm(square, square, beta=-4.775, alpha=2.0315), rough, beta=3.4445
        )
    return rough.float()
