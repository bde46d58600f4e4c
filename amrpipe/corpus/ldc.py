"""The LDC's AMR releases, as archives or unpacked. An archive is read in memory, never unpacked."""

import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from amrpipe.amr.records import Record, iter_records, read_lines, split_records
from amrpipe.errors import InputError, ResourceError

MAX_ARCHIVE_BYTES = 2 << 30  # all members, unpacked
MAX_MEMBERS = 100_000
MAX_TEXT_BYTES = 512 << 20  # one file, or one split of a release

Layer = Literal["amrs", "alignments"]


class Release(NamedTuple):
    title: str
    name_pattern: str  # found in the name of the archive and of its top folder
    sizes: dict[str, int]


RELEASES = {
    "r1": Release(
        "LDC2015E86 (DEFT Phase 2 AMR Annotation R1)",
        r"LDC2015E86|AMR_Annotation_R1",
        {"train": 16_833, "dev": 1_368, "test": 1_371},
    ),
    "r2": Release(
        "LDC2017T10 (AMR 2.0), or its earlier issue LDC2016E25,",
        r"LDC2017T10|LDC2016E25|AMR_Annotation_R2|amr(_annotation)?_2\.0",
        {"train": 36_521, "dev": 1_368, "test": 1_371},
    ),
    "r3": Release(
        "LDC2020T02 (AMR 3.0)",
        r"LDC2020T02|amr(_annotation)?_3\.0",
        {"train": 55_635, "dev": 1_722, "test": 1_898},
    ),
}

_ARCHIVE_SUFFIXES = (".tgz", ".tar.gz", ".tar")
_SPLIT_FOLDERS = {"train": "training", "dev": "dev", "test": "test"}


def find_release(name: str, path: str | Path | None, data_dir: Path) -> Path:
    """The archive or folder at `path`, or else the one in `data_dir`; a folder wins."""
    release = RELEASES[name]
    if path is not None:
        candidates = [Path(path).expanduser()]
        problem = f"corpora.{name}.path is {path}, which "
        problem += "has no data/amrs/split/ in it" if candidates[0].exists() else "does not exist"
    else:
        candidates = [
            entry
            for entry in _visible(data_dir, "*")
            if re.search(release.name_pattern, entry.name, re.IGNORECASE)
            and (entry.is_dir() or entry.name.lower().endswith(_ARCHIVE_SUFFIXES))
        ]
        problem = f"Corpus {name} is licensed, and {data_dir} holds no copy of it"
    for candidate in sorted(candidates, key=Path.is_file):
        if candidate.is_file() or files_in_folder(candidate, "amrs", "train"):
            return candidate
    raise ResourceError(
        f"{problem}.\n"
        f"Get {release.title} from the Linguistic Data Consortium (https://www.ldc.upenn.edu).\n"
        f"Put the .tgz or its unpacked folder in {data_dir.absolute()} under its own name, "
        f"or set corpora.{name}.path to it.\n"
        "The open corpus lpp works now: ask for results/lpp/full/scores.json."
    )


def files_in_folder(release: Path, layer: Layer, split: str) -> list[Path]:
    """In name order. Some tools unpack into a further folder, so look one level down too."""
    pattern = f"{_folder(layer, split)}/*.txt"
    files = _visible(release, pattern) or _visible(release, f"*/{pattern}")
    _require_one_release(release, {str(file.parent) for file in files})
    return files


def read_split(release: Path, layer: Layer, split: str) -> Iterator[Record]:
    """The records of a split's files, in the order of the files' names."""
    if release.is_dir():
        files = files_in_folder(release, layer, split)
        require_size(release, sum(file.stat().st_size for file in files), MAX_TEXT_BYTES)
        texts = {str(file): read_lines(file) for file in files}
    else:
        members = _read_archive(release, _folder(layer, split))
        texts = {
            f"{release}/{name}": _lines(f"{release}/{name}", members[name])
            for name in sorted(members)
        }
    if not texts:
        raise InputError(
            f"{release} has no {_folder(layer, split)}/*.txt, so it is not a whole LDC AMR release."
        )
    for source, lines in texts.items():
        # ISI's alignment files are their reader's to check.
        yield from (iter_records if layer == "amrs" else split_records)(lines, source)


def require_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{path} is too large: it holds more than the limit of {limit:,} bytes.")


def _folder(layer: Layer, split: str) -> str:
    # Not data/amrs/unsplit, which holds the same graphs again.
    return f"data/{layer}/split/{_SPLIT_FOLDERS[split]}"


def _visible(folder: Path, pattern: str) -> list[Path]:
    """Hidden files are left out: macOS puts a `._name` beside each file that it copies."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def _lines(source: str, content: bytes) -> Iterator[str]:
    try:
        yield from io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text; save it as UTF-8") from None


def _read_archive(path: Path, folder: str) -> dict[str, bytes]:
    wanted = re.compile(rf"(^|/){folder}/[^/.][^/]*\.txt$")
    contents: dict[str, bytes] = {}
    all_bytes = text_bytes = 0
    try:
        with tarfile.open(path) as archive:
            for count, member in enumerate(archive, 1):
                if count > MAX_MEMBERS:
                    raise InputError(f"{path} has more than the limit of {MAX_MEMBERS:,} members.")
                require_size(path, all_bytes := all_bytes + member.size, MAX_ARCHIVE_BYTES)
                if not wanted.search(member.name):
                    continue
                require_size(path, text_bytes := text_bytes + member.size, MAX_TEXT_BYTES)
                if not member.isfile() or not (file := archive.extractfile(member)):
                    raise InputError(f"{path}: {member.name} is a link or folder, not a file.")
                contents[member.name] = file.read()
            # gzip checks its CRC only at the end, which tarfile stops short of.
            while padding := archive.fileobj.read(1 << 20):
                require_size(path, all_bytes := all_bytes + len(padding), MAX_ARCHIVE_BYTES)
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(
            f"{path} is damaged, cut off or not a tar archive ({cause}). Download it again."
        ) from None
    _require_one_release(path, {name.rpartition("/")[0] for name in contents})
    return contents


def _require_one_release(path: Path, folders: set[str]) -> None:
    if len(folders) > 1:
        raise InputError(
            f"{path} holds several releases ({', '.join(sorted(folders))}). Name just one of them."
        )
