"""Apply the rules to a whole graph, and undo them for a whole sentence."""

from collections import Counter
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from amrpipe.amr.graph import Amr
from amrpipe.annotate.sentence import Word
from amrpipe.config.settings import Rule
from amrpipe.recategorize import rules
from amrpipe.recategorize.nodes import NAME, Packed, Part, pack_plain
from amrpipe.recategorize.view import Group, View

_STRUCTURE_FIRST: list[tuple[Rule, Callable[[View, int], list[Group]]]] = [
    ("names", rules.pack_name),
    ("roles", rules.pack_role),
    ("entities", rules.pack_entity),
    ("templates", rules.pack_template),
    ("templates", rules.pack_negation),
]


class Packer(BaseModel):
    rules: tuple[Rule, ...]
    listed: dict[str, str] = {}  # word -> frame, from ISI's lists
    # What training shows often enough to learn; None while that is being counted.
    categories: list[str] | None = None
    auxes: list[str] | None = None

    def fitted(self, pairs: Sequence[tuple[Amr, list[Word]]], min_count: int) -> "Packer":
        """A packer that leaves rare groups as single nodes."""
        packed = [group.packed for amr, words in pairs for group in self.pack(amr, words)]
        categories = Counter(node.category for node in packed)
        auxes = Counter(node.aux for node in packed)
        frequent = {
            "categories": sorted(name for name in categories if categories[name] >= min_count),
            "auxes": sorted(name for name in auxes if auxes[name] >= min_count),
        }
        return self.model_copy(update=frequent)

    def pack(self, amr: Amr, words: list[Word]) -> list[Group]:
        """Groups in depth-first order. Every node but a wiki link is in exactly one."""
        view = View(amr, words, self.listed)
        proposals: list[list[Group]] = []
        for name, rule in _STRUCTURE_FIRST:
            for node in view.free() if name in self.rules else ():
                groups = [] if node in view.claimed else rule(view, node)
                if name == "names" and groups and not self._knows(groups[0].packed):
                    groups = rules.pack_name(view, node, with_type=False)
                if groups and (name == "names" or all(self._knows(g.packed) for g in groups)):
                    proposals.append(groups)
                    view.claimed.update(member for group in groups for member in group.members)
        proposals += [[Group(pack_plain(amr.nodes[n]), (n,), "plain")] for n in view.free()]
        proposals.sort(key=lambda groups: min(groups[0].members))
        return [group for groups in proposals for group in groups]

    def _knows(self, packed: Packed) -> bool:
        if self.categories is None or self.auxes is None:
            return True
        return packed.category in self.categories and (not packed.aux or packed.aux in self.auxes)


def unpack(sequence: Sequence[Packed | None]) -> list[list[Part]]:
    """The nodes that each word stands for; None is a word without any.

    >>> new, york = Packed("name&Ner", "New", "city"), Packed("Ner", "York")
    >>> [[part.stem for part in parts] for parts in unpack([None, new, york])]
    [[], ['city', 'name', 'New'], ['York']]
    """
    unpacked: list[list[Part]] = []
    previous: Packed | None = None
    adjacent = False
    for packed in sequence:
        if packed is None:
            unpacked.append([])
        elif packed.kind == NAME:
            continues = adjacent and previous is not None and previous.kind == NAME
            unpacked.append(rules.unpack_name(packed, continues))
        else:
            unpacked.append(rules.unpack_entity(packed, previous))
        previous, adjacent = packed or previous, packed is not None
    return unpacked
