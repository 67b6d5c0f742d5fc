"""A person in a text, and each place where the text speaks of them."""

from dataclasses import dataclass, field
from typing import Literal

from ifthen.text.people.roles import is_role
from ifthen.text.words.lexicon import name_group
from ifthen.text.words.pronouns import HER, HIM, ME, THEM, THIRD_PERSON, US, Case, Pronouns

Kind = Literal["name", "role", "pronoun", "variable"]


@dataclass(frozen=True, slots=True)
class Person:
    """How a tail speaks of someone. `called` is their name or role in mid-sentence.

    `roles` has the words by which a tail may describe them.
    """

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

    @property
    def person(self) -> Person:
        if any(member.pronouns in (ME, US) for member in self.members):
            return Person(self.name, "pronoun", US)
        roles = frozenset(self.words if any(map(is_role, self.words)) else ())
        return Person(self.name, self.kind, self.pronouns or THEM, self.plural, roles)

    @property
    def expected(self) -> Pronouns | None:
        """The pronouns to expect. Those that go with a name guide reading, and reach no tail."""
        if self.pronouns or self.guessed or self.kind != "name":
            return self.pronouns or self.guessed
        return {"feminine": HER, "masculine": HIM}.get(self.name_group.removeprefix("often-"))

    @property
    def name_group(self) -> str:
        return name_group(self.name.split()[0].lower()) if self.kind == "name" else ""

    @property
    def possessive(self) -> str:
        if (person := self.person).kind == "pronoun":
            return person.pronouns.possessive
        return self.name + ("'" if self.plural and self.name.endswith("s") else "'s")


@dataclass(slots=True, eq=False)
class Mention:
    """Tokens `first` to `end`, which speak of a person.

    Attributes:
        label: The words to call them by, as typed.
        pronouns: Set where the words themselves say which apply ("she", "Mrs Diaz", "the kids").
        case: A pronoun's.
        owner: The "her" of "her boss".
        role: The "my friend" of "my friend Sam", or the "Dr" of "Dr Li".
        describes: The mention of whom a role says what they are: "Sam is a nurse".
        is_address: Whether they are spoken to: "Sam, wait!".
        is_quoted: Whether it is in a quotation within the text that is being bound.
        who: Whom the analysis takes it for. A pronoun for things or an animal has nobody.
        is_certain: Whether nobody else would fit.
    """

    first: int
    end: int
    label: str
    kind: Kind
    pronouns: Pronouns | None = None
    case: Case | None = None
    owner: "Mention | None" = None
    role: "Mention | None" = None
    describes: "Mention | None" = None
    is_address: bool = False
    is_quoted: bool = False
    who: Character | None = None
    is_certain: bool = True

    @property
    def is_third_person(self) -> bool:
        return self.kind == "pronoun" and self.pronouns in THIRD_PERSON

    @property
    def whose(self) -> Character | None:
        return self.owner.who if self.owner else None

    @property
    def with_owners(self) -> list["Mention"]:
        """Itself, "my boss" and "my", for "my boss's wife"."""
        return [self, *(self.owner.with_owners if self.owner else ())]
