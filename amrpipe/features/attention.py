"""An encoder's attention between pieces, as attention between words."""

import numpy as np
from torch import Tensor

from amrpipe.features.ragged import upload


class AttentionTable:
    """A word gives the mean of what its pieces give, and gets the sum of what they get."""

    def __init__(self, lengths: list[int], n_heads: int) -> None:
        self._lengths = lengths
        self._first_words = np.cumsum([0, *lengths])
        self._first_pairs = np.cumsum([0, *(length**2 for length in lengths)])
        self.pairs = np.zeros((self._first_pairs[-1], n_heads), np.uint8)

    def add(self, sentence: int, words: np.ndarray, weights: Tensor) -> None:
        """One window: `weights` is [heads, pieces, pieces], and `words` is each piece's word.

        Words count through all sentences. Where windows overlap, the larger weight stays.
        """
        length, start = self._lengths[sentence], self._first_pairs[sentence]
        places = np.arange(length) + self._first_words[sentence]
        members = upload(places[:, None] == words, weights.device).float()  # [words, pieces]
        pooled = members / members.sum(1, keepdim=True).clamp(min=1) @ weights @ members.T
        # The root spends the 256 levels on small weights, which most are.
        levels = (255 * pooled.clamp(max=1).sqrt()).round().byte()  # [heads, words, words]
        own = self.pairs[start : start + length**2]
        np.maximum(own, levels.flatten(1).T.cpu().numpy(), out=own)
