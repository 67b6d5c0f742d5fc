"""Turn a text into an event: `Alex thanked Taylor.` into `PersonX thanked PersonY`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ifthen.errors import InputError, closest_match
from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.passages import Line, in_context
from ifthen.text.people.analysis import Analysis
from ifthen.text.people.characters import Character
from ifthen.text.people.lookup import find_person, not_found
from ifthen.text.people.overrides import People, by_variable, occurrences
from ifthen.text.people.stretches import Analysed, Stretch, joined
from ifthen.text.people.variables import as_event, bind_event, variable_named
from ifthen.text.people.views import Binding, as_context, assign, people_in, view


def bind(
    text: str,
    people: People | None = None,
    *,
    about: str | None = None,
    context: str | Sequence[str] = (),
) -> Binding:
    """Bind up to three people in a text to PersonX, PersonY and PersonZ.

    Args:
        text: A sentence, a few sentences, or a turn of dialogue.
        people: Overrides the guess, with names in that order or by variable.
        about: Who is to be PersonX: a name, role or pronoun, "speaker" or "listener".
        context: Earlier sentences or turns, oldest first.

    Raises:
        InputError: `people` or `about` names someone who is not there.
    """
    context = [context] if isinstance(context, str) else list(context or ())
    about = (about or "").strip()
    event = as_event(text)
    if event and people is None:
        bound = bind_event(text, event, variable_named(about) or "PersonX", context)
        if not about or variable_named(about) in bound.everyone:
            return bound
    names = {} if people is None else by_variable(people, event or text)
    lines = in_context(event or text, context)
    reading = _Text(lines, list(names.values()))
    first = reading.find(about) if about else None
    if about and not first:
        # What the analysis takes for no person, such as "the dog", is one if the user says so.
        found, reading = reading.everyone, _Text(lines, [*names.values(), about])
        if not (first := reading.given(about)):
            raise not_found(about, found)
    if people is None:
        return reading.bind(text, first)
    return reading.bind_chosen(text, names, first)


def bind_together(first: Binding, text: str) -> Binding:
    """Bind a text that follows another, with its people called as they are in the first."""
    reading = _Text([Line(first.text), in_context(as_event(text) or text, ())[-1]], ())
    earlier = reading.before
    # Where two variables turn out to be one person, the earlier stands for them.
    known = {
        find_person(first.people.get(variable, person.called), earlier): person
        for variable, person in reversed(first.cast.items())
        if earlier
    }
    order = reading.order(None)[: len(VARIABLES)]
    variables = assign(reading.before, reading.words, order, is_alone=True)
    bound = view(text, reading.before, reading.words, variables, listed=order)
    cast = {variables[who]: known.get(who, who.person) for who in order}
    return replace(bound, cast=cast)


class _Text:
    """The analysis of a text, which is the last line, and of its context."""

    def __init__(self, lines: Sequence[Line], phrases: Sequence[str]) -> None:
        self._analysis = Analysis(lines, phrases)
        sentences = list(self._analysis)
        self._earlier = [read for read in sentences if read.line < len(lines) - 1]
        self.before = as_context(self._earlier)
        self.words = self._whole(sentences[len(self._earlier) :])

    @property
    def everyone(self) -> tuple[str, ...]:
        stretches = [self.words, *self.before[::-1]]
        found = (mention.who for stretch in stretches for mention in stretch.everyone)
        talking = (stretch.speaker for stretch in stretches if stretch.is_speech)
        return tuple(
            dict.fromkeys(who.name for who in (*found, *talking) if who and not who.members)
        )

    def find(self, about: str) -> Character | None:
        who = find_person(about, [*self.before, self.words])
        usual = assign(self.before, self.words, self.order(None)) if not who else {}
        return who or next((who for who, v in usual.items() if v == variable_named(about)), None)

    def given(self, phrase: str) -> Character | None:
        return next((mention.who for mention in self._analysis.given[phrase]), None)

    def order(self, first: Character | None) -> list[Character]:
        """Return the text's people. If it has none, it concerns the speaker or the last to act."""
        actors = [who for read in self._earlier for _, who in read.clauses if who]
        focus = [self.words.speaker] if self.words.is_speech else actors[-1:]
        return people_in(self.words, first) or [m for who in focus for m in who.members or [who]]

    def bind(self, text: str, first: Character | None) -> Binding:
        order, is_alone = self.order(first), not (first or self.before)
        if is_alone and self._is_bare_noun():
            order, self.words = [], replace(self.words, mentions=[])
        variables = assign(self.before, self.words, order, is_alone=is_alone)
        bound = view(text, self.before, self.words, variables, listed=order if is_alone else None)
        return replace(bound, everyone=self.everyone)

    def bind_chosen(self, text: str, names: Mapping[str, str], first: Character | None) -> Binding:
        variables: dict[Character | None, str] = {}
        for variable, words in sorted(names.items()):
            who = self._chosen(words)
            if who is None or who in variables:
                raise InputError(f"{words!r} was given for two people. Name each person once.")
            variables[who] = variable
        if first:
            rest = [who for who in variables if who is not first]
            variables = dict(zip([first, *rest], VARIABLES, strict=False))
        listed = [who for who in variables if who]
        bound = view(text, self.before, self.words, variables, listed=listed)
        return replace(bound, everyone=self.everyone)

    def _is_bare_noun(self) -> bool:
        """Tell whether the text is a thing to ask about, such as "a baker", and no event."""
        words = [token for token in self.words.tokens.all if token.is_word]
        if len(self.words.mentions) != 1 or (only := self.words.mentions[0]).first or only.owner:
            return False
        if only.kind == "role":
            return only.end == len(words)
        rest = words[only.end :]  # teddy bear
        is_compound = all(token.entry.noun and not token.is_finite_verb for token in rest)
        return only.kind == "name" and only.label.islower() and is_compound and not words[0].clitic

    def _chosen(self, words: str) -> Character | None:
        if any(occurrences(tokens, words) for tokens in self._analysis.tokens):
            return self.given(words)
        if who := find_person(words, [*self.before, self.words]):
            return who
        near = closest_match(words, (token.text for token in self.words.tokens.all))
        raise InputError(f"{words!r} is not in the text, so it cannot be one of its people.{near}")

    def _whole(self, sentences: Sequence[Analysed]) -> Stretch:
        """Join the text's sentences. People in quotations count only where there are no others."""
        tokens, cast = self._analysis.tokens[-1], self._analysis.cast
        told = [read.whole for read in sentences if not read.sentence.quotation]
        mentions = [mention for read in sentences for mention in read.whole.mentions]
        if any(stretch.mentions for stretch in told):
            for read in sentences:
                for mention in read.whole.everyone if read.sentence.quotation else ():
                    mention.is_quoted = True
                    mention.who = (
                        None
                        if mention.kind == "pronoun" and not mention.is_third_person
                        else mention.who
                    )
            mentions = [mention for mention in mentions if mention.who]
        else:
            told = [read.whole for read in sentences]
        blank = Stretch(tokens, (range(0),), [], [], 0, cast.me, cast.you, is_speech=False)
        return replace(joined(told or [blank]), spans=(range(len(tokens)),), mentions=mentions)
