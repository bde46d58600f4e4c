"""Utterances to words: tokenise, set markup aside, tag, then join phrases and numbers."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Protocol
from unicodedata import normalize

from amrpipe.annotate.numbers import CARDINALS, SCALES, spelled_value
from amrpipe.annotate.sentence import Sentence, Utterance, Word, split
from amrpipe.annotate.tokenize import MARKUP

MAX_PHRASE_TOKENS = 7
_MAX_NUMBER_TOKENS = 24

# AMR writes these by their base form, whatever a tagger thinks.
_BASE_FORMS = {
    form: base
    for base, forms in {
        "i": "me my mine myself",
        "you": "your yours yourself yourselves",
        "he": "him his himself",
        "she": "her hers herself",
        "it": "its itself",
        "we": "us our ours ourselves",
        "they": "them their theirs themselves",
        "this": "these",
        "that": "those",
        "person": "people",
        "not": "n't",
        "can": "ca",
        "will": "wo 'll",
        "be": "'m 're",
        "have": "'ve",
        "more": "more",
        "most": "most",
        "less": "less",
        "least": "least",
    }.items()
    for form in forms.split()
}
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑–−", "''\"\"----")


class Tagger(Protocol):
    @property
    def revision(self) -> str: ...

    def tag(self, sentences: list[list[str]]) -> list[list[tuple[str, str, str]]]: ...


def load_tagger(name: str, device: str = "cpu") -> Tagger:
    if name == "stanza":
        from amrpipe.annotate.stanza import StanzaTagger

        return StanzaTagger(device)
    from amrpipe.annotate.lite import LiteTagger

    return LiteTagger()


class Annotator:
    def __init__(self, tagger: Tagger, phrases: Iterable[str] = ()) -> None:
        self.tagger = tagger
        self.phrases = frozenset(phrases)
        self._phrase_starts = {
            phrase[: link.start()]
            for phrase in self.phrases
            for link in re.finditer("[-/]", phrase)
        }

    def annotate(self, utterances: Sequence[Utterance]) -> list[Sentence]:
        return [self.join(sentence) for sentence in self.tag(utterances)]

    def tag(self, utterances: Sequence[Utterance]) -> list[Sentence]:
        """Sentences in which each word is still one token."""
        sentences = [split(utterance) for utterance in utterances]
        visible = [_outside_markup(sentence.tokens) for sentence in sentences]
        tags = iter(self.tagger.tag([[text for _, text, _ in row] for row in visible if row]))
        annotated = []
        for sentence, row in zip(sentences, visible, strict=True):
            words = [
                _word(place, text, markup, *tagged)
                for (place, text, markup), tagged in zip(
                    row, next(tags) if row else [], strict=True
                )
            ]
            annotated.append(replace(sentence, words=words))
        return annotated

    def join(self, sentence: Sentence) -> Sentence:
        """Make each number and each fixed phrase one word, the longest first."""
        words, joined, place = sentence.words, [], 0
        while place < len(words):
            length, word = (
                _code_at(sentence, place)
                or _number_at(words, place)
                or self._phrase_at(words, place)
            )
            joined.append(word)
            place += length
        return replace(sentence, words=joined)

    def _phrase_at(self, words: list[Word], place: int) -> tuple[int, Word]:
        first = words[place]
        if first.lemma in self._phrase_starts or first.text.lower() in self._phrase_starts:
            for length, phrase in reversed(phrases_from(words, place)):
                if phrase in self.phrases:
                    return length, _merge(words[place : place + length], phrase, "COMP", "O")
        return 1, first


def phrases_from(words: list[Word], place: int) -> list[tuple[int, str]]:
    """Each phrase that could start here, with its length in words, shortest first."""
    lemmas, forms = words[place].lemma, words[place].text.lower()
    phrases = []
    for length, word in enumerate(words[place + 1 : place + MAX_PHRASE_TOKENS], 2):
        if word.text not in ("-", "/"):
            link = "/" if words[place + length - 2].text == "/" else "-"
            lemmas, forms = lemmas + link + word.lemma, forms + link + word.text.lower()
            phrases += [(length, phrase) for phrase in dict.fromkeys((lemmas, forms))]
    return phrases


def _outside_markup(tokens: list[str]) -> list[tuple[int, str, str]]:
    """The place and plain spelling of each token that is no XML tag, and the tag opened last."""
    visible, opened, place = [], "", 0
    while place < len(tokens):
        token = tokens[place]
        if token.startswith("<") and (tag := MARKUP.match(" ".join(tokens[place : place + 12]))):
            opened = "" if "/" in tag.group()[1] + tag.group()[-2] else tag.group()
            place += tag.group().count(" ") + 1
            continue
        token = html.unescape(token) if re.fullmatch(r"&#?\w{1,8};", token) else token
        token = token[1] if re.fullmatch("@[-/:]@", token) else token
        token = normalize("NFC", token).translate(_PLAIN_PUNCTUATION)
        token = "".join(filter(str.isprintable, token)).strip()
        if token:
            visible.append((place, token, " ".join(opened.split()[:2])))
        place += 1
    return visible


def _word(place: int, text: str, markup: str, lemma: str, pos: str, ner: str) -> Word:
    lower = text.lower()
    lemma = lower if text == "US" else _BASE_FORMS.get(lower, lemma.lower())
    if "http" in lower or "www." in lower:
        ner = "URL"
    return Word(text, lemma, pos, markup or ner, place, place + 1)


def _code_at(sentence: Sentence, place: int) -> tuple[int, Word] | None:
    """A code that a tag cuts in two, as in `<b>2</b>A`."""
    if not sentence.words[place].text.isdigit() or place + 1 == len(sentence.words):
        return None
    number, letter = sentence.words[place : place + 2]
    spans = sentence.offsets[number.start : letter.end]
    unspaced = all(left[1] == right[0] for left, right in pairwise(spans))
    if len(spans) > 2 and unspaced and len(letter.text) == 1 and letter.text.isalpha():
        code = number.text + letter.text
        return 2, Word(code, code.lower(), "NNP", number.ner, number.start, letter.end)
    return None


def _number_at(words: list[Word], place: int) -> tuple[int, Word] | None:
    first = words[place].text.lower()
    if not (first in CARDINALS or first in SCALES or first[-1].isdigit()):
        return None
    parts, longest = [first], None
    for word in words[place + 1 : place + _MAX_NUMBER_TOKENS]:
        parts.append(word.text.lower())
        if parts[-1] in ("and", ",") and parts[-2] not in SCALES:
            break
        if parts[-1] in ("and", ",", "-"):
            continue
        if (value := spelled_value(parts)) is None:
            if parts[-1] in SCALES and "and" in parts:  # "two hundred and three hundred"
                return _number_at(words[: place + parts.index("and")], place)
            break
        number = words[place : place + len(parts)]
        longest = len(parts), _merge(number, value, "CD", words[place].ner)
    return longest


def _merge(words: list[Word], lemma: str, pos: str, ner: str) -> Word:
    text = " ".join(word.text for word in words)
    return Word(text, lemma, pos, ner, words[0].start, words[-1].end)
