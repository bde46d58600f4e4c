"""From a corpus's name to the files of its splits. No file is read or downloaded here."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from amrpipe.corpus import ldc
from amrpipe.errors import ConfigError, InputError

SPLITS = ("train", "dev", "test")
MAX_NESTING = 32  # corpora that name corpora

Corpora = Mapping[str, Mapping[str, Any]]  # of an entry, only `path` and the splits are read


class _PublicSplit(NamedTuple):
    file: str
    size: int
    id_numbers: range | None = None


_PRINCE = "amr-bank-struct-v3.0.txt"
_PUBLIC = {
    "lpp": {
        "train": _PublicSplit(_PRINCE, 1274, range(289, 1563)),
        "dev": _PublicSplit(_PRINCE, 145, range(1, 146)),
        "test": _PublicSplit(_PRINCE, 143, range(146, 289)),
    },
    "bio": {
        "train": _PublicSplit("amr-release-training-bio.txt", 5452),
        "dev": _PublicSplit("amr-release-dev-bio.txt", 500),
        "test": _PublicSplit("amr-release-test-bio.txt", 500),
    },
    "dialogue": {"train": _PublicSplit("amr_dialogue_corpus.penman", 1000)},
    "massive": {"train": _PublicSplit("massive_amr.txt", 1685)},
}
_MIXTURES: Corpora = {
    "open": {"train": ["lpp", "dialogue", "massive"], "dev": "lpp", "test": "lpp"}
}
_DEMO_FOLDER = Path(__file__).parents[1] / "demo"

BUILT_IN = (*ldc.RELEASES, *_PUBLIC, *_MIXTURES, "demo")


@dataclass(frozen=True)
class Part:
    """What one item contributes to a split."""

    corpus: str  # a built-in corpus, or the name of a user's file
    kind: Literal["file", "public", "ldc"]
    path: Path
    published_size: int | None = None
    id_numbers: range | None = None  # of a file that holds several splits


@dataclass(frozen=True)
class Sources:
    name: str
    splits: dict[str, tuple[Part, ...]]  # train, dev, and test if there is one

    @property
    def downloads(self) -> list[str]:
        """The public files that it needs, by their names in `PUBLIC_FILES`."""
        parts = [part for parts in self.splits.values() for part in parts]
        return sorted({part.path.name for part in parts if part.kind == "public"})

    @property
    def local_files(self) -> list[Path]:
        """The other files that it reads. They exist."""
        files: set[Path] = set()
        for split, parts in self.splits.items():
            for part in parts:
                if part.kind == "ldc" and part.path.is_dir():
                    files.update(ldc.files_in_folder(part.path, "amrs", split))
                elif part.kind != "public":
                    files.add(part.path)
        return sorted(files)

    @property
    def corpora(self) -> list[str]:
        """What its training split is made of."""
        return list(dict.fromkeys(part.corpus for part in self.splits["train"]))


def find_sources(name: str, corpora: Corpora, data_dir: Path) -> Sources:
    """Resolve a corpus, given the `corpora` of the config. A split stated there wins."""
    finder = _Finder(corpora, data_dir.expanduser())
    if name not in finder.names:
        raise ConfigError(
            f"There is no corpus {name}.{finder.suggestion(name)} "
            f"The corpora are {', '.join(finder.names)}."
        )
    splits = {split: tuple(finder.parts(name, split, ())) for split in SPLITS}
    for split in ("train", "dev"):
        if not splits[split]:
            raise ConfigError(
                f"Corpus {name} has no {split} split. Set corpora.{name}.{split} to a file or to "
                "another corpus's name."
            )
    return Sources(name, {split: parts for split, parts in splits.items() if parts})


class _Finder:
    def __init__(self, corpora: Corpora, data_dir: Path) -> None:
        self.corpora = corpora
        self.data_dir = data_dir
        self.names = list(dict.fromkeys([*BUILT_IN, *corpora]))

    def suggestion(self, name: str) -> str:
        nearest = difflib.get_close_matches(name.lower(), self.names, n=1, cutoff=0.5)
        return f" Did you mean {nearest[0]}?" if nearest else ""

    def parts(self, name: str, split: str, named_by: tuple[str, ...]) -> list[Part]:
        chain = (*named_by, name)
        if name in named_by:
            raise ConfigError(f"The {split} splits name each other: {' -> '.join(chain)}.")
        if len(chain) > MAX_NESTING:
            raise ConfigError(f"Corpus {chain[0]} nests more than {MAX_NESTING} corpora deep.")
        items = self.corpora.get(name, {}).get(split)
        if items is None:
            return self._built_in(name, split, chain)
        return list(self._listed(items, split, chain))

    def _listed(self, items: Any, split: str, chain: tuple[str, ...]) -> Iterator[Part]:
        key = f"corpora.{chain[-1]}.{split}"
        for item in [items] if isinstance(items, str | Path) else items:
            if item not in self.names:
                yield self._file(item, key)
                continue
            # A built-in corpus may name itself, to add to its own split.
            extended = item == chain[-1] and item in BUILT_IN
            parts = (self._built_in if extended else self.parts)(item, split, chain)
            if not parts:
                raise ConfigError(f"{key} names {item}, which has no {split} split.")
            yield from parts

    def _file(self, item: str | Path, key: str) -> Part:
        path = Path(item).expanduser()
        if path.is_dir():
            raise InputError(
                f"{key} names the folder {item}. List its files; or, if it is an LDC release, set "
                "the `path` of r1, r2 or r3 to it and name that corpus."
            )
        if not path.is_file():
            raise InputError(
                f"{key} names {item}, which is neither a corpus nor a file "
                f"({path.absolute()} does not exist).{self.suggestion(str(item))}"
            )
        return Part(path.name, "file", path)

    def _built_in(self, name: str, split: str, chain: tuple[str, ...]) -> list[Part]:
        if name in ldc.RELEASES:
            path = ldc.find_release(name, self.corpora.get(name, {}).get("path"), self.data_dir)
            return [Part(name, "ldc", path, ldc.RELEASES[name].sizes[split])]
        if public := _PUBLIC.get(name, {}).get(split):
            path = self.data_dir / public.file
            return [Part(name, "public", path, public.size, public.id_numbers)]
        if name in _MIXTURES:
            return list(self._listed(_MIXTURES[name][split], split, chain))
        if name == "demo":
            return [Part(name, "file", _DEMO_FOLDER / f"{split}.amr")]
        return []
