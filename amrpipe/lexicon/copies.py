"""The label that a word copies to, for each kind of node."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

from amrpipe.annotate.lite import is_adjective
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
    ALIKE,
    DERIVED,
    EQUAL,
    FUNCTION_WORDS,
    likeness,
    stems_of,
    without_negation,
)

CopyTable = dict[str, dict[str, str]]  # kind -> key of a word -> label

_WEIGHTS = {EQUAL: 10, DERIVED: 4, ALIKE: 1}
_SEED_WEIGHT = 5  # of a lemma that is a frame itself
_USES_PER_WEIGHT = 3  # a match by spelling alone must hold for a third of the word's uses
_AS_WRITTEN = ""  # in the table: a name or string that is spelt like its word


def learn_copies(
    examples: Iterable[tuple[list[Word], list[Packed]]],
    listed: Mapping[str, str],
    frames: Container[str] = (),
) -> CopyTable:
    """Count the word and node pairs of each sentence that are one another's best match."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    for words, nodes in examples:
        uses.update(key for word in words for key in {word.lemma, word.text.lower()})
        scores = [[_likeness(word, node, listed) for word in words] for node in nodes]
        best_of_word = [max(column) for column in zip(*scores, strict=True)]
        for node, row in zip(nodes, scores, strict=True):
            best = max(row, default=0) if node.kind in (FRAME, CONCEPT, NAME, STRING) else 0
            for word, score, rival in zip(words, row, best_of_word, strict=True):
                if 0 < score == best == rival:
                    written = node.kind in (NAME, STRING) and node.label == _spelling(word)
                    label = _AS_WRITTEN if written else node.label
                    counts[node.kind, _key(node.kind, word)][label] += _WEIGHTS[score]
    table: CopyTable = {kind: {} for kind in KINDS}
    for (kind, key), labels in sorted(counts.items()):
        if kind == FRAME and key in frames:
            labels[key] += _SEED_WEIGHT
        label, weight = labels.most_common(1)[0]
        if weight * _USES_PER_WEIGHT >= uses[key] or weight >= _WEIGHTS[EQUAL]:
            table[kind][key] = label
    return table


def copy_candidates(
    word: Word, table: CopyTable, frames: Container[str], listed: Mapping[str, str]
) -> tuple[str, ...]:
    """One label for each of KINDS, empty where the word can be no such node."""
    prescribed = FUNCTION_WORDS.get(word.lemma, "")
    written = _spelling(word)
    defaults = {
        FRAME: prescribed if prescribed in frames else frame_of(word.lemma, frames, listed),
        CONCEPT: _concept_of(word, "" if prescribed in frames else prescribed),
        NUMBER: number_value(word.text) or "",
        STRING: written,
        CONSTANT: "-" if prescribed == "-" else "",
        NAME: written.capitalize() if written.islower() and len(written) > 3 else written,
        DATE: word.text if word.text.isdigit() and len(word.text) in (6, 8) else "",
    }
    learnt = (table[kind].get(_key(kind, word)) for kind in KINDS)
    return tuple(
        defaults[kind] if label is None else label or written
        for kind, label in zip(KINDS, learnt, strict=True)
    )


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
        return next(filter(is_adjective, stems_of(word.lemma)), word.lemma)
    return word.lemma


def _spelling(word: Word) -> str:
    """A joined word has spaces between its tokens, which "beta-actin" had not."""
    return word.text.replace(" - ", "-").replace(" / ", "/")


def _key(kind: str, word: Word) -> str:
    return word.text.lower() if kind in (NAME, STRING) else word.lemma


def _likeness(word: Word, node: Packed, listed: Mapping[str, str]) -> int:
    if node.kind == NUMBER:
        return EQUAL * (number_value(word.text) == node.label)
    negated = node.category.startswith("-")
    return likeness(word.text.lower(), word.lemma, node.label.lower(), listed, negated)
