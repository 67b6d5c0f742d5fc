"""What clients may ask, and the limits on it. No field names a model or a path."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ifthen.graph.search import Within
from ifthen.reasoning.checks import MAX_CHOICES, MAX_TEXT_LENGTH

# Lower than the library's limits, because others wait while a request holds a worker.
MAX_K = 25
MAX_TEXTS = 64
MAX_TEXTS_TO_EMBED = 16
MAX_CONTEXT_PARTS = 200
MAX_TAILS = 64
MAX_TAIL_LENGTH = 300
MAX_PHRASE_LENGTH = 1_000
MAX_CHAIN_DEPTH = 4
MAX_CHAIN_K = 3
MAX_PAGE = 100
MAX_OFFSET = 100_000
MAX_OFFSET_BY_MEANING = 1_000
_MAX_FIELDS = 100

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Phrase = Annotated[str, Field(max_length=MAX_PHRASE_LENGTH)]
Tail = Annotated[str, Field(max_length=MAX_TAIL_LENGTH)]
K = Annotated[int, Field(ge=1, le=MAX_K, description="The most tails for each relation.")]
Relations = Annotated[
    Annotated[list[Phrase], Field(max_length=100)] | Phrase | None,
    Field(description='Relations or groups, such as ["xIntent", "effects"]. Default: the nine.'),
]
People = Annotated[
    Annotated[dict[Phrase, Phrase], Field(max_length=3)]
    | Annotated[list[Phrase], Field(max_length=3)]
    | None,
    Field(description="Who is who, in place of the guess: by variable, or in the order X, Y, Z."),
]
About = Annotated[
    Phrase | None,
    Field(description='Whose view to take: anyone in the text, "speaker" or "listener".'),
]
Context = Annotated[
    Annotated[list[Text], Field(max_length=MAX_CONTEXT_PARTS)] | Text | None,
    Field(description="Earlier sentences or turns, oldest first."),
]
Unfiltered = Annotated[bool, Field(description="Keep sexual, self-harm and profane tails.")]


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: object) -> object:
        """Pydantic describes every stray field, which for thousands stalls the event loop."""
        parts = (body, *body.values()) if isinstance(body, dict) else ()
        if any(isinstance(part, dict) and len(part) > _MAX_FIELDS for part in parts):
            raise ValueError(f"The body has an object with more than {_MAX_FIELDS} fields.")
        return body


class _Texts(_Body):
    texts: list[Text] | None = None
    relations: Relations = None
    about: Annotated[list[About], Field(max_length=MAX_TEXTS)] | About = Field(
        None, description="Whose view to take. With `texts`, it may be a list with one for each."
    )
    context: Context = None
    contexts: Annotated[list[Context], Field(max_length=MAX_TEXTS)] | None = Field(
        None, description="A context for each of the `texts`, in place of one for all."
    )
    people: People = None

    @model_validator(mode="after")
    def _has_one_for_each_text(self) -> Self:
        for name, values in self._columns().items():
            if self.texts is None or len(values) != len(self.texts):
                raise ValueError(f'A list in "{name}" needs one item for each of the "texts".')
        return self

    def rows(self, some: slice) -> dict[str, Any]:
        """Return some of the texts, with the options that each has for itself."""
        return {name: values[some] for name, values in self._columns().items()}

    def _columns(self) -> dict[str, list[Any]]:
        given = {"texts": self.texts, "about": self.about, "contexts": self.contexts}
        return {name: values for name, values in given.items() if isinstance(values, list)}


class EmbedRequest(_Texts):
    """Texts to place by their meaning, under each relation."""

    texts: list[Text] = Field(min_length=1, max_length=MAX_TEXTS_TO_EMBED, examples=[["Alex won."]])


class InferRequest(_Texts):
    """Give either `text` or `texts`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "Alex thanked Taylor.", "k": 3}]}
    )

    text: Text | None = None
    texts: Annotated[list[Text], Field(min_length=1, max_length=MAX_TEXTS)] | None = None
    k: K = 5
    raw: Annotated[bool, Field(description="Give the decoder's own beams.")] = False
    unfiltered: Unfiltered = False

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('Give either "text", a sentence, or "texts", a list of them.')
        return self


class ScoreRequest(_Body):
    """Tails may speak of the people by name or by variable."""

    text: Text = Field(examples=["Alex thanked Taylor."])
    relation: Phrase = Field(examples=["xIntent"])
    tails: list[Tail] = Field(min_length=1, max_length=MAX_TAILS, examples=[["to be polite"]])
    about: About = None
    context: Context = None
    people: People = None
    min_plausibility: float | None = Field(
        None, ge=0, le=1, description="Give only the tails that reach it."
    )


class ChooseRequest(_Body):
    """`question` is a question in words, "cause", "effect" or a relation."""

    context: Text = Field(examples=["Alex won the race."])
    question: Phrase = Field(examples=["How does Alex feel?"])
    choices: list[Tail] = Field(min_length=2, max_length=MAX_CHOICES, examples=[["proud", "sad"]])


class ChainRequest(_Body):
    """With `to`, asks for paths to that later event in place of causes and effects."""

    text: Text = Field(examples=["Alex missed the bus."])
    relations: Relations = None
    depth: int = Field(2, ge=1, le=MAX_CHAIN_DEPTH, description="Steps in each direction.")
    k: int = Field(2, ge=1, le=MAX_CHAIN_K, description="Branches at each step, or paths.")
    to: Text | None = None
    about: About = None
    context: Context = None
    people: People = None
    unfiltered: Unfiltered = False


class StoryRequest(_Body):
    """Prose, or a dialogue with a line such as "Ana: Hello." for each turn."""

    text: Text = Field(examples=["Ana lost her keys. Sam found them."])
    k: K = 3
    people: (
        Annotated[dict[Phrase, Phrase | None], Field(max_length=_MAX_FIELDS)]
        | Annotated[list[Phrase], Field(max_length=_MAX_FIELDS)]
        | None
    ) = Field(None, description="Characters to add, or each found one's right name (null: nobody).")
    unfiltered: Unfiltered = False

    @property
    def is_long(self) -> bool:
        """Whether even working out who is who would keep others waiting."""
        return len(self.text) > MAX_PHRASE_LENGTH


class SceneRequest(_Body):
    """What the explorer asks for a picture."""

    text: Text
    k: K
    relations: Relations = None
    about: About = None
    context: Context = None
    people: People = None


class _Query(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PageQuery(_Query):
    """One page of results."""

    limit: int = Field(20, ge=1, le=MAX_PAGE)
    offset: int = Field(0, ge=0, le=MAX_OFFSET)
    relations: list[Phrase] = Field([], max_length=100)


class SearchQuery(PageQuery):
    """One page of a search."""

    query: Phrase = Field(description="Words, or a question.", examples=["bread"])
    within: Within = "both"
    meaning: bool = Field(False, description="Find events that mean the same, in any words.")

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.meaning and self.within == "tails":
            raise ValueError("A search by meaning finds events. Leave out within=tails.")
        if self.meaning and self.offset > MAX_OFFSET_BY_MEANING:
            raise ValueError(f"A search by meaning ends at offset {MAX_OFFSET_BY_MEANING:,}.")
        return self


class ShowQuery(_Query):
    """The event may be told with names, or in the past."""

    text: Phrase = Field(description="An event.", examples=["PersonX bakes bread"])
    relations: list[Phrase] = Field([], max_length=100)
