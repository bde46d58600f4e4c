"""Running text to sentences, with Punkt (Kiss and Strunk 2006) and no model to download."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from amrpipe.amr.graph import Span
from amrpipe.amr.records import MAX_LINE_CHARACTERS
from amrpipe.annotate.sentence import MAX_CHARACTERS

_ABBREVIATIONS = """
    mr mrs ms dr prof st jr sr gen gov sen rep rev capt col lt sgt mt ph.d inc ltd co corp dept
    fig figs eq ref refs vol pp approx ca cf vs etc al e.g i.e a.m p.m u.s u.s.a u.k u.n d.c
    jan feb apr aug sep sept oct nov dec
"""
# Capitalised after an abbreviation, these start a sentence.
_STARTERS = "the he she it we they i you this that these there then but however in"
_CLOSERS = "\"'”’»)]"
_PUNKT_QUOTES = str.maketrans("“”«»‘’", '""""\'\'')
_CHUNK = 10_000  # characters gathered before a paragraph's finished sentences are let go
_PIECE = re.compile(rf"\S.{{0,{_CHUNK}}}(?!\S)|\S+")


def split_sentences(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Numbered lines to sentences, each with the number of the line on which it starts.

    A blank line ends a sentence; any other line end counts as a space.

    >>> list(split_sentences(enumerate(["Dr. Wu left. She", "ran!", "", "The end"], 1)))
    [(1, 'Dr. Wu left.'), (1, 'She ran!'), (4, 'The end')]
    """
    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    parameters.sent_starters = set(_STARTERS.split())
    punkt = PunktSentenceTokenizer(parameters)
    waiting: list[tuple[int, str]] = []
    gathered = 0
    for number, piece in _pieces(lines):
        if not piece or len(piece) > MAX_CHARACTERS:
            yield from _sentences(punkt, waiting)
            waiting, gathered = [], 0
            if piece:
                yield number, piece  # to be refused
            continue
        waiting.append((number, piece))
        gathered += len(piece)
        if gathered > _CHUNK:
            found = _sentences(punkt, waiting)
            # The last sentence may go on in the next line.
            unfinished = len(found[-1][1]) <= MAX_CHARACTERS
            waiting, gathered = [found.pop()] if unfinished else [], 0
            yield from found
    yield from _sentences(punkt, waiting)


def _pieces(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Long lines are cut between words, as Punkt's patterns time out on megabytes."""
    for number, line in lines:
        if len(line) > MAX_LINE_CHARACTERS:
            yield number, line  # its end was not read, which must not go unnoticed
        else:
            yield from ((number, piece.rstrip()) for piece in _PIECE.findall(line) or [""])


def _sentences(
    punkt: PunktSentenceTokenizer, lines: list[tuple[int, str]]
) -> list[tuple[int, str]]:
    text = " ".join(line for _, line in lines)
    starts = [0]
    for _, line in lines:
        starts.append(starts[-1] + len(line) + 1)
    spans: list[Span] = []
    for start, end in punkt.span_tokenize(text.translate(_PUNKT_QUOTES)):
        if spans and text[spans[-1][1] - 1] in _CLOSERS and text[start].islower():
            start = spans.pop()[0]  # "Go!" she said.
        spans.append((start, end))
    return [(lines[bisect_right(starts, start) - 1][0], text[start:end]) for start, end in spans]
