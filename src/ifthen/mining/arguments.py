"""Write the noun phrases and prepositional phrases of a verb as parts of an event."""

import re
from dataclasses import dataclass

from ifthen.mining.participants import Participants, in_frames
from ifthen.mining.phrase import REFLEXIVE, SUBJECT, Mention, Part, Role, Words
from ifthen.mining.tree import Node, text_of
from ifthen.text.words.lexicon import is_given_name, look_up
from ifthen.text.words.lists import is_a

PREPOSITIONS = ("prep", "agent", "dative")

_MAX_NOUN_WORDS = 6
_WORD = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")
_MODIFIERS = ("det", "predet", "amod", "compound", "nummod", "nmod", "advmod", "npadvmod", "case")
_SAYABLE_PRONOUNS = ("something", "nothing", "someone", "everyone", "everything", "anything")


@dataclass(frozen=True, slots=True)
class Arguments:
    """Writes what depends on one verb."""

    people: Participants
    subject: Node
    verb: Node

    def noun(self, head: Node, role: Role, lead: tuple[str, ...] = ()) -> Part:
        """Write a noun phrase. A person is never left out of an event for being rare."""
        if who := self.people.identify(head, self.subject, self.verb):
            person = REFLEXIVE if who == SUBJECT else Mention(who)
            return Part("adjunct" if role == "adjunct" else "fixed", (person,), lead, is_noun=True)
        words = self._words(head)
        if words and len(words) > _MAX_NOUN_WORDS:
            words = None
        is_implied = in_frames("-".join([self.verb.lemma, *lead]), "concrete")
        return Part(role, words, lead, is_noun=True, is_implied=is_implied)

    def prepositional(self, preposition: Node, *, needed: bool) -> Part | None:
        """Write a prepositional phrase, or give None for one that the event is better without."""
        lead, target = _follow(preposition)
        if target is None or is_aside(preposition) or in_frames(lead[0], "comment"):
            return None
        # What follows "as" is the point of the event, so it is never a blank.
        role: Role = "adjunct" if not needed else "fixed" if lead == ("as",) else "oblique"
        part = Part(role, None, lead) if target.dep == "pcomp" else self.noun(target, role, lead)
        return part if needed or part.words else None

    def _words(self, head: Node) -> Words | None:
        """Return a noun with its modifiers, or None if it needs its text to be understood."""
        if head.word in _SAYABLE_PRONOUNS:
            return None if head.rights else (head.word,)
        if not head.tag.startswith("NN") or in_frames(head.word, "vague") or _is_cut(head):
            return None
        words = self._modified(head)
        for right in head.rights:
            if words is None or right.dep in ("acl", "case") or right.word == "than":
                return None
            if right.word == "of" and right.dep == "prep":
                rest = self.prepositional(right, needed=True)
                words = (*words, *rest.lead, *rest.words) if rest and rest.words else None
            elif right.dep == "conj" and right.first.i == head.i + 2:
                second, joint = self.noun(right, "object").words, head.at(1).word
                words = (*words, joint, *second) if second and joint in ("and", "or") else words
            elif right.dep in ("relcl", "appos", "nummod") and _leans_on(head, right):
                return None
        return words

    def _modified(self, head: Node) -> Words | None:
        owner: Words = ()
        start = head.first.i
        for left in head.lefts:
            if left.i == start and self._is_recipient(left):
                owner, start = (Mention(left.word),), left.i + 1
            elif left.dep == "poss":
                if not (owner := self._owner(left) or ()):
                    return None
                start = left.last.i + 1
            elif left.dep not in _MODIFIERS and left.text != "-":
                return None
        tokens = head.nodes[start : head.i + 1]
        if any(in_frames(node.word, "pointing") or node.tag[0] == "W" for node in tokens):
            return None
        words = text_of(tokens).split()
        return (*owner, *words) if words and all(map(_WORD.fullmatch, words)) else None

    def _is_recipient(self, node: Node) -> bool:
        """The parser often reads "gave Ash money" as one noun phrase."""
        is_in_place = node.i == self.verb.i + 1 and is_a(self.verb.lemma, "giving")
        is_compound = node.dep == "compound" and node.head.tag in ("NN", "NNS")
        return is_in_place and is_compound and self.people.is_name(node)

    def _owner(self, owner: Node) -> Words | None:
        if who := self.people.identify(owner, self.subject, self.verb):
            return (Mention(who, possessive=True),)
        words = (
            self._modified(owner) if owner.tag.startswith("NN") and owner.word != "one" else None
        )
        if not words:
            return None
        return (*words[:-1], f"{words[-1]}'" + "s" * (owner.tag not in ("NNS", "NNPS")))


def is_aside(preposition: Node) -> bool:
    """Tell whether a phrase only gives a date or a comment: "in 1905", "for example"."""
    _, target = _follow(preposition)
    if target is None:
        return False
    word = target.word
    noun = look_up(word).noun or word
    if target.tag == "CD" or word[0].isdigit() or target.tag[:2] in ("JJ", "RB"):
        return preposition.word not in ("to", "into", "of", "with", "as", "about")
    is_part_of_day = noun in ("morning", "afternoon", "evening", "night", "noon", "weekend")
    is_plain = is_part_of_day and all(left.word == "the" for left in target.lefts)
    return (is_a(noun, "time") and not is_plain) or in_frames(noun, "aside")


def is_circumstance(preposition: Node) -> bool:
    """Tell whether a phrase says when or why, which no verb needs."""
    _, target = _follow(preposition)
    is_time = target is not None and is_a(target.word, "time")
    is_means = target is not None and target.dep == "pcomp" and preposition.word == "by"
    return is_time or is_means or in_frames(preposition.word, "circumstance")


def is_stranded(preposition: Node) -> bool:
    return _follow(preposition)[1] is None


def _follow(preposition: Node) -> tuple[tuple[str, ...], Node | None]:
    """Return the words of a preposition such as "out of", and its object."""
    for right in preposition.rights:
        if right.dep == "prep" or (right.dep == "pcomp" and right.tag == "IN"):
            lead, target = _follow(right)
            if target is not None:
                return (preposition.word, *lead), target
            return _with_object(preposition, right.word)
        if right.dep in ("pobj", "pcomp", "amod"):
            break
    return _with_object(preposition)


def _with_object(preposition: Node, *more: str) -> tuple[tuple[str, ...], Node | None]:
    objects = (t for t in preposition.rights if t.dep in ("pobj", "pcomp", "amod"))
    return (preposition.word, *more), next((t for t in objects if t.tag != "IN"), None)


def _is_cut(head: Node) -> bool:
    """Tell whether the parser took half of a hyphenated word, a name or a title for a noun."""
    is_stray_name = head.text.istitle() and is_given_name(head.word) and not head.lefts
    return (head.at(1).text == "-" and not head.space) or (is_stray_name and head.dep != "pobj")


def _leans_on(head: Node, right: Node) -> bool:
    """Tell "the day she left" and "the film Jaws" from "a car that was red"."""
    if right.dep == "relcl":
        return head.first.word == "the" or is_a(head.word, "time")
    return right.dep == "nummod" or head.tag == "NNP"
