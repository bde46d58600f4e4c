"""The label that a word copies to, for each kind of node."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

from amrpipe.annotate.numbers import number_value
from amrpipe.annotate.sentence import Word
from amrpipe.recategorize.nodes import (
    CONCEPT,
    CONSTANT,
    DATE,
    FRAME,
    KINDS,
    NAME,
    NUMBER,
    STRING,
    Packed,
)
from amrpipe.resources.morphology import (
    EQUAL,
    FUNCTION_WORDS,
    likeness,
    stems_of,
    without_negation,
)

CopyTable = dict[str, dict[str, str]]  # kind -> key of a word -> label

_EQUAL_WEIGHT = 10
_AS_WRITTEN = ""  # in the table: a name or string that is spelt like its word


def learn_copies(
    examples: Iterable[tuple[list[Word], list[Packed]]], listed: Mapping[str, str]
) -> CopyTable:
    """Count the word and node pairs of each sentence that are one another's best match."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for words, nodes in examples:
        scores = [[_likeness(word, node, listed) for word in words] for node in nodes]
        best_of_word = [max(column) for column in zip(*scores, strict=True)]
        for node, row in zip(nodes, scores, strict=True):
            best = max(row, default=0) if node.kind in (FRAME, CONCEPT, NAME, STRING) else 0
            for word, score, rival in zip(words, row, best_of_word, strict=True):
                if 0 < score == best == rival:
                    written = (
                        node.kind in (NAME, STRING) and node.label.lower() == word.text.lower()
                    )
                    label = _AS_WRITTEN if written else node.label
                    weight = _EQUAL_WEIGHT if score == EQUAL else 1
                    counts[node.kind, _key(node.kind, word)][label] += weight
    table: CopyTable = {kind: {} for kind in KINDS}
    for (kind, key), labels in sorted(counts.items()):
        if label := labels.most_common(1)[0][0]:
            table[kind][key] = label
    return table


def copy_candidates(
    word: Word, table: CopyTable, frames: Container[str], listed: Mapping[str, str]
) -> tuple[str, ...]:
    """One label for each of KINDS, empty where the word can be no such node."""
    prescribed = FUNCTION_WORDS.get(word.lemma, "")
    name = word.text[0].upper() + word.text[1:] if word.text.islower() else word.text
    defaults = {
        FRAME: prescribed if prescribed in frames else frame_of(word.lemma, frames, listed),
        CONCEPT: _concept_of(word, "" if prescribed in frames else prescribed),
        NUMBER: number_value(word.text) or "",
        STRING: word.text,
        CONSTANT: "-" if prescribed == "-" else "",
        NAME: name if len(name) > 3 else word.text,
        DATE: word.text if word.text.isdigit() and len(word.text) in (6, 8) else "",
    }
    return tuple(table[kind].get(_key(kind, word), defaults[kind]) for kind in KINDS)


def frame_of(lemma: str, frames: Container[str], listed: Mapping[str, str]) -> str:
    """The known frame that is nearest to a lemma, or else the lemma."""
    for base in (lemma, without_negation(lemma) if lemma[0] != "a" else None):
        for stem in (base, listed.get(base, ""), *stems_of(base)) if base else ():
            if stem in frames:
                return stem
    return lemma


def _concept_of(word: Word, prescribed: str) -> str:
    if prescribed not in ("", "-"):
        return prescribed
    if word.pos == "RB" and word.lemma.endswith("ly"):
        return next(iter(stems_of(word.lemma)), word.lemma)
    return word.lemma


def _key(kind: str, word: Word) -> str:
    return word.text.lower() if kind in (NAME, STRING) else word.lemma


def _likeness(word: Word, node: Packed, listed: Mapping[str, str]) -> int:
    if node.kind == NUMBER:
        return EQUAL * (number_value(word.text) == node.label)
    negated = node.category.startswith("-")
    return likeness(word.text.lower(), word.lemma, node.label.lower(), listed, negated)
