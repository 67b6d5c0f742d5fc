"""Split a sentence into its events: "Ana woke up late and missed the bus" has two."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ifthen.text.words import HER, HIM, PRONOUNS, Case, Pronouns, Tokens, is_a, is_mostly
from ifthen.text.words.verbs import past_participle

_LONGEST_SUBJECT, _LONGEST_TIME = 5, 4


class Clause(NamedTuple):
    """Token ranges, and the word that ties the clause to its neighbour, such as "because"."""

    words: range
    subject: range
    joiner: str = ""

    @property
    def shares_subject(self) -> bool:
        return bool(self.subject) and self.subject.start < self.words.start


class Person(Protocol):
    """Tokens `first` to `end`, which speak of someone."""

    first: int
    end: int
    pronouns: Pronouns | None
    case: Case | None


def main_start(tokens: Tokens, words: range, people: Sequence[Person]) -> int:
    """Return the token at which the main clause starts, past whatever was put in front."""
    first = words.start
    is_once = tokens[first].word == "once" and tokens[first + 1].word not in ("again", "more")
    start = first if is_once else tokens.after_adverbs(first)
    start += tokens[start].word in (",", "and", "but", "so", "right", "shortly")
    opener = tokens[start]
    is_phrase = opener.is_a("subordinator", "preposition", "opens-phrase")
    is_fronted = opener.form in ("ing", "past") or opener.adjective
    is_fronted |= tokens[start + 1].is_a("time")
    if not people or people[0].first <= start or not (is_phrase or is_fronted):
        return first
    for index in range(start + 2, words.stop):
        if tokens[index - 1].text == "," and not tokens[index].is_a("subordinator"):
            return first if tokens[index].is_a("connective") else index
    # With no comma to go by, the second subject is the main one: "While Ana slept Bo cooked".
    acting = (p.first for p in people if p.case == "subject" or tokens.has_verb_at(p.end))
    opener_end = start + (3 if tokens[start + 1].word == "soon" else 1)
    return next((index for index in acting if is_phrase and index > opener_end), first)


def joins_nouns(tokens: Tokens, joint: int) -> bool:
    """Tell "the look and feel of it" from "the bus and feel sick", given the "and"."""
    left, right, after = tokens[joint - 1], tokens[joint + 1], tokens[joint + 2]
    has_article = tokens[joint - 2].is_a("determiner") or tokens[joint - 2].is_possessive
    is_pair = after.word == "of" or (has_article and left.verb and not after.is_word)
    return bool(left.noun and right.noun and is_pair) or is_a(f"{left.word}-{right.word}", "pair")


class Splitter:
    """Splits sentences into clauses, given the people in them."""

    def __init__(self, tokens: Tokens, people: Sequence[Person]) -> None:
        self._tokens = tokens
        self._starting = {person.first: person for person in people}
        self._ending = {person.end: person for person in people}
        self._named = {index for person in people for index in range(person.first, person.end)}

    def split(self, words: range) -> list[Clause]:
        """Return a sentence's clauses in order, without the words that join them."""
        tokens, clauses, start = self._tokens, [], self._after_joiners(words.start)
        start = index = start if start in words and self._opens_clause(start) else words.start
        joiner, subject, verb = tokens[start - 1].word * (start > words.start), range(0), None
        # What follows "if" may never have happened.
        while index < words.stop and (verb is None or not tokens[index].is_a("condition")):
            following = self._after_joiners(index) if verb is not None else index
            if verb is None:
                if self._is_verb(index, start):
                    verb, subject = index, subject or self._subject_of(index, start)
            elif index < following < words.stop and not self._joins_names(index):
                shares = bool(subject) and self._shares_subject(index, following, verb)
                is_real = not tokens[start].is_a("condition")
                if is_real and (shares or self._opens_clause(following)):
                    clauses.append(Clause(range(start, index), subject, joiner))
                    joiner, subject = tokens[following - 1].word, subject if shares else range(0)
                    verb, start = tokens.after_adverbs(following) if shares else None, following
            index = max(index + 1, start)
        last = range(start if clauses else words.start, words.stop)
        return [*clauses, Clause(last, subject, joiner)]

    def _after_joiners(self, index: int) -> int:
        """Step over a run such as ", and then"."""
        for at in range(index, index + 4):
            pair = self._tokens[at].word, self._tokens[at + 1].word
            is_joiner = self._tokens[at].is_a("joins-verbs", "joins-clauses")
            if not (is_joiner or pair == ("even", "though")):
                return at
            if pair == ("so", "that"):
                return index
        return index + 4

    def _after_time(self, index: int) -> int:
        """Step over the "last week" of "and last week she left"."""
        tokens = self._tokens
        for at in range(index, index + _LONGEST_TIME * tokens[index - 1].is_a("joins-verbs")):
            if tokens[at].is_a("time", "relative-time"):
                if not (tokens[at + 1].is_a("relative-time") or tokens.has_verb_at(at + 1)):
                    return at + 1 + (tokens[at + 1].text == ",")
            elif at in self._named or (tokens[at].is_finite_verb and not tokens[at].plural):
                break
        return index + tokens[index].is_a("relative-time", "day")

    def _joins_names(self, index: int) -> bool:
        """Tell whether this is the "and" of "said Tom and Sam had left"."""
        left = self._ending.get(index)
        before = self._tokens[left.first - 1 if left else -1]
        is_pair = self._tokens[index].word == "and" and index + 1 in self._starting
        return is_pair and (before.word == "that" or before.does("reporting"))

    def _is_verb(self, index: int, start: int) -> bool:
        """Tell whether a token is the finite verb of a clause, or a subject that carries it."""
        token, before, after = (self._tokens[index + step] for step in (0, -1, 1))
        if self._carries_verb(index):
            return True
        if index == start or index in self._named or not (before.is_word or index in self._ending):
            return False
        is_article = before.is_a("determiner") and not before.is_a("also-pronoun")
        if is_article or before.is_possessive or before.is_a("preposition"):
            return False
        if token.form == "base" and not token.is_finite_verb:
            person = self._ending.get(index - before.is_a("adverb"))
            return bool(person and person.pronouns not in (None, HIM, HER))
        is_modified = token.plural and is_mostly(before.word, "modifier")
        is_modified &= index not in self._ending
        is_subject = token.plural and (after.form == "past" or after.is_a("auxiliary"))
        return token.is_finite_verb and not (is_modified or is_subject)

    def _carries_verb(self, index: int) -> bool:
        token = self._tokens[index]
        is_pronoun = token.word in PRONOUNS or token.word in ("it", "that", "there")
        return is_pronoun if token.clitic == "'s" else len(token.clitic) > 1

    def _subject_of(self, verb: int, start: int) -> range:
        tokens, end = self._tokens, verb + self._carries_verb(verb)
        while end > start + 1 and end not in self._ending:
            if not (tokens[end - 1].is_adverb or tokens[end - 1].word in ("who", "which", ",")):
                break
            end -= 1
        commas = (i + 1 for i in set(range(start, end)) - self._named if tokens[i].text == ",")
        first, person, joints = max(commas, default=start), self._ending.get(end), ["and", "&"]
        while person and not tokens[person.first - 1].is_a("preposition"):  # Tom, Lisa and Mark
            first, joint = max(start, person.first), person.first - 1
            earlier = self._ending.get(joint) or self._ending.get(joint - 1)
            earlier = earlier if joint in self._ending or tokens[joint - 1].text == "," else None
            person, joints = earlier if tokens[joint].word in joints else None, [*joints, ","]
        return range(first, end)

    def _opens_clause(self, index: int) -> bool:
        """Tell whether a subject and its verb start here."""
        tokens = self._tokens
        index = self._after_time(tokens.after_adverbs(index))
        token, person = tokens[index], self._starting.get(index)
        is_bare = token.is_a("bare-subject") and tokens.has_verb_at(index + 1)
        if is_bare or self._carries_verb(index):
            return True
        if person and person.case != "possessive" and not tokens[person.end - 1].clitic:
            partner = tokens[person.end].word == "and" and self._starting.get(person.end + 1)
            verb = tokens.after_adverbs((partner or person).end)
            return (person.case != "object" or token.word == "you") and self._is_verb(verb, index)
        if not (person or token.is_possessive or token.is_a("determiner")):
            return token.plural and tokens[index + 1].is_a("auxiliary")
        for at in range(index + 1, index + _LONGEST_SUBJECT):
            if not (tokens[at].is_open_class or tokens[at].word == "other"):
                break
            verb = tokens.after_adverbs(at + 1)
            if self._is_verb(verb, index) and (not tokens[verb].plural or self._has_object(verb)):
                return True
        return False

    def _shares_subject(self, joint: int, following: int, first_verb: int) -> bool:
        """Tell "was hungry and ate" from "was tired and bored" and "likes cats and dogs"."""
        tokens, index = self._tokens, self._tokens.after_adverbs(following)
        token, first, after = tokens[index], tokens[first_verb], tokens[index + 1]
        is_joined = all(tokens[at].is_a("joins-verbs") for at in range(joint, following))
        if not is_joined or index in self._named or after.word == "by":
            return False
        if token.is_a("auxiliary"):
            asks = after.word in PRONOUNS and not after.is_possessive
            return not asks and (token.word not in ("do", "have") or first.form == "base")
        if self._carries_verb(first_verb) or first.is_a("auxiliary"):
            return self._is_finite_after_auxiliary(index, joint, first_verb)
        if token.form == "past" or not token.known:  # not "toast and fried eggs"
            modifies = token.adjective and token.word[-2:] == "ed" and after.is_open_class
            modifies &= bool(after.noun)
            return token.is_finite_verb and (not modifies or token.does("personal-subject"))
        earlier = range(max(first_verb, joint - 12), joint if token.form == "base" else 0)
        if any(tokens[at].word == "to" and tokens[at + 1].form == "base" for at in earlier):
            return False  # wants to eat and sleep
        is_verb = token.is_usually_verb and not joins_nouns(tokens, joint)
        agrees = token.is_a("plain-past") or token.form == first.form
        return agrees and (is_verb or self._has_object(index))

    def _is_finite_after_auxiliary(self, index: int, joint: int, auxiliary: int) -> bool:
        tokens, has_object = self._tokens, self._has_object(index)
        token, after, main = tokens[index], tokens[index + 1], tokens.verb_at(auxiliary + 1)
        if token.form == "s":
            return has_object or after.word == "to"
        if token.form != "past":  # "are proud and give him a bike"
            is_state = tokens[auxiliary].word in ("am", "are") and tokens[joint - 1].adjective
            return token.form == "base" and is_state and has_object
        if token.word != past_participle(token.verb):
            return True
        goes_on = has_object or after.is_a("preposition") or after.form == "ing"
        if main.form == "past":
            return goes_on and main.adjective and not tokens[auxiliary].word.startswith("ha")
        return goes_on or not token.adjective

    def _has_object(self, verb: int) -> bool:
        after = self._tokens[verb + 1]
        is_determiner = after.is_a("determiner") and after.word != "that"
        return is_determiner or verb + 1 in self._starting or after.word == "it"
