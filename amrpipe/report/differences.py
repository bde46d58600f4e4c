"""What Smatch leaves unmatched in a pair of graphs, on each side."""

from pathlib import Path
from typing import NamedTuple

from amrpipe.amr.records import Outline, Record
from amrpipe.errors import InputError
from amrpipe.scoring import explain
from amrpipe.scoring.sides import check_pairing, read_side
from amrpipe.scoring.triples import INSTANCE, NO_TRIPLES, Convention, Triples, to_triples

_CONVENTION: Convention = "amr-evaluation"


class Side(NamedTuple):
    outline: Outline | None  # None for a prediction that cannot be read
    triples: Triples
    attributes: list[tuple[int, str, str]]  # the unmatched ones of `triples`
    relations: list[tuple[int, str, int]]
    partners: dict[int, int]  # each mapped node's number in the other graph

    def unmatched_branches(self) -> set[tuple[str, str, str]]:
        """The unmatched triples as they are written, with the role "/" for a concept."""
        if self.outline is None:
            return set()
        names, concepts = self.triples.variables, self.outline.concepts
        attributes = {(names[node], role, value) for node, role, value in self.attributes}
        relations = {
            (names[source], role, names[target]) for source, role, target in self.relations
        }
        written = {(name, "/", concepts[name]) for name, role, _ in attributes if role == INSTANCE}
        for branch in self.outline.branches:
            ends = {name: concepts[name] for name in branch[::2] if name in concepts}
            alone = to_triples(Outline(ends, [branch]), _CONVENTION)
            if alone.relations:
                source, role, target = alone.relations[0]
                unmatched = (alone.variables[source], role, alone.variables[target]) in relations
            else:
                unmatched = (branch[0], *alone.attributes[-1][1:]) in attributes
            if unmatched:
                written.add(branch)
        return written


class Difference(NamedTuple):
    predicted: Side
    gold: Side

    @property
    def size(self) -> int:
        return sum(side.triples.size for side in self)

    @property
    def unmatched(self) -> int:
        return sum(len(side.attributes) + len(side.relations) for side in self)


def read_pairs(predicted: Path, gold: Path) -> list[tuple[Record, Record]]:
    ours, theirs = read_side(predicted, "predicted"), read_side(gold, "gold")
    check_pairing(ours, theirs)
    return list(zip(ours, theirs, strict=True))


def differ(predicted: Record, gold: Record) -> Difference:
    gold_outline = gold.outline()
    theirs = to_triples(gold_outline, _CONVENTION)
    try:
        outline = predicted.outline()
    except InputError:  # scored as a graph with no triples
        everything = Side(gold_outline, theirs, theirs.attributes, theirs.relations, {})
        return Difference(Side(None, NO_TRIPLES, [], [], {}), everything)
    ours = to_triples(outline, _CONVENTION)
    found = explain(predicted, gold, convention=_CONVENTION)
    our_number, their_number = (
        {name: node for node, name in enumerate(side.variables)} for side in (ours, theirs)
    )
    forward = {our_number[our]: their_number[their] for our, their in found.mapping.items()}
    backward = {their: our for our, their in forward.items()}
    return Difference(
        _side(outline, ours, theirs, forward), _side(gold_outline, theirs, ours, backward)
    )


def _side(outline: Outline, own: Triples, other: Triples, partners: dict[int, int]) -> Side:
    # By number, since in `explain`'s lists the constant "a" looks like the variable a.
    attributes, relations, partner = set(other.attributes), set(other.relations), partners.get
    return Side(
        outline,
        own,
        [t for t in own.attributes if (partner(t[0]), t[1], t[2]) not in attributes],
        [t for t in own.relations if (partner(t[0]), t[1], partner(t[2])) not in relations],
        partners,
    )
