"""Texts that users reported, and others of the same kinds."""

import json
from pathlib import Path

import pytest

from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import bind
from ifthen.text.people.stories import read_scenes

LINES = Path(__file__).with_name("reports.jsonl").read_text(encoding="utf-8").splitlines()
REPORTS = [json.loads(line) for line in LINES]


def assert_same_people(found, expected):
    """`expected` has the words that would do for each person."""
    assert len(found) == len(expected)
    assert all(set(words) & set(found) for words in expected)


@pytest.mark.parametrize(
    "row", [r for r in REPORTS if "infer" in r["command"]], ids=lambda r: r["text"]
)
def test_a_reported_sentence(row):
    binding, expected = bind(row["text"]), row["expected"]
    assert binding.event == expected.get("event", binding.event)
    if isinstance(expected.get("people"), list):
        assert_same_people(list(binding.people.values()), expected["people"])
    elif "people" in expected:
        assert binding.people == expected["people"]


@pytest.mark.parametrize(
    "row", [r for r in REPORTS if "story" in r["command"]], ids=lambda r: r["text"]
)
def test_a_reported_story(row):
    scenes = list(read_scenes(split_passage(row["text"])))
    if "characters" in row["expected"]:
        names = {who.name for scene in scenes for who in scene.mentions}
        assert_same_people(names, row["expected"]["characters"])
    else:
        assert set(scenes[-1].bind().people.values()) == set(row["expected"]["last_event"])


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("I ’ m late , are n't I ?", "PersonX is late, isn't PersonX?"),
        ("Ana ca n't find Tom 's keys .", "PersonX can't find PersonY's keys"),
        ("I don ' t know", "PersonX doesn't know"),
        ("we 're gon na win", "PersonX is gonna win"),
        ("Iâ€™ve lost it", "PersonX has lost it"),
        ("I can&#39;t go", "PersonX can't go"),
        ("After Y leaves, X cries", "After PersonY leaves, PersonX cries"),
        ("x hugs y", "PersonX hugs PersonY"),
        ("X rays show a crack", "X rays show a crack"),
        ("Ana sold her iPhone X", "PersonX sold PersonX's iPhone X"),
        ("Nora, you broke my mug.", "PersonX broke PersonY's mug"),
        ("Nora, the owner of the shop, locked up.", "PersonX, the owner of the shop, locked up"),
        ("I like the cut and fit.", "PersonX likes the cut and fit"),
        ("What time do you close?", "What time does PersonX close?"),
        ("I had gotten lost", "PersonX had gotten lost"),
        ("The dog wagged his tail.", "The dog wagged his tail"),
        ("a baker", "a baker"),
        ("teddy bear", "teddy bear"),
    ],
)
def test_event(text, event):
    assert bind(text).event == event


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Bwahaha, Tom slipped.", ["Tom"]),
        ("Sheesh, I forgot.", ["I"]),
        ("I roasted kohlrabi with zaatar.", ["I"]),
        ("Looting spreads after storm", []),
        ("Priyanka, could you help me?", ["Priyanka", "me"]),
        ("Good morning, Mr Okafor, how are you?", ["Mr Okafor"]),
        ("My neighbour, a retired nurse, helped me.", ["My neighbour", "me"]),
        ("The owner of the shop, Nora, locked up.", ["Nora"]),
        ("I'm Tom.", ["Tom"]),
        ("Ana has a friend named Bo.", ["Ana", "Bo"]),
        ("One of my friends broke his leg.", ["One of my friends"]),
        ("The Parkers sold their house.", ["The Parkers"]),
        ("Tom wished the noise would not wake him.", ["Tom"]),
        ("Tom called Bill to thank him.", ["Tom", "Bill"]),
        ("Tom bought flowers to thank him.", ["Tom", "him"]),
        ("A monkey stole his hat.", ["his"]),
        ("The mail carrier met my youngest son.", ["The mail carrier", "my youngest son"]),
        ("My oldest is leaving.", ["My oldest"]),
        ("I went sky diving this past June.", ["I"]),
        ("Tom talked to him.", ["Tom", "him"]),
        ("I took my cat to the vet because she was ill.", ["I", "the vet"]),
    ],
)
def test_people(text, people):
    assert list(bind(text).people.values()) == people
