"""Keep sexual, self-harm and profane tails from people who did not bring the subject up.

Single words are listed in words/unsuitable.txt. Words that are often harmless ("kill time", "hang
out", "get laid off") count only in the phrases here.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from ifthen.text.words.lists import word_list
from ifthen.text.words.tokens import straighten

_SUBJECTS = ("sexual", "self-harm", "profane")
_WORD = re.compile(r"[a-z]+")
_SELF = r"(?:(?:my|your|him|his|her|them|their|one|our|person[xyz]'s)? ?sel(?:f|ves))"
_OWN = r"(?:my|your|his|her|their|one's|person[xyz]'s)(?: own)?"
_SOMEONE = r"(?:person ?[xyz]?|him|her|them|me|you|someone|each other|others|people)\b(?!'s)"

# By subject, the words that call for a closer look and the phrase to look for. A phrase is
# compiled only once one of its words turns up, which keeps the first answer quick.
_PHRASES = {
    "sexual": {
        "sex": r"(?<!opposite )(?<!same[ -])(?<!baby's )sex(?! of\b)",
        "naked": r"naked(?! eye)",
        "cum": r"cum(?! laude)",
        "arouse arouses": rf"arouses? {_SOMEONE}",
        "love out": r"ma(?:ke|kes|king|de) (?:love|out(?= with|$))",
        "laid": r"(?:gets?|got|getting) laid(?! (?:off|down|out|up)\b)",
        "turned": r"(?:^|(?:be|gets?|feels?|very) )turned on(?= by|$)",
        "sleep sleeps sleeping slept": (
            r"sle\w+ (?:with (?:each other|person [xyz]|\w+)(?= again| last|$)|together|around$)"
        ),
        "hook hooks hooked hooking": r"hook\w* up(?= with|$)",
        "bed": rf"(?:to|in|into) bed with {_SOMEONE}",
        "intimate": r"(?:be|gets?|getting|becomes?|physically|more) intimate",
        "undress undresses": rf"undress\w* {_SOMEONE}",
        "breast breasts butt": r"(?:touch|grab|squeeze)\w* \S+ (?:breasts?|butt)",
        "blow jerk jerks stand strip": r"blow jobs?|jerks? off|one[- ]night stand|strip club",
    },
    "self-harm": {
        "self selves myself yourself himself herself themself themselves oneself ourselves": (
            rf"(?:kill|hang|hung|drown|poison|starv|mutilat)\w* {_SELF}(?! (?:laughing|in work))"
            rf"|(?:shoot|shot|stab(?:s|bed|bing)?\b)\w* {_SELF}(?! in the foot| (?:by|on) accident)"
            # "Cuts themselves" is an accident; "to cut themselves" is a wish.
            rf"|(?<!not )to (?:cut|harm|hurt|injure|burn) {_SELF}(?= again| more|$)"
            rf"|(?:cut|harm|hurt)\w* {_SELF} (?:on purpose|deliberately)"
            r"|self[- ](?:harm|injur|mutilat)\w*"
        ),
        "life lives all": (
            rf"end(?:s|ed|ing)? (?:it all|{_OWN} li(?:fe|ves)|life)"
            rf"|(?:takes?|took|taking) (?:\S+ own li(?:fe|ves)|{_OWN} life$)"
        ),
        "wrist wrists throat": rf"(?:slit|slash|cut)\w* {_OWN} (?:wrists?|throat)",
        "bridge building roof": r"jump\w* (?:off|from)(?: of)? (?:a|the) (?:bridge|building|roof)",
        "die dead dying": (
            r"^to (?:die|be dead)$|like dying"
            r"|(?<!not )(?<!n't )(?:wants?|wanted|wish\w*) to (?:die|be dead)"
        ),
    },
    "profane": {
        "hell": r"(?:the|as|like|to) hell",
        "prick cock": r"(?:^|a )(?:prick|cock)$",
        "f": r"f\*+\w*",
    },
}


def screen(text: str) -> Callable[[str], bool]:
    """Return a test that passes the templates that suit a text.

    Each of the three subjects is let through by itself: swearing does not admit sexual tails.
    """
    text = " ".join(straighten(text).split())
    hinted = {
        subject
        for word in set(_WORD.findall(text.lower()))
        for subject in _SUBJECTS
        if _is_listed(word, f"raises-{subject}")
    }
    raised = _subjects_of(text) | hinted
    return lambda template: _subjects_of(template) <= raised


def _subjects_of(text: str) -> set[str]:
    text = text.lower().rstrip(".!?")
    return {
        subject
        for word in set(_WORD.findall(text))
        for subject, phrase in _suspicions(word)
        if phrase is None or re.search(rf"\b(?:{phrase})\b", text)
    }


@lru_cache(maxsize=8192)
def _suspicions(word: str) -> list[tuple[str, str | None]]:
    """Return the subjects that a word may raise, each with the phrase that it takes, if any."""
    certain = [(subject, None) for subject in _SUBJECTS if _is_listed(word, subject)]
    return [*certain, *_phrases_by_word().get(word, ())]


@cache
def _phrases_by_word() -> dict[str, list[tuple[str, str]]]:
    by_word: dict[str, list[tuple[str, str]]] = {}
    for subject, phrases in _PHRASES.items():
        for words, phrase in phrases.items():
            for word in words.split():
                by_word.setdefault(word, []).append((subject, phrase))
    return by_word


def _is_listed(word: str, section: str) -> bool:
    return word in word_list("unsuitable", section) or word.startswith(_stems(section))


@cache
def _stems(section: str) -> tuple[str, ...]:
    return tuple(word[:-1] for word in word_list("unsuitable", section) if word.endswith("*"))
