"""Concept scores to nodes: at most one packed node a word, then unpacked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from amrpipe.amr.graph import EMPTY_CONCEPT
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
    STRING,
    Packed,
    Part,
    kind_of,
)
from amrpipe.recategorize.packer import unpack
from amrpipe.resources.morphology import without_negation

PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they"})

_FAINTEST_MENTION = 0.1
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
        listed = label * self._labels[best_category]
        best_label, label_share = listed.argmax(-1), listed.max(-1)
        best_aux = (aux * self._auxes[best_category]).argmax(-1)
        copied = label[..., COPY]

        floor = _FAINTEST_MENTION if self._settings.pool_mentions else self._settings.node_threshold
        columns = (present, best_category, best_label, label_share, copied, best_aux)
        decoded = []
        for row, words in enumerate(sentences):
            values = zip(words, *(column[row].tolist() for column in columns), strict=False)
            chances = present[row].tolist()
            packed = [
                self._packed(word, *rest) if chance > floor or word.ner == "URL" else None
                for word, chance, *rest in values
            ]
            if self._settings.pool_mentions:
                packed = _pooled(packed, chances, self._settings.node_threshold)
            mentions = [
                Mention(part, place, chances[place])
                for place, parts in enumerate(unpack(packed))
                for part in parts
            ]
            decoded.append(_with_a_concept(mentions))
        return decoded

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


def _pooled(
    packed: list[Packed | None], chances: list[float], threshold: float
) -> list[Packed | None]:
    """A node that two words share gets half the probability from each, so count expected nodes."""
    places_of = defaultdict(list)
    for place, node in enumerate(packed):
        if node:
            places_of[node].append(place)
    kept: list[Packed | None] = [None] * len(packed)
    for node, places in places_of.items():
        expected = int(sum(chances[place] for place in places) + 1 - threshold)
        # The mentions of a pronoun or a name are merged later, each with its own edges.
        everywhere = node.label in PRONOUNS or node.kind == NAME
        places.sort(key=chances.__getitem__, reverse=True)
        for place in places if expected and everywhere else places[:expected]:
            kept[place] = node
    return kept


def _with_a_concept(mentions: list[Mention]) -> list[Mention]:
    """Constants need a node to hang from."""
    if any(not mention.part.node().constant for mention in mentions):
        return mentions
    if not mentions:
        return [Mention(Part(CONCEPT, EMPTY_CONCEPT), 0, 0.0)]
    return [mentions[0]._replace(part=Part(CONCEPT, "thing")), *mentions]
