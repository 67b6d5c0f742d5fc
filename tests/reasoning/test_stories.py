import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen.errors import InputError

QUARREL = "Tom insulted Lisa, so she slapped him."


def first(tails):
    return tails[0].text if tails else None


def test_each_character_has_their_own_view(small_world):
    story = small_world.story(QUARREL)
    assert story.characters == ("Tom", "Lisa")
    feelings = [{n: first(m.feelings) for n, m in e.characters.items()} for e in story.events]
    assert feelings == [{"Tom": "smug", "Lisa": "hurt"}, {"Lisa": "guilty", "Tom": "shocked"}]
    tom, lisa = story.events[0].characters.values()
    assert (first(tom.motives), first(lisa.motives)) == ("to feel strong", None)
    assert first(lisa.wants) == "to slap Tom"


def test_an_effect_links_to_the_later_event_that_matches(small_world):
    story = small_world.story("Ana cooked dinner. Tom insulted Lisa. Ana burned the rice.")
    assert [(link.cause, link.effect, link.tail) for link in story.links] == [
        (1, 3, "burns the rice")
    ]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Ana cooked dinner because she burned the rice.", [(2, 1)]),
        ("Ana cooked dinner, because she burned the rice and Tom left.", [(2, 1)]),
        ("Ana cooked dinner. That's because she burned the rice.", [(3, 1)]),
        ("Ana cooked dinner. Because she burned the rice.", [(2, 1)]),
        ("Because Tom left, Ana cried.", [(1, 2)]),
        ("Al sang. Because Tom left, Ana cried.", [(2, 3)]),
        ("Al sang, and because Tom left, Ana cried.", [(2, 3)]),
        ("Tom left, so Ana cried.", [(1, 2)]),
        ("Ana cooked dinner after she burned the rice.", []),
        ("Before Ana cooked dinner, she burned the rice.", []),
    ],
)
def test_a_link_follows_the_texts_own_conjunction(small_world, text, stated):
    links = small_world.story(text).links
    assert [(link.cause, link.effect) for link in links if link.score == 1] == stated
    assert "burns the rice" not in [link.tail for link in links]


def test_everyone_is_asked_about_in_context(compact, readings):
    story = compact.story("Sara was late. She was fired by John.", k=1)
    assert list(story.events[1].characters) == ["Sara", "John"]
    assert list(dict.fromkeys(readings))[1:] == [
        "PersonX was late\nPersonX was fired by PersonY",
        "PersonY was late\nPersonY was fired by PersonX",
    ]


def test_the_people_can_be_corrected(cli, small_world, tmp_path):
    (tmp_path / "story.txt").write_text("Tom insulted Lisa. Liz slapped Bob.")
    options = ["--people", "Liz=Lisa, Bob=", "--model", small_world.model.folder, "--json"]
    told = json.loads(cli("story", tmp_path / "story.txt", *options).stdout)
    assert told["characters"] == ["Tom", "Lisa"]


def test_those_who_act_together_are_followed_apart(small_world):
    story = small_world.story("Tom and Lisa ordered pizza.")
    assert story.characters == ("Tom", "Lisa")
    assert [bool(mind.feelings) for mind in story.events[0].characters.values()] == [True] * 2


def test_both_sides_of_a_dialogue_are_followed(cli, tmp_path):
    turns = "Zoë: I lost my keys!\r\nBen: Oh no. Can I help you?\r\nZoë: Thanks!\r\n"
    (tmp_path / "talk.txt").write_text(turns, encoding="utf-16")
    story = json.loads(cli("story", tmp_path / "talk.txt", "-k", 2, "--json").stdout)
    assert [event["speaker"] for event in story["events"]] == ["Zoë", "Ben", "Ben", "Zoë"]
    for event in story["events"]:
        assert set(event["characters"]) == {"Zoë", "Ben"}
        assert all(len(mind["feelings"]) == 2 for mind in event["characters"].values())


def test_the_command_shows_steps_minds_and_links(cli, small_world, tmp_path):
    (tmp_path / "story.txt").write_text(f"{QUARREL} \x1b[2J")
    shown = cli("story", tmp_path / "story.txt", "--model", small_world.model.folder).stdout
    assert "2. she slapped him.\n   follows from 1" in shown
    assert "Lisa  feels    hurt" in shown and "\x1b" not in shown


def test_a_cut_event_and_another_language_are_warned_of(reasoner):
    long = "Ana saw " + "a very old house near " * 150 + "town."
    assert reasoner.story(long, k=1).warnings[0].startswith("Step 1: The text is longer")
    assert "English" in reasoner.story("Der Hund ist nicht auf dem Tisch.", k=1).warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "story is empty"),
        ("... 42", "no events"),
        ("Ana ran. " * 12_000, "limit is 100,000"),
        ("Ana ran. " * 1_001, "limit of 1,000 events"),
        ("Hello. Ana " + "ran " * 3_000, "sentence 2 has 12,003 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(small_world, text, cause):
    with pytest.raises(InputError, match=cause):
        small_world.story(text)


WORDS = 'Ana Bo he they I you it her and so , . ? " : \n ran slapped the boss 😀 PersonY'
PASSAGES = st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join) | st.text()


@settings(max_examples=30)
@given(PASSAGES.map("{} ok".format), PASSAGES.map("{} a".format))
def test_any_text_gets_an_answer(small_world, text, other):
    assert small_world.story(text).events
    assert small_world.chain(text, to=other, depth=1).to == other
    for question in ("cause", other):
        assert small_world.choose(text, question, [other, text]).choice in (0, 1)
