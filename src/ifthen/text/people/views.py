"""Give an analysed text's people their variables, from the view of one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from ifthen.knowledge import VARIABLES
from ifthen.text.people.antecedents import names_things
from ifthen.text.people.characters import Character, Person
from ifthen.text.people.roles import is_role
from ifthen.text.people.stretches import Analysed, Stretch, characters_in, joined
from ifthen.text.people.wording import Variables, write_event, write_prompt, write_reading
from ifthen.text.words import ME, US, YOU


@dataclass(frozen=True, slots=True)
class Binding:
    """A text with its people bound to variables.

    `reading` is what a model that follows context reads: a line for each sentence or turn of the
    context, and last the text, with roles beside their variables. Other models read `prompt`: the
    event in standard spelling, without chat noise, and with roles other than PersonX as words.
    """

    text: str
    event: str
    prompt: str
    people: dict[str, str]  # each variable's words, as the text spells them
    cast: dict[str, Person] = field(repr=False)  # their grammar, and that of all in the reading
    plural_things: bool = field(default=False, repr=False)  # "them" in a tail could be things
    reading: str = ""
    speaker: str | None = None  # the variable of whoever says the text, if they have one
    listener: str | None = None
    context: tuple[str, ...] = ()  # what came before the text, in its own words
    everyone: tuple[str, ...] = field(default=(), repr=False)  # in words that `about` takes

    def __post_init__(self) -> None:
        object.__setattr__(self, "reading", self.reading or " ".join(self.prompt.split()))


def as_context(sentences: Sequence[Analysed]) -> list[Stretch]:
    """Return a stretch for each turn or quotation, and for each sentence of narration."""

    def turn(read: Analysed) -> tuple[int, int | range]:
        return read.line, read.sentence.quotation if read.whole.is_speech else read.sentence.words

    told = (read for read in sentences if not read.sentence.is_tag)
    return [joined([read.whole for read in reads]) for _, reads in groupby(told, turn)]


def people_in(text: Stretch, first: Character | None = None) -> list[Character]:
    """Return a text's people: `first` or the main clause's subject, then the rest as they appear.

    A pronoun for several people gives each of them, unless they would be too many to bind.
    """
    merged = {index for g in text.groups if g.who is first for index in range(g.first, g.end)}
    counted = (m.owner if m.describes else m for m in text.mentions if not m.is_quoted)
    mentions = [m for m in counted if m and m.first not in merged]
    main = [m for m in mentions if m.first >= text.main]
    subjects = [m for m in mentions if m.case != "object" and not m.is_address]
    has_subject = any(m.case or text.tokens.has_verb_at(m.end) for m in subjects)
    leading = [m for m in main if not (m.is_address and has_subject)][:1]
    found = list(dict.fromkeys(filter(None, [first, *(m.who for m in leading + mentions)])))
    groups = (who.members if who.members and who is not first else [who] for who in found)
    each = (sorted(group, key=lambda member: member is not text.speaker) for group in groups)
    apart = list(dict.fromkeys(chain(*each)))
    overlap = any(member in (*found, text.speaker) for who in found for member in who.members)
    return apart if len(apart) <= len(VARIABLES) or overlap else found


def assign(lines: Sequence[Stretch], order: Sequence[Character], *, is_alone: bool) -> Variables:
    """Give variables to `order`, and any that are left to the others whom the lines speak of.

    The last line is the text. Its speaker comes before a third person, unless it `is_alone`.
    """
    text = lines[-1]
    has_voice = text.is_speech or text.listener in order[:1] or any(s.is_personal for s in lines)
    if has_voice and not is_alone and text.speaker not in order[:3]:
        order = [*order[:2], text.speaker, *order[2:]]
    told = [replace(text, mentions=[m for m in text.mentions if not m.is_quoted]), *lines[-2::-1]]
    merged = {member for who in order[:3] for member in who.members}
    others = (who for who in characters_in(told) if who not in merged)
    voices = [text.speaker] * has_voice + [text.listener] * text.is_speech
    return dict(zip(dict.fromkeys([*order, *voices, *others]), VARIABLES, strict=False))


def view(
    words: str, lines: Sequence[Stretch], variables: Variables, listed: Sequence[Character] | None
) -> Binding:
    """Bind the last line. Its event and its `people` have only those `listed`, if any are."""
    text, tokens = lines[-1], lines[-1].tokens
    shown = {who: v for who, v in variables.items() if listed is None or who in listed}
    called = {v: _as_person(who, lines, listed is not None) for who, v in variables.items() if who}
    things = (names_things(tokens, i) and not is_role(tokens[i].word) for i in chain(*text.spans))
    return Binding(
        words,
        write_event(text, shown),
        write_prompt(text, shown),
        {variable: called[variable][0] for variable in sorted(shown.values())},
        {variable: called[variable][1] for variable in sorted(called)},
        any(things),
        write_reading(lines, variables),
        variables.get(text.speaker),
        variables.get(text.listener),
        tuple(stretch.text for stretch in lines[:-1]),
        tuple(who.name for who in characters_in(lines[::-1])),
    )


def _as_person(who: Character, lines: Sequence[Stretch], as_typed: bool) -> tuple[str, Person]:
    """Return the words for someone in `people`, and how a tail speaks of them."""
    if who.pronouns in (ME, US, YOU) and not any(line.is_personal for line in lines):
        called = "the listener" if who.pronouns == YOU else "the speaker"
        return called, Person(called, "role")
    own = [m for m in lines[-1].everyone if m.who is who and m.kind == who.kind]
    owning = ("possessive", "independent")
    own.sort(key=lambda m: (m.case in owning, bool(m.case) and m.pronouns != who.pronouns))
    if not own or (own[0].case not in (None, "subject") and not as_typed):
        return who.name, who.person
    if (head := own[0]).kind == "role" and head.owner and head.owner.is_third_person:
        return head.label, replace(who.person, called=head.label[0].lower() + head.label[1:])
    return head.label, who.person
