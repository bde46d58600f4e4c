"""Which words may stand for which concepts: English affixes, function words and spelling."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from amrpipe.amr.graph import split_sense
from amrpipe.resources.lists import WordLists

EQUAL, DERIVED, ALIKE, UNRELATED = 3, 2, 1, 0

# Words for which AMR's guidelines prescribe a concept spelt quite otherwise.
FUNCTION_WORDS: dict[str, str] = {
    word: stem
    for stem, words in {
        "-": "not no never without neither nor non nothing none nobody",
        "amr-unknown": "what who whom whose which how where when why",
        "and": "; &",
        "cause": "because since therefore thus hence due",
        "contrast": "but however whereas",
        "dollar": "$",
        "euro": "€",
        "hour": "h hr",
        "minute": "min",
        "obligate": "must",
        "possible": "can could may might perhaps maybe",
        "pound": "£",
        "recommend": "should ought",
        "resemble": "like similar similarly",
        "slash": "/",
    }.items()
    for word in words.split()
}
_SUFFIX_SWAPS = [
    (suffix, replacement)
    for suffixes, replacements in {
        "ily iness ical ier iest ied ication iful": "y",
        "ly": "le l",
        "ability": "able",
        "ibility": "ible",
        "some en": "∅ e",
        "ically": "ic ical",
        "ially ly ness ment ful ous al ally": "∅",
        "ing ed ion er or est ive ation ance ence ant ent ity able al ure ory": "∅ e",
        "ant": "ate",
        "sion": "de d",
        "ption": "be",
        "ence ency": "ent",
        "ance": "ant",
        "y is": "ize",
    }.items()
    for suffix in suffixes.split()
    for replacement in replacements.replace("∅", "").split(" ")
]
_NEGATIVE_PREFIX = re.compile(r"(?:un|in|il|ir|im|dis|non|a)-?(?=.{3})")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@lru_cache(maxsize=1 << 16)
def stems_of(word: str) -> tuple[str, ...]:
    """What is left when one suffix is undone; most guesses are no words.

    >>> "happy" in stems_of("happily"), "run" in stems_of("runner")
    (True, True)
    """
    stems = []
    for suffix, replacement in _SUFFIX_SWAPS:
        if word.endswith(suffix) and len(root := word[: -len(suffix)]) > 2 - len(replacement):
            stems.append(root + replacement)
            if len(root) > 3 and root[-1] == root[-2] and not replacement:
                stems.append(root[:-1])
    return (*stems, word.replace("-", "")) if "-" in word[1:] else tuple(stems)


def without_negation(word: str) -> str | None:
    """
    >>> without_negation("unhappy"), without_negation("useless"), without_negation("happy")
    ('happy', 'use', None)
    """
    if word.endswith("less") and len(word) > 6:
        return word[:-4]
    prefix = _NEGATIVE_PREFIX.match(word)
    return word[prefix.end() :] if prefix else None


def listed_stems(lists: WordLists) -> dict[str, str]:
    """The frame, without its sense, that ISI's lists give for each word."""
    stems = lists.derivations | lists.actors
    for entry in sorted(lists.verbalizations, key=lambda entry: entry.certain):
        frames = [stem for stem, sense in map(split_sense, entry.path) if sense]
        if frames and ":polarity" not in entry.path:
            stems[entry.word] = frames[0]
    return stems


def likeness(
    form: str, lemma: str, stem: str, listed: Mapping[str, str], negated: bool = False
) -> int:
    """How well a lower-case word matches a concept without its sense, from EQUAL to UNRELATED.

    With `negated`, how well it matches the concept's negation.
    """
    if negated:
        base = without_negation(lemma) or without_negation(form)
        return min(DERIVED, likeness(base, base, stem, listed)) if base else UNRELATED
    if stem in (form, lemma):
        return EQUAL if stem != "-" else UNRELATED
    if stem in (listed.get(lemma), listed.get(form), FUNCTION_WORDS.get(lemma)):
        return DERIVED
    return _spelling_likeness(form, lemma, stem)


@lru_cache(maxsize=1 << 18)
def _spelling_likeness(form: str, lemma: str, stem: str) -> int:
    if stem in stems_of(form) or stem in stems_of(lemma):
        return DERIVED
    if min(len(lemma), len(stem)) < 3 or without_negation(lemma) == stem:
        return UNRELATED
    if lemma.startswith(stem) or (len(lemma) > 3 and lemma in stem):
        return ALIKE
    distance = Levenshtein.distance(lemma, stem) / min(12, max(len(lemma), len(stem)))
    return ALIKE if lemma[0] == stem[0] and len(lemma) > 3 and distance < 0.5 else UNRELATED
