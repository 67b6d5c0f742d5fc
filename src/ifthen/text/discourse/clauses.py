"""Split a sentence into its events: "Ana woke up late and missed the bus" has two."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ifthen.text.words.lexicon import is_mostly
from ifthen.text.words.lists import is_a
from ifthen.text.words.pronouns import HER, HIM, PRONOUNS, Case, Pronouns
from ifthen.text.words.tokens import Token, Tokens
from ifthen.text.words.verbs import past_participle

_JOINS_VERBS = frozenset(", and but then so yet".split())
# Not "if", "unless" or "that": what follows those may never have happened.
_JOINS_CLAUSES = _JOINS_VERBS | frozenset(
    "; — – because after before when while although though until since as once whereas".split()
)
_BARE_SUBJECTS = frozenset(
    "it there this that nobody nothing everything something everyone everybody someone".split()
)
_RELATIVE_TIMES = ("later", "afterwards", "ago")
_VERB_CLITICS = ("'m", "'re", "'ve", "'ll", "'d")
_LONGEST_SUBJECT = 5
_LONGEST_TIME = 4


class Clause(NamedTuple):
    """Token ranges. `subject` lies before `words` where it is shared with an earlier clause.

    `joiner` is the word that ties the clause to its neighbour, such as "because".
    """

    words: range
    subject: range
    joiner: str = ""


class Person(Protocol):
    """Tokens `first` to `end`, which speak of someone."""

    first: int
    end: int
    pronouns: Pronouns | None
    case: Case | None


def split_clauses(tokens: Tokens, words: range, people: Sequence[Person]) -> list[Clause]:
    """Return a sentence's clauses in order, without the words that join them."""
    return _Splitter(tokens, people).split(words)


def main_start(tokens: Tokens, words: range, people: Sequence[Person]) -> int:
    """Return the token at which the main clause starts, past whatever was put in front."""
    first = words.start
    is_once = tokens[first].word == "once" and tokens[first + 1].word not in ("again", "more")
    start = first if is_once else tokens.after_adverbs(first)
    start += tokens[start].word in (",", "and", "but", "so", "right", "shortly")
    if not people or people[0].first <= start:
        return first
    opener = tokens[start]
    is_clause = is_a(opener.word, "subordinator")
    is_phrase = is_a(opener.word, "preposition") or opener.word in ("thanks", "due", "instead")
    is_participle = opener.entry.form in ("ing", "past") or opener.entry.adjective
    if not (is_clause or is_phrase or is_participle or is_a(tokens[start + 1].word, "time")):
        return first
    for index in range(start + 1, words.stop - 1):
        if tokens[index].text == ",":
            following = tokens[index + 1].word
            if is_a(following, "connective"):
                return first
            if not is_a(following, "subordinator"):
                return index + 1
    if not (is_clause or is_phrase):
        return first
    # With no comma to go by, the second subject is the main one: "While Ana slept Bo cooked".
    acting = (p.first for p in people if p.case == "subject" or tokens.has_verb_at(p.end))
    opener_end = start + (3 if tokens[start + 1].word == "soon" else 1)
    return next((index for index in acting if index > opener_end), first)


