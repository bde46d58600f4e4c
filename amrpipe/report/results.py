"""What the workflow has left under `results/`."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from amrpipe.amr.records import read_lines
from amrpipe.errors import InputError
from amrpipe.report import paper
from amrpipe.report.significance import Counts
from amrpipe.training.metrics_log import FILE_NAME, read_log, require_known_version

_VERSION = 1  # of scores.json, counts.json and alignments.json alike

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """One variant on one corpus."""

    folder: Path
    seeds: range  # those in the mean; the folder may hold older ones too
    scores: dict[str, Any]  # split -> metric -> figures, with None for what is absent

    @property
    def variant(self) -> str:
        return self.folder.name

    def counts(self, split: str, metric: str) -> Counts:
        paths = [self._file(seed, "counts.json") for seed in self.seeds]
        by_seed = [(_read(path, split)[split] or {}).get(metric, []) for path in paths]
        for path, counts in zip(paths, by_seed, strict=True):
            if not counts or len(counts) != len(by_seed[0]):
                raise self.out_of_date(path)
        return np.array(by_seed, dtype=np.int64)

    def epochs(self, seed: int) -> list[dict[str, Any]]:
        path = self._file(seed, FILE_NAME)
        return read_log(path).epochs if path.exists() else []

    def dev_output(self) -> Path:
        return self._file(self.seeds[0], "dev.amr")

    def alignments(self) -> list[dict[str, Any]]:
        path = self._file(self.seeds[0], "alignments.json")
        return _read(path, "sentences")["sentences"] if path.exists() else []

    def out_of_date(self, path: Path) -> InputError:
        scores = self.folder / "scores.json"
        return InputError(f"{scores} does not agree with {path}; run the workflow for it again")

    def _file(self, seed: int, name: str) -> Path:
        return self.folder / f"seed-{seed}" / name


class Corpus(NamedTuple):
    name: str
    split: str  # the one that is reported
    runs: dict[str, Run]

    @property
    def label(self) -> str:
        return f"{self.name.upper() if self.name in paper.CORPORA else self.name} {self.split}"


class Results(NamedTuple):
    main: Corpus
    corpora: list[Corpus]  # the paper's, run or not, and then `main` if it is another


def load_results(results_dir: Path, corpus: str, variants: Sequence[str]) -> Results:
    corpora = {
        name: _load_corpus(results_dir / name, variants if name == corpus else ())
        for name in dict.fromkeys([*paper.CORPORA, corpus])
    }
    if not corpora[corpus].runs:
        raise InputError(f"no variant under {results_dir / corpus} has been scored")
    return Results(corpora[corpus], list(corpora.values()))


def _load_corpus(folder: Path, required: Sequence[str]) -> Corpus:
    found = {*required, *(path.parent.name for path in folder.glob("*/scores.json"))}
    in_paper = [name for name in (paper.FULL, *paper.ABLATIONS) if name in found]
    runs = {}
    for name in in_paper + sorted(found - set(in_paper)):
        try:
            runs[name] = _load_run(folder / name)
        except InputError as error:
            if name in required:
                raise
            # It was not asked for, and may be in the middle of training again.
            log.warning("%s is left out: %s", folder / name, error)
    first = next(iter(runs.values()), None)
    return Corpus(folder.name, "dev" if first and not first.scores["test"] else "test", runs)


def _load_run(folder: Path) -> Run:
    scores = _read(folder / "scores.json", "seeds", "dev", "test")
    seeds = range(1, scores["seeds"] + 1)
    run = Run(folder, seeds, {split: scores[split] for split in ("dev", "test")})
    run.counts("test" if scores["test"] else "dev", paper.SMATCH)  # fails if a seed is gone
    return run


def _read(path: Path, *keys: str) -> dict[str, Any]:
    try:
        content = json.loads("\n".join(read_lines(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}); delete it and run again") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is damaged (not a JSON object); delete it and run again")
    require_known_version(content.get("version"), _VERSION, path)
    if missing := [key for key in keys if key not in content]:
        raise InputError(f"{path} is damaged (no `{missing[0]}`); delete it and run again")
    return content
