"""The MusiCNN network (Pons and Serra, 2019), in NumPy.

Training left most filters of its first layer at zero. Skipping those changes no result, and
leaves so few that each bank of them is one matrix product.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats

FRAMES, BANDS = 187, 96
SPAN = 7  # The frames that a timbral or a middle filter sees.
EPSILON = 1e-3
DEAD = 1e-6
# Each layer's kernel, in the order of the makers' checkpoint.
KERNELS = {
    "conv2d": (SPAN, 38, 204),
    "conv2d_1": (SPAN, 67, 204),
    "conv2d_2": (128, 51),
    "conv2d_3": (64, 51),
    "conv2d_4": (32, 51),
    "conv2d_5": (SPAN * 561, 64),
    "conv2d_6": (SPAN * 64, 64),
    "conv2d_7": (SPAN * 64, 64),
    "dense": (1506, 200),
    "dense_1": (200, 50),
}
NORM_WIDTHS = (1, 204, 204, 51, 51, 51, 64, 64, 64, 1506, 200)


class Norm(NamedTuple):
    scale: Floats
    shift: Floats

    def __call__(self, values: Floats) -> Floats:
        return values * self.scale + self.shift


class Layer(NamedTuple):
    kernel: Floats
    bias: Floats
    norm: Norm

    def finish(self, sums: Floats) -> Floats:
        return self.norm(np.maximum(sums + self.bias, 0))


class Bank:
    """A bank of the first layer. Each filter gives its greatest output over the frequencies."""

    def __init__(self, layer: Layer) -> None:
        self._layer, kernel = layer, layer.kernel
        self._live = np.abs(kernel).reshape(-1, kernel.shape[-1]).max(axis=0) > DEAD
        self._is_timbral, kernel = kernel.ndim == 3, kernel[..., self._live]
        if self._is_timbral:  # Shape (span and band, position and filter).
            width, steps = kernel.shape[1], range(BANDS - kernel.shape[1] + 1)
            shifted = [np.pad(kernel, [(0, 0), (i, BANDS - width - i), (0, 0)]) for i in steps]
            self._matrix = np.concatenate(shifted, axis=-1).reshape(SPAN * BANDS, -1)
        else:  # Shape (frame in, frame out and filter).
            padded, middle = np.pad(kernel, [(FRAMES, FRAMES), (0, 0)]), (len(kernel) - 1) // 2
            self._matrix = np.hstack(
                [padded[FRAMES + middle - i :][:FRAMES] for i in range(FRAMES)]
            )

    def __call__(self, patch: Floats) -> Floats:
        """Return shape (frames, filters)."""
        if self._is_timbral:
            sums = (self._matrix.T @ _spans(patch).T).reshape(-1, self._live.sum(), FRAMES)
            extremes = [sums.min(axis=0).T, sums.max(axis=0).T]
        else:
            sums = (patch.T @ self._matrix).reshape(BANDS, FRAMES, -1)
            extremes = [sums.min(axis=0), sums.max(axis=0)]
        # What follows the sum rises or falls with it, so the greatest output is at an extreme.
        every = np.zeros((2, FRAMES, len(self._live)), np.float32)
        every[..., self._live] = extremes
        greatest: Floats = self._layer.finish(every).max(axis=0)
        return greatest


class Network:
    def __init__(self, checkpoint: bytes) -> None:
        tensors = dict(_tensors(checkpoint))
        self._first_norm, *norms, self._pool_norm, last_norm = (
            _norm(tensors, _norm_name(number)) for number in range(len(NORM_WIDTHS))
        )
        *layers, self._dense, self._output = (
            Layer(tensors[f"{name}/kernel"], tensors[f"{name}/bias"], norm)
            for name, norm in zip(KERNELS, [*norms, last_norm, last_norm], strict=True)
        )
        self._banks, self._middle = list(map(Bank, layers[:5])), layers[5:]

    def __call__(self, patch: Floats) -> tuple[Floats, Floats]:
        """Return the embedding of a patch (frames, bands), and the chance of each tag."""
        patch = self._first_norm(patch)
        maps = [np.hstack([bank(patch) for bank in self._banks])]
        for depth, layer in enumerate(self._middle):
            values = layer.finish(_spans(maps[-1]) @ layer.kernel)
            maps.append(values + maps[-1] if depth else values)
        every = np.hstack(maps)
        pooled = np.column_stack([every.max(axis=0), every.mean(axis=0)]).ravel()
        sums = self._pool_norm(pooled) @ self._dense.kernel
        logits = self._dense.finish(sums) @ self._output.kernel + self._output.bias
        return sums + self._dense.bias, 0.5 + np.tanh(logits / 2) / 2


@lru_cache(maxsize=1)
def network_of(checkpoint: bytes) -> Network:
    return Network(checkpoint)


def _spans(frames: Floats) -> Floats:
    """Each frame with those around it, as one row."""
    padded = np.pad(frames, [(SPAN // 2, SPAN // 2), (0, 0)])
    width = frames.shape[1]
    return sliding_window_view(padded.ravel(), SPAN * width)[::width].copy()


def _norm_name(number: int) -> str:
    return f"batch_normalization_{number}" if number else "batch_normalization"


def _norm(tensors: dict[str, Floats], name: str) -> Norm:
    scale = tensors[f"{name}/gamma"] / np.sqrt(tensors[f"{name}/moving_variance"] + EPSILON)
    return Norm(scale, tensors[f"{name}/beta"] - scale * tensors[f"{name}/moving_mean"])


def _tensors(checkpoint: bytes) -> Iterator[tuple[str, Floats]]:
    """The file is its tensors end to end, in the order of their names."""
    trained: dict[str, tuple[int, ...]] = {}
    shapes: dict[str, tuple[int, ...]] = {"beta1_power": (), "beta2_power": ()}
    for name, shape in KERNELS.items():
        trained |= {f"{name}/kernel": shape, f"{name}/bias": shape[-1:]}
    for number, width in enumerate(NORM_WIDTHS):
        name = _norm_name(number)
        trained |= {f"{name}/beta": (width,), f"{name}/gamma": (width,)}
        shapes |= {f"{name}/moving_mean": (width,), f"{name}/moving_variance": (width,)}
    for suffix in "", "/Adam", "/Adam_1":  # The optimiser's state is stored beside each.
        shapes |= {name + suffix: shape for name, shape in trained.items()}
    values, start = np.frombuffer(checkpoint, "<f4"), 0
    for name, shape in sorted(shapes.items()):
        tensor, start = values[start:][: math.prod(shape)], start + math.prod(shape)
        # Denormal numbers, which the dead filters are full of, slow a processor down many times.
        yield name, np.where(np.abs(tensor) < 1e-20, 0, tensor).reshape(shape)
