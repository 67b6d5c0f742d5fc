"""Give an analysed text's people their variables, from the view of one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from ifthen.knowledge import VARIABLES
from ifthen.text.people.antecedents import names_things
from ifthen.text.people.characters import Character, Mention, Person
from ifthen.text.people.roles import is_role
from ifthen.text.people.stretches import Analysed, Stretch, joined
from ifthen.text.people.wording import Variables, write_event, write_prompt, write_reading
from ifthen.text.words.pronouns import ME, US, YOU


@dataclass(frozen=True, slots=True)
class Binding:
    """A text with its people bound to variables.

    Attributes:
        prompt: The event as a model without context reads it: in standard spelling, without chat
            noise, and with roles other than PersonX left as words.
        people: Each variable's words, as the text spells them.
        cast: Each variable's grammar, and that of anyone else whom the reading gives a variable.
        plural_things: Whether "them" in a tail could be something in the text.
        reading: What a model that follows context reads: a line for each sentence or turn of the
            context, and last the text. Roles stay, beside their variables.
        speaker: The variable of whoever says the text, if they have one. So too `listener`.
        context: What came before the text, in its own words.
        everyone: All the people found, in words that `about` takes.
    """

    text: str
    event: str
    prompt: str
    people: dict[str, str]
    cast: dict[str, Person] = field(repr=False)
    plural_things: bool = field(default=False, repr=False)
    reading: str = ""
    speaker: str | None = None
    listener: str | None = None
    context: tuple[str, ...] = ()
    everyone: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not self.reading:
            object.__setattr__(self, "reading", " ".join(self.prompt.split()))


def as_context(sentences: Sequence[Analysed]) -> list[Stretch]:
    """Return a stretch for each turn or quotation, and for each sentence of narration."""

    def turn(read: Analysed) -> tuple[int, int]:
        narration = 0 if read.whole.is_speech else -1 - read.sentence.words.start
        return read.line, read.sentence.quotation or narration

    told = (read for read in sentences if not read.sentence.is_tag)
    return [joined([read.whole for read in reads]) for _, reads in groupby(told, turn)]


def people_in(text: Stretch, first: Character | None = None) -> list[Character]:
    """Return a text's people: `first` or the main clause's subject, then the rest as they appear.

    A pronoun for several people gives each of them, unless they would be too many to bind.
    """
    inside = [range(g.first, g.end) for g in text.groups if g.who is first]
    mentions = [
        mention
        for mention in text.mentions
        if not (mention.describes or mention.is_quoted or any(mention.first in g for g in inside))
    ]
    leading = [m for m in mentions if m.first >= text.main and not m.is_address][:1]
    found = list(dict.fromkeys(filter(None, [first, *(m.who for m in leading + mentions)])))

    def each(who: Character) -> Sequence[Character]:
        members = sorted(who.members, key=lambda member: member is not text.speaker)
        return members if members and who is not first else [who]

    apart = list(dict.fromkeys(one for who in found for one in each(who)))
    overlap = any(member in found or member is text.speaker for w in found for member in w.members)
    return apart if len(apart) <= len(VARIABLES) or overlap else found


def assign(
    before: Sequence[Stretch], text: Stretch, order: Sequence[Character], *, is_alone: bool = False
) -> dict[Character | None, str]:
    """Give variables to `order`, and any that are left to the others whom a reading speaks of.

    The speaker comes before a third person, unless the text `is_alone`, with no view or context.
    """
    stretches = [text, *before[::-1]]
    has_voice = text.is_speech or any(stretch.is_personal for stretch in stretches)
    has_voice |= bool(order) and order[0] is text.listener
    voices = [text.speaker] * has_voice + [text.listener] * text.is_speech
    if has_voice and not is_alone and text.speaker not in order[:3]:
        order = [*order[:2], text.speaker, *order[2:]]
    merged = {member for who in order[:3] for member in who.members}
    others = (who for stretch in stretches for who in _spoken_of(stretch) if who not in merged)
    return dict(zip(dict.fromkeys([*order, *voices, *others]), VARIABLES, strict=False))


def view(
    words: str,
    before: Sequence[Stretch],
    text: Stretch,
    variables: Variables,
    *,
    listed: Sequence[Character] | None,
) -> Binding:
    """Write the binding. Its event and its `people` have only those `listed`, if any are."""
    shown = {who: v for who, v in variables.items() if listed is None or who in listed}
    people: dict[str, str] = {}
    cast: dict[str, Person] = {}
    for who, variable in sorted(variables.items(), key=lambda item: item[1]):
        if who:
            label, cast[variable] = _as_person(who, [*before, text], as_typed=listed is not None)
            people |= {variable: label} if who in shown else {}
    return Binding(
        words,
        write_event(text, shown),
        write_prompt(text, shown),
        people,
        cast,
        any(
            names_things(text.tokens, i) and not is_role(text.tokens[i].word)
            for i in chain(*text.spans)
        ),
        write_reading([*before, text], variables),
        variables.get(text.speaker),
        variables.get(text.listener),
        tuple(stretch.text for stretch in before),
    )


def _spoken_of(stretch: Stretch) -> Iterator[Character]:
    for mention in stretch.everyone:
        if mention.who and not mention.is_quoted:
            yield from mention.who.members or [mention.who]
    if stretch.is_speech:
        yield stretch.speaker


def _as_person(who: Character, lines: Sequence[Stretch], *, as_typed: bool) -> tuple[str, Person]:
    """Return the words for someone in `people`, and how a tail speaks of them."""
    mentions = [mention for mention in lines[-1].everyone if mention.who is who]
    if not mentions:
        is_unspoken = not any(line.is_personal for line in lines)
        if is_unspoken and who.kind == "pronoun" and who.pronouns in (ME, US, YOU):
            called = "the listener" if who.pronouns == YOU else "the speaker"
            return called, Person(called, "role")
        return who.name, who.person
    head = min(mentions, key=lambda mention: _rank(mention, who))
    if head.kind != who.kind or (head.case not in (None, "subject") and not as_typed):
        return who.name, who.person
    if head.kind == "role" and head.owner and head.owner.is_third_person:
        return head.label, replace(who.person, called=head.label[0].lower() + head.label[1:])
    return head.label, who.person


def _rank(mention: Mention, who: Character) -> tuple[bool, bool, bool]:
    """Put a name or role first, and then "I" before "we" and "my"."""
    is_other_pronoun = mention.kind == "pronoun" and mention.pronouns != who.pronouns
    return mention.kind != who.kind, mention.case == "possessive", is_other_pronoun
