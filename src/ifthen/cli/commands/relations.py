"""`ifthen relations`."""

from dataclasses import asdict

import typer

from ifthen.cli import options
from ifthen.cli.output import console, print_json, print_table
from ifthen.knowledge import FURTHER_RELATIONS, GROUPS, RELATIONS

app = typer.Typer()


@app.command()
def relations(as_json: options.Json = False) -> None:
    """Show the relations, and the groups that -r accepts."""
    if as_json:
        nine, further = ([asdict(r) for r in of] for of in (RELATIONS, FURTHER_RELATIONS))
        print_json({"relations": nine, "further_relations": further, "groups": GROUPS})
        return
    rows = [(r.name + "*" * r.optional, r.question) for r in RELATIONS]
    print_table(("relation", "asks"), rows)
    console().print("* may not apply to an event\n")
    print_table(("only if named", "asks"), [(r.name, r.question) for r in FURTHER_RELATIONS])
    console().print()
    groups = [(name, ", ".join(members)) for name, members in GROUPS.items()]
    print_table(("group", "relations"), [*groups, ("all", "every relation that the model has")])
