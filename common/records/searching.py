"""How names are compared in a search, where case and accents do not matter."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from unicodedata import combining, normalize

from paraph.common.records.keys import decoded_key
from paraph.common.records.scans import ScanResult

# Unicode has no decomposition for these, and keyboards disagree on the apostrophe.
PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th", "\u2019": "'"}
)
MOST_WORDS, MOST_FRAGMENTS = 10, 6
LEAST_LIKENESS = 0.8


def folded(text: str) -> str:
    """In lower case and without accents. It is stored, so a change here needs a migration."""
    return "".join(letter for letter in normalize("NFKD", text).casefold() if not combining(letter)).translate(PLAIN)


def words_in(search: str) -> list[str]:
    return folded(search).split()[:MOST_WORDS]


def searched_text(result: ScanResult) -> str:
    """All that a search of the results looks at. A word that is part of another would only slow the search."""
    named = filter(None, [decoded_key(result.key), *result.names, result.account, result.serial])
    text = ""
    for word in folded(" ".join(named)).split():
        text += "" if word in text else f" {word}"
    return text


def fragments_of(name: str) -> list[str]:
    """The halves of its words. A name that differs by a typing error still contains most of them."""
    halves = ([word[: len(word) // 2], word[len(word) // 2 :]] if len(word) > 3 else [word] for word in _words(name))
    return sorted((half for pair in halves for half in pair), key=len, reverse=True)[:MOST_FRAGMENTS] or [folded(name)]


def nearest(typed: str, names: Iterable[str]) -> list[str]:
    """Those of the names that the typist may have meant, the likeliest first."""
    likeness = {name: _likeness(typed, name) for name in names}
    return sorted((name for name in likeness if likeness[name] >= LEAST_LIKENESS), key=lambda name: -likeness[name])


def _likeness(typed: str, name: str) -> float:
    if typed == name:
        return 1
    ours, theirs = _words(typed), _words(name)
    is_part = bool(ours) and all(word in folded(name) for word in ours)
    # Account numbers that differ in one digit are different customers, and no typing error.
    may_be_mistyped = bool(ours) and _digits(ours) == _digits(theirs)
    ratios = (SequenceMatcher(None, "".join(order(ours)), "".join(order(theirs))).ratio() for order in (list, sorted))
    return max(LEAST_LIKENESS * is_part, max(ratios) * may_be_mistyped)


def _words(name: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\s,.;:/_'-]+", folded(name))]


def _digits(words: list[str]) -> list[str]:
    return sorted(re.findall(r"\d+", " ".join(words)))
