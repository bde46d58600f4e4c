"""Rows of unequal length, kept end to end on the device and padded a batch at a time."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def upload(values: np.ndarray, device: torch.device | str) -> Tensor:
    return torch.from_numpy(values).to(device, non_blocking=True)


class Ragged:
    """Lengths stay on the host too, so that finding a batch's shape never waits for a GPU."""

    def __init__(
        self, entries: np.ndarray, lengths: np.ndarray, device: torch.device | str
    ) -> None:
        self.lengths = lengths
        self._starts = np.cumsum(lengths) - lengths
        # Padding reads the first entry, so there must be one.
        filled = entries if len(entries) else np.zeros((1, entries.shape[1]), entries.dtype)
        self._entries = upload(filled, device)

    @classmethod
    def of(
        cls, rows: Sequence[Sequence[Sequence[int]]], width: int, device: torch.device | str
    ) -> "Ragged":
        entries = np.array([entry for row in rows for entry in row], np.int64).reshape(-1, width)
        return cls(entries, np.array([len(row) for row in rows], np.int64), device)

    def padded(self, rows: np.ndarray, length: int) -> Tensor:
        """-> [rows, length, width], with zeros past each row's end."""
        real = np.arange(length) < self.lengths[rows, None]
        return self._picked(self._starts[rows, None] + np.arange(length), real)

    def squares(self, rows: np.ndarray, side: int) -> Tensor:
        """Where each row is a square matrix, flattened. -> [rows, side, side, width]"""
        sides = np.sqrt(self.lengths[rows, None, None]).astype(np.int64)
        down, across = np.ogrid[:side, :side]
        real = np.maximum(down, across) < sides
        return self._picked(self._starts[rows, None, None] + down * sides + across, real)

    def _picked(self, places: np.ndarray, real: np.ndarray) -> Tensor:
        device = self._entries.device
        entries = self._entries.index_select(0, upload((places * real).ravel(), device))
        return entries.view(*real.shape, entries.shape[1]) * upload(real, device)[..., None]
