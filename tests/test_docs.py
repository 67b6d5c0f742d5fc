"""The pages say what the program does."""

import re
from pathlib import Path

import pytest

from ifthen.cli.app import COMMANDS
from ifthen.knowledge import FURTHER_RELATIONS, GROUPS, RELATIONS
from scripts import references

ROOT = Path(__file__).resolve().parents[1]
CARD = ROOT / "src/ifthen/models/bundled/README.md"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", CARD, *sorted(ROOT.glob("docs/**/*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/infer.md"])
def test_the_python_examples_run(page, capsys):
    (code,) = re.findall("```python\n(.*?)```", read(page), re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out


def test_the_readme_names_every_page_and_command():
    readme = read("README.md")
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if not re.search(rf"`(ifthen )?{name}\b", readme)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", read(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_references_are_those_of_the_code():
    stale = [n for n, text in references.pages().items() if read(references.FOLDER / n) != text]
    assert stale == [], "Run: python scripts/references.py"


def test_the_table_of_relations_is_the_real_one():
    for relation in (*RELATIONS, *FURTHER_RELATIONS):
        (row,) = re.findall(
            rf"^\| {relation.name} \| (.*) \| (.*) \|$", read("docs/infer.md"), re.M
        )
        groups = {name for name, members in GROUPS.items() if relation.name in members}
        assert (row[0], set(row[1].split(", "))) == (relation.question, groups)
