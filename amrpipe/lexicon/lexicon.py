"""Everything that a model knows besides its weights."""

from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from amrpipe.annotate.sentence import Word
from amrpipe.lexicon.copies import CopyTable, copy_candidates
from amrpipe.recategorize.packer import Packer


class Lexicon(BaseModel):
    version: int = 1
    corpora: list[str]  # what it was learnt from
    annotator_revision: str
    phrases: list[str]
    packer: Packer
    copies: CopyTable
    senses: dict[str, list[str]]  # frame -> senses, the commonest first
    has_frame_list: bool
    wiki: dict[str, str]  # lower-case name -> link, or "" where training gives that name none
    default_wiki: str  # for other names

    # Entry 0 is the unknown one of an input vocabulary, and NULL in an output vocabulary.
    lemmas: list[str]
    pos_tags: list[str]
    ner_tags: list[str]
    categories: list[str]
    labels: list[str]  # the frequent set H, after NULL and COPY
    label_kinds: list[list[str]]  # the kinds of node that each label has been
    auxes: list[str]
    aux_categories: list[list[str]]  # the categories that each aux has come with
    roles: list[str]

    @cached_property
    def ids(self) -> dict[str, dict[str, int]]:
        """For each vocabulary, the number of each entry."""
        names = ("lemmas", "pos_tags", "ner_tags", "categories", "labels", "auxes", "roles")
        return {name: {entry: i for i, entry in enumerate(getattr(self, name))} for name in names}

    def candidates(self, word: Word) -> tuple[str, ...]:
        return copy_candidates(word, self.copies, self.senses, self.packer.listed)

    def sense(self, frame: str) -> str:
        return self.senses.get(frame, ["-01"])[0]

    def link(self, name: list[str]) -> str:
        return self.wiki.get(" ".join(name).lower(), self.default_wiki)


def read_lexicon(folder: Path) -> Lexicon:
    return Lexicon.model_validate_json((folder / "lexicon.json").read_bytes())
