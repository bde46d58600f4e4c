"""Contextual word vectors from a frozen Hugging Face encoder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from amrpipe.errors import ResourceError
from amrpipe.features.attention import AttentionTable
from amrpipe.features.plan import batches_under
from amrpipe.features.vectors import Embedded, VectorSource

_MAX_WINDOW = 512
_MAX_WORD_CHARACTERS = 60  # bounds the pieces that one sentence can become
_PIECES_PER_BATCH = {"cpu": 512, "cuda": 16_384}


class _Window(NamedTuple):
    sentence: int
    pieces: list[int]
    words: list[int]  # the output row of each piece; the spare last row takes special pieces


class Encoder:
    """A word's vector is the mean over its pieces, and over the upper two thirds of the layers."""

    def __init__(self, source: VectorSource, path: Path, device: str) -> None:
        self.source, self._device = source, torch.device(device)
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(path)
            n_layers = min(source.layers or config.num_hidden_layers, config.num_hidden_layers)
            if hasattr(config, "layer_types"):
                config.layer_types = config.layer_types[:n_layers]
            config.num_hidden_layers = n_layers
            tokenizer = AutoTokenizer.from_pretrained(path)
            # The fused kernels do not return their attention weights.
            kernel = "eager" if source.attention else None
            model = AutoModel.from_pretrained(
                path,
                config=config,
                use_safetensors=True,
                dtype=torch.float32,
                attn_implementation=kernel,
            )
        except Exception as error:  # each of the three file formats has errors of its own
            raise ResourceError(f"The encoder in {path} cannot be loaded: {error}") from None
        self._model = model.eval().requires_grad_(False).to(self._device)
        self._first_layer = n_layers // 3 + 1
        self.size = config.hidden_size
        self.n_heads = n_layers * config.num_attention_heads if source.attention else 0

        window = min(
            _MAX_WINDOW,
            tokenizer.model_max_length,
            getattr(config, "max_position_embeddings", _MAX_WINDOW + 2) - 2,
        )
        self._padding = tokenizer.pad_token_id or 0
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.encode_special_tokens = True  # a user's "</s>" is text
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(window, stride=window // 4)

    @torch.inference_mode()
    def embed(self, sentences: list[list[str]]) -> Embedded:
        n_words = sum(map(len, sentences))
        attention = AttentionTable(list(map(len, sentences)), self.n_heads)
        sums = torch.zeros(n_words + 1, self.size)
        counts = torch.zeros(n_words + 1, 1)
        windows = self._windows(sentences, spare=n_words)
        lengths = [len(window.pieces) for window in windows]
        for batch in batches_under(lengths, _PIECES_PER_BATCH.get(self._device.type, 512)):
            pieces = np.full((len(batch), max(lengths[i] for i in batch)), self._padding)
            rows, real = np.full_like(pieces, n_words), np.zeros_like(pieces)
            for place, i in enumerate(batch):
                _, pieces[place, : lengths[i]], rows[place, : lengths[i]] = windows[i]
                real[place, : lengths[i]] = 1
            states, weights = self._read(torch.from_numpy(pieces), torch.from_numpy(real))
            targets = torch.from_numpy(rows).flatten()
            sums.index_add_(0, targets, states.flatten(0, 1))
            counts.index_add_(0, targets, torch.ones(len(targets), 1))
            if weights is not None:
                for place, i in enumerate(batch):
                    attention.add(windows[i].sentence, rows[place], weights[place])
        words = (sums / counts.clamp(min=1))[:-1].half().numpy()
        return Embedded(words, attention.pairs if self.n_heads else None)

    def _read(self, pieces: Tensor, real: Tensor) -> tuple[Tensor, Tensor | None]:
        """[batch, pieces] -> [batch, pieces, size], [batch, heads, pieces, pieces]"""
        output = self._model(
            input_ids=pieces.to(self._device),
            attention_mask=real.to(self._device),
            output_hidden_states=True,
            output_attentions=bool(self.n_heads),
        )
        states = torch.stack(output.hidden_states[self._first_layer :]).mean(0).cpu()
        return states, torch.cat(output.attentions, 1) if self.n_heads else None

    def _windows(self, sentences: list[list[str]], spare: int) -> list[_Window]:
        """A sentence that is longer than the encoder's window is read in overlapping ones."""
        windows, first_row = [], 0
        for number, sentence in enumerate(sentences):
            if not sentence:
                continue
            # Byte-level vocabularies mark the start of a word with its space.
            words = [" " + word[:_MAX_WORD_CHARACTERS] for word in sentence]
            encoding = self._tokenizer.encode(words, is_pretokenized=True)
            for part in (encoding, *encoding.overflowing):
                rows = [spare if word is None else first_row + word for word in part.word_ids]
                windows.append(_Window(number, part.ids, rows))
            first_row += len(sentence)
        return windows
