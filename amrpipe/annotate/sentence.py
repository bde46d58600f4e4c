"""A sentence before and after annotation."""

from dataclasses import dataclass
from typing import NamedTuple

from amrpipe.amr.graph import Span
from amrpipe.annotate.tokenize import tokenize

MAX_TOKENS = 512
MAX_CHARACTERS = 20_000
MAX_NODES = 1000  # in a graph to train on or to align


@dataclass(frozen=True)
class Utterance:
    """What a user gives: text, and its tokens if they are already decided."""

    text: str
    tokens: tuple[str, ...] | None = None
    id: str | None = None


class Word(NamedTuple):
    """What a node aligns to: one token, or several joined into a phrase or a number."""

    text: str
    lemma: str
    pos: str
    ner: str
    start: int  # tokens, end-exclusive
    end: int


@dataclass(frozen=True)
class Sentence:
    tokens: list[str]
    offsets: list[Span]  # the characters of each token
    words: list[Word]
    refusal: str | None = None  # why a sentence past the limits was left without tokens


def split(utterance: Utterance) -> Sentence:
    """Find the tokens, with no words yet."""
    text, given = utterance.text, utterance.tokens
    if max(len(text), sum(map(len, given or ()))) > MAX_CHARACTERS:
        return Sentence([], [], [], f"more than {MAX_CHARACTERS:,} characters")
    if given is None:
        offsets = tokenize(text, MAX_TOKENS + 1)
        tokens = [text[start:end] for start, end in offsets]
    else:
        tokens = list(given[: MAX_TOKENS + 1])
        offsets = _locate(tokens, text)
    if len(tokens) > MAX_TOKENS:
        return Sentence([], [], [], f"more than {MAX_TOKENS} tokens")
    return Sentence(tokens, offsets, [])


def _locate(tokens: list[str], text: str) -> list[Span]:
    """A token that another tokeniser has respelt gets an empty span where it would stand."""
    offsets, position, slack = [], 0, 0
    for token in tokens:
        spelling = token.strip("@") or token
        rest = text[position:]
        reach = position + len(rest) - len(rest.lstrip()) + len(token) + slack
        start = text.find(token, position, reach)
        if start < 0:
            start, token = text.find(spelling, position, reach), spelling
        if start < 0:
            offsets.append((position, position))
            slack += len(token) + 4
        else:
            position, slack = start + len(token), 0
            offsets.append((start, position))
    return offsets
