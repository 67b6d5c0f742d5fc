"""What is refused before a model sees it."""

from ifthen.errors import InputError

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


def check_row(item: object, kind: type) -> None:
    if not isinstance(item, kind):
        raise InputError(f"Each row must be a {kind.__name__}, not a {type(item).__name__}.")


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


def check_share(value: float | None, what: str) -> None:
    if value is not None and not (isinstance(value, int | float) and 0 <= value <= 1):
        raise InputError(f"{what} must be from 0 to 1, not {value!r}.")
