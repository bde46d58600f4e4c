"""Concept scores to nodes: at most one packed node a word, then unpacked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from amrpipe.amr.graph import EMPTY_CONCEPT
from amrpipe.annotate.numbers import MONTHS
from amrpipe.annotate.sentence import Word
from amrpipe.config.settings import Settings
from amrpipe.features.ids import Ids
from amrpipe.lexicon.copies import frame_of
from amrpipe.model.batch import COPY, NULL
from amrpipe.model.concepts import ConceptScores
from amrpipe.recategorize.nodes import (
    CONCEPT,
    FRAME,
    JOINER,
    KINDS,
    NAME,
    NUMBER,
    STRING,
    Packed,
    Part,
    kind_of,
)
from amrpipe.recategorize.packer import unpack
from amrpipe.recategorize.rules import FIRST_NAME
from amrpipe.resources.morphology import without_negation

_NEGATED = "-" + JOINER
# What `penman` or `smatch` would not read back.
_NOT_IN_CONCEPTS = re.compile(r'[\s"()/:~#\\]+')
_NOT_IN_STRINGS = re.compile(r'["\\]')


class Mention(NamedTuple):
    """A node, and the word that it came from."""

    part: Part
    word: int
    probability: float


class NodeDecoder:
    def __init__(self, ids: Ids, settings: Settings) -> None:
        self._ids, self._settings = ids, settings
        self._lexicon = lexicon = ids.lexicon
        kinds = [kind_of(category) for category in lexicon.categories]
        # [categories, labels] and [categories, auxes]: what training has seen together.
        self._labels = np.array([[kind in seen for seen in lexicon.label_kinds] for kind in kinds])
        self._auxes = np.array(
            [[name in seen for seen in lexicon.aux_categories] for name in lexicon.categories]
        )

    def decode(self, scores: ConceptScores, sentences: Sequence[list[Word]]) -> list[list[Mention]]:
        """Each sentence's nodes in word order. At least one of them is no constant."""
        category, label, aux = (head.exp().cpu().numpy() for head in scores)
        present = 1 - category[..., NULL]  # [batch, words], as are the next five
        best_category = category[..., 1:].argmax(-1) + 1
        if self._settings.proper_names:
            self._prefer_names(best_category, sentences)
        listed = label * self._labels[best_category]
        best_label, label_share = listed.argmax(-1), listed.max(-1)
        if self._settings.proper_names:  # a name takes the likeliest type, however unlikely
            aux[best_category == self._lexicon.ids["categories"].get(FIRST_NAME, -1), NULL] = 0
        best_aux = (aux * self._auxes[best_category]).argmax(-1)
        copied = label[..., COPY]

        floor = self._settings.node_threshold
        columns = (present, best_category, best_label, label_share, copied, best_aux)
        decoded = []
        for row, words in enumerate(sentences):
            values = zip(words, *(column[row].tolist() for column in columns), strict=False)
            chances = present[row].tolist()
            packed = [
                self._packed(word, *rest) if chance > floor or word.ner == "URL" else None
                for word, chance, *rest in values
            ]
            mentions = [
                Mention(part, place, chances[place])
                for place, parts in enumerate(unpack(packed))
                for part in parts
            ]
            decoded.append(_with_a_concept(mentions))
        return decoded

    def _prefer_names(self, categories: np.ndarray, sentences: Sequence[list[Word]]) -> None:
        """A corpus with few names teaches too little to tell an unknown one from a concept."""
        ids = self._lexicon.ids["categories"]
        for row, words in enumerate(sentences):
            for place, word in enumerate(words):
                if word.pos[:3] != "NNP" or categories[row, place] != ids[CONCEPT]:
                    continue
                if word.lemma in MONTHS:
                    categories[row, place] = ids.get(f"date-entity{JOINER}{NUMBER}", ids[CONCEPT])
                elif word.lemma not in self._lexicon.ids["lemmas"] and FIRST_NAME in ids:
                    follows = place and categories[row, place - 1] in (ids[FIRST_NAME], ids[NAME])
                    categories[row, place] = ids[NAME if follows else FIRST_NAME]

    def _packed(
        self, word: Word, category_id: int, label_id: int, listed: float, copied: float, aux: int
    ) -> Packed | None:
        if word.ner == "URL":
            return _writable(Packed(f"url-entity{JOINER}{STRING}", word.text))
        lexicon = self._lexicon
        category = lexicon.categories[category_id]
        kind = kind_of(category)
        label = self._ids.candidates(*word[:3])[KINDS.index(kind)]
        if not label or listed > copied:
            label = lexicon.labels[label_id]
        elif category.startswith(_NEGATED) and label == word.lemma:
            label = without_negation(label) or label
        if kind == FRAME and label and lexicon.has_frame_list and label not in lexicon.senses:
            label = frame_of(label, lexicon.senses, lexicon.packer.listed)
            if label not in lexicon.senses:
                category = category.removesuffix(FRAME) + CONCEPT
        return _writable(Packed(category, label, lexicon.auxes[aux]))


def _writable(packed: Packed) -> Packed | None:
    label = packed.label
    if packed.kind in (NAME, STRING):
        label = " ".join(_NOT_IN_STRINGS.sub("", label).split())
    elif packed.kind in (FRAME, CONCEPT):
        label = _NOT_IN_CONCEPTS.sub("-", label).strip("-")
        label = label if any(map(str.isalnum, label)) else ""
    return packed._replace(label=label) if label else None


def _with_a_concept(mentions: list[Mention]) -> list[Mention]:
    """Constants need a node to hang from."""
    if any(not mention.part.node().constant for mention in mentions):
        return mentions
    if not mentions:
        return [Mention(Part(CONCEPT, EMPTY_CONCEPT), 0, 0.0)]
    return [mentions[0]._replace(part=Part(CONCEPT, "thing")), *mentions]
