"""What its place in a clause says of a pronoun: whose verb it follows, and what that takes."""

from collections.abc import Mapping
from dataclasses import dataclass

from ifthen.text.discourse.clauses import Clause
from ifthen.text.people.characters import Character, Mention
from ifthen.text.people.roles import is_role
from ifthen.text.words import Tokens

_REACH = 16  # tokens


@dataclass(slots=True)
class Place:
    """A clause that is being read."""

    tokens: Tokens
    sentence: range
    clause: Clause
    ending: Mapping[int, Mention]  # the mentions of its sentence, by where each ends
    talking: tuple[Character, ...]  # the speaker and the listener, who are never "he" or "she"
    subject: Character | None = None  # who acts in it, once they have been read

    def subject_over(self, pronoun: Mention) -> Character | None:
        """Return any doer of the verb before a pronoun: the son in "asked her son to call her"."""
        tokens, (start, verb) = self.tokens, self._verbs_before(pronoun.first)
        is_main = start <= max(self.clause.words.start, self.clause.subject.stop)
        if is_main or pronoun.case == "subject":
            return self.subject
        before, is_infinitive = tokens[start - 1], tokens[start].word == "to"
        if person := self.ending.get(start):
            governor = tokens[person.first - 1]
            is_urged = governor.does("urging") or governor.word in ("for", "on")
            return person.who if is_urged or not is_infinitive else self.subject
        if before.word in ("who", "that", "for") and (person := self.ending.get(start - 1)):
            return person.who  # "the man who hit him", "thanked Sam for helping him"
        if is_infinitive:
            is_other = is_role(before.word) or before.is_a("indefinite")
            is_other |= tokens[verb].does("serving")
            return None if is_other else self.subject
        is_linked = before.word in (",", "and", "or", "but", "while") or before.is_a("preposition")
        return self.subject if is_linked else None

    def may_be_subject(self, pronoun: Mention) -> bool:
        """Tell "heard a noise behind her" and "took the dog with him" from "sat with him"."""
        tokens, index = self.tokens, pronoun.first - 1
        index -= tokens[index].word in ("of", "to") and tokens[index - 1].is_a("beside")
        verb = self._verbs_before(index)[1]
        between = tokens.all[verb + 1 : index] if verb >= 0 else []
        has_object = any(token.is_open_class or token.word == "it" for token in between)
        if tokens[index].word in ("with", "on"):
            return has_object and tokens[verb].does("carrying")
        has_object |= tokens[verb].verb in ("look", "glance")
        return has_object and tokens[index].is_a("beside")

    def is_direct(self, pronoun: Mention) -> bool:
        """Tell "hugged him" and "was kind to him" from "brought a friend to see it with him"."""
        start, verb = self._verbs_before(pronoun.first)
        return pronoun.first - verb <= 3 and 0 <= start <= self.clause.subject.stop

    def is_own(self, pronoun: Mention) -> bool:
        """Tell whether a possessive can only be the subject's: "lost his temper"."""
        before, after = self.tokens[pronoun.first - 1], self.tokens[pronoun.end]
        return pronoun.case == "possessive" and (before.does("own-verb") or after.is_a("own-noun"))

    def needs_person(self, pronoun: Mention) -> bool:
        """Tell "they laughed" and "thanked them" from "they broke" and "ate them"."""
        tokens = self.tokens
        before, after = tokens[pronoun.first - 1], tokens[pronoun.end]
        if pronoun.case == "subject":
            index = tokens.after_adverbs(pronoun.end)
            is_passive = tokens[index].is_a("copula") or tokens[pronoun.first].clitic == "'re"
            while tokens[index].is_a("auxiliary", "copula") or tokens[index].word == "so":
                index = tokens.after_adverbs(index + 1)
            if is_passive and tokens[index].form != "ing":
                return tokens[index].is_a("feeling") or tokens[index].does("personal-object")
            return tokens[index].does("personal-subject", "travel", "personal-object")
        if pronoun.case != "object":
            return is_role(after.word)
        if before.is_a("preposition"):
            verb = tokens[self._verbs_before(pronoun.first)[1]]
            is_aimed = before.word in ("to", "at") and verb.does("addressing", "aimed", "giving")
            return is_aimed or (before.word == "with" and not verb.does("impersonal-object"))
        if before.does("giving") and before.verb not in ("ask", "tell", "teach", "pay", "text"):
            return after.is_a("article") or after.is_possessive or after.word == "some"
        return before.does("personal-object", "escorting")

    def is_passing(self, mention: Mention) -> bool:
        """Tell whether a role picks out nobody: "with friends", "everyone", "needs a tutor"."""
        tokens, first = self.tokens, mention.first
        opening, head, before = tokens[first], tokens[mention.end - 1], tokens[first - 1]
        if mention.kind != "role" or mention.owner or opening.is_a("kin"):
            return False
        if opening.word in ("a", "an", "someone", "somebody"):
            told = tokens.all[self.clause.words.start : first][-_REACH:]
            is_unreal = before.is_a("unreal") or tokens[first - 3].word + before.word == "toofor"
            return is_unreal or head.is_possessive or any(token.does("seeking") for token in told)
        is_bare = opening.is_open_class and mention.who is not self.subject
        is_place = head.is_possessive and tokens[mention.end].is_a("of-a-trade")
        return is_bare or is_place or opening.is_a("generic") or head.is_a("generic")

    def _verbs_before(self, end: int) -> tuple[int, int]:
        """Return the first and last of the nearest run such as "had never wanted to try", or -1."""
        near = range(end - 1, max(self.clause.words.start, end - _REACH) - 1, -1)
        start = verb = next((at for at in near if self._is_verb(at, is_last=at == end - 1)), -1)
        while start > max(0, verb - _REACH) and start not in self.ending:
            token = self.tokens[start - 1]
            describes = token.adverb or (token.adjective and not token.noun) or token.word == "to"
            is_another = token.form == self.tokens[start].form == "past" and token.word != "got"
            if is_another or not (describes or self._is_verb(start - 1, is_last=False)):
                break
            start -= 1
        return start, verb

    def _is_verb(self, index: int, *, is_last: bool) -> bool:
        token, before = self.tokens[index], self.tokens[index - 1]
        if token.is_a("auxiliary", "copula") or (before.word, token.word) == ("to", "like"):
            return True
        is_determiner = before.is_a("determiner") and before.word not in ("that", "which", "this")
        is_noun = before.is_a("article") or (token.noun and (is_determiner or before.is_possessive))
        if is_noun or not token.verb or index + 1 in self.ending:
            return False
        has_subject = index in self.ending or before.word in ("to", "it")
        has_subject |= before.is_a("auxiliary")
        return has_subject or is_last or token.form in ("past", "ing") or not token.noun
