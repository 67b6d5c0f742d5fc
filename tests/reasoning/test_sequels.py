import pytest

from ifthen.reasoning.phrasing.gist import gist_of
from ifthen.reasoning.phrasing.predicates import crowd_phrasing
from ifthen.reasoning.phrasing.sequels import sequel
from ifthen.text.people import bind


@pytest.mark.parametrize(
    ("text", "relation", "template", "expected"),
    [
        ("Alex helped Taylor.", "oWant", "to thank PersonX", "Taylor thanks Alex"),
        ("Alex helped Taylor.", "xIntent", "to be kind", "Alex wants to be kind"),
        ("Alex helped Taylor.", "oReact", "grateful", "Taylor feels grateful"),
        ("Alex helped Taylor.", "xEffect", "praised", "Alex is praised"),
        ("Alex helped Taylor.", "xEffect", "PersonY hugs PersonX", "Taylor hugs Alex"),
        ("Alex ran.", "xNeed", "to wash PersonX's socks", "Alex washes their socks"),
        ("Alex ran.", "oEffect", "cheers for PersonX", "Someone cheers for Alex"),
        ("He hit me.", "oWant", "to defend themselves", "I defend myself"),
        ("He helped me.", "oEffect", "thanks PersonX", "I thank him"),
        ("She fell.", "xWant", "to rest their leg", "She rests her leg"),
        ("The kids ran.", "xEffect", "is tired", "The kids are tired"),
        ("The roof leaked.", "xWant", "to call a roofer", "Someone calls a roofer"),
        ("Ana tipped the waiter.", "oWant", "to smile", "The waiter smiles"),
    ],
)
def test_a_tail_becomes_a_sentence_about_the_right_person(text, relation, template, expected):
    assert sequel(bind(text), relation, template).text == expected


def test_the_new_subject_is_person_x():
    thanks = sequel(bind("Alex helped Taylor."), "oWant", "to thank PersonX")
    assert thanks.event == "PersonX thanks PersonY"
    assert thanks.people == {"PersonX": "Taylor", "PersonY": "Alex"}


def test_someone_who_dropped_out_can_come_back():
    smiles = sequel(bind("Alex helped Taylor."), "oEffect", "smiles")
    assert smiles.people == {"PersonX": "Taylor"}
    assert sequel(smiles, "xWant", "to hug PersonY").text == "Taylor hugs Alex"


@pytest.mark.parametrize("template", ["money", "to eat it", "to buy", "hugs", "none"])
def test_a_tail_that_makes_no_whole_event_is_left_out(template):
    assert sequel(bind("Alex won."), "xEffect", template) is None


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        ("Ana wants to bake.", True),
        ("Ana is baking a big cake.", True),
        ("Ana eats the cake.", False),
        ("Ana didn't bake a cake.", False),
        ("Tom baked a cake.", False),
    ],
)
def test_repeats_are_told_by_their_gist(text, repeats):
    assert gist_of(bind(text)).repeats(gist_of(bind("Ana baked a cake."))) is repeats


@pytest.mark.parametrize(
    ("first", "second", "again"),
    [
        ("Ana called the police.", "Ana calls the cops.", True),
        ("Ana called Tom.", "Tom calls the cops.", False),
        ("Ana got a job.", "Ana gets a car.", False),
        ("Ana is poor.", "Ana is sad.", False),
    ],
)
def test_an_event_in_other_words_is_told_by_its_verb(first, second, again):
    assert gist_of(bind(second)).does_again(gist_of(bind(first))) is again


@pytest.mark.parametrize(
    ("answer", "relation", "tail"),
    [
        ("She wanted to rest.", "xIntent", "to rest"),
        ("do well in class", "xWant", "to do well in class"),
        ("he will be fired", "xEffect", "is fired"),
        ("didn't pay", "xEffect", "doesn't pay"),
        ("like they were cheated", "oReact", "cheated"),
        ("a kind person", "xAttr", "a kind person"),
        ("A drawer", "AtLocation", "a drawer"),
    ],
)
def test_an_answer_is_phrased_as_the_crowd_would(answer, relation, tail):
    assert crowd_phrasing(answer, relation) == tail
