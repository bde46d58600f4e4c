"""ISI's alignments: markers such as `~e.3,4` in the graph, and header items such as `3-1.2`."""

import re
from collections import defaultdict

from amrpipe.amr.addresses import Mention, isi_addresses, mentions
from amrpipe.amr.graph import Alignment, Span, without_marker
from amrpipe.amr.records import Record

_NAME = r'[^\s"()/:~]'
_PIECE = re.compile(
    rf'(?P<word>#.*|"(?:[^"\\]|\\.)*+"|:{_NAME}*+|{_NAME}++|[(/])'
    r"(?:~(?:[a-z]\.?)?\d++(?:,\d++)*+)?+",
    re.ASCII,
)
_ITEM = re.compile(r"(\d{1,9})-(\d+(?:\.\d+)*)(\.r)?")
_TAG_OR_TOKEN = re.compile(r"<[a-zA-Z][\w-]*(?: [\w:-]+=\"[^\"<>]*\")+ ?/?>|\S+")


def with_markers(text: str, alignment: Alignment | None) -> str:
    """A graph's text with these markers in place of its own, or with none; all else stays.

    >>> with_markers('(t / try-01~e.9 :ARG0~e.9 t   :mod "~5")', [(0, 2), (2, 3)])
    '(t / try-01~e.0,1 :ARG0 t   :mod "~5"~e.2)'
    """
    if alignment is None:
        return _PIECE.sub(r"\g<word>", text)
    words = [piece["word"] for piece in _PIECE.finditer(text)]
    pairs = list(zip(["", *words], words, strict=False))
    variables = {word for before, word in pairs if before == "("}
    spans = iter(alignment)
    marked = (
        word + _marker(next(spans))
        if before == "/" or (before[:1] == ":" and word != "(" and word not in variables)
        else word
        for before, word in pairs
    )
    return _PIECE.sub(lambda _: next(marked), text)


def read_isi(record: Record) -> tuple[list[str], Alignment]:
    """The tokens of a record and the span of each node, from its markers or else its header.

    Of scattered tokens a node gets the first run. Alignments of roles are passed over.
    """
    tokens = record.tokens or (record.sentence or "").split()
    if "alignments" in record.metadata:
        # In ISI's releases, which have this header, an XML tag with spaces is one token.
        tokens = _TAG_OR_TOKEN.findall(" ".join(tokens))
    written = mentions(record.tree())
    indices = [_indices(mention.atom) for mention in written]
    if not any(indices):
        indices = _header_indices(record, written)
    alignment: Alignment = [None] * sum(mention.defines for mention in written)
    for mention, found in zip(written, indices, strict=True):
        if found and max(found) >= len(tokens):
            raise record.error(f"token {max(found)} is aligned, but there are {len(tokens)} tokens")
        if found and (mention.defines or alignment[mention.node] is None):
            alignment[mention.node] = _first_run(set(found))
    return tokens, alignment


def _marker(span: Span | None) -> str:
    return "~e." + ",".join(map(str, range(*span))) if span else ""


def _indices(atom: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", atom[len(without_marker(atom)) :])]


def _header_indices(record: Record, written: list[Mention]) -> list[list[int]]:
    addresses = isi_addresses(written)
    known = set(addresses)
    indices = defaultdict(list)
    for item in record.metadata.get("alignments", "").split():
        parts = _ITEM.fullmatch(item)
        if not parts:
            raise record.error(f"{item[:40]!r} is not an ISI alignment like 3-1.2")
        if parts[2] not in known:
            raise record.error(f"the alignment {item} names a node that the graph lacks")
        if not parts[3]:
            indices[parts[2]].append(int(parts[1]))
    return [indices[address] for address in addresses]


def _first_run(indices: set[int]) -> Span:
    start = end = min(indices)
    while end in indices:
        end += 1
    return start, end
