"""The library names an option as `resume=`, and only the edges know it as a flag."""

import ast
import re
from pathlib import Path

import typer

import ifthen
from ifthen.cli.app import build_app
from ifthen.cli.output import with_flags

PACKAGE = Path(ifthen.__file__).parent
EDGES = ("cli", "web")


def library_strings():
    """Every string below the edges but the docstrings, with its place."""
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).parts[0] not in EDGES:
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and node not in docstrings:
                    yield f"{path.name}:{node.lineno}", str(node.value)


def flags_of(command):
    own = {flag for option in command.params for flag in option.opts}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def test_no_library_message_names_a_flag():
    flag = re.compile(r"(?<![\w-])(--[a-z]|-[kr]\b)")
    assert [place for place, text in library_strings() if flag.search(text)] == []


def test_every_option_that_a_message_names_becomes_a_real_flag():
    named = {word for _, text in library_strings() for word in re.findall("`[a-z_]+=`", text)}
    flags = flags_of(typer.main.get_command(build_app()))
    assert named and {word for word in named if with_flags(word) not in flags} == set()
