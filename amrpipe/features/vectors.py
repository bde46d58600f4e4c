"""Frozen word vectors: which kind a name stands for, and how a model records it."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from pydantic import BaseModel

from amrpipe.errors import ResourceError
from amrpipe.resources.downloads import GLOVE_FILE, fetch_file

if TYPE_CHECKING:
    import numpy as np


class VectorSource(BaseModel, frozen=True):
    kind: Literal["none", "glove", "hub", "folder"]
    name: str  # a hub id, or where the file or folder was
    revision: str  # a hub commit, or the content's SHA-256
    layers: int | None = None
    attention: bool = False


class Embedded(NamedTuple):
    """Sentences, end to end."""

    words: "np.ndarray"  # [words, size], in float16
    # [ordered pairs of words in a sentence, heads]: 255 √weight, in uint8
    attention: "np.ndarray | None" = None


class Vectors(Protocol):
    source: VectorSource
    size: int
    n_heads: int  # whose attention is kept

    def embed(self, sentences: list[list[str]]) -> Embedded: ...


class NoVectors:
    source = VectorSource(kind="none", name="none", revision="")
    size = n_heads = 0

    def embed(self, sentences: list[list[str]]) -> Embedded:
        import numpy as np

        return Embedded(np.zeros((sum(map(len, sentences)), 0), np.float16))


def vector_file(name: str, data_dir: Path) -> Path | None:
    """The user's own file or folder that `name` stands for, if it is one."""
    if name in ("none", "glove"):
        return None
    return next((p for p in (Path(name).expanduser(), data_dir / name) if p.exists()), None)


def fetch_vectors(name: str, data_dir: Path, revision: str | None = None) -> None:
    if name == "glove":
        fetch_file(GLOVE_FILE, data_dir)
    elif name != "none" and vector_file(name, data_dir) is None:
        from amrpipe.features.hub import download

        download(name, revision)


def fetch_source(source: VectorSource, data_dir: Path) -> None:
    """Download the vectors that a model records, if they are public."""
    if source.kind == "hub":
        from amrpipe.features.hub import download

        download(source.name, source.revision)
    elif source.kind != "none" and not Path(source.name).exists():
        if Path(source.name).name != GLOVE_FILE:
            raise ResourceError(
                f"The model's vectors, {source.name}, are missing and are not a public file. "
                "Copy them here, and point --vectors to them."
            )
        fetch_file(GLOVE_FILE, data_dir)


def find_vectors(
    name: str, data_dir: Path, layers: int | None, attention: bool = False
) -> VectorSource:
    """Pin down what a `vectors` setting means now."""
    if name == "none":
        return NoVectors.source
    path = fetch_file(GLOVE_FILE, data_dir) if name == "glove" else vector_file(name, data_dir)
    if path is None:
        from amrpipe.features.hub import download

        source = VectorSource(kind="hub", name=name, revision=download(name).name)
    else:
        kind: Literal["folder", "glove"] = "folder" if path.is_dir() else "glove"
        source = VectorSource(kind=kind, name=str(path.resolve()), revision=_digest(path))
    return source.model_copy(update={"layers": layers, "attention": attention})


def open_vectors(
    source: VectorSource, device: str, moved_to: Path | None = None, cure: str = "amrpipe fetch"
) -> Vectors:
    """Open exactly the vectors that `source` records. Nothing is downloaded."""
    if source.kind == "none":
        return NoVectors()
    if source.kind == "hub":
        from amrpipe.features.hub import cached

        path = moved_to or cached(source.name, source.revision, cure)
    else:
        path = moved_to or Path(source.name)
        if not moved_to and not path.exists() and path.name == GLOVE_FILE:
            path = Path("data", GLOVE_FILE)  # where `amrpipe fetch` puts it by default
        if not path.exists() or _digest(path) != source.revision:
            fault = "have changed since training" if path.exists() else "are missing"
            fetch = f", or run `{cure}`" if Path(source.name).name == GLOVE_FILE else ""
            raise ResourceError(
                f"The vectors at {path} {fault}. Point --vectors to the original{fetch}."
            )
    if source.kind == "glove":
        from amrpipe.features.glove import Glove

        return Glove(source, path)
    from amrpipe.features.encoder import Encoder

    return Encoder(source, path, device)


def _digest(path: Path) -> str:
    files = sorted(path.glob("[!.]*.*")) if path.is_dir() else [path]
    digest = hashlib.sha256()
    for file in filter(Path.is_file, files):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
