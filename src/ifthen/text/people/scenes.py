"""One event of a longer text, with its people known by who they are in the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.clauses import Clause
from ifthen.text.people.binding import Binding
from ifthen.text.people.characters import Character
from ifthen.text.people.coreference import Chain, names_things
from ifthen.text.people.events import write_event, write_prompt
from ifthen.text.people.mentions import Mention
from ifthen.text.people.things import with_things
from ifthen.text.words.pronouns import THIRD_PERSON
from ifthen.text.words.tokens import Sentence


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    """A clause that can stand alone.

    Attributes:
        line: The number of its sentence, from 1.
        mentions: Its people, the subject first.
        subject: Who acts: None where a thing does, as in "Her car broke down".
        focus: Whom it concerns if it names nobody: the speaker, or the last one to act.
        things: What "it" and "them" would mean here.
    """

    line: int
    sentence: Sentence
    mentions: Mapping[Character, Sequence[Mention]]
    subject: Character | None
    focus: Character | None
    speaker: Character | None
    listener: Character | None
    things: Mapping[str, str]

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def cast(self) -> tuple[Character, ...]:
        """Who is PersonX, PersonY and PersonZ."""
        return tuple(self.mentions)[: len(VARIABLES)] or ((self.focus,) if self.focus else ())

    @property
    def is_talk(self) -> bool:
        """Whether it is speech that counts for being said: a question, or "You look great"."""
        is_addressed = all(who is self.listener for who in self.mentions)
        return bool(self.speaker) and (self.text.endswith("?") or is_addressed)

    def about(self, who: Character) -> Binding:
        """Write the event with one character as PersonX, mentioned in it or not."""
        return self.bind(list(dict.fromkeys([who, *self.mentions])))

    def as_speech(self) -> Binding:
        """Write the event of saying it, with the speaker as PersonX and the listener as PersonY."""
        talking = [who for who in (self.speaker, self.listener) if who]
        said = self.bind(list(dict.fromkeys([*talking, *self.mentions])))
        frame = "PersonX asks" if self.text.endswith("?") else "PersonX says"
        return replace(said, prompt=f"{frame} {said.prompt.rstrip('!?')}")

    def bind(self, cast: Sequence[Character] | None = None) -> Binding:
        """Write the event, with the variables in the order of `cast` if one is given."""
        bound = dict(zip(VARIABLES, self.cast if cast is None else cast, strict=False))
        chains = {v: self._chain(who) for v, who in bound.items() if who in self.mentions}
        sentence = self.sentence
        return Binding(
            self.text,
            write_event(sentence, chains),
            with_things(write_prompt(sentence, chains), self.things),
            {variable: who.name for variable, who in bound.items()},
            {variable: who.person for variable, who in bound.items()},
            any(names_things(sentence, index) for index in range(len(sentence))),
        )

    def _chain(self, who: Character) -> Chain:
        """In speech, the "my" of "my boss" belongs to the "I" who is otherwise "he" or "she"."""
        mentions = list(self.mentions[who])
        stated = (m.pronouns for m in mentions if m.kind == "pronoun")
        own = next((pronouns for pronouns in stated if pronouns not in THIRD_PERSON), None)
        return Chain(mentions, own or who.pronouns or who.guessed)


def cut_out(
    sentence: Sentence, clause: Clause, people: Sequence[tuple[Mention, Character]]
) -> tuple[Sentence, dict[Character, list[Mention]]]:
    """Return a clause as a sentence of its own, with its mentions counted in that sentence."""
    words = clause.words
    start = sentence[words.start].start if words.start else 0
    spans = [
        (start, sentence[words.stop - 1].stop if words.stop < len(sentence) else len(sentence.text))
    ]
    if clause.subject and clause.subject.start < clause.words.start:
        spans.insert(0, (sentence[clause.subject.start].start, sentence[clause.subject[-1]].end))
    text = ""
    moved: dict[int, int] = {}
    for start, stop in spans:
        moved |= {position: len(text) + position - start for position in range(start, stop)}
        text += sentence.text[start:stop] + " "
    alone = Sentence(text.rstrip(" ,;:"))
    index_at = {token.start: index for index, token in enumerate(alone.tokens)}

    def placed(mention: Mention) -> Mention | None:
        first = index_at.get(moved.get(sentence[mention.first].start, -1))
        if first is None:
            return None
        owner = mention.owner and placed(mention.owner)
        return replace(mention, first=first, end=first + mention.end - mention.first, owner=owner)

    mentions: dict[Character, list[Mention]] = {}
    for mention, who in people:
        if found := placed(mention):
            mentions.setdefault(who, []).append(found)
    return alone, mentions
