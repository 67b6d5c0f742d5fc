import pytest

from ifthen.models.protocol import Candidate
from ifthen.reasoning.infer.ranking import by_agreement
from ifthen.reasoning.infer.selection import Chooser
from ifthen.text.people import bind


def beam(*templates):
    return [Candidate(template, -3 - place / 10) for place, template in enumerate(templates)]


def chosen(relation, *templates):
    chooser = Chooser(bind("Ana got a parking ticket"), None)
    return [template for template, _ in chooser.choose(relation, beam(*templates), 10)]


@pytest.mark.parametrize("tail", ["gets a ticket", "no effect", "goes to", "yells at person"])
def test_echoes_fragments_and_ways_to_say_nothing_are_left_out(tail):
    assert chosen("xEffect", tail, "pays a fine") == ["pays a fine"]


def test_being_unable_to_is_no_hindrance():
    tails = ["PersonX can't get a parking ticket", "PersonX has no car"]
    assert chosen("HinderedBy", *tails) == tails[1:]


def test_paraphrases_count_once_but_the_passive_is_another_idea():
    tails = ["is thanked", "gets thanked", "thanks PersonY", "thanked"]
    assert chosen("xEffect", *tails) == ["is thanked", "thanks PersonY"]


def test_agreement_moves_shared_wording_up_but_not_past_the_leaders():
    tails = ["money", "to go home", "to go out", "a nap", "to go shopping"]
    ranked = [template for template, _ in by_agreement(beam(*tails))]
    assert ranked == [*tails[:3], "to go shopping", "a nap"]
