"""A result's dataclass is its one definition: its JSON and the API's schema both follow from it."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple, get_type_hints

OPTIONAL = {"json": "optional"}
"""The metadata of a field whose key is left out when it is None or an empty tuple."""

HIDDEN = {"json": "hidden"}
"""The metadata of a field that is for Python alone."""

_DIGITS = 4


class Key(NamedTuple):
    """A key of a result's JSON. In its type, a tuple is a list and a dataclass an object."""

    name: str
    type: Any
    optional: bool


class Result:
    """A dataclass that can be JSON."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON that the command line and the server give."""
        return _document(self)


class computed(property):  # noqa: N801 (a decorator, like `property`)
    """A property that is also a key of the JSON. Its value goes there unrounded."""


@cache
def keys_of(kind: type) -> tuple[Key, ...]:
    """Return the keys of a dataclass's JSON, in order."""
    types = get_type_hints(kind)
    stored = [
        Key(field.name, types[field.name], field.metadata == OPTIONAL)
        for field in fields(kind)
        if field.metadata != HIDDEN
    ]
    derived = [
        Key(name, get_type_hints(member.fget)["return"], False)
        for name, member in vars(kind).items()
        if isinstance(member, computed)
    ]
    return (*stored, *derived)


def _document(result: Any) -> dict[str, Any]:
    document = {}
    for name, _, optional in keys_of(kind := type(result)):
        value = getattr(result, name)
        if not (optional and value in (None, ())):
            document[name] = value if isinstance(getattr(kind, name), computed) else _plain(value)
    return document


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return round(value, _DIGITS)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return _document(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value
