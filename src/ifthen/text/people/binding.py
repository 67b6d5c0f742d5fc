"""Turn a text into an event: `Alex thanked Taylor.` into `PersonX thanked PersonY`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ifthen.errors import InputError, closest_match
from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.passages import Line, in_context
from ifthen.text.people.analysis import Analysis
from ifthen.text.people.characters import Character
from ifthen.text.people.known import has_noun, occurrences
from ifthen.text.people.overrides import People, by_variable, find_person, variable_named
from ifthen.text.people.stretches import Analysed, Stretch, characters_in, joined
from ifthen.text.people.variables import as_event, bind_event
from ifthen.text.people.views import Binding, as_context, assign, people_in, view


def bind(
    text: str,
    people: People | None = None,
    *,
    about: str | None = None,
    context: str | Sequence[str] = (),
) -> Binding:
    """Bind up to three people in a text to PersonX, PersonY and PersonZ.

    `people` overrides the guess, with names in that order or by variable. `about` is who is to be
    PersonX: a name, role or pronoun, "speaker" or "listener". `context` has earlier sentences or
    turns, oldest first.

    Raises:
        InputError: `people` or `about` names someone who is not there.
    """
    context = [context] if isinstance(context, str) else list(context or ())
    about, event = (about or "").strip(), as_event(text)
    if event and people is None:
        rows = [row for item in context for row in item.splitlines() if row.strip()]
        is_plain = rows and not any(map(as_event, rows))
        told = bind(rows[-1], context=rows[:-1]).reading if is_plain else ""
        bound = bind_event(text, event, variable_named(about) or "PersonX", rows, told)
        if not about or variable_named(about) in bound.everyone:
            return bound
    names = {} if people is None else by_variable(people, event or text)
    lines = in_context(event or text, context)
    read = _Text(lines, list(names.values()))
    first = read.find(about) if about else None
    if about and not first:
        found = ", ".join(who.name for who in characters_in(read.lines[::-1])) or "none"
        # What the analysis takes for no person, such as "the dog", is one if the user says so.
        read = _Text(lines, [*names.values(), about])
        if not (first := read.given(about)) or not has_noun(read.tokens, about):
            raise InputError(
                f"{about!r} is not a person in the text or its context. The people found are: "
                f'{found}. You can always ask about the "speaker" or the "listener".'
            )
    if people is not None:
        return read.bind_chosen(text, names, first)
    order, is_alone = read.order(first), not (first or lines[:-1])
    if is_alone and _is_bare_noun(read.lines[-1]):
        order, read.lines = [], [replace(read.lines[-1], mentions=[])]
    variables = assign(read.lines, order, is_alone=is_alone)
    return view(text, read.lines, variables, order if is_alone else None)


def bind_together(first: Binding, text: str) -> Binding:
    """Bind a text that follows another, with its people called as they are in the first."""
    read = _Text([Line(first.text), in_context(as_event(text) or text, ())[-1]], ())
    before, order = read.lines[:-1], read.order(None)[: len(VARIABLES)]
    # Where two variables turn out to be one person, the earlier stands for them.
    cast = reversed(first.cast.items()) if before else ()
    known = {find_person(first.people.get(v, who.called), before): who for v, who in cast}
    bound = view(text, read.lines, assign(read.lines, order, is_alone=True), order)
    people = (known.get(who, who.person) for who in order)
    return replace(bound, cast=dict(zip(VARIABLES, people, strict=False)))


class _Text:
    """The analysis of a text and its context. The last of its `lines` is the text."""

    def __init__(self, lines: Sequence[Line], phrases: Sequence[str]) -> None:
        self._analysis = Analysis(lines, phrases)
        sentences, self.tokens = list(self._analysis), self._analysis.tokens
        self._earlier = [read for read in sentences if read.line < len(lines) - 1]
        self.lines = [*as_context(self._earlier), self._whole(sentences[len(self._earlier) :])]

    def find(self, about: str) -> Character | None:
        if who := find_person(about, self.lines):
            return who
        usual = assign(self.lines, self.order(None), is_alone=False)
        return next((who for who, v in usual.items() if v == variable_named(about)), None)

    def given(self, phrase: str) -> Character | None:
        return next((mention.who for mention in self._analysis.given[phrase]), None)

    def order(self, first: Character | None) -> list[Character]:
        """Return the text's people. If it has none, it concerns the speaker or the last to act."""
        text, actors = self.lines[-1], [w for read in self._earlier for _, w in read.clauses if w]
        focus = [text.speaker] if text.is_speech else actors[-1:]
        return people_in(text, first) or [one for who in focus for one in who.members or [who]]

    def bind_chosen(self, text: str, names: Mapping[str, str], first: Character | None) -> Binding:
        variables: dict[Character | None, str] = {}
        for variable, words in sorted(names.items()):
            is_there = any(occurrences(tokens, words) for tokens in self.tokens)
            who = self.given(words) if is_there else find_person(words, self.lines)
            if not (who or is_there):
                near = closest_match(words, (token.text for token in self.lines[-1].tokens.all))
                raise InputError(
                    f"{words!r} is not in the text, so it cannot be one of its people.{near}"
                )
            if who is None or who in variables:
                raise InputError(f"{words!r} was given for two people. Name each person once.")
            variables[who] = variable
        if first:
            variables = dict(zip(dict.fromkeys([first, *variables]), VARIABLES, strict=False))
        return view(text, self.lines, variables, [who for who in variables if who])

    def _whole(self, sentences: Sequence[Analysed]) -> Stretch:
        """Join the text's sentences. People in quotations count only where there are no others."""
        tokens, cast = self.tokens[-1], self._analysis.cast
        told = [read.whole for read in sentences if not read.sentence.quotation]
        if not any(stretch.mentions for stretch in told):
            told = [read.whole for read in sentences]
        for quoted in (read.whole for read in sentences if read.whole not in told):
            for mention in quoted.everyone:
                mention.is_quoted = True
                mention.who = mention.who if mention.is_third_person or not mention.case else None
        mentions = [m for read in sentences for m in read.whole.mentions if m.who]
        blank = Stretch(tokens, (range(0),), [], [], 0, cast.me, cast.you, is_speech=False)
        return replace(joined(told or [blank]), spans=(range(len(tokens)),), mentions=mentions)


def _is_bare_noun(text: Stretch) -> bool:
    """Tell whether a text is a thing to ask about, such as "a baker" or "teddy bear"."""
    if len(text.mentions) != 1 or (only := text.mentions[0]).first or only.owner or only.case:
        return False
    rest = [token for token in text.tokens.all[only.end :] if token.is_word]
    is_compound = all(token.noun and not token.is_finite_verb for token in rest)
    return not rest if only.kind == "role" else only.label.islower() and is_compound
