"""Natural texts, each with the view that it is told from, as the readings that a model takes."""

from dataclasses import replace
from functools import cache

from ifthen.datasets.answers import Answers
from ifthen.errors import InputError
from ifthen.text.people import Binding, bind
from ifthen.text.tails.rendering import to_template


class Reader:
    """Binds each distinct text once."""

    def __init__(self) -> None:
        self._bind = cache(_bind)

    def answers(self, row: Answers) -> Answers:
        binding = self._bind(row.event, row.extras.get("about", ""), row.extras.get("context", ""))
        tails = [(relation, _template(tail, binding), n) for relation, tail, n in row.tails]
        return replace(row, event=binding.reading, tails=tails)

    def triple(self, text: str, about: str, context: str, tail: str) -> tuple[str, str]:
        """Return the reading, and the tail with variables. `context` has a line for each turn."""
        binding = self._bind(text, about, context)
        return binding.reading, _template(tail, binding)


def without_view(row: Answers) -> Answers:
    """Pass a row on to a kind of model that reads events alone."""
    if unusable := [name for name in ("about", "context") if name in row.extras]:
        raise InputError(
            f"The training data gives {row.event!r} a value for {unusable[0]!r}, which only a new "
            "compact model can learn from. Remove that column, or train such a model."
        )
    return row


def _bind(text: str, about: str, context: str) -> Binding:
    try:
        return bind(text, about=about or None, context=context.splitlines())
    except InputError as error:
        raise InputError(f"In the training text {text!r}: {error}") from error


def _template(tail: str, binding: Binding) -> str:
    has_words = any(person != variable for variable, person in binding.people.items())
    return to_template(tail, binding) if has_words else tail
