import csv
import json

import pytest
from label_studio_sdk.label_interface import LabelInterface

from ifthen import Graph
from ifthen.annotation.tasks import KINDS, WRITING
from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.writing import write_table
from tests.annotation.simulated import work
from tests.annotation.test_comparison import sample, system


def filled_sheet(project, folder, worker="zoe"):
    project.export_tasks(folder / "tasks.csv")
    with read_table(folder / "tasks.csv") as table:
        rows = [table.as_dict(record) for record in table]
    for row in rows:
        reply = (
            "Yes" if "yes or no" in row["question"] else "none" if row["item"][0] == "o" else "ok"
        )
        row |= {"answer1": reply, "worker": worker, "seconds": "12,5"}
    return rows


def save(path, rows):
    write_table(path, list(rows[0]), [list(row.values()) for row in rows])
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_table_goes_out_and_comes_back_in_any_order(make_project, tmp_path, suffix):
    project = make_project(["PersonX naps", "PersonX hugs PersonY"], workers=2)
    rows = filled_sheet(project, tmp_path) + filled_sheet(project, tmp_path, "Ann")
    returned = save(tmp_path / f"back{suffix}", sorted(rows, key=lambda row: row["item"]))
    imported = project.import_answers(returned)
    assert (imported.added, imported.new_workers) == (10, ("zoe",))
    assert project.status().readings == 2
    assert project.quality().pace["effects"].median_seconds == 12.5
    again = project.import_answers(returned)
    assert (again.added, again.known) == (0, 10)


def test_untouched_tasks_are_passed_over_and_spare_answers_set_aside(project, tmp_path, cli):
    rows = filled_sheet(project, tmp_path, worker="")
    for row in rows[3:]:
        row["answer1"] = ""
    returned = save(tmp_path / "back.csv", rows)
    assert "--worker" in cli("annotate", "import", project.path, returned).stderr
    work(project, "ann", "bob", "cy")
    imported = project.import_answers(returned, worker="zoe")
    assert (imported.added, imported.set_aside) == (1, 1)
    assert project.status().kinds["intent-reaction"].answers == 6


def test_every_bad_line_is_reported_and_nothing_changes(make_project, tmp_path, cli):
    project = make_project(["PersonX naps", "PersonX hugs PersonY"])
    rows = filled_sheet(project, tmp_path)
    rows[4]["answer1"] = ""
    rows[6]["seconds"] = "soon"
    rows[7]["seconds"] = "1,200"
    rows[9]["answer1"] = "maybe"
    rows += [rows[0], rows[1] | {"task": "effects-123"}, rows[2] | {"item": "xWant"}]
    before = project.path.read_bytes()
    finished = cli("annotate", "import", project.path, save(tmp_path / "back.csv", rows))
    assert finished.code == 2 and project.path.read_bytes() == before
    expected = [
        "line 5: zoe began this task, but left 'xWant' unanswered",
        "line 8: The time 'soon'",
        "line 9: The time '1,200' could be 1200 or 1.200",
        "line 11: Write yes or no",
        "line 13: The row repeats line 2",
        "line 14: The project has no task 'effects-123'",
        "line 15: The task intent-reaction-",
        "Nothing was imported",
    ]
    for part, line in zip(expected, finished.stderr.splitlines(), strict=True):
        assert part in line


def test_a_returned_verdict_on_ones_own_tail_is_not_counted(project, tmp_path):
    work(project, "ann", "bob", "cy")
    project.validate()
    rows = filled_sheet(project, tmp_path, "Ann")
    rows = [row for row in rows if row["item"] != "bakes like ann"]  # She may leave hers out.
    project.import_answers(save(tmp_path / "back.csv", rows))
    assert [worker.valid for worker in project.quality().workers] == [None, 1, 1]


