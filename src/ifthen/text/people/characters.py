"""The people of a longer text, and which of them a later name, role or pronoun means."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ifthen.knowledge import VARIABLES
from ifthen.text.people.mentions import Kind, Mention
from ifthen.text.people.names import usual_pronouns
from ifthen.text.people.roles import is_plural_role, is_role
from ifthen.text.words.lexicon import is_a, word_list
from ifthen.text.words.pronouns import THEM, Pronouns
from ifthen.text.words.tokens import Sentence

_RECENT_PEOPLE = 8
_SAME_ROLE = {
    word: role
    for role, words in {
        "mother": "mom mum mommy mummy mama momma",
        "father": "dad daddy papa",
        "grandmother": "grandma granny gran nana",
        "grandfather": "grandpa grandad granddad",
        "doctor": "dr",
        "professor": "prof",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True, slots=True)
class Person:
    """How a tail speaks of someone. `called` is their name or role in mid-sentence."""

    called: str
    kind: Kind
    pronouns: Pronouns = THEM
    plural: bool = False


@dataclass(slots=True, eq=False)
class Character:
    """One person, or with `members` several who act together. `name` is unique in a cast.

    `pronouns` is set where the text leaves no doubt of them, and `guessed` where it does.
    """

    name: str
    kind: Kind
    pronouns: Pronouns | None = None
    guessed: Pronouns | None = None
    plural: bool = False
    members: tuple["Character", ...] = ()
    owner: "Character | None" = None
    words: set[str] = field(default_factory=set, repr=False)
    last_seen: int = 0

    @property
    def person(self) -> Person:
        return Person(self.name, self.kind, self.pronouns or THEM, self.plural)

    @property
    def expected(self) -> Pronouns | None:
        """The pronouns to expect. Those that go with a name guide reading, and reach no tail."""
        usual = usual_pronouns(self.name) if self.kind == "name" else None
        return self.pronouns or self.guessed or usual


class Cast:
    """Everyone met so far. `now` counts the sentences, and is for the reader to advance."""

    def __init__(self) -> None:
        self.now = 0
        self._by_name: dict[str, Character] = {}
        self._by_word: dict[str, list[Character]] = {}
        self._recent: list[Character] = []

    def see(self, character: Character) -> None:
        """Note that someone was just spoken of."""
        for seen in (*character.members, character):
            seen.last_seen = self.now
            self._recent = [seen, *(c for c in self._recent if c is not seen)][:_RECENT_PEOPLE]

    @property
    def recent(self) -> Sequence[Character]:
        """Those whom a pronoun could mean, latest first."""
        return self._recent

    def named(self, label: str, pronouns: Pronouns | None = None) -> Character:
        """Return the one who is "Ana", "Ana Diaz" and "Ms Diaz" alike."""
        spelt = label.lower().replace(".", " ").split()
        words = set(spelt) - word_list("people", "title") or set(spelt)
        for known in self._sharing(words):
            agrees = pronouns is None or known.expected in (None, pronouns)
            own = {word for word in known.words if not is_role(word)} or known.words
            if agrees and (words <= known.words or (known.kind == "name" and own <= words)):
                known.pronouns = known.pronouns or pronouns
                return self._index(known, words)
        kind: Kind = "variable" if label in VARIABLES else "name"
        return self._index(self._add(Character(" ".join(label.split()), kind, pronouns)), words)

    def described(self, sentence: Sentence, role: Mention, owner: Character | None) -> Character:
        """Return the one who is "a young waiter", and later "the waiter"."""
        first = role.owner.end if role.owner else role.first
        tokens = [sentence[index] for index in range(first, role.end)]
        words = {usual_role(token.word) for token in tokens if not is_a(token.word, "determiner")}
        is_new = tokens[0].word in ("a", "an", "another", "one", "some")
        for known in () if is_new else self._sharing({usual_role(tokens[-1].word)}):
            same_owner = None in (owner, known.owner) or owner is known.owner
            if same_owner and known is not owner and (words <= known.words or known.words <= words):
                return known
        plural = is_plural_role(tokens[-1].word)
        name = _role_name([token.text for token in tokens], owner)
        new = Character(name, "role", role.pronouns, plural=plural, owner=owner)
        return self._index(self._add(new), words)

    def also_called(self, character: Character, role: str, owner: Character | None) -> None:
        """Learn from "her brother Sam" who "her brother" is, and "the doctor" from "Dr Li"."""
        character.owner = character.owner or owner
        self._index(character, {role})

    def unnamed(self, pronouns: Pronouns) -> Character:
        """Return the one who is known only as "I" or "she"."""
        known = self._by_name.get(pronouns.subject)
        return known or self._add(Character(pronouns.subject, "pronoun", pronouns))

    def together(self, people: Sequence[Character]) -> Character:
        members = tuple(dict.fromkeys(m for person in people for m in person.members or [person]))
        if len(members) == 1:
            return members[0]
        name = " and ".join(m.name for m in sorted(members, key=lambda m: m.kind == "pronoun"))
        group = Character(name, "name", THEM, plural=True, members=members)
        return self._by_name.setdefault(name, group)

    def _sharing(self, words: set[str]) -> list[Character]:
        found = (c for word in sorted(words) for c in self._by_word.get(word, ()))
        return sorted(found, key=lambda character: -character.last_seen)

    def _index(self, character: Character, words: set[str]) -> Character:
        for word in words - character.words:
            self._by_word.setdefault(word, []).append(character)
        character.words |= words
        return character

    def _add(self, character: Character) -> Character:
        name, number = character.name, 1
        while character.name in self._by_name:
            number += 1
            character.name = f"{name} ({number})"
        character.last_seen = self.now
        self._by_name[character.name] = character
        return character


def usual_role(word: str) -> str:
    """Turn "mum" into "mother", and leave a word that has no more usual one."""
    return _SAME_ROLE.get(word, word)


def _role_name(words: list[str], owner: Character | None) -> str:
    """Name a role so that it can be told from the others anywhere in the text."""
    first = words[0].lower()
    if owner:
        is_pronoun = owner.kind == "pronoun" and owner.pronouns
        whose = owner.person.pronouns.possessive if is_pronoun else f"{owner.name}'s"
        return " ".join([whose, *words])
    if first in word_list("people", "kin") or (words[0][:2].isupper() and len(first) > 1):
        return " ".join(words)
    if first in ("a", "an", "the", "one", "some", "this", "that"):
        return " ".join(["the", *words[1:]])
    return " ".join(["the other" if first == "another" else first, *words[1:]])
