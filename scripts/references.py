"""Write docs/reference/ from the code. A test fails while those pages are out of date."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from ifthen.cli.app import build_app

FOLDER = Path(__file__).resolve().parents[1] / "docs/reference"
MODULES = ("ifthen", "ifthen.evaluation", "ifthen.mining", "ifthen.annotation", "ifthen.audit")
WIDTH = 100

NOTICE = "<!-- Written by scripts/references.py. Edit the code, and run it again. -->"
COMMANDS = """\
# Command-line reference

Results go to stdout, and progress and messages to stderr. The exit code is 0 on success, 2 for a
wrong call or unusable input, and 3 when a file was processed but some rows failed."""
PYTHON = """\
# Python reference

These names keep working in later releases, and all others are private. A result's `to_dict()` is
its command's JSON. `report` is any function of the work done and its total, which may be None."""


def pages() -> dict[str, str]:
    program = typer.main.get_command(build_app())
    blocks = {
        "commands.md": [COMMANDS, *describe_command(program, "ifthen")],
        "python.md": [PYTHON, *(block for name in MODULES for block in describe_module(name))],
    }
    return {
        name: "\n\n".join([NOTICE, *filter(None, page)]) + "\n" for name, page in blocks.items()
    }


def describe_command(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, parent=parent, info_name=name, terminal_width=WIDTH)
    yield f"## {context.command_path}"
    yield f"```text\n{command.get_help(context)}\n```"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from describe_command(inner, inner_name, context)


def describe_module(name: str) -> Iterator[str]:
    module = import_module(name)
    yield f"## {name}"
    for public in sorted(module.__all__, key=str.casefold):
        value = getattr(module, public)
        if inspect.isclass(value):
            yield from describe_class(value)
        elif inspect.isfunction(value):
            yield from (f"### {public}", *describe_function(value, public))
        else:
            held = f" of `{type(value[0]).__name__}`" if isinstance(value, tuple) else ""
            yield from (f"### `{public}`", f"A `{type(value).__name__}`{held}.")


def describe_class(cls: type) -> Iterator[str]:
    node = definition(cls)
    bases = [ast.unparse(base) for base in node.bases if ast.unparse(base) != "Document"]
    fields = [
        f"    {ast.unparse(line)}".partition(" = field(")[0]
        for line in node.body
        if isinstance(line, ast.AnnAssign) and not ast.unparse(line).startswith("_")
    ]
    heading = f"class {cls.__name__}" + (f"({', '.join(bases)})" if bases else "")
    yield f"### {cls.__name__}"
    yield "```python\n" + "\n".join([heading + (":" if fields else ""), *fields]) + "\n```"
    yield prose(ast.get_docstring(node))
    methods = (line.name for line in node.body if isinstance(line, ast.FunctionDef))
    for name in dict.fromkeys(methods):
        if name == "__init__":
            yield from describe_function(cls.__init__, cls.__name__)
        elif not name.startswith("_"):
            yield f"#### {cls.__name__}.{name}"
            yield from describe_function(getattr(cls, name), name)


def describe_function(value: Any, name: str) -> Iterator[str]:
    function = inspect.unwrap(getattr(value, "fget", None) or getattr(value, "func", value))
    node = definition(function)
    returns = ast.unparse(node.returns).replace("'", "") if node.returns else "None"
    if not callable(value):
        signature = f"{name}: {returns}"
    else:
        parameters = list(describe_parameters(function, node))
        ending = "" if node.name == "__init__" else f" -> {returns}"
        signature = f"{name}({', '.join(parameters)}){ending}"
        if len(signature) > WIDTH:
            signature = "".join([f"{name}(\n", *(f"    {p},\n" for p in parameters), f"){ending}"])
    yield f"```python\n{signature}\n```"
    yield prose(ast.get_docstring(node))


def describe_parameters(function: Any, node: ast.FunctionDef) -> Iterator[str]:
    """Give each type as the source spells it, and each default by its value."""
    types = {arg.arg: arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
    starred = False
    for name, parameter in inspect.signature(function).parameters.items():
        if types[name] is None:
            continue
        if parameter.kind is parameter.KEYWORD_ONLY and not starred:
            yield "*"
        starred |= parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_POSITIONAL)
        star = "*" if parameter.kind is parameter.VAR_POSITIONAL else ""
        value = parameter.default
        default = (
            "" if value is parameter.empty else f" = {getattr(value, '__name__', repr(value))}"
        )
        annotation = types[name]
        spelt = (
            annotation.value if isinstance(annotation, ast.Constant) else ast.unparse(annotation)
        )
        yield f"{star}{name}: {spelt}{default}"


def definition(value: Any) -> Any:
    if inspect.isclass(value):
        module = ast.parse(inspect.getsource(sys.modules[value.__module__]))
        return next(node for node in module.body if getattr(node, "name", "") == value.__name__)
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def prose(docstring: str | None) -> str:
    """Turn the sections of a Google-style docstring into Markdown lists."""
    lines = []
    for line in (docstring or "").splitlines():
        name, colon, meaning = line.strip().partition(": ")
        if line in ("Args:", "Attributes:", "Raises:"):
            lines += [line, ""]
        elif colon and line.startswith(f"    {name}") and name.isidentifier():
            lines.append(f"- `{name}`: {meaning}")
        else:
            lines.append(f"  {line.strip()}" if line.startswith("    ") else line)
    return "\n".join(lines)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
