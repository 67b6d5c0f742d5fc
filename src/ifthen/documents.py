"""A result's dataclass is the one definition of its JSON, and of the HTTP API's schema."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar

_DIGITS = 4


class Document:
    """Gives a dataclass its JSON: its fields, but not those with `repr=False`, such as a binding.

    Attributes:
        json_properties: Properties that follow the fields, as they are.
        json_optional: Fields that are left out while they are None or ().
    """

    __slots__ = ()
    json_properties: ClassVar[tuple[str, ...]] = ()
    json_optional: ClassVar[tuple[str, ...]] = ("warnings",)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON that the command line and the server give."""
        found = {name: _plain(getattr(self, name)) for name in self._json_fields()}
        return found | {name: getattr(self, name) for name in self.json_properties}

    def _json_fields(self) -> list[str]:
        kind: type = type(self)
        return [
            name
            for name in json_fields(kind)
            if name not in self.json_optional or getattr(self, name) not in (None, ())
        ]


@cache
def json_fields(kind: type) -> tuple[str, ...]:
    """Return the fields of a dataclass that its JSON can have."""
    return tuple(field.name for field in fields(kind) if field.repr)


def _plain(value: object) -> Any:
    match value:
        case str() | int() | None:
            return value
        case float():
            return round(value, _DIGITS)
        case tuple() | list():
            return [_plain(item) for item in value]
        case Document():
            return value.to_dict()
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
    kind: type = type(value)
    return {name: _plain(getattr(value, name)) for name in json_fields(kind)}
