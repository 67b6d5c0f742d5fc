"""What its place in a clause says of a pronoun: whose verb it follows, and what that takes."""

from collections.abc import Mapping
from dataclasses import dataclass

from ifthen.text.discourse.clauses import Clause
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.roles import is_role
from ifthen.text.words.lists import is_a
from ifthen.text.words.tokens import Tokens

_REACH = 16  # tokens


@dataclass(slots=True)
class Place:
    """A clause that is being read.

    Attributes:
        ending: The mentions of its sentence, by where each ends.
        talking: The speaker and the listener, who are never "he" or "she".
        subject: Who acts in the clause, once they have been read.
    """

    tokens: Tokens
    sentence: range
    clause: Clause
    ending: Mapping[int, Mention]
    talking: tuple[Character, ...]
    subject: Character | None = None

    def subject_over(self, pronoun: Mention) -> Character | None:
        """Return who does the verb before a pronoun: the son in "asked her son to call her".

        That is nobody in "hoped the tea would calm her".
        """
        tokens, verb = self.tokens, self._verb_before(pronoun.first)
        if verb is None or pronoun.case == "subject":
            return self.subject
        index = verb
        while index not in self.ending and index > verb - _REACH and self._is_verbal(index - 1):
            index -= 1
        before, is_infinitive = tokens[index - 1], tokens[index].word == "to"
        if index <= max(self.clause.words.start, self.clause.subject.stop):
            return self.subject
        if person := self.ending.get(index):
            governor = tokens[person.first - 1]
            controls = is_a(governor.entry.verb, "urging") or governor.word in ("for", "on")
            return person.who if controls or not is_infinitive else self.subject
        if before.word in ("who", "that", "for") and (person := self.ending.get(index - 1)):
            return person.who  # "the man who hit him", "thanked Sam for helping him"
        if is_infinitive:
            return None if is_a(tokens[verb].entry.verb, "serving") else self.subject
        is_linked = before.word in (",", "and", "or", "but") or is_a(before.word, "preposition")
        return self.subject if is_linked or before.word == "while" else None

    def may_be_subject(self, pronoun: Mention) -> bool:
        """Tell "heard a noise behind her" and "took the dog with him" from "sat with him"."""
        tokens, index = self.tokens, pronoun.first - 1
        index -= tokens[index].word in ("of", "to") and is_a(tokens[index - 1].word, "beside")
        word, verb = tokens[index].word, self._verb_before(index)
        if verb is None or not (is_a(word, "beside") or word in ("with", "on")):
            return False
        has_object = any(
            tokens[at].is_open_class or tokens[at].word == "it"
            for at in range(verb + 1, index - 1 * (word == "front"))
        )
        if word in ("with", "on"):
            return verb < index - 1 and is_a(tokens[verb].entry.verb, "carrying")
        return has_object or tokens[verb].entry.verb in ("look", "glance")

    def needs_person(self, pronoun: Mention) -> bool:
        """Tell "they laughed" and "thanked them" from "they broke" and "ate them"."""
        tokens = self.tokens
        if pronoun.case == "subject":
            index = tokens.after_adverbs(pronoun.end)
            is_passive = is_a(tokens[index].word, "copula") or tokens[pronoun.first].clitic == "'re"
            while is_a(tokens[index].word, "auxiliary", "copula") or tokens[index].word == "so":
                index = tokens.after_adverbs(index + 1)
            token = tokens[index]
            if is_passive and token.entry.form != "ing":
                return is_a(token.word, "feeling") or is_a(token.entry.verb, "personal-object")
            return is_a(token.entry.verb, "personal-subject", "travel", "personal-object")
        before, following = tokens[pronoun.first - 1], tokens[pronoun.end]
        if pronoun.case != "object":
            return is_role(following.word)
        if is_a(before.word, "preposition"):
            verb = tokens[self._verb_before(pronoun.first) or 0].entry.verb
            is_aimed = before.word in ("to", "at") and is_a(verb, "addressing", "aimed", "giving")
            return is_aimed or (before.word == "with" and not is_a(verb, "impersonal-object"))
        if is_a(before.entry.verb, "giving") and before.entry.verb not in ("ask", "tell", "teach"):
            return following.word in ("a", "an", "the", "some") or following.is_possessive
        return is_a(before.entry.verb, "personal-object", "escorting")

    def is_direct(self, pronoun: Mention) -> bool:
        """Tell "hugged him" and "was kind to him" from "brought a friend to see it with him"."""
        verb = self._verb_before(pronoun.first)
        return (
            verb is not None
            and pronoun.first - verb <= 3
            and all(
                self._is_verbal(index)
                for index in range(max(self.clause.subject.stop, verb - _REACH), verb)
            )
        )

    def is_own(self, pronoun: Mention) -> bool:
        """Tell whether a possessive can only be the subject's: "lost his temper"."""
        before, following = self.tokens[pronoun.first - 1], self.tokens[pronoun.end]
        is_own = is_a(before.entry.verb, "own-verb") or is_a(following.word, "own-noun")
        return pronoun.case == "possessive" and is_own

    def follows_object(self, pronoun: Mention, who: Character) -> bool:
        earlier = self.ending.get(pronoun.first - 1)
        return earlier is not None and earlier.who is who

    def _verb_before(self, end: int) -> int | None:
        for index in range(end - 1, max(self.clause.words.start, end - _REACH) - 1, -1):
            token, before = self.tokens[index], self.tokens[index - 1]
            if is_a(token.word, "auxiliary", "copula"):
                return index
            if not token.entry.verb or index + 1 in self.ending:
                continue
            if _has_article(self.tokens, index):
                continue
            has_subject = index in self.ending or before.word in ("to", "it")
            is_inflected = token.entry.form in ("past", "ing") or not token.entry.noun
            if has_subject or is_inflected or index == end - 1 or is_a(before.word, "auxiliary"):
                return index
        return None

    def _is_verbal(self, index: int) -> bool:
        """Tell whether a token belongs to a run of verbs: "had never wanted to try"."""
        token, before = self.tokens[index], self.tokens[index - 1]
        if token.word == "to" or is_a(token.word, "auxiliary", "copula", "adverb"):
            return True
        following = self.tokens[index + 1]
        if _has_article(self.tokens, index) or token.entry.form == following.entry.form == "past":
            return token.word == "got"
        is_verb = token.entry.form in ("past", "ing") or (token.entry.verb and not token.entry.noun)
        has_subject = index in self.ending or before.word == "to" or is_a(before.word, "auxiliary")
        describes = token.entry.adverb or (token.entry.adjective and not token.entry.noun)
        return bool(is_verb or describes or (token.entry.verb and has_subject))


def _has_article(tokens: Tokens, index: int) -> bool:
    before = tokens[index - 1]
    is_determiner = is_a(before.word, "determiner") and before.word not in ("that", "which", "this")
    modifies = (is_determiner or before.is_possessive) and bool(tokens[index].entry.noun)
    return modifies or before.word in ("a", "an", "the")
