"""A gold graph beside its sentence, as the packing rules look at it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from amrpipe.amr.graph import Amr
from amrpipe.annotate.sentence import Word
from amrpipe.recategorize.nodes import Packed, part_of
from amrpipe.resources.morphology import likeness


class Group(NamedTuple):
    packed: Packed
    members: tuple[int, ...]  # nodes of the graph; the labelled one comes last
    rule: str


class View:
    def __init__(self, amr: Amr, words: list[Word], listed: Mapping[str, str]) -> None:
        self.amr, self.words, self.listed = amr, words, listed
        self.branches: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for source, role, target in dict.fromkeys(amr.edges):
            self.branches[source].append((role, target))
            self.branches[target].append((role + "-of", source))
        wiki = {edge.target for edge in amr.edges if edge.role == ":wiki"}
        # Wiki links are looked up after decoding, so no group holds one.
        self.claimed = {node for node in wiki if amr.nodes[node].constant}

    def label(self, node: int) -> str:
        return self.amr.nodes[node].label

    def is_constant(self, node: int) -> bool:
        return self.amr.nodes[node].constant

    def free(self) -> list[int]:
        return [node for node in range(len(self.amr.nodes)) if node not in self.claimed]

    def neighbours(self, node: int, *roles: str) -> list[int]:
        """The free nodes at the other end of these roles, which may be inverse."""
        found = (other for role, other in self.branches[node] if role in roles)
        return [other for other in dict.fromkeys(found) if other not in self.claimed | {node}]

    def likeness(self, node: int, negated: bool = False) -> int:
        """How well the word that is most like this node matches it."""
        stem = part_of(self.amr.nodes[node]).stem.lower()
        scores = (likeness(w.text.lower(), w.lemma, stem, self.listed, negated) for w in self.words)
        return max(scores, default=0)
