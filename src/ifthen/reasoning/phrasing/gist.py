"""Tell when two events say the same: "Ana baked a cake" and "Ana wants to bake"."""

import re
from typing import NamedTuple

from ifthen.reasoning.phrasing.predicates import predicate_of
from ifthen.text.people import Binding
from ifthen.text.words import PRONOUNS, look_up, words_of

_VARIABLE = re.compile(r"Person[XYZ]")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't", re.IGNORECASE)
_LIGHT_VERBS = frozenset("become decide feel get go have make need start take try want".split())


class Gist(NamedTuple):
    """Who acts, and the base forms of the words that carry an event's meaning.

    `verb` is the main one, or "" where that says little.
    """

    subject: str
    words: frozenset[str]
    negated: bool
    verb: str

    def does_again(self, other: "Gist") -> bool:
        """Tell whether the same person does the same thing, if to something in other words."""
        is_same_doing = bool(self.verb) and self.verb == other.verb
        return is_same_doing and (self.subject, self.negated) == (other.subject, other.negated)

    def repeats(self, other: "Gist") -> bool:
        """Tell whether either event adds nothing but detail to the other."""
        if (self.subject, self.negated) != (other.subject, other.negated):
            return False
        return self.words <= other.words or (bool(other.words) and other.words <= self.words)


def gist_of(binding: Binding) -> Gist:
    spoken = [
        word
        for word in words_of(_VARIABLE.sub("", binding.prompt))
        if len(word) > 1 and "'" not in word
    ]
    entries = {word: look_up(word) for word in spoken if word not in PRONOUNS}
    words = {e.verb or e.noun or word for word, e in entries.items() if not e.function}
    subject = binding.cast["PersonX"].called if "PersonX" in binding.cast else "someone"
    negated = bool(_NEGATION.search(binding.prompt))
    predicate = predicate_of(binding.prompt)
    verb = predicate.verb if predicate and predicate.verb in words - _LIGHT_VERBS else ""
    return Gist(subject.casefold(), frozenset(words - _LIGHT_VERBS or words), negated, verb)
