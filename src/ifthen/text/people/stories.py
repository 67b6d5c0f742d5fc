"""Read a story or a dialogue as events, with each person the same throughout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ifthen.errors import InputError
from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.clauses import Clause
from ifthen.text.discourse.passages import Line
from ifthen.text.people.analysis import Analysis
from ifthen.text.people.characters import Character
from ifthen.text.people.known import occurrences
from ifthen.text.people.stretches import Stretch, characters_in, within
from ifthen.text.people.views import Binding, assign, people_in, view

_CONTEXT = 2  # sentences, and clauses of the same sentence

Corrections = Sequence[str] | Mapping[str, str | None]
_Who = Character | None


class Scene:
    """A clause that can stand alone, which is the last of the stretches `told` up to it.

    `line` numbers its sentence from 1, and `joiner` ties it to the rest of that: "because". The
    `subject` may be a group, or None where a thing acts. `cast` is who has a variable: the first
    of its `mentions`, or else the `focus`. Speech `is_talk` if it counts for being said: a
    question, or "You look great".
    """

    def __init__(self, line: int, joiner: str, told: list[Stretch], subject: _Who, focus: _Who):
        self.line, self.joiner, self.subject, self._stretches = line, joiner, subject, told
        words = told[-1]
        self.text, self.mentions = words.text, people_in(words)
        concerned = (focus.members or (focus,)) if focus else ()
        self.cast = tuple(self.mentions or concerned)[: len(VARIABLES)]
        self.speaker = words.speaker if words.is_speech else None
        is_known = words.is_speech and words.listener.kind != "pronoun"
        self.listener = words.listener if is_known else None
        is_addressed = all(who is words.listener for who in self.mentions)
        self.is_talk = words.is_speech and (self.text.endswith("?") or is_addressed)

    @property
    def characters(self) -> list[Character]:
        """Those in it whom the story follows. Ask once the whole story has been read."""
        people = filter(None, (*self.cast, *self.mentions, self.speaker, self.listener))
        apart = dict.fromkeys(one for who in people for one in who.members or [who])
        return [who for who in apart if not who.passing]

    def acts(self, who: Character) -> bool:
        """Tell whether someone is the subject, alone or with others."""
        return self.subject is not None and who in (self.subject, *self.subject.members)

    def about(self, who: Character) -> Binding:
        """Write the event with one character as PersonX, mentioned in it or not."""
        return self.bind(people_in(self._stretches[-1], who))

    def as_speech(self) -> Binding:
        """Write the event of saying it, with the speaker as PersonX and the listener as PersonY."""
        talking = [who for who in (self.speaker, self.listener) if who]
        said = self.bind(list(dict.fromkeys([*talking, *self.mentions])))
        frame = "PersonX asks" if self.text.endswith("?") else "PersonX says"
        return replace(said, prompt=f"{frame} {said.prompt.rstrip('!?')}")

    def bind(self, cast: Sequence[Character] | None = None) -> Binding:
        """Write the event, with the variables in the order of `cast` if one is given."""
        order = self.cast if cast is None else cast[: len(VARIABLES)]
        variables = assign(self._stretches, order, is_alone=True)
        people = {variables[who]: who.name for who in order}
        persons = {variable: who.person for who, variable in variables.items() if who}
        bound = view(self.text, self._stretches, variables, order)
        return replace(bound, people=people, cast=persons)


def read_scenes(lines: Sequence[Line], *, people: Corrections | None = None) -> Iterator[Scene]:
    """Yield an event for each clause.

    `people` corrects the characters. A list adds some, by their words in the story. A mapping
    gives a character's right name, which may be another character's, or None for no person.

    Raises:
        InputError: `people` names someone who is not in the story.
    """
    earlier: list[Stretch] = []
    actor, number = None, 0
    for _, sentence, whole, clauses in _corrected(lines, people) if people else Analysis(lines):
        number += not sentence.is_tag
        parts = [_cut_out(whole, clause) for clause, _ in clauses] if clauses[1:] else [whole]
        for index, (clause, subject) in enumerate(clauses):
            actor = actor if whole.is_speech else subject or actor
            if not sentence.is_tag:
                told = [*earlier, *parts[max(0, index - _CONTEXT) : index + 1]]
                focus = whole.speaker if whole.is_speech else actor
                yield Scene(number, clause.joiner, told, subject, focus)
        earlier = earlier if sentence.is_tag else [*earlier, whole][-_CONTEXT:]


def _corrected(lines: Sequence[Line], people: Corrections) -> Analysis:
    analysis = Analysis(lines)
    found = characters_in([read.whole for read in analysis])
    known = {who.name.lower(): who.name for who in found if not who.passing}
    added = [n for n in ([people] if isinstance(people, str) else people) if n.lower() not in known]
    for name in added:
        if not any(occurrences(tokens, name) for tokens in analysis.tokens):
            listed = ", ".join(known.values()) or "none"
            raise InputError(f"{name!r} is not in the story. Its characters are: {listed}.")
    right = people.items() if isinstance(people, Mapping) else ()
    renamed = {old.lower(): new and known.get(new.lower(), new) for old, new in right}
    return Analysis(lines, added, renamed)


def _cut_out(whole: Stretch, clause: Clause) -> Stretch:
    spans = (clause.subject, clause.words) if clause.shares_subject else (clause.words,)
    mentions, groups = within(whole.mentions, *spans), within(whole.groups, *spans)
    main = (clause.subject or clause.words).start
    return replace(whole, spans=spans, mentions=mentions, groups=groups, main=main)
