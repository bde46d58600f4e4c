"""A graph as the triples that Smatch counts, under either convention."""

import re
from functools import lru_cache
from itertools import count, repeat
from typing import Literal, NamedTuple
from unicodedata import normalize

from amrpipe.amr.records import Outline

Convention = Literal["amr-evaluation", "smatch"]

INSTANCE = "instance"
ROOT = "root"  # no role can be mistaken for these two, as roles keep their colon

_NOT_INVERSES = frozenset({":consist-of", ":prep-on-behalf-of", ":prep-out-of"})


class Triples(NamedTuple):
    """Nodes are numbered in the order of `variables`; the root is 0."""

    variables: list[str]
    attributes: list[tuple[int, str, str]]  # instance triples first, in the same order
    relations: list[tuple[int, str, int]]

    @property
    def size(self) -> int:
        return len(self.attributes) + len(self.relations)

    def concept(self, node: int) -> str:
        return self.attributes[node][2]


NO_TRIPLES = Triples([], [], [])


def to_triples(outline: Outline, convention: Convention, ignore_wiki: bool = False) -> Triples:
    """
    >>> outline = Outline({"b": "boy", "g": "Go-02"}, [("b", ":ARG0-of", "g"), ("g", ":li", '"A"')])
    >>> _, attributes, relations = to_triples(outline, "amr-evaluation")
    >>> attributes
    [(0, 'instance', 'boy'), (1, 'instance', 'go-02'), (0, 'root', 'boy'), (1, ':li', 'a')]
    >>> relations
    [(1, ':arg0', 0)]
    """
    concepts, branches = outline
    number = dict(zip(concepts, count()))
    instances = list(zip(count(), repeat(INSTANCE), map(_value, concepts.values())))
    attributes = [(0, ROOT, instances[0][2] if convention == "amr-evaluation" else "top")]
    relations = []
    read_role = _role_as_smatch if convention == "smatch" else _role_as_amr_evaluation
    if ignore_wiki:
        branches = [branch for branch in branches if branch[1].lower() != ":wiki"]
    for source, role, target in branches:
        if target in number:
            role, inverted = read_role(role)
            if inverted:
                relations.append((number[target], role, number[source]))
            else:
                relations.append((number[source], role, number[target]))
        else:
            attributes.append((number[source], role.lower(), _value(target)))
    instances += dict.fromkeys(attributes)
    return Triples(list(concepts), instances, list(dict.fromkeys(relations)))


@lru_cache(maxsize=1 << 16)
def _value(text: str) -> str:
    if text[0] == '"':
        text = re.sub(r'\\(["\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    return normalize("NFC", text).lower()


@lru_cache(maxsize=1 << 10)
def _role_as_amr_evaluation(role: str) -> tuple[str, bool]:
    """The role that a written one stands for, and whether its ends change places."""
    role = role.lower()
    return role.removesuffix("-of"), role.endswith("-of")


@lru_cache(maxsize=1 << 10)
def _role_as_smatch(role: str) -> tuple[str, bool]:
    role = role.lower()
    if role in _NOT_INVERSES:
        return role, False
    return (":domain", True) if role == ":mod" else _role_as_amr_evaluation(role)