def test_answers_export_as_text_with_workers_and_none(project, tmp_path):
    tails = {"xIntent": ["=1+1", "=1+1 "], "xReact": "<b>glad</b>", "oReact": ["None."]}
    project.submit("ann", project.next_task("ann").key, tails=tails)
    project.export(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as file:
        assert [row["tail"] for row in csv.DictReader(file)] == ["'=1+1", "<b>glad</b>", "none"]

    graph = Graph(tmp_path / "graph.db")
    project.export(graph)
    work(project, "bob")
    project.export(graph)
    graph.export(tmp_path / "graph.jsonl", provenance=True)
    rows = map(json.loads, (tmp_path / "graph.jsonl").read_text().splitlines())
    found = [(row["tail"], row["count"], row["worker"]) for row in rows]
    assert found[:3] == [("=1+1", 1, "ann"), ("<b>glad</b>", 1, "ann"), ("none", 1, "ann")]
    assert len(graph.sources()) == 1 and found[-1][2] == "bob"


@pytest.fixture
def studio(make_project, tmp_path):
    """A project with every kind of task open, exported for Label Studio."""
    project, gold = make_project(["PersonX naps"]), sample(1)
    work(project, "ann", "bob", "cy")
    project.validate()
    project.compare(gold, [system("a", gold, lambda _: 5)])
    project.add(["PersonX sings", "PersonX hugs PersonY"])
    project.export_tasks(tmp_path / "studio", format="label-studio")
    return project


def annotated(folder, kind):
    """Answer tasks with regions that Label Studio's SDK makes, laid out as its export is."""
    interface = LabelInterface((folder / f"{kind}.xml").read_text())
    interface.validate()
    tasks = json.loads((folder / f"{kind}.json").read_text())
    for task in tasks:
        assert interface.validate_task(task)
        labels = {} if kind in WRITING else {"valid": [task["data"]["options"][0]["alias"]]}
        for control in interface.controls:
            if control.name.endswith("-applies"):
                labels[control.name] = ["Yes" if control.name[0] == "x" else "No"]
            elif control.name.startswith("x"):
                labels[control.name] = ["one thing", "another"]
        regions = [interface.get_control(name).label(label) for name, label in labels.items()]
        annotation = {
            "completed_by": {"id": 1, "email": "zoe@example.org"},
            "result": [region._dict() for region in regions],
            "lead_time": 10.5,
        }
        assert interface.validate_annotation(annotation)
        task["annotations"] = [annotation, {"completed_by": 2, "was_cancelled": True, "result": []}]
    return tasks


def test_label_studios_sdk_accepts_every_kind_and_its_answers_return(studio, tmp_path):
    tasks = [task for kind in KINDS for task in annotated(tmp_path / "studio", kind)]
    (tmp_path / "export.json").write_text(json.dumps(tasks, indent=2))
    imported = studio.import_answers(tmp_path / "export.json")
    assert (imported.added, imported.new_workers) == (len(tasks), ("zoe@example.org",))
    studio.export(tmp_path / "out.csv")
    rows = (tmp_path / "out.csv").read_text().splitlines()
    assert "PersonX sings,oWant,none,zoe@example.org" in rows
    assert "PersonX sings,xNeed,another,zoe@example.org" in rows
    assert studio.quality().validated_tails and studio.results().judges == 1


def test_label_studios_flat_exports_are_told_from_a_table(project, tmp_path):
    row = {"task": "effects-1", "xEffect": "sweats", "annotator": 1, "annotation_id": 9}
    with pytest.raises(InputError, match="Export the project as JSON"):
        project.import_answers(save(tmp_path / "export.csv", [row]))


def test_a_bad_label_studio_export_is_reported_by_line(studio, tmp_path, cli):
    (task,) = annotated(tmp_path / "studio", "effects")
    unknown, foreign = task | {"data": {"task": "gone"}}, task | {"data": {"text": "Hello"}}
    lines = ",\n".join(map(json.dumps, [task, task, unknown, foreign]))
    (tmp_path / "export.json").write_text(f"[{lines}]")
    before = studio.status()
    stderr = cli("annotate", "import", studio.path, tmp_path / "export.json").stderr
    assert "line 2: zoe@example.org answers this task on line 1 already" in stderr
    assert "line 3: The project has no task 'gone'" in stderr
    assert "line 4: This is not a task of ifthen's" in stderr
    assert studio.status() == before


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_table_that_was_filled_in_is_not_written_over(project, tmp_path, name):
    filled = save(tmp_path / name, filled_sheet(project, tmp_path)).read_bytes()
    for _ in range(2):
        project.export_tasks(tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.glob("old-*")] == [filled]


def test_a_label_studio_folder_loses_no_file_of_the_users(project, tmp_path):
    folder = tmp_path / "studio"
    project.export_tasks(folder, format="label-studio")
    theirs = {
        "effects.json": '[{"data": {"task": "effects-1"}, "annotations": []}]',
        "effects.xml": "<View/>",
        "attributes.json": "my notes",
    }
    for name, content in theirs.items():
        (folder / name).write_text(content)
    project.export_tasks(folder, format="label-studio")
    assert {path.name[4:]: path.read_text() for path in folder.glob("old-*")} == theirs
