"""Carry an alignment over to other tokens, and to another writing of the same graph."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from unicodedata import normalize

import penman
from rapidfuzz.distance import Levenshtein

from amrpipe.amr.addresses import mentions
from amrpipe.amr.graph import Alignment, from_tree, split_sense, unquote

_RADIUS = 4  # how many edges away nodes with one label are told apart


def retokenize(alignment: Alignment, theirs: Sequence[str], ours: Sequence[str]) -> Alignment:
    """The same spans over `ours`. Characters are paired by edit distance, so escapes do no harm.

    >>> retokenize([(0, 1), (2, 4), (4, 5)], "B @-@ Raf is n't".split(), ["B-Raf", "isn't"])
    [(0, 1), (0, 2), (1, 2)]
    """
    their_text, their_owners = _characters(theirs)
    our_text, our_owners = _characters(ours)
    partners: list[set[int]] = [set() for _ in theirs]
    for block in Levenshtein.opcodes(their_text, our_text):
        if block.tag in ("equal", "replace"):
            their_part = their_owners[block.src_start : block.src_end]
            our_part = our_owners[block.dest_start : block.dest_end]
            for their_token, our_token in zip(their_part, our_part, strict=True):
                partners[their_token].add(our_token)
    covered = (set().union(*partners[slice(*span)]) if span else None for span in alignment)
    return [(min(tokens), max(tokens) + 1) if tokens else None for tokens in covered]


def match_nodes(ours: penman.Tree, theirs: penman.Tree) -> list[int | None]:
    """For each of our nodes, the number of its twin in their graph.

    Releases order branches, name variables and number senses differently, and revise graphs. So
    twins have one label, and those whose surroundings agree the furthest out are paired first.
    """
    our_keys, their_keys = _keys(ours), _keys(theirs)
    twins: list[int | None] = [None] * len(our_keys[0])
    taken: set[int | None] = set()
    for our_level, their_level in zip(our_keys, their_keys, strict=True):
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for node, key in enumerate(their_level):
            if node not in taken:
                waiting[key].append(node)
        for node, key in enumerate(our_level):
            if twins[node] is None and waiting[key]:
                twins[node] = waiting[key].popleft()
                taken.add(twins[node])
    return twins


def _characters(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """The tokens run together, and the token of each character. ISI writes `-` as `@-@`."""
    plain = [token.lower().replace("@", "").replace(" ", "") for token in tokens]
    return "".join(plain), [number for number, token in enumerate(plain) for _ in token]


def _keys(tree: penman.Tree) -> list[Sequence[Hashable]]:
    """Descriptions of each node, from the most exacting to its bare label."""
    amr = from_tree(tree)
    defined = [mention for mention in mentions(tree) if mention.defines]
    variables = [m.variable or defined[m.parent or 0].variable for m in defined]
    colours = [
        hash(normalize("NFC", unquote(label) if constant else split_sense(label)[0]).lower())
        for label, constant in amr.nodes
    ]
    around: list[list[tuple[str, int]]] = [[] for _ in colours]
    for source, role, target in amr.edges:
        if role != ":wiki":  # some files have none
            around[source].append((role, target))
        around[target].append((role + "-of", source))
    keys: list[Sequence[Hashable]] = []
    neighbours = [0] * len(colours)  # at first only the roles count, not what they lead to
    for _ in range(_RADIUS + 2):
        keys += [colours, list(zip(colours, variables, strict=True))]
        colours = neighbours = [
            hash((own, *sorted((role, neighbours[other]) for role, other in near)))
            for own, near in zip(colours, around, strict=True)
        ]
    return keys[::-1]
