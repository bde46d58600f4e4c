"""The vectors stage: each split's word vectors, computed once for all variants and seeds."""

import json
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap
from tqdm import tqdm

from amrpipe.annotate.stage import read_sentences
from amrpipe.config.settings import Settings
from amrpipe.corpus.splits import splits_in
from amrpipe.features.device import choose_device
from amrpipe.features.vectors import Embedded, Vectors, VectorSource, find_vectors, open_vectors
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
    source = find_vectors(settings.vectors, data_dir, settings.encoder_layers, settings.attention)
    needs_torch = source.kind in ("hub", "folder")
    vectors = open_vectors(source, choose_device(device, threads) if needs_torch else "cpu")
    with whole_folder(output) as draft:
        for split in splits_in(annotated):
            words = [[w.text for w in s.words] for s in read_sentences(annotated, split)]
            _write(vectors, words, draft, split)
        described = {"version": 1, "source": source.model_dump()}
        (draft / "vectors.json").write_text(json.dumps(described), encoding="utf-8")


def _write(vectors: Vectors, sentences: list[list[str]], folder: Path, split: str) -> None:
    words, attention = _paths(folder, split)
    tables = [open_memmap(words, "w+", np.float16, (sum(map(len, sentences)), vectors.size))]
    if vectors.n_heads:
        n_pairs = sum(len(sentence) ** 2 for sentence in sentences)
        tables.append(open_memmap(attention, "w+", np.uint8, (n_pairs, vectors.n_heads)))
    unfilled: list[np.ndarray] = list(tables)
    starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
    for start in tqdm(starts, f"{split} vectors", disable=None, leave=False):
        batch = sentences[start : start + _SENTENCES_AT_ONCE]
        for number, block in enumerate(vectors.embed(batch)):
            if block is not None:
                unfilled[number][: len(block)] = block
                unfilled[number] = unfilled[number][len(block) :]
    for table in tables:
        table.flush()


def _paths(folder: Path, split: str) -> tuple[Path, Path]:
    return folder / f"{split}.npy", folder / f"{split}.attention.npy"


def read_vectors(folder: Path, split: str) -> Embedded:
    """Memory-mapped, and copy-on-write, since torch takes no read-only array."""
    words, attention = _paths(folder, split)
    return Embedded(np.load(words, "c"), np.load(attention, "c") if attention.exists() else None)


def read_source(folder: Path) -> VectorSource:
    return VectorSource(**json.loads((folder / "vectors.json").read_bytes())["source"])
