"""Public files: taken from `data_dir`, or else downloaded to it, and checked either way."""

import hashlib
import logging
import zipfile
from pathlib import Path
from typing import Literal, NamedTuple

from amrpipe.errors import ResourceError
from amrpipe.files import whole

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 20


class PublicFile(NamedTuple):
    folder_url: str
    hash: str | None  # None for a zip archive of unknown hash: its CRCs are checked as it is read
    algorithm: Literal["sha256", "git blob id"] = "sha256"
    max_bytes: int = 64 << 20


_GITHUB = "https://raw.githubusercontent.com"
_AMR_WORLD = f"{_GITHUB}/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data"

FRAMES_FILE = "propbank-amr-frames-arg-descr.txt"
VERBALIZATIONS_FILE = "verbalization-list-v1.06.txt"
DERIVATIONS_FILE = "morph-verbalization-v1.01.txt"
LIST_FILES = (FRAMES_FILE, VERBALIZATIONS_FILE, DERIVATIONS_FILE)
GLOVE_FILE = "glove.840B.300d.zip"

PUBLIC_FILES = {
    "amr-bank-struct-v3.0.txt": PublicFile(
        f"{_AMR_WORLD}/reference_amrs",
        "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9",
    ),
    # AMR-World's copy of this file is cut off at 1 MiB.
    "amr-release-training-bio.txt": PublicFile(
        f"{_GITHUB}/ReleasedBrainiac/GraphToSequenceNN/70861637088bc38054beeab44a5c478254b5da25"
        "/Datasets/Raw/AMR%20Bio",
        "5072a72b9267d3ac9ce18fb076399e2f437a833f",
        "git blob id",
    ),
    "amr-release-dev-bio.txt": PublicFile(
        f"{_AMR_WORLD}/reference_amrs",
        "979139d60ce736ab03f4a18f1ffbff30bc8779dd98f5eb429eead22d309c8d72",
    ),
    "amr-release-test-bio.txt": PublicFile(
        f"{_AMR_WORLD}/reference_amrs",
        "8d1d70602a878e91956078c05cfbdcba98345518a7cc60f4e2b5ace86124c425",
    ),
    "amr_dialogue_corpus.penman": PublicFile(
        f"{_GITHUB}/emorynlp/wiser/bea0996b2379a7208891dd67762258a516a7cea0/wiser-dialogue",
        "82ad7c6c98bee0ffc584e8adfd500b20a6585923c0a231acf1c003374d4fcfa9",
    ),
    "massive_amr.txt": PublicFile(
        f"{_GITHUB}/amazon-science/MASSIVE-AMR/c78c48e86d1bb6e05c8162cd6c14b04132f74f38/data",
        "b107b20f8947ce687e5ce44e3f2441085480022498b39c4f5afd493d858688ab",
    ),
    FRAMES_FILE: PublicFile(
        f"{_AMR_WORLD}/dictionaries",
        "7f447486e868d03a5b030ad0f1b8c6a4346a0c84013693602471f2d708f005dc",
    ),
    VERBALIZATIONS_FILE: PublicFile(
        f"{_AMR_WORLD}/dictionaries",
        "32d01441d57cac2a0d79617a47fc11cc60d534f016a08ce67bdf4d67eef9e274",
    ),
    DERIVATIONS_FILE: PublicFile(
        f"{_AMR_WORLD}/dictionaries",
        "5c6c0489a11ee2bf4e002e97a223e6c8669151ebda2b5e6a937a8d91382bab29",
    ),
    GLOVE_FILE: PublicFile("https://nlp.stanford.edu/data", None, max_bytes=3 << 30),
}


def fetch_file(name: str, data_dir: Path) -> Path:
    """The checked file `name` in `data_dir`. A file that is already there is never written to."""
    public, path = PUBLIC_FILES[name], data_dir / name
    url = f"{public.folder_url}/{name}"
    if path.exists() or path.is_symlink():
        if fault := _fault(path, public):
            raise ResourceError(
                f"{path} is not the published file: {fault}. It may be cut off, edited, or saved "
                f"with other line ends. Move it away, and it will be downloaded from {url}"
            )
        return path

    by_hand = f"put a copy in {data_dir}"
    try:
        with whole(path) as draft:
            _download(url, draft, public.max_bytes, by_hand)
            if fault := _fault(draft, public):
                raise ResourceError(
                    f"{url} did not give the published file: {fault}. Try again, or {by_hand}."
                )
    except OSError as error:
        raise ResourceError(
            f"Cannot save {name} in {data_dir}: {error.strerror}. "
            f"Set data_dir to a folder that you can write to, or {by_hand} from {url}"
        ) from None
    return path


def _download(url: str, path: Path, max_bytes: int, by_hand: str) -> None:
    # Imported late: training on a bare node needs only the names and checks in this module.
    import requests
    from tqdm import tqdm

    try:
        with path.open("wb") as file:
            log.info("Downloading %s", url)
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                length = response.headers.get("Content-Length", "")
                total = int(length) if length.isdecimal() else None
                with tqdm(total=total, unit="B", unit_scale=True, disable=None, delay=2) as bar:
                    for chunk in response.iter_content(_CHUNK_BYTES):
                        bar.update(file.write(chunk))
                        if file.tell() > max_bytes:
                            raise ResourceError(
                                f"{url} gave more than {max_bytes:,} bytes, so it is not the "
                                f"published file. Try again, or {by_hand}."
                            )
    except requests.RequestException as error:
        answer = error.response
        cause = type(error).__name__ if answer is None else f"HTTP {answer.status_code}"
        raise ResourceError(
            f"Cannot download {url} ({cause}). Run `amrpipe fetch` on a machine that is online, "
            f"or {by_hand}."
        ) from None


def _fault(path: Path, public: PublicFile) -> str | None:
    try:
        if (size := path.stat().st_size) > public.max_bytes:
            return f"it has more than {public.max_bytes:,} bytes"
        if public.hash is None:
            return None if zipfile.is_zipfile(path) else "it is not a whole zip archive"
        content = path.read_bytes()
    except OSError as error:
        raise ResourceError(f"Cannot read {path}: {error.strerror}.") from None
    if public.algorithm == "sha256":
        found = hashlib.sha256(content).hexdigest()
    else:
        found = hashlib.sha1(b"blob %d\0" % size + content).hexdigest()
    if found == public.hash:
        return None
    return f"its {public.algorithm} is {found}, not {public.hash}"
