"""Where each node is written in a tree, in the dotted addresses of JAMR and of ISI."""

from typing import Any, NamedTuple

import penman

from amrpipe.amr.graph import without_marker


class Mention(NamedTuple):
    """One place at which a node is written."""

    node: int  # numbered as by `from_tree`
    parent: int | None  # None for the root
    role: str  # as written, less its marker
    atom: str  # the concept, constant or bare variable, with its marker
    variable: str | None  # None for a constant
    defines: bool  # False for a bare variable


def mentions(tree: penman.Tree) -> list[Mention]:
    """The root and every branch's target, in written order."""
    variables = {variable for variable, _ in tree.nodes()}
    found: list[Mention] = []
    numbers: dict[str, int] = {}
    count = 0
    waiting: list[tuple[int | None, str, Any]] = [(None, "", tree.node)]
    while waiting:
        parent, role, target = waiting.pop()
        role = without_marker(role)
        if isinstance(target, tuple):
            variable, branches = target
            numbers[variable] = count
            found.append(Mention(count, parent, role, branches[0][1], variable, True))
            waiting.extend((count, label, child) for label, child in reversed(branches[1:]))
        elif (name := without_marker(target)) in variables:
            found.append(Mention(-1, parent, role, target, name, False))
        else:
            found.append(Mention(count, parent, role, target, None, True))
        count += found[-1].defines
    # A variable may be mentioned ahead of its definition.
    return [m if m.defines else m._replace(node=numbers[m.variable or ""]) for m in found]


def jamr_addresses(written: list[Mention]) -> list[str]:
    """Each node's address. Counting starts at 0 and passes over bare variables.

    >>> jamr_addresses(mentions(penman.parse("(t / try-01 :ARG0 t :ARG1 (g / go-02 :mod 2))")))
    ['0', '0.0', '0.0.0']
    """
    return _addresses([mention for mention in written if mention.defines], first=0)


def isi_addresses(written: list[Mention]) -> list[str]:
    """Each mention's address. Counting starts at 1 and includes bare variables.

    >>> isi_addresses(mentions(penman.parse("(t / try-01 :ARG0 t :ARG1 (g / go-02 :mod 2))")))
    ['1', '1.1', '1.2', '1.2.1']
    """
    return _addresses(written, first=1)


def _addresses(written: list[Mention], first: int) -> list[str]:
    addresses = []
    of_node: dict[int, str] = {}
    next_child: dict[int, int] = {}
    for mention in written:
        if mention.parent is None:
            address = str(first)
        else:
            address = f"{of_node[mention.parent]}.{next_child[mention.parent]}"
            next_child[mention.parent] += 1
        if mention.defines:
            of_node[mention.node], next_child[mention.node] = address, first
        addresses.append(address)
    return addresses
