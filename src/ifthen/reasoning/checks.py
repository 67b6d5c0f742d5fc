"""What is refused before a model sees it, and what is answered with a warning."""

import textwrap

from ifthen.errors import InputError
from ifthen.models.protocol import Model
from ifthen.text.people import Binding
from ifthen.text.words.language import looks_foreign

MAX_TEXT_LENGTH = 10_000
MAX_K = 100
MAX_CHOICES = 26
MAX_DEPTH = 8
MAX_CHAIN_STEPS = 1_000
MAX_STORY_LENGTH = 100_000
MAX_STORY_EVENTS = 1_000


def check_text(text: str, what: str = "text", *, limit: int = MAX_TEXT_LENGTH) -> None:
    """Raise an `InputError` for a text that cannot be reasoned about."""
    if not isinstance(text, str):
        raise InputError(f"The {what} must be a string, not {type(text).__name__}.")
    if len(text) > limit:
        part = "sentence" if limit == MAX_TEXT_LENGTH else "chapter"
        raise InputError(
            f"The {what} has {len(text):,} characters, and the limit is {limit:,}. "
            f"Give one {part} at a time."
        )
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise InputError(f"The {what} is empty.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"The {what} is not valid Unicode at character {error.start + 1}. Pass it as UTF-8."
        ) from None


def check_k(k: int) -> None:
    if not isinstance(k, int) or not 1 <= k <= MAX_K:
        raise InputError(f"k must be a whole number from 1 to {MAX_K}, not {k!r}.")


def check_chain(depth: int, k: int, *, is_tree: bool) -> None:
    check_k(k)
    if not isinstance(depth, int) or not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}.")
    if is_tree and (steps := sum(k**level for level in range(1, depth + 1))) > MAX_CHAIN_STEPS:
        raise InputError(
            f"A depth of {depth} with k = {k} makes {steps:,} steps in each direction, and the "
            f"limit is {MAX_CHAIN_STEPS:,}. Lower either."
        )


def warnings_for(binding: Binding, model: Model) -> tuple[str, ...]:
    warnings = []
    if looks_foreign(binding.text):
        warnings.append("The text does not look like English, so the answers may mean little.")
    elif not any(map(str.isalpha, binding.text)):
        warnings.append("The text has no words, so the answers may mean little.")
    if cut := model.overflow(binding.prompt):
        start = textwrap.shorten(cut, 60, placeholder=" …") if " " in cut[:60] else cut[:60]
        warnings.append(
            f"The text is longer than the model's window. Its last {len(cut.split()):,} words "
            f"were cut, from {start!r} on."
        )
    return tuple(warnings)
