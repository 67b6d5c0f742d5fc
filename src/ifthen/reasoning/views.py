"""From whose view, and after what, a text is read."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ifthen.errors import InputError, ModelError
from ifthen.models.protocol import Model
from ifthen.reasoning.checks import MAX_TEXT_LENGTH, check_text
from ifthen.text.people import Binding, bind, parse_people
from ifthen.text.words.language import looks_foreign

People = str | Sequence[str] | Mapping[str, str]

Context = str | Sequence[str] | None
"""Earlier sentences or turns, oldest first."""


class View(NamedTuple):
    """The options that decide how a text is bound, as the caller gave them."""

    people: People | None = None
    about: str | None = None
    context: Context = None

    def check(self, model: Model) -> tuple[str, ...]:
        """Refuse what is malformed or beyond the model. Return the context's parts."""
        if self.about is not None:
            check_text(self.about, "person to ask about")
            if self.people is not None:
                raise InputError("Both `about=` and `people=` say who PersonX is. Give only one.")
        context = _parts(self.context)
        if self.about is not None or context:
            check_follows_views(model)
        return context

    def bind(self, text: str, model: Model) -> Binding:
        check_text(text)
        context = self.check(model)
        people = parse_people(self.people) if isinstance(self.people, str) else self.people
        return bind(text, people, about=self.about, context=context)


def model_input(binding: Binding, model: Model) -> str:
    """Return a bound text in the form that the model was trained to read."""
    return binding.reading if model.manifest.reads_context else binding.prompt


def warnings_for(binding: Binding, model: Model) -> tuple[str, ...]:
    """Say what makes the answers for a text doubtful."""
    warnings = []
    if looks_foreign(binding.text):
        warnings.append("The text does not look like English, so the answers may mean little.")
    elif not any(map(str.isalpha, binding.text)):
        warnings.append("The text has no words, so the answers may mean little.")
    context, text = "", binding.prompt
    if model.manifest.reads_context:
        context, _, text = binding.reading.rpartition("\n")
    if cut := model.overflow(text):
        start = textwrap.shorten(cut, 60, placeholder=" …") if " " in cut[:60] else cut[:60]
        warnings.append(
            f"The text is longer than the model's window. Its last {len(cut.split()):,} words "
            f"were cut, from {start!r} on{', and all of its context' * bool(context)}."
        )
    elif context and (cut := model.overflow(binding.reading)):
        warnings.append(
            f"The context is longer than the model's window. Its oldest {len(cut.split()):,} words "
            "were cut."
        )
    return tuple(warnings)


def check_follows_views(model: Model) -> None:
    if not model.manifest.reads_context:
        raise ModelError(
            f"{model.manifest.label} reads one sentence from its subject's view, so it cannot "
            "use `about=` or `context=`. Leave them out, or use the bundled model."
        )


def _parts(context: Context) -> tuple[str, ...]:
    if context is None:
        return ()
    is_list = isinstance(context, Iterable) and not isinstance(context, str | bytes | Mapping)
    given = tuple(context) if is_list else (context,)
    parts = []
    for part in given:
        if not isinstance(part, str):
            raise InputError(
                f"A context must be a string or a list of strings, and this has a "
                f"{type(part).__name__}. To give each text its own, use contexts."
            )
        if part.strip():
            parts.append(part)
    if (length := sum(map(len, parts))) > MAX_TEXT_LENGTH:
        raise InputError(
            f"The context has {length:,} characters, and the limit is {MAX_TEXT_LENGTH:,}. "
            "Give only its last sentences."
        )
    for part in parts:
        check_text(part, "context")
    return tuple(parts)
