"""Turn a text into an event: `Alex thanked Taylor.` into `PersonX thanked PersonY`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ifthen.knowledge import VARIABLES
from ifthen.text.people.characters import Person
from ifthen.text.people.coreference import Chain, find_chains, names_things
from ifthen.text.people.events import write_event, write_prompt
from ifthen.text.people.mentions import find_mentions
from ifthen.text.people.overrides import chosen_chains
from ifthen.text.words.lexicon import word_list
from ifthen.text.words.pronouns import THEM
from ifthen.text.words.tokens import Sentence, straighten

_VARIABLE = re.compile(r"\bperson ?([xyz])\b(?!-|['’]all)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Binding:
    """A text with its people bound to variables.

    `people` gives each variable's words as the text spells them, and `cast` their grammar.
    `prompt` is the event as the model reads it: in standard spelling, without chat noise, and with
    roles other than PersonX left as words, since "the waiter" says more than "PersonY".
    `reading` is what a model that follows context reads: a line for each sentence or turn of the
    context, then the text. `speaker` and `listener` are their variables, where they have one.
    `plural_things` tells whether "them" in a tail could be something in the text.
    """

    text: str
    event: str
    prompt: str
    people: dict[str, str]
    cast: dict[str, Person] = field(repr=False)
    plural_things: bool = field(default=False, repr=False)
    reading: str = ""
    speaker: str | None = None
    listener: str | None = None

    def __post_init__(self) -> None:
        if not self.reading:
            object.__setattr__(self, "reading", " ".join(self.prompt.split()))


def bind(
    text: str,
    people: Mapping[str, str] | Sequence[str] | None = None,
    *,
    about: str | None = None,
    context: str | Sequence[str] = (),
) -> Binding:
    """Bind up to three people in a text to PersonX, PersonY and PersonZ.

    `people` overrides the guess, with names in that order or by variable. `about` is who to
    make PersonX: a name, role or pronoun, "speaker" or "listener". `context` is what came before.

    Raises:
        InputError: `people` or `about` names someone who is not there.
    """
    from ifthen.text.people.views import view, view_of_event

    context = [context] if isinstance(context, str) else list(context or ())
    about = about.strip() if about else None
    if people is None and _VARIABLE.search(text):
        return view_of_event(_as_it_is(text), about, context)
    return view(*_alone(text, people), about, context, chosen=people is not None)


def _alone(
    text: str, people: Mapping[str, str] | Sequence[str] | None
) -> tuple[Binding, dict[str, Chain]]:
    sentence = Sentence(text)
    mentions = find_mentions(sentence)
    if people is None:
        chains = dict(zip(VARIABLES, find_chains(sentence, mentions), strict=False))
    else:
        chains = chosen_chains(sentence, mentions, people)
    return Binding(
        text,
        write_event(sentence, chains),
        write_prompt(sentence, chains),
        {variable: chain.head.label for variable, chain in chains.items()},
        {variable: _person(chain) for variable, chain in chains.items()},
        _has_plural_things(sentence),
    ), chains


def _as_it_is(text: str) -> Binding:
    event = _VARIABLE.sub(lambda match: f"Person{match[1].upper()}", text.strip())
    variables = [variable for variable in VARIABLES if variable in event]
    return Binding(
        text,
        event,
        straighten(event).removesuffix("."),
        {variable: variable for variable in variables},
        {variable: Person(variable, "variable") for variable in variables},
        plural_things=True,
    )


def _person(chain: Chain) -> Person:
    head = chain.head
    called = " ".join(head.label.split())
    keeps_capital = (
        head.kind != "role"
        or (head.owner is not None and head.owner.kind == "name")  # Ana's boss
        or called.lower() in word_list("people", "kin")
        or (called[:2].isalpha() and called[:2].isupper())  # CEO
    )
    if not keeps_capital:
        called = called[0].lower() + called[1:]
    plural = head.kind != "pronoun" and head.pronouns == THEM
    return Person(called, head.kind, chain.pronouns or THEM, plural)


def _has_plural_things(sentence: Sentence) -> bool:
    return any(names_things(sentence, index) for index in range(len(sentence)))
