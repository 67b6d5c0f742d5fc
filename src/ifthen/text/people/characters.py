"""A person in a text, and each place where the text speaks of them."""

from dataclasses import dataclass, field
from typing import Literal

from ifthen.text.words import HER, HIM, ME, THEM, US, Case, Pronouns
from ifthen.text.words.lexicon import name_group

Kind = Literal["name", "role", "pronoun", "variable"]


@dataclass(frozen=True, slots=True)
class Person:
    """How a tail speaks of someone: `called` in mid-sentence, or by the words of their `roles`."""

    called: str
    kind: Kind
    pronouns: Pronouns = THEM
    plural: bool = False
    roles: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


@dataclass(slots=True, eq=False)
class Character:
    """One person, or with `members` several who act together. `name` is unique in a cast.

    `pronouns` is set where the text leaves no doubt of them, and `guessed` where it does. `words`
    are those of every name and role that they have had.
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
    passing: bool = False  # so far only a kind of person, or one who is wished for

    @property
    def person(self) -> Person:
        if any(member.pronouns in (ME, US) for member in self.members):
            return Person(self.name, "pronoun", US)
        pronouns, words = self.pronouns or THEM, frozenset(self.words)
        return Person(self.name, self.kind, pronouns, self.plural, words)

    @property
    def name_group(self) -> str:
        return name_group(self.name.lower().partition(" ")[0]) if self.kind == "name" else ""

    @property
    def expected(self) -> Pronouns | None:
        """The pronouns to expect. Those that go with a name guide reading, and reach no tail."""
        usual = {"feminine": HER, "masculine": HIM}.get(self.name_group.removeprefix("often-"))
        return self.pronouns or self.guessed or usual

    def may_be(self, pronouns: Pronouns | None) -> bool:
        return pronouns is None or self.expected in (None, pronouns)


@dataclass(slots=True, eq=False)
class Mention:
    """Tokens `first` to `end`, which speak of a person. `label` is their words as typed."""

    first: int
    end: int
    label: str
    kind: Kind
    pronouns: Pronouns | None = None  # where the words state them: "she", "Mrs Diaz", "the kids"
    case: Case | None = None  # a pronoun's
    owner: "Mention | None" = None  # the "her" of "her boss"
    role: "Mention | None" = None  # the "my friend" of "my friend Sam", or the "Dr" of "Dr Li"
    describes: "Mention | None" = None  # Sam, for the "a nurse" of "Sam is a nurse"
    introduces: bool = False  # the "Sam" of "I'm Sam", which is a name and no second mention
    is_address: bool = False  # "Sam, wait!"
    ends_list: bool = False  # the "I" of "my wife and I", whose verb is plural
    is_quoted: bool = False  # in a quotation within the text that is being bound
    who: Character | None = None  # nobody, for a pronoun that means things or an animal
    is_certain: bool = True  # nobody else would fit

    @property
    def is_third_person(self) -> bool:
        return self.kind == "pronoun" and self.pronouns in (HIM, HER, THEM)

    @property
    def with_owners(self) -> list["Mention"]:
        """Itself, "my boss" and "my", for "my boss's wife"."""
        return [self, *(self.owner.with_owners if self.owner else ())]
