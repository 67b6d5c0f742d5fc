"""Read a story or a dialogue as events, with each person the same throughout."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ifthen.errors import InputError
from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.clauses import Clause
from ifthen.text.discourse.passages import Line
from ifthen.text.people.analysis import Analysis
from ifthen.text.people.characters import Character
from ifthen.text.people.overrides import occurrences
from ifthen.text.people.stretches import Stretch
from ifthen.text.people.things import first_thing, with_things
from ifthen.text.people.views import Binding, as_context, assign, people_in, view

_CONTEXT_SENTENCES = 2

Corrections = Sequence[str] | Mapping[str, str | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    """A clause that can stand alone.

    Attributes:
        line: The number of its sentence, from 1.
        joiner: The word that ties it to the rest of its sentence, such as "because".
        before: The sentences and clauses that lead up to it.
        subject: Who acts, perhaps a group: None where a thing does, as in "Her car broke down".
        focus: Whom it concerns if it names nobody: the speaker, or the last one to act.
        things: What "it" and "them" would mean here.
    """

    line: int
    joiner: str
    words: Stretch
    before: Sequence[Stretch]
    subject: Character | None
    focus: Character | None
    things: Mapping[str, str]

    @property
    def text(self) -> str:
        return self.words.text

    @property
    def mentions(self) -> list[Character]:
        """Everyone in it, the subject first."""
        return people_in(self.words)

    @property
    def cast(self) -> tuple[Character, ...]:
        """Who is PersonX, PersonY and PersonZ."""
        focus = (self.focus.members or (self.focus,)) if self.focus else ()
        return tuple(self.mentions or focus)[: len(VARIABLES)]

    @property
    def speaker(self) -> Character | None:
        return self.words.speaker if self.words.is_speech else None

    @property
    def listener(self) -> Character | None:
        listener = self.words.listener
        return listener if self.words.is_speech and listener.kind != "pronoun" else None

    @property
    def is_talk(self) -> bool:
        """Whether it is speech that counts for being said: a question, or "You look great"."""
        is_addressed = all(who is self.words.listener for who in self.mentions)
        return self.words.is_speech and (self.text.endswith("?") or is_addressed)

    def acts(self, who: Character) -> bool:
        """Tell whether someone is the subject, alone or with others."""
        return self.subject is not None and who in (self.subject, *self.subject.members)

    def about(self, who: Character) -> Binding:
        """Write the event with one character as PersonX, mentioned in it or not."""
        return self.bind(people_in(self.words, who))

    def as_speech(self) -> Binding:
        """Write the event of saying it, with the speaker as PersonX and the listener as PersonY."""
        talking = [who for who in (self.speaker, self.listener) if who]
        said = self.bind(list(dict.fromkeys([*talking, *self.mentions])))
        frame = "PersonX asks" if self.text.endswith("?") else "PersonX says"
        return replace(said, prompt=f"{frame} {said.prompt.rstrip('!?')}")

    def bind(self, cast: Sequence[Character] | None = None) -> Binding:
        """Write the event, with the variables in the order of `cast` if one is given."""
        order = self.cast if cast is None else cast[: len(VARIABLES)]
        variables = assign(self.before, self.words, order, is_alone=True)
        bound = view(self.text, self.before, self.words, variables, listed=order)
        return replace(
            bound,
            prompt=with_things(bound.prompt, self.things),
            people={variables[who]: who.name for who in order},
            cast={variable: who.person for who, variable in variables.items() if who},
        )


def read_scenes(lines: Sequence[Line], *, people: Corrections | None = None) -> Iterator[Scene]:
    """Yield an event for each clause.

    `people` corrects the characters. A list adds some, by their words in the story. A mapping
    gives a character's right name, which may be another character's, or None for no person.

    Raises:
        InputError: `people` names someone who is not in the story.
    """
    earlier: deque[Stretch] = deque(maxlen=_CONTEXT_SENTENCES)
    things: dict[str, str] = {}
    focus, number = None, 0
    for read in _corrected(lines, people or ()):
        whole = read.whole
        number += not read.sentence.is_tag
        before = list(earlier)
        for clause, subject in read.clauses:
            focus = focus if whole.is_speech else subject or focus
            if read.sentence.is_tag:
                continue
            words = whole if len(read.clauses) == 1 else _cut_out(whole, clause)
            concerned = whole.speaker if whole.is_speech else focus
            yield Scene(
                line=number,
                joiner=clause.joiner,
                words=words,
                before=before,
                subject=subject,
                focus=concerned,
                things=things,
            )
            before = [*before[-_CONTEXT_SENTENCES:], words]
            if not any(whole.tokens[index].word in things for index in clause.words[1:]):
                things = things | first_thing(whole.tokens, clause.words, words.mentions)
        earlier += as_context([read])


def _corrected(lines: Sequence[Line], people: Corrections) -> Analysis:
    if not people:
        return Analysis(lines)
    right = people if isinstance(people, Mapping) else {}
    names = [people] if isinstance(people, str) else list(people)
    analysis = Analysis(lines)
    stretches = [read.whole for read in analysis]
    found = [mention.who for stretch in stretches for mention in stretch.everyone]
    found += [stretch.speaker for stretch in stretches if stretch.is_speech]
    known = {who.name.lower(): who.name for who in found if who and not who.members}
    added = [name for name in names if name.lower() not in known]
    for name in added:
        if not any(occurrences(tokens, name) for tokens in analysis.tokens):
            listed = ", ".join(known.values()) or "none"
            raise InputError(f"{name!r} is not in the story. Its characters are: {listed}.")
    renamed = {old.lower(): new and known.get(new.lower(), new) for old, new in right.items()}
    return Analysis(lines, added, renamed)


def _cut_out(whole: Stretch, clause: Clause) -> Stretch:
    is_shared = clause.subject and clause.subject.start < clause.words.start
    spans = (clause.subject, clause.words) if is_shared else (clause.words,)
    return replace(
        whole,
        spans=spans,
        mentions=[m for m in whole.mentions if any(m.first in span for span in spans)],
        groups=[m for m in whole.groups if any(m.first in span for span in spans)],
        main=clause.subject.start if clause.subject else clause.words.start,
    )
