"""What follows a verb in its event, and whether that makes the event whole."""

from dataclasses import replace

from ifthen.mining.arguments import (
    PREPOSITIONS,
    Arguments,
    is_aside,
    is_circumstance,
    is_stranded,
)
from ifthen.mining.participants import SUBJECTS, in_frames
from ifthen.mining.phrase import Mention, Part, fixed
from ifthen.mining.tree import Node
from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import look_up
from ifthen.text.words.lists import is_a

_OBJECTS = ("dobj", "attr")
_NEEDED = (*_OBJECTS, "dative", "acomp", "oprd", "xcomp", "ccomp", "prt")
_LINKING = ("become", "get", "seem", "keep", "do")
_ADJECTIVES = ("JJ", "RB", "VBN", "VBG", "VBD")
_SPELT_OUT = {"n't": "not", "na": "to", "ta": "to"}
_MAX_DEPTH = 2


class _BrokenError(Exception):
    """The phrase has a part that an event cannot hold, or lacks one that it needs."""


def complete(arguments: Arguments, *, passive: bool) -> list[Part] | None:
    """Return the parts after a verb, or None if they would not make a whole event."""
    try:
        return _Complements(arguments, passive=passive, depth=0).parts()
    except _BrokenError:
        return None


def _wants_more(verb: str, only: Part) -> bool:
    """Tell whether one object is too little: "gives PersonY", "spends time"."""
    if verb == "spend":
        return only.words is None or is_a(str(only.words[-1]).removesuffix("s"), "time")
    last = only.words[-1] if only.words else ""
    if isinstance(last, Mention):
        return verb in ("make", "take", "have", "get") or in_frames(verb, "person-with-more")
    return is_role(last) and in_frames(verb, "person-with-more")


