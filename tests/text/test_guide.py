"""The tables of docs/people.md are what the code gives."""

import re
from pathlib import Path

from ifthen.text.people import bind
from ifthen.text.tails.rendering import render

GUIDE = (Path(__file__).resolve().parents[2] / "docs/people.md").read_text(encoding="utf-8")


def rows(heading):
    section = GUIDE.split(f"## {heading}\n")[1].split("\n## ")[0]
    table = re.findall(r"^\|(.*)\|$", section, re.MULTILINE)[2:]
    assert table
    return [[cell.strip() for cell in row.split("|")] for row in table]


def test_events():
    for text, event, people in rows("From text to event"):
        binding = bind(text)
        assert (binding.event, ", ".join(binding.people.values())) == (event, people)


def test_readings():
    for context, text, about, reading in rows("Views and context"):
        assert bind(text, about=about, context=context).reading.replace("\n", " / ") == reading


def test_tails():
    for text, template, tail in rows("From template to tail"):
        assert render(template, "xWant", bind(text)) == tail
