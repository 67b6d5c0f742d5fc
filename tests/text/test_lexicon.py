import pytest

from ifthen.text.words.lexicon import in_dictionary, look_up
from ifthen.text.words.lists import word_list


@pytest.mark.parametrize(
    ("word", "noun", "verb", "form"),
    [
        ("tries", "try", "try", "s"),
        ("stopped", "", "stop", "past"),
        ("stole", "stole", "steal", "past"),
        ("knives", "knife", "knife", "s"),
        ("baking", "baking", "bake", "ing"),
        ("became", "", "become", "past"),
        ("gamification", "gamification", "", ""),
        ("monetized", "", "monetize", "past"),
        ("the", "", "", ""),
        ("quexil", "", "", ""),
    ],
)
def test_look_up(word, noun, verb, form):
    entry = look_up(word)
    assert (entry.noun, entry.verb, entry.form) == (noun, verb, form)


@pytest.mark.parametrize("word", ["unfortunately", "unbothered", "queasily", "homework", "scary"])
def test_words_that_the_dictionary_holds_or_implies_are_known(word):
    assert look_up(word).known


def test_searching_in_place_agrees_with_reading_the_whole_list():
    verbs = word_list("dictionary", "verb")
    probes = {*verbs, *(verb[:-1] for verb in verbs), "", "zzz"}
    assert {probe for probe in probes if in_dictionary(probe, "verb")} == verbs
