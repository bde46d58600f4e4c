"""JAMR's header lines, in which `3-5|0.1+0.1.0` aligns tokens 3 and 4 to two nodes."""

import re
from collections import defaultdict

import penman

from amrpipe.amr.addresses import jamr_addresses, mentions
from amrpipe.amr.graph import Alignment, Span, without_marker
from amrpipe.amr.records import Record, header

_ITEM = re.compile(r"(\*?)(\d{1,9})-(\d{1,9})\|([\d.+]+)")


def has_jamr(record: Record) -> bool:
    return "|" in record.metadata.get("alignments", "")


def read_jamr(record: Record) -> tuple[list[str], Alignment]:
    """The tokens of a record and the span of each node. Coreference spans are passed over."""
    tokens = record.tokens or (record.sentence or "").split()
    addresses = jamr_addresses(mentions(record.tree()))
    nodes = {address: node for node, address in enumerate(addresses)}
    alignment: Alignment = [None] * len(nodes)
    for item in record.metadata.get("alignments", "").split():
        parts = _ITEM.fullmatch(item)
        if not parts:
            raise record.error(f"{item[:40]!r} is not a JAMR alignment like 3-4|0.1")
        start, end = int(parts[2]), int(parts[3])
        if not start < end <= len(tokens):
            raise record.error(f"the alignment {item} is no span of the {len(tokens)} tokens")
        for address in parts[4].split("+"):
            if address not in nodes:
                raise record.error(f"the alignment {item} names a node that the graph lacks")
            if not parts[1]:
                alignment[nodes[address]] = (start, end)
    return tokens, alignment


def jamr_headers(tree: penman.Tree, alignment: Alignment) -> list[str]:
    """The `::alignments`, `::node`, `::root` and `::edge` lines.

    >>> jamr_headers(penman.parse("(r / room :mod 4)"), [(0, 1), (1, 2)])[:2]
    ['# ::alignments 0-1|0 1-2|0.0', '# ::node\\t0\\troom\\t0-1']
    """
    written = mentions(tree)
    addresses = jamr_addresses(written)
    labels = [_cell(mention.atom) for mention in written if mention.defines]
    at_span: dict[Span, list[str]] = defaultdict(list)
    node_lines = []
    for address, label, span in zip(addresses, labels, alignment, strict=True):
        node_lines.append(f"# ::node\t{address}\t{label}\t{_range(span)}")
        if span:
            at_span[span].append(address)
    items = [f"{_range(span)}|{'+'.join(at_span[span])}" for span in sorted(at_span)]
    edges = sorted(
        (labels[parent], _cell(role[1:]), labels[node], addresses[parent], addresses[node])
        for node, parent, role, *_ in written
        if parent is not None
    )
    return [
        header("alignments", " ".join(items)),
        *node_lines,
        f"# ::root\t0\t{labels[0]}",
        *("\t".join(("# ::edge", *edge, "")) for edge in edges),
    ]


def _range(span: Span | None) -> str:
    return f"{span[0]}-{span[1]}" if span else ""


def _cell(atom: str) -> str:
    """A string may hold a tab, which would start another column."""
    return " ".join(without_marker(atom).split())
