import json
import sqlite3
from contextlib import closing

import pytest

from ifthen.annotation import Project
from ifthen.cli.annotation_links import misdirection
from tests.annotation.simulated import work


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mined.jsonl", '{"event": "PersonX naps", "count": 3, "example": "I napped."}\n'),
        ("sheet.csv", "Our events\n\nCount;Event\n3;PersonX naps\n1;personx  naps.\n"),
        ("list.txt", "PersonX naps\n"),
        ("sentences.txt", "Alex naps.\nShe naps.\n"),
    ],
)
def test_events_come_from_any_table_or_list(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert cli("annotate", "create", tmp_path / "p.db", tmp_path / name).code == 0
    assert "New events: 0" in cli("annotate", "add", tmp_path / "p.db", tmp_path / name).stderr
    project = Project(tmp_path / "p.db")
    project.invite(["ann"])
    assert [task.event for _, task in work(project, "ann")] == ["PersonX naps"] * 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("PersonX naps\nThe sky is blue.\n", "line 2"),
        ("", "events.txt"),
        ("PersonX naps\nMary Smith\n", "only a person"),
        ("a,b\n1,2\n", "'event'"),
    ],
)
def test_bad_events_leave_no_project(cli, tmp_path, content, message):
    (tmp_path / "events.txt").write_text(content)
    finished = cli("annotate", "create", tmp_path / "p.db", tmp_path / "events.txt")
    assert finished.code == 2 and message in finished.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["events.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["create"], "exists already"),
        (["exclude", "anne"], "Closest match: 'ann'"),
        (["invite", " "], "name is empty"),
        (["invite", "flo", "--url", "example.org"], "http://"),
        (["validate", "--judges", 0], "from 1 to 100"),
        (["quality", "--pay", "nan"], "The pay"),
        (["results"], "compare"),
        (["export"], "either --output"),
        (["export", "--output", "team.db"], "is a database"),
        (["export", "--graph", "team.db"], "not an ifthen graph"),
        (["tasks", "--output", "team.db"], "is a database"),
        (["tasks", "--output", "t.csv", "--kind", "efects"], "Closest match: 'effects'"),
        (["tasks", "--output", "t.csv", "--kind", "validation"], "no such tasks"),
    ],
)
def test_a_wrong_call_gets_one_line_and_changes_nothing(
    cli, project, monkeypatch, arguments, message
):
    monkeypatch.chdir(project.path.parent)
    work(project, "ann")
    before = project.path.read_bytes()
    finished = cli("annotate", arguments[0], "team.db", *arguments[1:])
    assert finished.code == 2 and message in finished.stderr
    assert len(finished.stderr.splitlines()) == 1
    assert project.path.read_bytes() == before


def test_only_a_project_of_a_known_version_is_opened(cli, project, tmp_path):
    assert "annotate create" in cli("annotate", "status", tmp_path / "missing.db").stderr
    for content in ("", "event\n" * 200):
        (tmp_path / "other").write_text(content)
        finished = cli("annotate", "invite", tmp_path / "other", "ann")
        assert "not an ifthen annotation project" in finished.stderr
        assert (tmp_path / "other").read_text() == content
    with closing(sqlite3.connect(project.path)) as db:
        db.execute("PRAGMA user_version = 2")
    assert "Upgrade ifthen" in cli("annotate", "serve", project.path).stderr


def test_reports_come_as_tables_and_as_json(cli, project):
    assert cli("annotate", "quality", project.path).code == 0
    work(project, "ann", "bob")
    status = json.loads(cli("annotate", "status", project.path, "--json").stdout)
    expected = {"tasks": 2, "finished": 0, "answers": 4, "missing": 2, "leased": 0}
    assert status["kinds"]["effects"] == expected
    quality = json.loads(cli("annotate", "quality", project.path, "--json").stdout)
    assert quality["workers"][0]["flags"] == {"copied": 0, "junk": 0, "rushed": 8}
    assert "rushed" in cli("annotate", "quality", project.path).stdout


@pytest.mark.parametrize(
    ("url", "served", "hosts", "remedy"),
    [
        ("http://127.0.0.1:8100", "http://127.0.0.1:9000", [], "--port 8100"),
        ("http://localhost:9000", "http://127.0.0.1:9000", [], None),
        ("http://192.0.2.7:8100", "http://127.0.0.1:8100", [], "--host 0.0.0.0"),
        ("http://192.0.2.7:8100", "http://0.0.0.0:8100", [], None),
        ("https://atlas.example", "http://127.0.0.1:8100", [], "--allow-host atlas.example"),
        ("https://atlas.example", "http://127.0.0.1:8100", ["Atlas.example"], None),
    ],
)
def test_links_are_held_against_the_server(url, served, hosts, remedy):
    fault = misdirection(url, served, hosts=hosts)
    assert remedy in fault if remedy else fault is None


def test_validate_and_compare_warn_of_a_team_that_is_too_small(cli, project, tmp_path):
    work(project, "ann", "bob", "cy")
    assert "warning" not in cli("annotate", "validate", project.path).stderr
    assert "own" in cli("annotate", "validate", project.path, "--judges", 5).stderr
    assert "too small to finish" in cli("annotate", "validate", project.path, "--judges", 6).stderr
    project.export(gold := tmp_path / "gold.csv")
    compare = ["annotate", "compare", project.path, "--gold", gold, "-r", "xAttr"]
    assert "too small" not in cli(*compare).stderr
    assert "Workers invited: 5" in cli(*compare, "--judges", 6).stderr


@pytest.mark.parametrize("header", ["Kundens svar", "Antwort"])
def test_a_header_in_doubt_is_settled_by_the_option_that_is_named(cli, tmp_path, header):
    (events := tmp_path / "events.csv").write_text(f"{header}\nSam overslept\n")
    assert "--column" in cli("annotate", "create", tmp_path / "p.db", events).stderr
    named = cli("annotate", "create", tmp_path / "q.db", events, "--column", header)
    assert "Tasks: 4." in named.stderr and "warning" not in named.stderr
    added = cli("annotate", "add", tmp_path / "q.db", events, "--column", header)
    assert "New events: 0" in added.stderr
