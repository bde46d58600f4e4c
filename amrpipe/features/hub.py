"""Encoders in Hugging Face's cache."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import snapshot_download

from amrpipe.errors import ResourceError

# Configuration, tokeniser and weights; no pickles, and no copies for other frameworks.
_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]


def download(name: str, revision: str | None = None) -> Path:
    """The snapshot's folder, which is named after its commit. The cache is asked first."""
    with suppress(ResourceError):
        return cached(name, revision, "")
    try:
        folder = _snapshot(name, revision, offline=False)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise ResourceError(
            f"The vectors {name!r} are no file or folder here, and Hugging Face did not serve "
            f"them ({str(error).strip().splitlines()[0]}). Check the name, run `amrpipe fetch` "
            "on a machine that is online and shares this one's cache, or set `vectors` to "
            "a folder, a GloVe-format file or `none`."
        ) from None
    if not _complete(folder):
        raise ResourceError(f"{name} has no weights in the safetensors format.")
    return folder


def cached(name: str, revision: str | None, cure: str) -> Path:
    with suppress(OSError, ValueError):
        if _complete(folder := _snapshot(name, revision, offline=True)):
            return folder
    raise ResourceError(
        f"The encoder {name}, at revision {revision}, is not on this machine. Run `{cure}`."
    )


def _snapshot(name: str, revision: str | None, offline: bool) -> Path:
    return Path(
        snapshot_download(
            name,
            revision=revision,
            allow_patterns=_FILES,
            ignore_patterns=["*/*"],
            local_files_only=offline,
        )
    )


def _complete(folder: Path) -> bool:
    return (folder / "config.json").exists() and any(folder.glob("model*.safetensors"))
