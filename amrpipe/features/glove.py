"""Static vectors from a GloVe-format text file, or a zip archive of one."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from amrpipe.errors import InputError
from amrpipe.features.vectors import Embedded, VectorSource
from amrpipe.files import whole_folder


class Glove:
    """The text is converted once, into the user's cache, and read memory-mapped from there."""

    n_heads = 0

    def __init__(self, source: VectorSource, path: Path) -> None:
        self.source = source
        folder = user_cache_path("amrpipe", ensure_exists=True) / f"glove-1-{source.revision}"
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _convert(path, folder)
        keys = json.loads((folder / "words.json").read_bytes())
        self._rows = {key: row for row, key in reversed(list(enumerate(keys)))}
        self._table = np.memmap(folder / "vectors.f16", np.float16, "r").reshape(len(keys), -1)
        self.size = self._table.shape[1]

    def embed(self, sentences: list[list[str]]) -> Embedded:
        """A joined phrase gets the mean of its tokens, and an unknown word gets zeros."""
        words = [word for sentence in sentences for word in sentence]
        vectors = np.zeros((len(words), self.size), np.float16)
        for place, word in enumerate(words):
            found = (self._rows.get(t, self._rows.get(t.lower())) for t in word.split())
            if rows := [row for row in found if row is not None]:
                vectors[place] = self._table[rows].mean(0, dtype=np.float32)
        return Embedded(vectors)


def _convert(path: Path, folder: Path) -> None:
    keys: list[str] = []
    size = 0
    with whole_folder(folder) as draft, (draft / "vectors.f16").open("wb") as table:
        for number, line in enumerate(_lines(path), 1):
            fields = line.split()
            if not fields or (not keys and len(fields) == 2 and all(map(str.isdigit, fields))):
                continue  # word2vec's text format opens with the table's shape
            size = size or line.strip(" \n").count(" ")
            # Some of GloVe's keys hold spaces, so the values are counted from the right.
            key, *values = line.rstrip(" \n").rsplit(" ", size)
            try:
                vector = np.array(values, np.float32).astype(np.float16)
            except ValueError:
                vector = np.zeros(0, np.float16)
            if len(vector) != size or not size or not np.isfinite(vector).all():
                raise InputError(
                    f"{path}, line {number}: expected a word and {size or 'its'} numbers, "
                    "with spaces between them"
                )
            table.write(vector.tobytes())
            keys.append(key)
        if not keys:
            raise InputError(f"{path} holds no vectors")
        (draft / "words.json").write_text(json.dumps(keys), encoding="utf-8")


def _lines(path: Path) -> Iterator[str]:
    with ExitStack() as stack:
        if path.suffix.lower() == ".zip":
            if not zipfile.is_zipfile(path):
                raise InputError(f"{path} is not a zip archive, or only part of one")
            archive = stack.enter_context(zipfile.ZipFile(path))
            if len(archive.namelist()) != 1:
                raise InputError(f"{path} must hold exactly one file: unpack the one you want")
            raw = stack.enter_context(archive.open(archive.namelist()[0]))
        else:
            raw = stack.enter_context(path.open("rb"))
        try:
            yield from io.TextIOWrapper(raw, encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text in GloVe's format") from None
