import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifthen.text.people import bind
from ifthen.text.tails.rendering import render, to_template


@pytest.mark.parametrize(
    ("text", "relation", "template", "expected"),
    [
        ("Alex hit Taylor", "xWant", "to take PersonY's hand", "to take Taylor's hand"),
        ("Alex hit Taylor", "xIntent", "to protect themselves", "to protect themselves"),
        ("I hit Taylor", "xIntent", "to protect PersonX", "to protect myself"),
        ("I hit Taylor", "xIntent", "to protect themselves", "to protect myself"),
        ("I hit Taylor", "oWant", "to thank PersonX", "to thank me"),
        ("I hit Taylor", "oWant", "to thank them", "to thank me"),
        ("I hit Taylor", "oWant", "to protect themselves", "to protect themselves"),
        ("I hit Taylor", "xWant", "PersonY to forgive PersonX", "Taylor to forgive me"),
        ("I hit Taylor", "xWant", "people to like PersonX", "people to like me"),
        ("I hit Taylor", "xWant", "to take it with them", "to take it with me"),
        ("I hit Taylor", "oWant", "to know why PersonX is angry", "to know why I am angry"),
        ("I hit Taylor", "oEffect", "PersonX doesn't call", "I don't call"),
        ("I hit Taylor", "xEffect", "loses their temper", "lose my temper"),
        ("I hit Taylor", "xReact", "like they're strong", "like I am strong"),
        ("I hit Taylor", "xEffect", "becomes angry", "become angry"),
        ("I hit Taylor", "xEffect", "is hurt and feels bad", "am hurt and feel bad"),
        ("I hit Taylor", "xEffect", "hands shake", "hands shake"),
        ("I hit Taylor", "xNeed", "plans", "plans"),
        ("Bo hit the kids", "oEffect", "gets hurt", "get hurt"),
        ("I hit Taylor", "xEffect", "people look at them", "people look at me"),
        ("I hit Taylor", "xWant", "to ask why they left", "to ask why they left"),
        ("I hit you", "xIntent", "PersonY to like them", "you to like me"),
        ("I hit you", "xWant", "PersonY to do their job", "you to do your job"),
        ("I hit you", "xWant", "to ask PersonY if they are ok", "to ask you if you are ok"),
        ("I hit you", "xWant", "to ask PersonY if they can go", "to ask you if I can go"),
        ("I hit you", "xWant", "to tell PersonY how they feel", "to tell you how I feel"),
        ("I hit you", "oEffect", "PersonX helps them", "I help you"),
        ("I baked cookies", "xWant", "to eat them", "to eat them"),
        ("You hit me", "xEffect", "PersonY smiles and waves", "I smile and wave"),
        ("You hit me", "oWant", "to keep what is PersonY's", "to keep what is mine"),
        ("We hit her", "oEffect", "PersonX was rude to PersonY", "we were rude to her"),
        ("She hit him", "xWant", "to say they are sorry", "to say she is sorry"),
        ("She hit him", "xWant", "to thank PersonY for their help", "to thank him for his help"),
        ("Dev lost his keys", "xWant", "to blame themselves", "to blame himself"),
        ("Mrs Diaz fell", "xWant", "to rest their leg", "to rest her leg"),
        ("The nurse helped Bo", "oWant", "to thank PersonX", "to thank the nurse"),
        ("Ana's boss helped Bo", "oWant", "to thank PersonX", "to thank Ana's boss"),
        ("The kids hit Bo", "oWant", "to call PersonX's mother", "to call the kids' mother"),
        ("The kids hit Bo", "oEffect", "PersonX is punished", "the kids are punished"),
        (
            "Alex ran",
            "xWant",
            "to show PersonY PersonZ's car",
            "to show someone someone else's car",
        ),
        ("Alex ran", "xWant", "to tell PersonY's friend PersonZ", "to tell someone's friend"),
        ("PersonX ran", "oWant", "to give PersonX PersonY's car", "to give PersonX someone's car"),
        # ATOMIC-2020's other relations have whole sentences, and things.
        ("I hit Taylor", "isAfter", "PersonX gets PersonX's keys", "I get my keys"),
        ("The nurse left", "isAfter", "PersonX gets PersonX's keys", "the nurse gets their keys"),
        ("You hit Taylor", "isBefore", "PersonX thanks PersonY", "you thank Taylor"),
        (
            "They left",
            "HinderedBy",
            "PersonX is late and has no car",
            "they are late and have no car",
        ),
        ("I hit Taylor", "isBefore", "PersonX and PersonY make up", "Taylor and I make up"),
        ("I hit Bo", "isBefore", "PersonY says they are sorry", "Bo says they are sorry"),
        ("I bought a knife", "ObjectUse", "to cut them", "to cut them"),
        ("Bo ran", "xWant", "to call PersonY's friend PersonZ", "to call someone's friend"),
        ("My manager left", "oWant", "to call PersonX", "to call my manager"),
        # Other models spell variables and pronouns as the crowd did.
        ("Mary hit John", "xWant", "to give person y his hand", "to give John their hand"),
        ("Mary hit John", "xEffect", "she hurts herself", "they hurt themselves"),
        ("She ran", "xEffect", "he blames himself", "she blames herself"),
        ("Alex fell", "xWant", "to get an x-ray", "to get an x-ray"),
    ],
)
def test_render(text, relation, template, expected):
    assert render(template, relation, bind(text)) == expected


WORDS = "he she his her him himself herself hers their them PersonX PersonY's to help is and for"


@given(
    st.sampled_from(
        ["Mary thanked John", "The nurse met Guy Ritchie", "Ana thanked Eva for her help"]
    ),
    st.sampled_from(["xWant", "oReact", "isAfter"]),
    st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8).map(" ".join),
)
def test_no_gender_comes_from_a_name_or_from_the_model(text, relation, template):
    rendered = render(template, relation, bind(text))
    assert not re.search(r"\b(s?he|hi[sm]|hers?|himself|herself|Person[XYZ])\b", rendered)


@pytest.mark.parametrize(
    ("text", "tail", "template"),
    [
        ("Alex thanked Taylor", "to thank taylor", "to thank PersonY"),
        ("Alex thanked James", "to borrow James’ car", "to borrow PersonY's car"),
        ("Alex thanked Dr. Ana Ruiz", "to pay Ruiz", "to pay PersonY"),
        ("Alex thanked Will", "Will will smile", "PersonY will smile"),
        ("Leila tipped a waiter", "to thank the waiter", "to thank PersonY"),
        ("I hit Taylor", "to protect myself", "to protect themselves"),
        ("I hit you", "you take my hand", "PersonY takes PersonX's hand"),
        ("She hit Taylor", "to wash her hands", "to wash their hands"),
        ("Dr Ana Ruiz saw Mark", "to mark it for Dr Ruiz", "to mark it for PersonX"),
        ("My friend Sam left", "to hug the friend", "to hug PersonX"),
        ("My friend Sam left", "to find a friend", "to find a friend"),
        ("I called his dad", "to see Dad's doctor", "to see PersonY's doctor"),
        ("I called the police", "to go to the police station", "to go to the police station"),
        ("Can you help?", "to ask the speaker why", "to ask PersonY why"),
        ("I fell", "to ask the listener for help", "to ask PersonY for help"),
        ("PersonX ran", "to help PersonY", "to help PersonY"),
    ],
)
def test_to_template(text, tail, template):
    assert to_template(tail, bind(text)) == template
