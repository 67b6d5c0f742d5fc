"""`about`, `context`, and the reading that they give."""

import re
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ifthen.errors import InputError
from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import bind
from ifthen.text.people.stories import read_scenes
from ifthen.text.tails.rendering import render


def short(reading):
    return reading.replace("Person", "").replace("\n", " / ")


@pytest.mark.parametrize(
    ("text", "about", "reading"),
    [
        ("The landlord raised the rent again.", None, "The landlord X raised the rent again"),
        ("My wife cheated on me.", None, "Y: Y's wife X cheated on Y"),
        ("My wife cheated on me.", "speaker", "X: X's wife Y cheated on X"),
        ("My wife cheated on me.", "ME", "X: X's wife Y cheated on X"),
        ("The plane was late.", "speaker", "X: The plane was late"),
        ("Can you pass the salt?", None, "Y: Can X pass the salt?"),
        ("Sit down!", "listener", "Y to X: Sit down!"),
        ("We lost our keys.", "speaker", "X: We lost our keys"),
        ("Sara was fired by John.", "john", "Y was fired by X"),
        ("Sara was fired by John.", "PersonY", "Y was fired by X"),
        ("Ana tipped a young waiter.", "waiter", "Y tipped a young waiter X"),
        ("Ana's boss fired Tom.", "Ana", "X's boss Y fired Z"),
        ("Mark and Lisa left. They were sad.", "Lisa", "Y and X left. X and Y were sad"),
        ("Mark and Lisa are sad.", "Mark and Lisa", "X is sad"),
        ("Dr Li met my friend Sam.", "Sam", "Z: Dr Y met Z's friend X"),
        ("Ana, Bo, Cy and Dev met.", "Dev", "Y, Z, someone and X met"),
        ("The dog ate his dinner.", "the dog", "The dog X ate X's dinner"),
        ("A nurse came. The nurse smiled.", None, "A nurse X came. X smiled"),
        ('"I hate Bo," Ana said.', None, '"I hate someone," X said'),
        ("ugh, i dont wanna go 😭", None, "X: ugh, X doesn't want to go"),
        ("PersonX hits PersonY.", "PersonY", "Y hits X"),
    ],
)
def test_reading(text, about, reading):
    assert short(bind(text, about=about).reading) == reading


@pytest.mark.parametrize(
    ("context", "text", "about", "reading"),
    [
        ("Dana saved. She went out.", "It was sold.", "Dana", "X saved / X went out / It was sold"),
        ("Tom fell.", "A nurse helped him.", None, "Y fell / A nurse X helped Y"),
        ("I lost my job.", "I am broke.", None, "X: X lost X's job / X: X is broke"),
        ("Did you see Tom?", "No, I didn't.", "speaker", "Y: Did X see Z? / X: No, X didn't"),
        ("I lost my job.", "You will cope.", "listener", "X: X lost X's job / Y: X will cope"),
        ("You lied to me.", "You hurt me.", "speaker", "X: Y lied to X / X: Y hurt X"),
        ("Ana: I broke it.", "Ben: I hate you.", "Ana", "X: X broke it / Y: Y hates X"),
        (
            ["A: Hi, Tom.", "B: Hi.", "A: Sit."],
            "Thanks.",
            "Tom",
            "Y: Hi, X / X: Hi / Y: Sit / X: Thanks",
        ),
        ("Doctor: Does it hurt?", "Yes.", "doctor", "X: Does it hurt? / Y to X: Yes"),
        ("Tom met Alex.", "He hugged Tom.", None, "Y met X / X hugged Y"),
        ("Alex helped Bo.", "Bo thanks Alex.", None, "Y helped X / X thanks Y"),
        ("Ida fixed Leo's bike.", "PersonY thanks PersonX.", None, "X fixed Y's bike / Y thanks X"),
        ("PersonX falls.", "PersonY helps PersonX.", None, "X falls / Y helps X"),
    ],
)
def test_reading_in_context(context, text, about, reading):
    assert short(bind(text, about=about, context=context).reading) == reading


def test_a_pronoun_is_called_by_the_name_in_its_context():
    binding = bind("She thanked him.", context=["Tom helped Ana."])
    assert binding.people == {"PersonX": "Ana", "PersonY": "Tom"}
    assert binding.event == "PersonX thanked PersonY"


