"""Split a sentence into its events: "Ana woke up late and missed the bus" has two."""

from collections.abc import Sequence
from typing import NamedTuple

from ifthen.text.people.mentions import Mention
from ifthen.text.words.lexicon import is_a, is_mostly
from ifthen.text.words.pronouns import HER, HIM, PRONOUNS
from ifthen.text.words.tokens import Sentence, Token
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


def split_clauses(sentence: Sentence, mentions: Sequence[Mention]) -> list[Clause]:
    """Return the clauses in order, without the words that join them."""
    return _Splitter(sentence, mentions).split()


def whole_clause(sentence: Sentence, mentions: Sequence[Mention]) -> Clause:
    """Return the sentence as one clause, with the subject of its first verb."""
    return Clause(range(len(sentence)), split_clauses(sentence, mentions)[0].subject)


class _Splitter:
    def __init__(self, sentence: Sentence, mentions: Sequence[Mention]) -> None:
        self._sentence = sentence
        self._starting = {mention.first: mention for mention in mentions}
        self._ending = {mention.end: mention for mention in mentions}
        self._named = {index for m in mentions for index in range(m.first, m.end)}

    def split(self) -> list[Clause]:
        sentence = self._sentence
        clauses: list[Clause] = []
        start = index = self._after_joiners(0) if self._opens_clause(self._after_joiners(0)) else 0
        joiner, subject, verb = sentence[start - 1].word, range(0), None
        in_condition = False
        while index < len(sentence):
            word, following = sentence[index].word, self._after_joiners(index)
            in_condition |= word in ("if", "unless", "whether")
            if verb is None:
                if self._is_verb(index, start):
                    verb, subject = index, subject or self._subject_of(index, start)
            elif following > index and not in_condition and not self._joins_names(index):
                shares = self._shares_subject(index, following, verb) and bool(subject)
                if shares or self._opens_clause(following):
                    clauses.append(Clause(range(start, index), subject, joiner))
                    joiner, subject = sentence[following - 1].word, subject if shares else range(0)
                    verb = sentence.after_adverbs(following) if shares else None
                    start = index = following
                    continue
            index += 1
        if not clauses:
            start = 0 if is_a(joiner, "subordinator") else start
        return [*clauses, Clause(range(start, len(sentence)), subject, joiner)]

    def _after_joiners(self, index: int) -> int:
        """Step over a run such as ", and then"."""
        for position in range(index, index + 4):
            word, following = self._sentence[position].word, self._sentence[position + 1].word
            if word not in _JOINS_CLAUSES and (word, following) != ("even", "though"):
                return position
            if (word, following) == ("so", "that"):
                return index
        return index + 4

    def _after_time(self, index: int) -> int:
        """Step over the "last week" of "and last week she left"."""
        sentence = self._sentence
        reach = _LONGEST_TIME if sentence[index - 1].word in _JOINS_VERBS else 0
        for position in range(index, index + reach):
            token, following = sentence[position], sentence[position + 1]
            if is_a(token.word, "time") or token.word in _RELATIVE_TIMES:
                if not (following.word in _RELATIVE_TIMES or sentence.has_verb_at(position + 1)):
                    return position + 1 + (following.text == ",")
            elif position in self._named or (token.is_finite_verb and not token.entry.plural):
                break
        return index + (sentence[index].word in (*_RELATIVE_TIMES, "today", "yesterday"))

    def _joins_names(self, index: int) -> bool:
        """Tell whether this is the "and" of "said Tom and Sam had left"."""
        left = self._ending.get(index)
        if not left or self._sentence[index].word != "and" or index + 1 not in self._starting:
            return False
        before = self._sentence[left.first - 1]
        return before.word == "that" or is_a(before.entry.verb, "reporting")

    def _is_verb(self, index: int, start: int) -> bool:
        """Tell whether a token is the finite verb of a clause, or a subject that carries it."""
        token, before = self._sentence[index], self._sentence[index - 1]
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
            self._sentence[index + 1].entry.form == "past"
            or is_a(self._sentence[index + 1].word, "auxiliary")
            or (index not in self._ending and is_mostly(before.word, "modifier"))
        )
        return token.is_finite_verb and not is_noun

    def _carries_verb(self, index: int) -> bool:
        token = self._sentence[index]
        if token.clitic == "'s":
            return token.word in PRONOUNS or token.word in ("it", "that", "there")
        return token.clitic in _VERB_CLITICS

    def _subject_of(self, verb: int, start: int) -> range:
        sentence = self._sentence
        end = verb + self._carries_verb(verb)
        while end > start + 1 and end not in self._ending and _is_filler(sentence[end - 1]):
            end -= 1
        first = start
        for index in range(start, end):
            if sentence[index].text == "," and index not in self._named:
                first = index + 1
        person = self._ending.get(end)
        if person and not is_a(sentence[person.first - 1].word, "preposition"):
            partner = sentence[person.first - 1].word == "and" and self._ending.get(
                person.first - 1
            )
            first = max(start, (partner or person).first)
        return range(first, end)

    def _opens_clause(self, index: int) -> bool:
        """Tell whether a subject and its verb start here."""
        sentence = self._sentence
        index = self._after_time(sentence.after_adverbs(index))
        token, person = sentence[index], self._starting.get(index)
        if self._carries_verb(index):
            return True
        if person and person.case != "possessive" and not sentence[person.end - 1].clitic:
            partner = sentence[person.end].word == "and" and self._starting.get(person.end + 1)
            verb = sentence.after_adverbs((partner or person).end)
            if person.case != "object" and self._is_verb(verb, index):
                return True
            return token.word == "you" and self._is_verb(verb, index)
        if token.word in _BARE_SUBJECTS and sentence.has_verb_at(index + 1):
            return True
        if not (person or token.is_possessive or is_a(token.word, "determiner")):
            return token.entry.plural and is_a(sentence[index + 1].word, "auxiliary")
        for position in range(index + 1, index + _LONGEST_SUBJECT):
            if not (sentence[position].is_open_class or sentence[position].word == "other"):
                break
            verb = sentence.after_adverbs(position + 1)
            is_plural_noun = sentence[verb].entry.plural and not self._has_object(verb)
            if self._is_verb(verb, index) and not is_plural_noun:
                return True
        return False

    def _shares_subject(self, joint: int, following: int, first_verb: int) -> bool:
        """Tell "was hungry and ate" from "was tired and bored" and "likes cats and dogs"."""
        sentence = self._sentence
        if not all(sentence[index].word in _JOINS_VERBS for index in range(joint, following)):
            return False
        index = sentence.after_adverbs(following)
        token, first = sentence[index], sentence[first_verb]
        if index in self._named or sentence[index + 1].word == "by":
            return False
        if is_a(token.word, "auxiliary"):
            asks = sentence[index + 1].word in PRONOUNS and not sentence[index + 1].is_possessive
            return not asks and (token.word not in ("do", "have") or first.entry.form == "base")
        if self._carries_verb(first_verb) or is_a(first.word, "auxiliary"):
            return self._is_finite_after_auxiliary(index, joint, first_verb)
        if token.entry.form == "past" or not token.entry.known:
            noun = sentence[index + 1]
            modifies = token.entry.adjective and noun.is_open_class and noun.entry.noun != ""
            modifies &= token.word.endswith("ed") and not is_a(token.entry.verb, "personal-subject")
            return token.is_finite_verb and not modifies
        if is_a(token.word, "plain-past") or token.entry.form == first.entry.form != "":
            is_infinitive = token.entry.form == "base" and any(
                sentence[i].word == "to" and sentence[i + 1].entry.form == "base"
                for i in range(max(first_verb, joint - 12), joint)
            )
            is_verb = not token.entry.noun or is_mostly(token.entry.verb, "verb")
            return (is_verb or self._has_object(index)) and not is_infinitive
        return False

    def _is_finite_after_auxiliary(self, index: int, joint: int, auxiliary: int) -> bool:
        sentence = self._sentence
        token = sentence[index]
        if token.entry.form == "s":
            return self._has_object(index) or sentence[index + 1].word == "to"
        if token.entry.form != "past":  # "are proud and give him a bike"
            is_present = sentence[auxiliary].word in ("am", "are")
            is_state = sentence[joint - 1].entry.adjective
            return (
                token.entry.form == "base" and is_present and is_state and self._has_object(index)
            )
        if token.word != past_participle(token.entry.verb):
            return True
        main = sentence[sentence.after_adverbs(auxiliary + 1)]
        if sentence[auxiliary].word in ("has", "have", "had") and main.entry.form == "past":
            return False
        following = sentence[index + 1]
        if (
            self._has_object(index)
            or is_a(following.word, "preposition")
            or following.entry.form == "ing"
        ):
            return main.entry.form != "past" or main.entry.adjective
        return main.entry.form != "past" and not token.entry.adjective

    def _has_object(self, verb: int) -> bool:
        following = self._sentence[verb + 1]
        is_determiner = is_a(following.word, "determiner") and following.word != "that"
        return is_determiner or verb + 1 in self._starting or following.word == "it"


def _is_filler(token: Token) -> bool:
    """Tell whether a token may stand between a subject and its verb."""
    is_adverb = is_a(token.word, "adverb") or (token.entry.adverb and token.word.endswith("ly"))
    return is_adverb or token.word in ("who", "which", ",")
