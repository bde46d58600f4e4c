"""The one tokeniser of training and parsing. Every character but white space is in one token."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from amrpipe.amr.graph import Span

MARKUP = re.compile(r"""</?[A-Za-z][\w:-]{0,30}(?: [\w:-]{1,30}="[^"<>]{0,200}"){0,9} ?/?>""")

_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""
    (?P<markup> (?-x:{MARKUP.pattern}) )
    | (?:https?://|www\.) [^\s<>"“”]* [^\s<>"“”.,;:!?)\]']
    | \w[\w.+-]{{0,63}} @ [\w-]{{1,63}} (?:\.[\w-]{{1,63}})+
    | &\#?\w{{1,8}};
    | @[-/:]@                                       # a hyphen that ISI's tokeniser has split off
    | (?:[A-Za-z]\.){{2,}}
    | (?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Ltd|Co|Corp|Figs?|vs|etc|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.
      (?=\s+\S)
    | \d+(?:[.,:]\d+)+ (?![A-Za-z]-)
    | (?<![^\s(]) [-−] \d+(?:[.,]\d+)* (?![\w-])
    | (?i: n['’]t | ['’](?:s|m|d|ll|re|ve) ) \b
    | (?i: can(?=not\b) | [a-z]{{1,8}}?(?=n['’]t\b) | o['’]clock )
    | (?P<compound> (?:[OD]['’](?=[A-Z]))? {_LETTER}+ (?:[-‐‑]{_LETTER}+)* )
    | \.{{2,}} | --+
    | \S
    """,
    re.VERBOSE,
)
_PREFIXES = frozenset({"co", "de", "re", "pre", "un", "up", "down", "over", "under", "mis"})
_MEASURE = re.compile(r"\d+(?=(?:[kcmnμµ]?[gmlLM]|h|hrs?|min|am|pm|mph|ft|lbs?)$)")


def tokenize(text: str, limit: int | None = None) -> list[Span]:
    """The character spans of the tokens, or of the first `limit` of them.

    >>> text = "K-RAS-induced cells don't grow (2.5-fold)."
    >>> [text[start:end] for start, end in tokenize(text)]
    ['K-RAS', '-', 'induced', 'cells', 'do', "n't", 'grow', '(', '2.5', '-', 'fold', ')', '.']
    """
    return list(islice(_spans(text), limit))


def _spans(text: str) -> Iterator[Span]:
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "markup":
            # Tokens are written with spaces between them, so none may hold one.
            parts = re.finditer(r"\S+", match.group())
            yield from ((match.start() + p.start(), match.start() + p.end()) for p in parts)
        elif match.lastgroup == "compound":
            yield from _split_compound(match.group(), match.start())
        else:
            yield match.span()


def _split_compound(compound: str, offset: int) -> Iterator[Span]:
    if number := _MEASURE.match(compound):
        yield offset, offset + number.end()
        yield offset + number.end(), offset + len(compound)
        return
    parts = re.split(r"[-‐‑]", compound)
    start, hyphen = offset, offset - 1
    for left, right in pairwise(parts):
        hyphen += len(left) + 1
        if _hyphen_separates(left, right):
            yield start, hyphen
            yield hyphen, hyphen + 1
            start = hyphen + 1
    yield start, offset + len(compound)


def _hyphen_separates(left: str, right: str) -> bool:
    """Split `well-known` and `1990-95`, but keep a name such as `B-52` or `E-cadherin` whole."""
    if left.isdigit():
        return right.isdigit() or (right.isalpha() and right.islower())
    if len(left) == 1 or (left.lower() in _PREFIXES and right.islower()):
        return False
    return any(part.isalpha() and part.islower() and len(part) > 1 for part in (left, right))