@pytest.mark.parametrize(
    ("text", "about", "people", "tail"),
    [
        ("The plane was late.", "speaker", ["the speaker"], "to thank the speaker"),
        ("My boss left.", "speaker", ["I", "My boss"], "to thank me"),
        ("I quit.", "listener", ["you", "I"], "to thank you"),
    ],
)
def test_speaker_and_listener_have_words_mentioned_or_not(text, about, people, tail):
    binding = bind(text, about=about)
    assert list(binding.people.values()) == people
    assert getattr(binding, about) == "PersonX"
    assert render("to thank PersonX", "oWant", binding) == tail


def test_a_stranger_is_refused_with_the_people_found():
    with pytest.raises(InputError, match=r"'Zoe' is not a person.*are: the nurse, Tom\."):
        bind("The nurse left.", about="Zoe", context="Tom fell.")


def test_about_reorders_people_who_were_named():
    assert bind("Kindle bit Bo", ["Kindle", "Bo"], about="Bo").event == "PersonY bit PersonX"


def scenes(text, people=None):
    return list(read_scenes(split_passage(text), people=people))


def test_a_story_event_is_seen_by_any_character_with_what_came_before():
    first, _, last = scenes("Kelly was skiing. An avalanche began. Her friend grabbed a tree.")
    (kelly,) = first.cast
    assert short(last.about(kelly).reading) == (
        "X was skiing / An avalanche began / X's friend Y grabbed a tree"
    )


@pytest.mark.parametrize(
    ("people", "names"),
    [
        (None, "Tom|Thomas|Zorblat"),
        (["the cat"], "Tom|the cat|Thomas|Zorblat"),
        ({"the cat": "Felix"}, "Tom|Felix|Thomas|Zorblat"),
        ({"Thomas": "Tom"}, "Tom|Zorblat"),
        ({"tom": "Thomas"}, "Thomas|Zorblat"),
        ({"Zorblat": None}, "Tom|Thomas"),
    ],
)
def test_a_storys_people_can_be_corrected(people, names):
    story = scenes("Tom fed the cat. Thomas called Zorblat.", people)
    assert "|".join(dict.fromkeys(who.name for scene in story for who in scene.cast)) == names


def test_a_correction_of_nobody_is_refused():
    with pytest.raises(InputError, match=r"'Zoe' is not in the story\. Its characters are: Tom"):
        scenes("Tom left.", {"Zoe": None})


def one_of(words):
    return st.sampled_from(words.split("|"))


SENTENCES = st.tuples(
    one_of("|Yesterday |To his surprise, |Nora, "),
    one_of(
        "Abby|Noah|She|I|We|You|The nurse|My boss|Tom and Lisa|Alex, a pilot,|The kids|The rain"
    ),
    one_of("watered|thanked|hoped the tea would calm|asked Eve to help|sat with"),
    one_of("Noah's plants|him|her|them|me|her brother|the waiter|his friend Sam|themselves"),
    one_of("| for their help| if he was away| behind her"),
).map("{0[0]}{0[1]} {0[2]} {0[3]}{0[4]}.".format)


@settings(max_examples=150)
@given(SENTENCES)
def test_infer_and_story_bind_a_sentence_alike(text):
    alone, (scene,) = bind(text), scenes(text)
    told = scene.bind()
    assert (told.event, told.prompt, told.reading) == (alone.event, alone.prompt, alone.reading)
    assert told.people.keys() == alone.people.keys()


@given(SENTENCES, SENTENCES)
def test_infer_and_story_read_a_sentence_in_context_alike(before, text):
    scene = scenes(f"{before} {text}")[-1]
    for who in scene.cast:
        if who.kind == "name" and "Nora" not in before + text:
            assert scene.about(who).event.count("PersonX") == (
                bind(text, about=who.name, context=before).event.count("PersonX")
            )


PIECES = "Ana: Bo he her they I my we you and , . ? \" ' X ran said named the boss one of 's 😀 \n"
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")), max_size=10).map(" ".join) | st.text(
    max_size=30
)


@settings(max_examples=150)
@given(TEXTS, st.lists(TEXTS, max_size=2))
def test_everyone_found_can_be_asked_about(text, context):
    for about in (*bind(text, context=context).everyone, "speaker", "listener"):
        binding = bind(text, about=about, context=context)
        assert "PersonX" in binding.people
        assert set(re.findall("Person[XYZ]", binding.reading)) <= binding.cast.keys()


@settings(max_examples=150)
@given(SENTENCES, st.integers(0, 8), st.integers(1, 3))
@example("They all got an A.", 0, 2)
def test_any_words_of_a_text_are_followed_or_refused(text, start, count):
    with suppress(InputError):
        about = " ".join(text.split()[start : start + count]) or "speaker"
        assert "PersonX" in bind(text, about=about).people
