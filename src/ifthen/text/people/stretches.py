"""What the analysis finds: stretches of text in which each mention has its person."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ifthen.text.discourse.clauses import Clause
from ifthen.text.discourse.sentences import Sentence
from ifthen.text.people.characters import Character, Mention
from ifthen.text.words import ME, US, YOU, Token, Tokens


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some words of a line, with the person whom each mention means."""

    tokens: Tokens
    spans: tuple[range, ...]  # one range, or a shared subject and then its clause
    mentions: Sequence[Mention]
    groups: Sequence[Mention]  # lists such as "Tom and Lisa", whose members are in `mentions` too
    main: int  # the token at which the main clause starts
    speaker: Character
    listener: Character
    is_speech: bool  # a turn or a quotation. Otherwise "I" tells it to "you".

    @property
    def text(self) -> str:
        return " ".join(self.tokens.text[a:b] for a, b in self.char_spans).strip(" ,;:")

    @property
    def char_spans(self) -> list[tuple[int, int]]:
        """Where it lies in its line. A shared subject leaves its "'s" or "'ve" behind."""
        tokens, (*subject, words) = self.tokens, self.spans
        start = tokens[words.start].start if words.start else 0
        stop = tokens[words.stop - 1].stop if words.stop < len(tokens) else len(tokens.text)
        return [*((tokens[s.start].start, tokens[s.stop - 1].end) for s in subject), (start, stop)]

    @property
    def noise(self) -> list[Token]:
        at = partial(bisect_left, self.tokens.noise, key=lambda token: token.start)
        return self.tokens.noise[at(self.char_spans[0][0]) : at(self.char_spans[-1][1])]

    @property
    def everyone(self) -> list[Mention]:
        """Its mentions with their owners, which come first."""
        return [m for mention in self.mentions for m in mention.with_owners[::-1] if m.who]

    @property
    def is_personal(self) -> bool:
        return any(mention.pronouns in (ME, US, YOU) for mention in self.everyone)


class Analysed(NamedTuple):
    """A sentence of the `line` with that index, and its clauses, each with who acts in it."""

    line: int
    sentence: Sentence
    whole: Stretch
    clauses: Sequence[tuple[Clause, Character | None]]


def within(mentions: Sequence[Mention], *spans: range) -> list[Mention]:
    """Return those of some mentions, which are in order, that start in the spans."""
    at = partial(bisect_left, mentions, key=lambda mention: mention.first)
    return [mention for span in spans for mention in mentions[at(span.start) : at(span.stop)]]


def joined(stretches: Sequence[Stretch]) -> Stretch:
    """Join sentences that follow one another. The first with people in it has the main clause."""
    return replace(
        stretches[-1],
        spans=(range(stretches[0].spans[0].start, stretches[-1].spans[-1].stop),),
        mentions=[mention for stretch in stretches for mention in stretch.mentions],
        groups=[group for stretch in stretches for group in stretch.groups],
        main=next((stretch.main for stretch in stretches if stretch.mentions), 0),
    )


def characters_in(stretches: Sequence[Stretch]) -> list[Character]:
    """Return everyone who is mentioned or speaks, in order, with groups taken apart."""
    found = ([m.who for m in s.everyone] + [s.speaker] * s.is_speech for s in stretches)
    people = (who for each in found for who in each if who)
    return list(dict.fromkeys(one for who in people for one in who.members or [who]))