class _Complements:
    """Collects the dependents of one verb, from left to right."""

    def __init__(self, arguments: Arguments, *, passive: bool, depth: int) -> None:
        self._arguments, self._verb = arguments, arguments.verb
        self._passive, self._depth = passive, depth
        self._parts: list[Part] = []
        self._has_object = False

    def parts(self) -> list[Part]:
        verb = self._verb
        is_fronted = any(left.dep in (*_OBJECTS, "acomp", "dep") for left in verb.lefts)
        if is_fronted or self._depth > _MAX_DEPTH:
            raise _BrokenError
        if any(left.dep == "ccomp" for left in verb.lefts) and len(verb.rights) < 2:
            raise _BrokenError  # "...," she said.
        after_break = False
        for right in verb.rights:
            if right.dep in ("punct", "cc", "conj"):
                after_break = after_break or right.text not in ('"', "'")
            elif not after_break:
                self._add(right)
            elif right.dep in _NEEDED and right.dep != "xcomp":
                raise _BrokenError
        self._require_whole()
        return self._parts

    def _add(self, node: Node) -> None:
        dep = node.dep
        if node.word == "than" or (dep == "xcomp" and self._is_obligation(node)):
            raise _BrokenError
        if dep == "prt":
            self._parts.append(fixed(node.word))
        elif dep in PREPOSITIONS and not node.tag.startswith(("NN", "PRP")):
            self._add_prepositional(node)
        elif dep in ("acomp", "oprd", "attr") and node.tag.startswith(_ADJECTIVES):
            self._add_adjective(node)
        elif dep in (*_OBJECTS, "dative", "oprd"):
            self._add_object(node)
        elif dep == "xcomp" or (dep == "advcl" and self._is_purpose(node)):
            self._add_verb(node)
        elif dep == "ccomp":
            self._add_small_clause(node)
        elif dep in ("advmod", "npadvmod"):
            self._add_adverb(node)
        elif dep not in ("advcl", "neg", "aux", "intj"):
            raise _BrokenError

    def _is_obligation(self, verb: Node) -> bool:
        """Tell whether this is "is to leave"."""
        return self._verb.lemma == "be" and not self._parts and verb.tag != "VBG"

    def _add_object(self, noun: Node) -> None:
        part = self._arguments.noun(noun, "object")
        if not self._has_room_for(noun, part):
            raise _BrokenError
        if not noun.tag.startswith(("NN", "PRP", "DT", "CD")):
            raise _BrokenError
        if noun.dep == "dative" or self._is_predicate(noun):
            # "Is PersonY" and "is the author" identify someone: nothing happens.
            is_kind = self._verb.lemma != "be" or noun.first.word in ("a", "an")
            if part.words is None or not is_kind:
                raise _BrokenError
            part = part._replace(role="fixed")
        self._parts.append(part)
        self._has_object = self._has_object or noun.dep != "dative" or part.role == "fixed"
        # The parser often hangs the verb's phrases on its object.
        for right in noun.rights:
            if right.dep == "prep" and right.word != "of" and right.i == noun.i + 1:
                self._add_prepositional(right)

    def _is_predicate(self, noun: Node) -> bool:
        """Tell "was elected mayor" from "called Maria", which the parser may label alike."""
        has_someone_to_describe = self._has_object or self._passive
        return self._verb.lemma in ("be", "become") or (
            noun.dep == "oprd" and has_someone_to_describe
        )

    def _has_room_for(self, noun: Node, part: Part) -> bool:
        """Catch what the parser wrongly calls an object: "goes there", "sends a note home"."""
        verb = self._verb.lemma
        if self._is_predicate(noun) and (part.role == "fixed" or noun.tag in ("NNS", "NNPS")):
            return False
        if any(earlier.lead for earlier in self._parts):
            return False
        if in_frames(verb, "objectless") and not any(t.dep == "prt" for t in self._verb.rights):
            return False
        if self._has_object and noun.dep == "dobj":
            return self._parts[-1].role == "fixed"
        return True

    def _add_prepositional(self, preposition: Node) -> None:
        if is_stranded(preposition):
            if not in_frames(preposition.word, "particle") or preposition.rights:
                raise _BrokenError
            self._parts.append(fixed(preposition.word))
        elif part := self._arguments.prepositional(preposition, needed=self._needs(preposition)):
            self._parts.append(part)

    def _needs(self, preposition: Node) -> bool:
        """Tell whether the event would change, or break, without a prepositional phrase."""
        if is_circumstance(preposition) or is_aside(preposition):
            return False
        if any(part.lead and part.role != "adjunct" for part in self._parts):
            return False
        if not self._has_object:
            return True
        if preposition.head != self._verb:
            return in_frames(self._verb.lemma, "placing")
        return (
            in_frames(preposition.word, "completing")
            or in_frames(self._verb.lemma, "placing")
            or self._verb.lemma in ("provide", "replace", "compare", "associate", "credit", "fill")
        )

    def _add_adjective(self, adjective: Node) -> None:
        degree = [left.word for left in adjective.lefts]
        is_comparison = adjective.tag in ("JJS", "RBS") or {"as", "most", "-", "how"} & {*degree}
        is_plain = adjective.text.islower() and adjective.text.isalpha() and not is_comparison
        entry = look_up(adjective.word)
        is_noun = entry.noun and not (entry.adjective or entry.verb or entry.adverb)
        if not is_plain or is_noun or in_frames(adjective.word, "vague", "pointing"):
            raise _BrokenError
        kept = [word for word in degree if word in ("too", "not", "less", "more")]
        self._parts.append(fixed(*kept, adjective.word))
        for right in adjective.rights:
            if right.dep == "prep" and right.word != "than":
                self._add_prepositional(right)
            elif right.dep == "xcomp":
                self._add_verb(right)
            elif right.dep in ("prep", "ccomp") and not is_a(adjective.word, "feeling"):
                raise _BrokenError

    def _is_purpose(self, verb: Node) -> bool:
        """Tell whether this is "went to see": the first verb alone would be unfinished."""
        return verb.i == self._verb.i + 2 and self._verb.at(1).tag == "TO"

    def _add_verb(self, verb: Node) -> None:
        """Add "to leave early", "cooking dinner" or "how to swim"."""
        if not verb.tag.startswith("VB") or not verb.text.isalpha() or not verb.text.islower():
            raise _BrokenError
        if any(left.dep in (*SUBJECTS, "mark") for left in verb.lefts):
            raise _BrokenError
        is_gerund = verb.tag == "VBG" and not self._has_object and verb.head is self._verb
        if is_gerund and not in_frames(self._verb.lemma, "with-gerund"):
            raise _BrokenError
        self._parts += self._verb_phrase(verb)
        self._has_object = True

    def _add_small_clause(self, head: Node) -> None:
        """Add "PersonY happy" or "PersonY to leave". A full clause is an event of its own."""
        subjects = [left for left in head.lefts if left.dep in SUBJECTS]
        helpers = [left for left in head.lefts if left.dep in ("aux", "auxpass", "mark")]
        is_infinitive = any(node.tag == "TO" for node in helpers[:1])
        is_bare = not helpers and is_a(self._verb.lemma, "with-bare-verb")
        if len(subjects) != 1 or self._has_object or not (is_infinitive or is_bare):
            raise _BrokenError
        self._parts.append(self._arguments.noun(subjects[0], "object"))
        self._has_object = True
        if head.tag in ("JJ", "JJR"):
            self._add_adjective(head)
        elif head.tag in ("VB", "VBG") or (head.tag == "VBN" and is_infinitive):
            self._parts += self._verb_phrase(head)
        else:
            raise _BrokenError

    def _verb_phrase(self, verb: Node) -> list[Part]:
        before = [
            left
            for left in verb.lefts
            if left.dep in ("aux", "auxpass", "neg") or left.tag == "WRB"
        ]
        passive = any(node.dep == "auxpass" for node in before)
        if verb.tag not in ("VB", "VBG") and not before:
            raise _BrokenError
        inner = _Complements(
            replace(self._arguments, verb=verb), passive=passive, depth=self._depth + 1
        )
        return [
            fixed(*(_SPELT_OUT.get(node.word, node.word) for node in before), verb.word),
            *inner.parts(),
        ]

    def _add_adverb(self, adverb: Node) -> None:
        word = adverb.word
        if any(right.dep == "conj" for right in adverb.rights):  # "back and forth"
            raise _BrokenError
        if in_frames(word, "direction"):
            if any(t.word in ("right", "as") or t.dep == "npadvmod" for t in adverb.lefts):
                return  # "right away", "as well", "two miles back"
            joined = [left.word for left in adverb.lefts if in_frames(left.word, "particle")]
            self._parts.append(fixed(*joined, word))
            for right in adverb.rights:
                if right.dep == "prep":
                    self._add_prepositional(right)
        elif word.endswith("ly") and look_up(word).adverb:
            if not in_frames(word, "sentence-adverb"):
                self._parts.append(Part("adjunct", (word,)) if self._is_whole() else fixed(word))
        elif adverb.dep == "npadvmod" and not is_a(look_up(word).noun or word, "time"):
            self._require_whole()

    def _require_whole(self) -> None:
        if not self._is_whole():
            raise _BrokenError

    def _is_whole(self) -> bool:
        verb = self._verb.lemma
        needed = [part for part in self._parts if part.role != "adjunct"]
        last = needed[-1] if needed else fixed("")
        if (
            last.words
            and not last.is_noun
            and in_frames(str(last.words[-1]), "adjective-with-more")
        ):
            return False
        if in_frames(verb, "collective") and not (self._passive or self._has_object):
            return any(part.lead == ("with",) or part.words == ("up",) for part in needed)
        if self._passive:
            return bool(needed) or not in_frames(verb, "passive-with-more")
        if (
            verb in ("put", "place", "regard", "base", "entrust", "treat", "equip")
            and len(needed) < 2
        ):
            return False
        if self._has_object:
            return len(needed) > 1 or not _wants_more(verb, needed[0])
        if not needed:
            return in_frames(verb, "alone") or self._ends_sentence()
        first = needed[0]
        if len(needed) == 1 and first.words and in_frames(f"{verb}-{first.words[0]}", "unfinished"):
            return False
        if first.lead and in_frames(verb, "transitive"):
            return in_frames(f"{verb}-{first.lead[0]}", "prepositional")
        if verb == "be":
            return first.words is not None and not in_frames(str(first.words[0]), "particle")
        if verb in _LINKING or not in_frames(verb, "transitive"):
            return True
        return any(right.dep == "prt" for right in self._verb.rights)  # "gives up"

    def _ends_sentence(self) -> bool:
        """Trust that a verb needs nothing only in the simplest of sentences: "Ana fidgeted."."""
        verb, sentence = self._verb, self._verb.sentence
        is_simple = verb.dep == "ROOT" and sentence[-1].i - verb.i <= 1 and len(sentence) <= 5
        return is_simple and not in_frames(verb.lemma, "transitive", "light")
