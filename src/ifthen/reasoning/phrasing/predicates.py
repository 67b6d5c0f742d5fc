"""Say an event as ATOMIC's crowd would say it as a tail, since that is what a model can score."""

import re
from typing import NamedTuple

from ifthen.knowledge import RELATIONS_BY_NAME
from ifthen.text.tails.spelling import clean_tail
from ifthen.text.words import is_a, look_up
from ifthen.text.words.verbs import base_form, third_person

_SUBJECT = re.compile(r"(?:[^,]{1,40}, )?PersonX (?P<rest>.+)")
_NEGATIONS = ("not", "never")
_SHORTENED = {"can't": "can", "cannot": "can", "won't": "will"}
_DOES = ("do", "does", "did")
_AIMS = ("want", "need", "decide", "plan", "intend", "hope", "wish")
# The lexicon knows these only as function words.
_ALSO_VERBS = {"thanks": "thank", "like": "like", "please": "please", "own": "own"}
_CHANGES = ("get", "become", "grow", "seem")
_LEAD_IN = re.compile(r"^(?:(?:as|like|because|so|that|though|if|in order) )*")
_IMPLIED_SUBJECT = re.compile(r"^(?:(?:they|Person[XYZ]|(?:the )?others)(?:'ll)? |ll )(?!and )")


class Predicate(NamedTuple):
    """What is said of a subject, without tense: "didn't pay the bill" is pay, the bill, negated."""

    verb: str
    rest: str
    negated: bool = False

    def as_tail(self, relation: str) -> str | None:
        """Return "to pay the bill" or "pays the bill". Only a state can be a feeling or a trait."""
        known = RELATIONS_BY_NAME[relation]
        if known.will == "voluntary":
            return _joined("to", "not" * self.negated, self.verb, self.rest)
        if known.content != "event":
            return _joined("not" * self.negated, self.rest) if self._is_state() else None
        return self.in_present()

    def _is_state(self) -> bool:
        """Tell "gets angry" and "is a nurse" from "gets a ticket"."""
        first = look_up(self.rest.partition(" ")[0])
        describes = first.adjective or first.adverb or first.form == "past"
        return bool(self.rest) and (
            self.verb in ("be", "feel") or (self.verb in _CHANGES and describes)
        )

    def in_present(self) -> str:
        if self.verb == "be":
            return _joined("is", "not" * self.negated, self.rest)
        return _joined(
            f"doesn't {self.verb}" if self.negated else third_person(self.verb), self.rest
        )


def predicate_of(event: str) -> Predicate | None:
    """Return what PersonX does in an event, or None if PersonX is not its subject."""
    match = _SUBJECT.fullmatch(event.rstrip(".!? "))
    return read_predicate(match["rest"]) if match else None


def read_predicate(phrase: str) -> Predicate | None:
    """Read a phrase that starts with a verb in any tense. "Wanted to rest" is just "rest"."""
    words, negated, verb = phrase.split(), False, ""
    while words:
        word, following = words[0], [*words, "", ""][1:3]
        negated |= word in _NEGATIONS or word in _SHORTENED or word.endswith("n't")
        word = _SHORTENED.get(word, word.removesuffix("n't"))
        entry = look_up(word)
        main = entry.verb if _is_main_verb(word, verb) else ""
        main = main if verb in ("be", "have") else _ALSO_VERBS.get(word, main)
        is_adverb = is_a(word, "adverb") or (entry.adverb and word.endswith("ly"))
        if word in _DOES and not negated and following[0] not in _NEGATIONS:
            return Predicate("do", " ".join(words[1:]))
        if is_a(word, "auxiliary") or word in ("be", "been", "being"):
            verb = base_form(word) if base_form(word) in ("be", "have", "do") else ""
        elif word in _NEGATIONS or (word == "to" and not verb) or (is_adverb and following[0]):
            pass
        elif main:
            verb = main
            if not (verb in _AIMS and following[0] == "to" and _is_base(following[1])):
                return Predicate(verb, " ".join(words[1:]), negated)
            verb = ""
        elif verb == "have" and word == "to" and _is_base(following[0]):
            verb = ""
        else:
            break
        del words[0]
    return Predicate(verb, " ".join(words), negated) if verb else None


def crowd_phrasing(tail: str, relation: str) -> str:
    """Respell an answer as the relation's tails go: "wanted to rest" as "to rest"."""
    cleaned = clean_tail(tail, relation) or tail
    known = RELATIONS_BY_NAME.get(relation)
    if known is None:
        return cleaned
    phrase = _IMPLIED_SUBJECT.sub("", _LEAD_IN.sub("", cleaned)) or cleaned
    predicate = read_predicate(re.sub("^of ", "have ", phrase))  # "must of asked"
    return (predicate and predicate.as_tail(relation)) or phrase


def _is_main_verb(word: str, auxiliary: str) -> bool:
    entry = look_up(word)
    if auxiliary == "be":
        return entry.form == "ing" and (not entry.adjective or is_a(entry.verb, "personal-subject"))
    if auxiliary == "have":
        return entry.form == "past"
    return entry.form == "base" or not auxiliary


def _is_base(word: str) -> bool:
    return look_up(word).form == "base" or word in ("be", "have", "do", "not")


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
