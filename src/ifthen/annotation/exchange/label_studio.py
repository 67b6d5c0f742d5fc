"""Tasks and labelling configs for Label Studio, and its JSON export back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ifthen.annotation.exchange.returned import NO_WORKER, Refuse, Returned, checked_seconds
from ifthen.annotation.ledger import find_task
from ifthen.annotation.tasks import MAX_TAILS, WRITING, Reply, Task
from ifthen.annotation.wording import (
    INSTRUCTIONS,
    NONE_OF_THESE,
    RELEVANCE,
    choice_question,
    question,
)
from ifthen.errors import InputError
from ifthen.files.atomic import set_aside
from ifthen.files.table import Table
from ifthen.files.writing import open_output, write_documents
from ifthen.knowledge import NONE

COLUMNS = ("data", "annotations")

_REQUIRED = {"toName": "event", "required": "true"}
_FOREIGN = (
    "This is not a task of ifthen's in Label Studio's JSON format. Its data needs the 'task' that "
    "`ifthen annotate tasks` wrote, and each annotation its 'completed_by' and 'result'."
)


def write_label_studio(folder: Path, tasks: Sequence[Task]) -> None:
    """Write KIND.json and KIND.xml for each kind of task, since each needs a project of its own."""
    for kind in dict.fromkeys(task.kind for task in tasks):
        listing, config, xml = folder / f"{kind}.json", folder / f"{kind}.xml", _config(kind) + "\n"
        if listing.is_file() and not _holds_only_tasks(listing):
            set_aside(listing)
        if config.is_file() and config.read_bytes() != xml.encode():
            set_aside(config)
        documents = ({"data": _data(task)} for task in tasks if task.kind == kind)
        write_documents(listing, documents, as_list=True)
        with open_output(config) as file:
            file.write(xml)


def _holds_only_tasks(path: Path) -> bool:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        found = json.loads(path.read_bytes())
        return all(len(task) == 1 and "task" in task["data"] for task in found)
    return False


def _data(task: Task) -> dict[str, object]:
    if task.relations:
        return {"task": task.key, "event": task.event}
    # Results give the alias, so they do not depend on how Label Studio renders a text.
    options = [{"value": text, "alias": alias} for alias, text in _aliases(task).items()]
    return {
        "task": task.key,
        "event": task.event,
        "question": choice_question(task),
        "options": [*options, {"value": NONE_OF_THESE, "alias": NONE}],
    }


def _aliases(task: Task) -> dict[str, str]:
    return {f"option-{number}": text for number, text in enumerate(task.options, 1)}


def _config(kind: str) -> str:
    instructions, view = INSTRUCTIONS[kind], Element("View")
    SubElement(view, "Header", value=instructions.title)
    examples = (f"{heading} — {text}" for heading, text in instructions.example.items())
    for number, text in enumerate([*instructions.steps, "An example:", *examples]):
        SubElement(view, "Text", name=f"instruction-{number}", value=text)
    large = SubElement(view, "View", style="font-size: 1.5em; margin: 1em 0")
    SubElement(large, "Text", name="event", value="$event")
    for relation in WRITING.get(kind, ()):
        parent = view
        if relation in RELEVANCE:
            SubElement(view, "Header", value=RELEVANCE[relation])
            asked = SubElement(view, "Choices", _REQUIRED, name=f"{relation}-applies")
            asked.extend(Element("Choice", value=value) for value in ("Yes", "No"))
            when = {"whenTagName": f"{relation}-applies", "whenChoiceValue": "Yes"}
            parent = SubElement(view, "View", when, visibleWhen="choice-selected")
        SubElement(parent, "Header", value=question(relation))
        limits = {"maxSubmissions": str(MAX_TAILS), "editable": "true"}
        SubElement(parent, "TextArea", _REQUIRED | limits, name=relation)
    if kind not in WRITING:
        SubElement(view, "Header", value="$question")
        SubElement(view, "Choices", _REQUIRED, name="valid", choice="multiple", value="$options")
    indent(view)
    return tostring(view, encoding="unicode")


def is_export(table: Table) -> bool:
    """Tell Label Studio's export from a table. Its flat formats, which lose data, are refused."""
    if "annotation_id" in table.columns and "item" not in table.columns:
        raise InputError(
            f"{table.name} is Label Studio's CSV or JSON-MIN. Export the project as JSON instead."
        )
    return "annotations" in table.columns


def read_export(
    db: Connection, table: Table, worker: str | None, refuse: Refuse
) -> Iterator[Returned]:
    """Yield the annotations of an export in Label Studio's "JSON" format, but not skipped ones."""
    for record in table:
        try:
            if record.error:
                raise InputError(record.error)
            yield from _annotations(db, record.line, table.as_dict(record), worker)
        except InputError as error:
            refuse(record.line, str(error))
        except (KeyError, TypeError, AttributeError):
            refuse(record.line, _FOREIGN)


def _annotations(
    db: Connection, line: int, document: Mapping[str, Any], worker: str | None
) -> Iterator[Returned]:
    task = find_task(db, document["data"]["task"])
    for annotation in document["annotations"]:
        if not annotation.get("was_cancelled"):
            yield Returned(
                line=line,
                task=task,
                worker=worker or _annotator(annotation["completed_by"]),
                reply=_reply(task, annotation["result"]),
                seconds=checked_seconds(annotation.get("lead_time")),
            )


def _annotator(completed_by: Any) -> str:
    """Name a user by their address, or by their number where an export has only that."""
    user = completed_by if isinstance(completed_by, dict) else {"id": completed_by}
    if not user.get("email") and user["id"] is None:
        raise InputError(NO_WORKER)
    return str(user.get("email") or f"label-studio-{user['id']}")


def _reply(task: Task, regions: Any) -> Reply:
    given: dict[str, list[str]] = {}
    for region in regions:
        values = region["value"].get("text") or region["value"].get("choices") or []
        texts = [values] if isinstance(values, str) else values
        given.setdefault(region["from_name"], []).extend(text.strip() for text in texts)
    if task.relations:
        refused = {name for name in task.relations if given.get(f"{name}-applies") == ["No"]}
        return Reply(tails=given | {name: [NONE] for name in refused})
    ticked, aliases = given.get("valid", []), _aliases(task)
    chosen = [aliases.get(value, value) for value in ticked if value not in (NONE, NONE_OF_THESE)]
    if not ticked or (chosen and len(chosen) < len(ticked)):
        raise InputError(f"An annotation must tick either some options or {NONE_OF_THESE!r}.")
    return Reply(chosen=chosen)
