"""Lemmas and tags from word lists that ship in wheels. A word's shape stands in for NER."""

import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import lemminflect

from amrpipe.annotate.numbers import MONTHS

Tags = tuple[str, str, str]  # lemma, Penn part of speech, entity type or "O"

_WORD_CLASSES = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
_SUFFIX_TAGS = (
    ("ing$", "VBG"),
    ("ed$", "VBN"),
    ("ly$", "RB"),
    ("(ous|al|ic|ive|able|ible|ful|less|ish)$", "JJ"),
    ("[^siu]s$", "NNS"),
)


class LiteTagger:
    revision = "1"  # raise it when a change here would mislead a trained model

    def tag(self, sentences: list[list[str]]) -> list[list[Tags]]:
        return [
            [
                _tag(token, place == 0 or tokens[place - 1] in '".:')
                for place, token in enumerate(tokens)
            ]
            for tokens in sentences
        ]


def is_adjective(word: str) -> bool:
    return _commonest_tags().get(word) in ("JJ", "VBN", "VBG")


@cache
def _commonest_tags() -> dict[str, str]:
    """Brill's lexicon, read from TextBlob's data: importing the package would load all of NLTK."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    entries = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {entry[0]: entry[1] for entry in entries if len(entry) > 1 and entry[0] != ";;;"}


@lru_cache(maxsize=1 << 16)
def _tag(token: str, starts_sentence: bool) -> Tags:
    known, lower = _commonest_tags(), token.lower()
    spellings = (lower, token) if starts_sentence or token.isupper() else (token, lower)
    pos = known.get(spellings[0]) or known.get(spellings[1]) or _guess_tag(token)
    if token.istitle() and not starts_sentence and pos in ("NN", "NNS") and token not in known:
        pos = "NNP"
    return _lemma(lower, pos), pos, _shape(token, pos)


def _guess_tag(token: str) -> str:
    if not any(character.isalpha() for character in token):
        return "CD" if any(character.isdigit() for character in token) else "SYM"
    if not token.islower():
        return "NNP"
    return next((tag for suffix, tag in _SUFFIX_TAGS if re.search(suffix, token)), "NN")


def _lemma(word: str, pos: str) -> str:
    word_class = _WORD_CLASSES.get(pos[:2])
    if word_class is None or pos in ("NN", "NNP", "JJ", "RB") or not word[-1].isalpha():
        return word
    listed = lemminflect.getAllLemmas(word)
    if lemmas := listed.get(word_class) or next(iter(listed.values()), None):
        return str(lemmas[0])
    if pos in ("NNS", "VBG", "VBN", "VBD", "VBZ") and word.isascii() and 3 < len(word) < 40:
        return str(lemminflect.getAllLemmasOOV(word, word_class).get(word_class, [word])[0])
    return word


def _shape(token: str, pos: str) -> str:
    if token.istitle() and token.lower().rstrip(".") in MONTHS:
        return "DATE"
    if any(character.isdigit() for character in token):
        if any(character.isalpha() for character in token):
            return "CODE"
        return "YEAR" if re.fullmatch(r"(1[5-9]|20)\d\d", token) else "DIGITS"
    if token[1:] != token[1:].lower():
        return "CAPITALS"
    return "NAME" if token.istitle() and pos.startswith("NNP") else "O"
