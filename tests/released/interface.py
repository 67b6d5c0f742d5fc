"""Describes what programs rely on: names, arguments, flags, routes, and the keys of results.

A description maps each thing that can be called or read to its `positional` and `named` parts, and
to those of them that are `required`.
"""

import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module

import typer

from ifthen.cli.app import build_app

PACKAGES = ("", ".annotation", ".audit", ".cli", ".evaluation", ".mining")
EMPTY = "[empty]"


def python_names():
    described = {}
    for package in (import_module(f"ifthen{name}") for name in PACKAGES):
        for name in package.__all__:
            path, value = f"{package.__name__}.{name}", getattr(package, name)
            described[path] = _signature(value)
            if inspect.isclass(value):
                members = [member for member in dir(value) if not member.startswith("_")]
                own = [m for m in members if not hasattr(tuple, m) and not hasattr(Exception, m)]
                described |= {f"{path}.{m}": _signature(getattr(value, m)) for m in own}
    return described


def _signature(value):
    is_error = inspect.isclass(value) and issubclass(value, Exception)
    if is_error or not callable(value):
        return {}
    parameters = inspect.signature(value).parameters.values()
    plain = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return _parts(
        positional=[p.name for p in plain if p.kind != p.KEYWORD_ONLY],
        named=[p.name for p in plain if p.kind != p.POSITIONAL_ONLY],
        required=[p.name for p in plain if p.default is p.empty],
    )


def commands(command=None, path="ifthen"):
    command = command or typer.main.get_command(build_app())
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = [p for p in command.params if p not in arguments]
    spelt = {p: f"argument {n}" for n, p in enumerate(arguments, 1)}
    spelt |= {p: p.opts[0] for p in options}
    choices = [f"{spelt[p]} {c}" for p in command.params for c in getattr(p.type, "choices", ())]
    described = {
        path: _parts(
            positional=[spelt[p] for p in arguments],
            named=[flag for p in options for flag in (*p.opts, *p.secondary_opts)] + choices,
            required=[spelt[p] for p in command.params if p.required],
        )
    }
    for name, inner in getattr(command, "commands", {}).items():
        described |= commands(inner, f"{path} {name}")
    return described


def routes(openapi):
    described = {}
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            query, body = operation.get("parameters", []), {}
            if "requestBody" in operation:
                schema = operation["requestBody"]["content"]["application/json"]["schema"]
                body = openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
            described[f"{method.upper()} {path}"] = _parts(
                named=[*(p["name"] for p in query), *body.get("properties", ())],
                required=[*(p["name"] for p in query if p["required"]), *body.get("required", ())],
            )
    return described


def keys(document):
    """Describe JSON by the path of each key, such as `.relations.xReact.tails[].text`."""
    return {"named": sorted(set(_paths(document, "")))}


def attributes(result):
    """Describe a result of the Python API as `keys` does JSON."""
    return keys(_as_document(result))


def _as_document(value):
    if isinstance(value, dict):
        return [_as_document(item) for item in value.values()]
    if hasattr(value, "_fields"):
        names = value._fields
    elif is_dataclass(value):
        names = [field.name for field in fields(value)]
    else:
        return [_as_document(item) for item in value] if isinstance(value, list | tuple) else None
    if type(value).__module__.startswith("ifthen.text"):  # the analysis of a text is private
        return None
    members = {name: None for name in dir(value) if not hasattr(tuple, name)}
    members |= {name: _as_document(getattr(value, name)) for name in names}
    return {name: member for name, member in members.items() if not name.startswith("_")}


def _paths(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        if not value:
            yield path + EMPTY
        for item in value:
            yield from _paths(item, f"{path}[]")


def _parts(**parts):
    return {kind: names for kind, names in parts.items() if names}


def breaks(released, current):
    """List what would stop a program that was written against `released`."""
    found = []
    for name, old in released.items():
        if (new := current.get(name)) is None:
            found.append(f"{name} is gone")
            continue
        order, named = old.get("positional", []), new.get("named", [])
        if new.get("positional", [])[: len(order)] != order:
            found.append(f"{name} no longer begins with {', '.join(order)}")
        unseen = tuple(f"{path.removesuffix(EMPTY)}[]" for path in named if path.endswith(EMPTY))
        found += [
            f"{name} has lost {part}"
            for part in old.get("named", [])
            if part not in named and not part.endswith(EMPTY) and not part.startswith(unseen)
        ]
        found += [
            f"{name} now requires {part}"
            for part in new.get("required", [])
            if part not in old.get("required", [])
        ]
    return found
