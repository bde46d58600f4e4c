"""ISI's lists of frames, verbalisations and derivations."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from amrpipe.amr.graph import split_sense
from amrpipe.resources import downloads


class Verbalization(NamedTuple):
    word: str
    path: tuple[str, ...]  # a concept, then roles and targets: ("person", ":ARG0-of", "study-01")
    certain: bool


@dataclass(frozen=True)
class WordLists:
    frames: list[str] = field(default_factory=list)  # with their senses
    verbalizations: list[Verbalization] = field(default_factory=list)
    derivations: dict[str, str] = field(default_factory=dict)  # "abolition": "abolish"
    actors: dict[str, str] = field(default_factory=dict)  # "teacher": "teach"


def load_lists(data_dir: Path | None) -> WordLists:
    """Without a folder, every list is empty."""
    if data_dir is None:
        return WordLists()

    def lines(name: str) -> list[str]:
        text = downloads.fetch_file(name, data_dir).read_text(encoding="utf-8-sig")
        return [line for line in text.split("\n") if line.strip() and not line.startswith("#")]

    frames = [line.split()[0] for line in lines(downloads.FRAMES_FILE)]
    derived = lines(downloads.DERIVATIONS_FILE)
    framed_verbs = {split_sense(frame)[0] for frame in frames}
    return WordLists(
        frames=frames,
        verbalizations=_verbalizations(lines(downloads.VERBALIZATIONS_FILE)),
        derivations=_verbs_of_nouns(derived, "DERIV-NOUN", framed_verbs),
        actors=_verbs_of_nouns(derived, "DERIV-NOUN-ACTOR", framed_verbs),
    )


def _verbalizations(lines: list[str]) -> list[Verbalization]:
    return [
        Verbalization(word, tuple(path), certain=advice == "VERBALIZE")
        for advice, word, _, *path in map(str.split, lines)
        if advice != "DO-NOT-VERBALIZE"
    ]


def _verbs_of_nouns(lines: list[str], key: str, framed_verbs: set[str]) -> dict[str, str]:
    """Of a noun's several verbs, take the first that has a frame, or else the first."""
    entries = [dict(re.findall(r'::(\S+) "([^"]*)"', line)) for line in lines]
    verbs: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: entry["DERIV-VERB"] not in framed_verbs):
        if key in entry:
            verbs.setdefault(entry[key], entry["DERIV-VERB"])
    return verbs
