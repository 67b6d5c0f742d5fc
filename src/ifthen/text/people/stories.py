"""Read a paragraph or a dialogue as events, with each person the same throughout."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ifthen.knowledge import VARIABLES
from ifthen.text.discourse.clauses import Clause, split_clauses, whole_clause
from ifthen.text.discourse.passages import Line
from ifthen.text.people.antecedents import Position, resolve
from ifthen.text.people.binding import Binding
from ifthen.text.people.characters import Cast, Character, usual_role
from ifthen.text.people.coreference import names_things
from ifthen.text.people.mentions import Mention, find_mentions, pronoun_at
from ifthen.text.people.reading import Said
from ifthen.text.people.roles import is_role
from ifthen.text.people.scenes import Scene, cut_out
from ifthen.text.people.things import first_thing
from ifthen.text.words.lexicon import look_up, word_list
from ifthen.text.words.pronouns import ME, THEM, US, YOU
from ifthen.text.words.tokens import Sentence

_LISTENER_REACH = 6

Placed = list[tuple[Mention, Character]]


def read_scenes(
    lines: Sequence[Line], *, split: bool = True, people: object = None
) -> Iterator[Scene]:
    """Return an event for each clause, or without `split` exactly one for each line."""
    return _Reader(lines, split).read()


def bind_together(first: Binding, text: str) -> Binding:
    """Bind a text that follows another, with its people called as they are in the first."""
    before, after = read_scenes([Line(first.text), Line(text)], split=False)
    labels = {
        mention.label: who for who, mentions in before.mentions.items() for mention in mentions
    }
    # Where two variables turn out to be one person, the earlier stands for them.
    known = {
        labels.get(first.people.get(v, who.called)): who for v, who in reversed(first.cast.items())
    }
    bound = after.bind()
    cast = {v: known.get(who, who.person) for v, who in zip(VARIABLES, after.cast, strict=False)}
    return replace(bound, text=text, cast=cast)


class _Reader:
    """Goes through the lines once, keeping track of who is present and who speaks."""

    def __init__(self, lines: Sequence[Line], split: bool) -> None:
        self._lines, self._split = lines, split
        self._sentences = [Sentence(line.text) for line in lines]
        self._cast = Cast()
        self._position = Position()
        self._things: dict[str, str] = {}
        self._speakers: list[Character] = []
        self._speaker: Character | None = None
        self._listener: Character | None = None
        self._who: dict[Mention, Character] = {}
        self.said: list[Said] = []
        self.extra: list[Mention] = []
        self.with_owners = False

    def read(self) -> Iterator[Scene]:
        sentences = self._sentences
        found = [find_mentions(sentence) for sentence in sentences]
        labels = list(dict.fromkeys(line.speaker for line in self._lines if line.speaker))
        names = {m.label for mentions in found for m in mentions if m.kind == "name"}
        names |= {label for label in labels if not look_up(label.lower()).function}
        self._speakers = [self._cast.named(label) for label in labels[:2]]
        found = [_with_known_names(*pair, names) for pair in zip(sentences, found, strict=True)]
        if self.extra:
            taken = {index for m in self.extra for index in range(m.first, m.end)}
            rest = [m for m in found[-1] if taken.isdisjoint(range(m.first, m.end))]
            found[-1] = sorted([*rest, *self.extra], key=lambda mention: mention.first)
        turn, number = 0, 0
        for index, (line, sentence) in enumerate(zip(self._lines, sentences, strict=True)):
            self._cast.now += 1
            number += not line.is_tag
            if line.turn != turn:
                self._change_speaker(line)
            turn = line.turn
            if turn:
                self._find_listener(index, found)
            me, you = self._cast.unnamed(ME), self._cast.unnamed(YOU)
            if line.other_voice:
                self._speaker, self._listener = you, me
            elif not turn:
                self._speaker = self._listener = None
            self._who = {}
            scenes = self._scenes(number, sentence, found[index])
            known = [mention for mention in found[index] if mention in self._who]
            voices = self._speaker or me, self._listener or you
            self.said.append(Said(sentence, known, self._who, *voices, bool(turn)))
            if not line.is_tag:
                yield from scenes

    def _change_speaker(self, line: Line) -> None:
        if not line.turn:
            self._speaker = self._listener = None
            return
        present = [*self._speakers, *(c for c in self._cast.recent if not c.members)]
        if line.speaker:
            speaker = self._cast.named(line.speaker)
        elif line.attributed and self._position.narrated:
            speaker = self._position.narrated
        else:  # People take turns.
            speaker = next((c for c in present if c is not present[0]), None) or self._cast.named(
                f"speaker {len(self._speakers) + 1}"
            )
        self._speaker = speaker
        self._listener = next((c for c in present if c is not speaker), None)
        self._speakers = list(dict.fromkeys([speaker, *self._speakers]))[:2]
        self._cast.see(speaker)

    def _find_listener(self, index: int, found: Sequence[list[Mention]]) -> None:
        """Take whoever is addressed, or for want of anyone the next whom the narration names."""
        sentence = self._sentences[index]
        addressed = [mention for mention in found[index] if _is_address(sentence, mention)]
        people: Iterator[Character | None]
        if addressed or self._listener:
            people = (self._identify(sentence, mention, ()) for mention in addressed)
        else:
            people = self._named_ahead(index, found)
        self._listener = next((who for who in people if who is not self._speaker), self._listener)

    def _named_ahead(self, index: int, found: Sequence[list[Mention]]) -> Iterator[Character]:
        for at in range(index, min(index + _LISTENER_REACH, len(found))):
            sentence = self._sentences[at]
            for mention in () if self._lines[at].turn else found[at]:
                if mention.kind == "name":
                    yield self._cast.named(mention.label, mention.pronouns)
                elif sentence[mention.first].word == "the" and not mention.owner:
                    yield self._cast.described(sentence, mention, None)

    def _scenes(self, number: int, sentence: Sentence, mentions: list[Mention]) -> list[Scene]:
        whole = [whole_clause(sentence, mentions)]
        position, scenes = self._position, []
        position.talking = tuple(who for who in (self._speaker, self._listener) if who)
        subject: Placed = []
        for clause in split_clauses(sentence, mentions) if self._split else whole:
            if clause.subject.start >= clause.words.start or not clause.subject:
                subject = []
            position.begin(sentence, clause, subject[0][1] if subject else None)
            others = self._place(sentence, clause, mentions, subject)
            alone, people = cut_out(sentence, clause, [*subject, *others])
            position.end(people, any(names_things(alone, i) for i in range(len(alone))))
            if self._speaker is None:
                position.narrated = position.subject or position.narrated
            scene = Scene(
                line=number,
                sentence=alone,
                mentions=people,
                subject=position.subject,
                focus=self._speaker or position.narrated,
                speaker=self._speaker,
                listener=self._listener,
                things=self._things,
            )
            if not any(token.word in self._things for token in alone.tokens[1:]):
                self._things = self._things | first_thing(alone, chain(*people.values()))
            scenes.append(scene)
        return scenes

    def _place(
        self, sentence: Sentence, clause: Clause, mentions: Sequence[Mention], subject: Placed
    ) -> Placed:
        """Identify a clause's people. Its own subject goes into `subject`, and the rest return."""
        others: Placed = []
        inside = [mention for mention in mentions if mention.first in clause.words]
        acting = _acting(sentence, clause, inside)
        # The subject comes first, since it is the "her" of "After losing her keys, Ana cried".
        for mention in sorted(inside, key=lambda mention: mention not in acting):
            later = [m for m in mentions if m.first > mention.first and m.kind == "name"][:1]
            if who := self._identify(sentence, mention, later):
                self._cast.see(who)
                (subject if mention in acting else others).append((mention, who))
            if len(subject) > 1:
                (left, one), (right, other) = subject
                label = sentence.text[sentence[left.first].start : sentence[right.end - 1].end]
                both = Mention(left.first, right.end, label, "name", THEM, "subject")
                subject[:] = [(both, self._cast.together([one, other]))]
                self._cast.see(subject[0][1])
            self._position.subject = subject[0][1] if subject else None
        return others

    def _identify(
        self, sentence: Sentence, mention: Mention, later: Sequence[Mention]
    ) -> Character | None:
        if who := self._find(sentence, mention, later):
            self._who[mention] = who
            if self.with_owners and who not in self._cast.recent:
                self._cast.see(who)
        return who

    def _find(
        self, sentence: Sentence, mention: Mention, later: Sequence[Mention]
    ) -> Character | None:
        cast = self._cast
        if mention.kind == "role":
            owner = self._identify(sentence, mention.owner, later) if mention.owner else None
            return cast.described(sentence, mention, owner)
        if mention.kind != "pronoun":
            who = cast.named(mention.label, mention.pronouns)
            first = pronoun_at(sentence, mention.first)
            first = first or mention.owner
            owner = self._identify(sentence, first, ()) if first else None
            for token in sentence.tokens[mention.first : mention.end - 1]:
                is_title = token.word in word_list("people", "title")
                if (token.text.islower() or is_title) and is_role(role := usual_role(token.word)):
                    cast.also_called(who, role, owner)
            return who
        if mention.pronouns in (ME, YOU):
            present = self._speaker if mention.pronouns == ME else self._listener
            return present or cast.unnamed(mention.pronouns)
        if mention.pronouns == US:
            return self._we()
        if self._position.looks_ahead and not cast.recent:
            for name in later:  # "After she left, Ana slept."
                cast.see(cast.named(name.label, name.pronouns))
        return resolve(mention, self._position, cast)

    def _we(self) -> Character:
        """Take "we" for those who are talking, or for the narrator and their latest company."""
        cast = self._cast
        narrator = [who for who in cast.recent if who.pronouns == ME]
        company = [who for who in cast.recent if who.pronouns != ME and not who.members]
        people = self._position.talking or (narrator and company and [*narrator, company[0]])
        return cast.together(people) if people else cast.unnamed(US)


