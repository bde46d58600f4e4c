"""English numbers as the constants that AMR writes for them."""

import re
from decimal import Decimal
from functools import lru_cache

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "january february march april may june july august september october november december"
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
SCALES |= {"billion": 10**9, "trillion": 10**12}
MONTHS = {"sept": 9} | {
    spelling: number
    for number, month in enumerate(_MONTHS.split(), 1)
    for spelling in (month, month[:3])
}
_IRREGULAR = {"first": "one", "second": "two", "third": "three", "fifth": "five"}
_IRREGULAR |= {"eighth": "eight", "ninth": "nine", "twelfth": "twelve"}
_COUNTS = {"a": 1, "an": 1, "once": 1, "single": 1, "twice": 2, "both": 2, "double": 2, "last": -1}
_DIGITS = re.compile(r"-?[0-9]{1,20}(?:,[0-9]{3}){0,6}(?:\.[0-9]{1,20})?")


@lru_cache(maxsize=1 << 16)
def number_value(text: str) -> str | None:
    """Read anything that may stand for a number, month names and "twice" included.

    >>> [number_value(t) for t in ("2.5 million", "twenty - first", "1,200", "June", "dog")]
    ['2500000', '21', '1200', '6', None]
    """
    text = text.lower().replace("−", "-").rstrip(".")
    if (value := MONTHS.get(text) or _COUNTS.get(text)) is not None:
        return str(value)
    return spelled_value(text.split())


def spelled_value(parts: list[str]) -> str | None:
    """The value of lower-case tokens that together are one cardinal or ordinal."""
    parts = [part for part in parts if part not in ("-", "and", ",")]
    if not parts:
        return None
    parts[-1] = _cardinal_of(parts[-1])
    total, group, room = Decimal(0), Decimal(0), None  # `room` bounds the next term
    for part in parts:
        if part in SCALES and not (group >= 100 and SCALES[part] <= 100):
            room = SCALES[part]
            if total >= room and (not group or (room > 100 and total % (1000 * room))):
                return None
            if 0 < total < room:
                total, group = Decimal(0), total + group
            group = (group or 1) * Decimal(room)
            if room > 100:
                total, group = total + group, Decimal(0)
        elif part in CARDINALS and (room is None or 0 < CARDINALS[part] < room):
            group += CARDINALS[part]
            room = 10 if CARDINALS[part] >= 20 else 0
        elif room is None and _DIGITS.fullmatch(part):
            group, room = Decimal(part.replace(",", "")), 0
            if len(parts) == 1:
                return str(group) if "E" not in str(group) else part
        else:
            return None
    return format((total + group).normalize(), "f")


def _cardinal_of(word: str) -> str:
    if ordinal := re.fullmatch(r"([0-9]+)(?:st|nd|rd|th|s)", word):
        return ordinal.group(1)
    stem = _IRREGULAR.get(word) or re.sub("th$", "", re.sub("ieth$", "y", word))
    return stem if stem in CARDINALS or stem in SCALES else word
