"""The vectors stage: each split's word vectors, computed once for all variants and seeds."""

import json
from pathlib import Path

import numpy as np
from tqdm import tqdm

from amrpipe.annotate.stage import read_sentences
from amrpipe.config.settings import Settings
from amrpipe.corpus.splits import splits_in
from amrpipe.features.device import choose_device
from amrpipe.features.vectors import VectorSource, find_vectors, open_vectors
from amrpipe.files import whole_folder

_SENTENCES_AT_ONCE = 1024


def cache_vectors(
    annotated: Path,
    output: Path,
    settings: Settings,
    data_dir: Path,
    device: str = "auto",
    threads: int | None = None,
) -> None:
    source = find_vectors(settings.vectors, data_dir, settings.encoder_layers)
    needs_torch = source.kind in ("hub", "folder")
    vectors = open_vectors(source, choose_device(device, threads) if needs_torch else "cpu")
    with whole_folder(output) as draft:
        for split in splits_in(annotated):
            words = [[w.text for w in s.words] for s in read_sentences(annotated, split)]
            shape = (sum(map(len, words)), vectors.size)
            table = np.lib.format.open_memmap(draft / f"{split}.npy", "w+", np.float16, shape)
            row = 0
            starts = range(0, len(words), _SENTENCES_AT_ONCE)
            for start in tqdm(starts, f"{split} vectors", disable=None, leave=False):
                block = vectors.embed(words[start : start + _SENTENCES_AT_ONCE])
                table[row : row + len(block)] = block
                row += len(block)
            table.flush()
        described = {"version": 1, "source": source.model_dump()}
        (draft / "vectors.json").write_text(json.dumps(described), encoding="utf-8")


def read_vectors(folder: Path, split: str) -> np.ndarray:
    """[words, size], memory-mapped. Copy-on-write, since torch takes no read-only array."""
    return np.load(folder / f"{split}.npy", mmap_mode="c")


def read_source(folder: Path) -> VectorSource:
    return VectorSource(**json.loads((folder / "vectors.json").read_bytes())["source"])