class _Splitter:
    def __init__(self, tokens: Tokens, people: Sequence[Person]) -> None:
        self._tokens = tokens
        self._starting = {person.first: person for person in people}
        self._ending = {person.end: person for person in people}
        self._named = {index for person in people for index in range(person.first, person.end)}

    def split(self, words: range) -> list[Clause]:
        tokens = self._tokens
        clauses: list[Clause] = []
        start = self._after_joiners(words.start)
        start = index = start if start in words and self._opens_clause(start) else words.start
        joiner, subject, verb = tokens[start - 1].word * (start > words.start), range(0), None
        in_condition = False
        while index < words.stop:
            word, following = tokens[index].word, self._after_joiners(index)
            in_condition |= word in ("if", "unless", "whether")
            if verb is None:
                if self._is_verb(index, start):
                    verb, subject = index, subject or self._subject_of(index, start)
            elif index < following < words.stop and not (in_condition or self._joins_names(index)):
                shares = self._shares_subject(index, following, verb) and bool(subject)
                if shares or self._opens_clause(following):
                    clauses.append(Clause(range(start, index), subject, joiner))
                    joiner, subject = tokens[following - 1].word, subject if shares else range(0)
                    verb = tokens.after_adverbs(following) if shares else None
                    start = index = following
                    continue
            index += 1
        return [
            *clauses,
            Clause(range(start if clauses else words.start, words.stop), subject, joiner),
        ]

    def _after_joiners(self, index: int) -> int:
        """Step over a run such as ", and then"."""
        for position in range(index, index + 4):
            word, following = self._tokens[position].word, self._tokens[position + 1].word
            if word not in _JOINS_CLAUSES and (word, following) != ("even", "though"):
                return position
            if (word, following) == ("so", "that"):
                return index
        return index + 4

    def _after_time(self, index: int) -> int:
        """Step over the "last week" of "and last week she left"."""
        tokens = self._tokens
        reach = _LONGEST_TIME if tokens[index - 1].word in _JOINS_VERBS else 0
        for position in range(index, index + reach):
            token, following = tokens[position], tokens[position + 1]
            if is_a(token.word, "time") or token.word in _RELATIVE_TIMES:
                if not (following.word in _RELATIVE_TIMES or tokens.has_verb_at(position + 1)):
                    return position + 1 + (following.text == ",")
            elif position in self._named or (token.is_finite_verb and not token.entry.plural):
                break
        return index + (tokens[index].word in (*_RELATIVE_TIMES, "today", "yesterday"))

    def _joins_names(self, index: int) -> bool:
        """Tell whether this is the "and" of "said Tom and Sam had left"."""
        left = self._ending.get(index)
        if not left or self._tokens[index].word != "and" or index + 1 not in self._starting:
            return False
        before = self._tokens[left.first - 1]
        return before.word == "that" or is_a(before.entry.verb, "reporting")

    def _is_verb(self, index: int, start: int) -> bool:
        """Tell whether a token is the finite verb of a clause, or a subject that carries it."""
        token, before = self._tokens[index], self._tokens[index - 1]
        if self._carries_verb(index):
            return True
        if index == start or index in self._named or not (before.is_word or index in self._ending):
            return False
        if before.is_possessive or is_a(before.word, "preposition"):
            return False
        if is_a(before.word, "determiner") and before.word not in ("this", "that", "both", "all"):
            return False
        if token.entry.form == "base" and not token.is_finite_verb:
            person = self._ending.get(index - is_a(before.word, "adverb"))
            return bool(person and person.pronouns not in (None, HIM, HER))
        is_noun = token.entry.plural and (
            self._tokens[index + 1].entry.form == "past"
            or is_a(self._tokens[index + 1].word, "auxiliary")
            or (index not in self._ending and is_mostly(before.word, "modifier"))
        )
        return token.is_finite_verb and not is_noun

    def _carries_verb(self, index: int) -> bool:
        token = self._tokens[index]
        if token.clitic == "'s":
            return token.word in PRONOUNS or token.word in ("it", "that", "there")
        return token.clitic in _VERB_CLITICS

    def _subject_of(self, verb: int, start: int) -> range:
        tokens = self._tokens
        end = verb + self._carries_verb(verb)
        while end > start + 1 and end not in self._ending and _is_filler(tokens[end - 1]):
            end -= 1
        first = start
        for index in range(start, end):
            if tokens[index].text == "," and index not in self._named:
                first = index + 1
        person = self._ending.get(end)
        if person and not is_a(tokens[person.first - 1].word, "preposition"):
            first = max(start, self._list_start(person))
        return range(first, end)

    def _list_start(self, last: Person) -> int:
        """Return where "Tom, Lisa and Mark" starts, given Mark."""
        first, is_list = last.first, False
        while (word := self._tokens[first - 1].word) in ("and", "&") or (is_list and word == ","):
            earlier = self._ending.get(first - 1) or (
                self._tokens[first - 2].text == "," and self._ending.get(first - 2)
            )
            if not earlier or is_a(self._tokens[earlier.first - 1].word, "preposition"):
                break
            first, is_list = earlier.first, True
        return first

    def _opens_clause(self, index: int) -> bool:
        """Tell whether a subject and its verb start here."""
        tokens = self._tokens
        index = self._after_time(tokens.after_adverbs(index))
        token, person = tokens[index], self._starting.get(index)
        if self._carries_verb(index):
            return True
        if person and person.case != "possessive" and not tokens[person.end - 1].clitic:
            partner = tokens[person.end].word == "and" and self._starting.get(person.end + 1)
            verb = tokens.after_adverbs((partner or person).end)
            if person.case != "object" and self._is_verb(verb, index):
                return True
            return token.word == "you" and self._is_verb(verb, index)
        if token.word in _BARE_SUBJECTS and tokens.has_verb_at(index + 1):
            return True
        if not (person or token.is_possessive or is_a(token.word, "determiner")):
            return token.entry.plural and is_a(tokens[index + 1].word, "auxiliary")
        for position in range(index + 1, index + _LONGEST_SUBJECT):
            if not (tokens[position].is_open_class or tokens[position].word == "other"):
                break
            verb = tokens.after_adverbs(position + 1)
            is_plural_noun = tokens[verb].entry.plural and not self._has_object(verb)
            if self._is_verb(verb, index) and not is_plural_noun:
                return True
        return False

    def _shares_subject(self, joint: int, following: int, first_verb: int) -> bool:
        """Tell "was hungry and ate" from "was tired and bored" and "likes cats and dogs"."""
        tokens = self._tokens
        if not all(tokens[index].word in _JOINS_VERBS for index in range(joint, following)):
            return False
        index = tokens.after_adverbs(following)
        token, first = tokens[index], tokens[first_verb]
        if index in self._named or tokens[index + 1].word == "by":
            return False
        if is_a(token.word, "auxiliary"):
            asks = tokens[index + 1].word in PRONOUNS and not tokens[index + 1].is_possessive
            return not asks and (token.word not in ("do", "have") or first.entry.form == "base")
        if self._carries_verb(first_verb) or is_a(first.word, "auxiliary"):
            return self._is_finite_after_auxiliary(index, joint, first_verb)
        if token.entry.form == "past" or not token.entry.known:
            noun = tokens[index + 1]
            modifies = token.entry.adjective and noun.is_open_class and noun.entry.noun != ""
            modifies &= token.word.endswith("ed") and not is_a(token.entry.verb, "personal-subject")
            return token.is_finite_verb and not modifies
        if is_a(token.word, "plain-past") or token.entry.form == first.entry.form != "":
            is_infinitive = token.entry.form == "base" and any(
                tokens[i].word == "to" and tokens[i + 1].entry.form == "base"
                for i in range(max(first_verb, joint - 12), joint)
            )
            is_verb = not token.entry.noun or is_mostly(token.entry.verb, "verb")
            is_verb &= not joins_nouns(tokens, joint)
            return (is_verb or self._has_object(index)) and not is_infinitive
        return False

    def _is_finite_after_auxiliary(self, index: int, joint: int, auxiliary: int) -> bool:
        tokens = self._tokens
        token = tokens[index]
        if token.entry.form == "s":
            return self._has_object(index) or tokens[index + 1].word == "to"
        if token.entry.form != "past":  # "are proud and give him a bike"
            is_present = tokens[auxiliary].word in ("am", "are")
            is_state = tokens[joint - 1].entry.adjective
            return (
                token.entry.form == "base" and is_present and is_state and self._has_object(index)
            )
        if token.word != past_participle(token.entry.verb):
            return True
        main = tokens[tokens.after_adverbs(auxiliary + 1)]
        if tokens[auxiliary].word in ("has", "have", "had") and main.entry.form == "past":
            return False
        following = tokens[index + 1]
        if (
            self._has_object(index)
            or is_a(following.word, "preposition")
            or following.entry.form == "ing"
        ):
            return main.entry.form != "past" or main.entry.adjective
        return main.entry.form != "past" and not token.entry.adjective

    def _has_object(self, verb: int) -> bool:
        following = self._tokens[verb + 1]
        is_determiner = is_a(following.word, "determiner") and following.word != "that"
        return is_determiner or verb + 1 in self._starting or following.word == "it"


def joins_nouns(tokens: Tokens, joint: int) -> bool:
    """Tell "the look and feel of it" from "the bus and feel sick", given the "and"."""
    left, right, following = tokens[joint - 1], tokens[joint + 1], tokens[joint + 2]
    if not (left.entry.noun and right.entry.noun):
        return False
    has_article = is_a(tokens[joint - 2].word, "determiner") or tokens[joint - 2].is_possessive
    return following.word == "of" or (
        has_article and bool(left.entry.verb) and not following.is_word
    )


def _is_filler(token: Token) -> bool:
    """Tell whether a token may stand between a subject and its verb."""
    is_adverb = is_a(token.word, "adverb") or (token.entry.adverb and token.word.endswith("ly"))
    return is_adverb or token.word in ("who", "which", ",")
