"""The word-sized node, and the plain rule: one graph node to one packed node, and back."""

import re
from typing import NamedTuple

from amrpipe.amr.graph import Node, quote, split_sense, unquote

FRAME, CONCEPT, NUMBER, STRING, CONSTANT = "Frame", "Concept", "Num", "String", "Constant"
NAME, DATE = "Ner", "Date"
KINDS = (FRAME, CONCEPT, NUMBER, STRING, CONSTANT, NAME, DATE)
JOINER = "&"  # between the parts of a category or an aux; `+` is an AMR constant

_NUMERAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CONSTANTS = frozenset({"-", "+", "imperative", "expressive", "interrogative"})


class Packed(NamedTuple):
    """`person&Frame` with the label `teach` is two nodes, `person` and `teach-01`."""

    category: str  # any fixed nodes, then the kind of the labelled one
    label: str  # without sense or quotes
    aux: str = ""  # further fixed nodes, such as a name's entity type

    @property
    def kind(self) -> str:
        return kind_of(self.category)


class Part(NamedTuple):
    """An unpacked node as the relation model sees it."""

    kind: str
    stem: str
    sense: str = ""  # empty for a frame whose sense is still to be chosen

    def node(self) -> Node:
        if self.kind in (FRAME, CONCEPT):
            return Node(self.stem + self.sense)
        return Node(quote(self.stem) if self.kind in (STRING, NAME) else self.stem, True)


def kind_of(category: str) -> str:
    return category.rsplit(JOINER, 1)[-1]


def part_of(node: Node) -> Part:
    if not node.constant:
        stem, sense = split_sense(node.label)
        return Part(FRAME if sense else CONCEPT, stem, sense)
    if node.label in _CONSTANTS:
        return Part(CONSTANT, node.label)
    return Part(NUMBER if _NUMERAL.fullmatch(node.label) else STRING, unquote(node.label))


def pack_plain(node: Node, *fixed: str) -> Packed:
    part = part_of(node)
    return Packed(JOINER.join((*fixed, part.kind)), part.stem)


def fixed_parts(joined: str) -> list[Part]:
    labels = filter(None, joined.split(JOINER))
    return [
        part_of(Node(label, label in _CONSTANTS or bool(_NUMERAL.fullmatch(label))))
        for label in labels
    ]


def unpack_plain(packed: Packed) -> list[Part]:
    """
    >>> [part.stem for part in unpack_plain(Packed("person&Frame", "teach"))]
    ['person', 'teach']
    """
    fixed, _, kind = packed.category.rpartition(JOINER)
    return [*fixed_parts(packed.aux), *fixed_parts(fixed), Part(kind, packed.label)]
