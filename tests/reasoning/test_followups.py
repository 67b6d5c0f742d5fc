import pytest

from ifthen.knowledge import Tail
from ifthen.reasoning.followups import next_event, question_for, retold
from ifthen.text.people import bind


@pytest.mark.parametrize(
    ("text", "relation", "question"),
    [
        ("I thanked Taylor.", "xReact", "How do I feel?"),
        ("I thanked Taylor.", "oWant", "What does Taylor want next?"),
        ("Alex won.", "oWant", "What do others want next?"),
        ("umbrella", "ObjectUse", "What is it used for?"),
        ("Alex won.", "Smell", "Smell"),
    ],
)
def test_a_question_names_its_person(text, relation, question):
    assert question_for(bind(text), relation) == question


def test_the_next_event_is_about_whoever_the_tail_was():
    tail = Tail("to hug Alex", "to hug PersonX", -1)
    following = next_event(bind("Alex helped Taylor."), "oWant", tail)
    assert following.text == "Taylor hugs Alex"
    assert bind(following.text, following.people or None).people["PersonX"] == "Taylor"


@pytest.mark.parametrize(
    ("story", "last"),
    [
        ("Omar studied. He lost his notes.", "Omar lost his notes"),
        ("Ana fell. Sam found the wallet and called her.", "Sam called Ana"),
        ("Mia: I broke your camera.\nBen: I forgive you.", "Ben forgives Mia"),
        ("I went out. We were tired.", "We were tired"),
        ("I went out. The storm scared me.", "The storm scared me"),
    ],
)
def test_a_storys_event_is_retold_with_its_characters(small_world, story, last):
    event = small_world.story(story).events[-1]
    assert retold(event.text, event.binding).text.rstrip(".") == last
