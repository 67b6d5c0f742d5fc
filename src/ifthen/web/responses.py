"""The types of the answers, for the OpenAPI document. The library's `to_dict` makes the JSON."""

# ruff: noqa: D101

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model

from ifthen.documents import json_fields
from ifthen.graph.lookup import StoredTail, Tails
from ifthen.reasoning.evidence import SimilarEvent


@cache
def schema_of(result: type) -> Any:
    """Return the type of a result's JSON, as `ifthen.documents` makes it from the dataclass."""
    hints, optional = get_type_hints(result), getattr(result, "json_optional", ())
    keys = {name: hints[name] for name in json_fields(result)}
    for name in getattr(result, "json_properties", ()):
        keys[name] = get_type_hints(getattr(result, name).fget)["return"]
    fields: dict[str, Any] = {
        name: (_in_json(hint, result), None if name in optional else ...)
        for name, hint in keys.items()
    }
    summary = (result.__doc__ or "").partition("\n")[0]
    return create_model(result.__name__, __doc__=summary, **fields)


def _in_json(hint: Any, owner: type) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if hint is owner:
        return owner.__name__
    if hint == Tails:
        return dict[str, StoredAnswer]
    if origin in (Union, UnionType):
        return reduce(or_, (_in_json(part, owner) for part in parts))
    if origin is tuple:
        return GenericAlias(list, _in_json(parts[0], owner))
    if origin in (Mapping, dict):
        return GenericAlias(dict, (str, _in_json(parts[1], owner)))
    return schema_of(hint) if isinstance(hint, type) and is_dataclass(hint) else hint


# The rest are the server's own, or wrap a result.


class Problem(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: Problem


class Relation(BaseModel):
    """ATOMIC's nine have a place in its hierarchies, the 14 a group, and others only a name."""

    name: str
    question: str | None = None
    content: str | None = None
    causal: str | None = None
    who: str | None = None
    will: str | None = None
    optional: bool | None = None
    group: str | None = None


class Relations(BaseModel):
    """A model answers its `further_relations` only when they are asked for."""

    relations: list[Relation]
    further_relations: list[Relation]
    groups: dict[str, list[str]]


class StoredAnswer(BaseModel):
    tails: list[StoredTail]


class Events(BaseModel):
    events: list[str]
    more: bool


class Vectors(BaseModel):
    """Of shape (texts, relations, width)."""

    model: str
    relations: list[str]
    vectors: list[list[list[float]]]


class Health(BaseModel):
    status: str
    version: str
    model: str
    graph: bool


@dataclass
class SimilarEvents:
    query: str
    model: str
    events: tuple[SimilarEvent, ...]