def _acting(sentence: Sentence, clause: Clause, mentions: Sequence[Mention]) -> list[Mention]:
    """Return the one or two people who are a clause's subject, and not just the owner of it."""
    inside = [mention for mention in mentions if mention.first in clause.subject]
    if not inside or inside[0].first != clause.subject.start:
        return []
    first, last = inside[0], sentence[inside[0].end - 1]
    if first.case == "possessive" or (last.is_possessive and first.end < clause.subject.stop):
        return []
    return inside[: 1 + (sentence[first.end].word == "and")]


def _is_address(sentence: Sentence, mention: Mention) -> bool:
    """Tell "Ben, wait!" and "Thanks, Mum." from the "Ben" of "Ben, Ana and I left"."""
    before, after = sentence[mention.first - 1], sentence[mention.end]
    if mention.kind == "pronoun" or (mention.kind == "role" and mention.end > mention.first + 1):
        return False
    if before.text == ",":
        return after.text in ("", ".", ",", "!", "?") and mention.end + 1 >= len(sentence)
    is_listed = sentence[mention.end + 2].word in ("and", ",")
    return mention.first == 0 and after.text == "," and not is_listed


def _with_known_names(sentence: Sentence, found: list[Mention], names: set[str]) -> list[Mention]:
    """Add names that this sentence alone does not give away, such as "Hope" at its start."""
    taken = {index for mention in found for index in range(mention.first, mention.end)}
    missed = [
        Mention(index, index + 1, token.text, "name")
        for index, token in enumerate(sentence.tokens)
        if index not in taken and (token.text in names or token.text in VARIABLES)
        if sentence[index - 1].word not in ("a", "an", "the", "in")
        if not (look_up(token.word).known and sentence[index + 1].word in ("i", "you", "we"))
    ]
    return sorted([*found, *missed], key=lambda mention: mention.first)
