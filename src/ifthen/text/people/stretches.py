"""What the analysis finds: stretches of text in which each mention has its person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ifthen.text.discourse.clauses import Clause
from ifthen.text.discourse.sentences import Sentence
from ifthen.text.people.characters import Character, Mention
from ifthen.text.words.pronouns import ME, US, YOU
from ifthen.text.words.tokens import Tokens


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some words of a line, with the person whom each mention means.

    Attributes:
        spans: Their tokens: one range, or a shared subject and then its clause.
        groups: Each list of people, such as "Tom and Lisa", whose members are in `mentions` too.
        main: The token at which the main clause starts.
        is_speech: Whether it is a turn or a quotation. Otherwise "I" tells it to "you".
    """

    tokens: Tokens
    spans: tuple[range, ...]
    mentions: Sequence[Mention]
    groups: Sequence[Mention]
    main: int
    speaker: Character
    listener: Character
    is_speech: bool

    @property
    def text(self) -> str:
        return " ".join(self.tokens.text[start:stop] for start, stop in self.char_spans).strip(
            " ,;:"
        )

    @property
    def everyone(self) -> list[Mention]:
        """Its mentions with their owners, which come first."""
        return [m for mention in self.mentions for m in mention.with_owners[::-1] if m.who]

    @property
    def is_personal(self) -> bool:
        return any(mention.pronouns in (ME, US, YOU) for mention in self.everyone)

    @property
    def char_spans(self) -> list[tuple[int, int]]:
        """Where it lies in its line. A shared subject leaves its "'s" or "'ve" behind."""
        tokens, (*subject, words) = self.tokens, self.spans
        shared = ((tokens[span.start].start, tokens[span.stop - 1].end) for span in subject)
        return [*shared, tokens.span(words)]


@dataclass(frozen=True, slots=True)
class Analysed:
    """A sentence of the `line` with that index, and its clauses, each with who acts in it."""

    line: int
    sentence: Sentence
    whole: Stretch
    clauses: Sequence[tuple[Clause, Character | None]]


def joined(stretches: Sequence[Stretch]) -> Stretch:
    """Join sentences that follow one another. The first with people in it has the main clause."""
    first, last = stretches[0], stretches[-1]
    if first is last:
        return first
    return replace(
        last,
        spans=(range(first.spans[0].start, last.spans[-1].stop),),
        mentions=[mention for stretch in stretches for mention in stretch.mentions],
        groups=[group for stretch in stretches for group in stretch.groups],
        main=next((stretch.main for stretch in stretches if stretch.mentions), 0),
    )
