"""The concepts that a word can stand for in JAMR's rules."""

import re
from functools import lru_cache

import simplemma

_DIGITS = "one two three four five six seven eight nine"
_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {
    word: str(number)
    for words in (_DIGITS, _MONTHS)
    for number, word in enumerate(words.split(), 1)
}
_AFFIXED = (r"(?:in|un|ir)(.{3,})", r"(.{3,})ers?", r"(.{2,}e)rs?")

# Concepts, each with the words that evoke it though the lemmatiser does not lead there.
_EVOKED_BY = {
    "and": ";",
    "bear": "born",
    "bend": "bent",
    "break": "broke broken",
    "cause": "because if",
    "contrast": "but",
    "die": "death",
    "drink": "drunk",
    "feel": "felt",
    "go": "gone",
    "i": "me my",
    "include": "of",
    "interrogative": "?",
    "it": "its",
    "leave": "left",
    "possible": "able can could may",
    "recommend": "should",
    "shake": "shook",
    "shoot": "shot",
    "speak": "speech",
    "think": "thought",
    "well": "best better",
}
_EVOKES = {word: concept for concept, words in _EVOKED_BY.items() for word in words.split()}


@lru_cache(maxsize=1 << 16)
def word_forms(word: str) -> frozenset[str]:
    """
    >>> sorted(word_forms("Hunters")), sorted(word_forms("May"))
    (['hunt', 'hunte', 'hunter', 'hunters'], ['5', 'may', 'possible'])
    """
    word = word.lower()
    forms = {word, _NUMBERS.get(word, word), _EVOKES.get(word, word)}
    if word.isalpha():
        forms.add(simplemma.lemmatize(word, lang="en").lower())
    forms.update(found[1] for affix in _AFFIXED if (found := re.fullmatch(affix, word)))
    return frozenset(forms)
