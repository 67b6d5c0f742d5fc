import json

import pytest

from ifthen.errors import InputError, UnknownRelationError
from ifthen.knowledge import (
    GROUPS,
    QUESTIONS,
    RELATIONS_BY_NAME,
    default_relations,
    in_relation_order,
    is_none,
    select_relations,
)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("XINTENT, xreact", "xIntent xReact"),
        (["causes", "xIntent,xAttr"], "xIntent xNeed xAttr"),
        ("effects", "xEffect xReact xWant oEffect oReact oWant"),
        ("Mental State", "xIntent xReact oReact"),
        ("theme", "oEffect oReact oWant"),
        ("voluntary", "xIntent xNeed xWant oWant"),
        ("persona", "xAttr"),
    ],
)
def test_names_and_groups_select_relations(names, expected):
    assert select_relations(names) == tuple(expected.split())


def test_a_group_selects_among_a_models_own_relations():
    available = ("xNeed", "HinderedBy", "Causes")
    assert select_relations("voluntary,hinderedby", available) == ("xNeed", "HinderedBy")
    assert select_relations("causes", available) == ("Causes",)
    with pytest.raises(UnknownRelationError, match="Available: xNeed, HinderedBy, Causes"):
        select_relations("theme", available)


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(UnknownRelationError, match="Closest match: 'xWant'"):
        select_relations("xWnat")
    with pytest.raises(InputError, match="No relation"):
        select_relations(" , ")


def test_the_further_relations_are_asked_for_by_name_or_group():
    everything = tuple(QUESTIONS)
    assert len(select_relations("all", everything)) == 23
    assert select_relations("event-centered,physical", everything) == everything[9:]
    assert select_relations("events", everything) == GROUPS["event"]
    assert select_relations("causes", everything) == ("xIntent", "xNeed")
    assert select_relations("Causes,isafter", everything) == ("Causes", "isAfter")


def test_the_default_leaves_out_the_fourteen_but_not_a_users_own():
    assert default_relations([*QUESTIONS, "Tool"]) == (*RELATIONS_BY_NAME, "Tool")
    assert default_relations(["xNeed", "isAfter"]) == ("xNeed", "isAfter")


@pytest.mark.parametrize("name", ["xReason", "xreason", "physical"])
def test_a_lacking_relation_is_not_taken_for_a_slip(name):
    with pytest.raises(UnknownRelationError, match="ATOMIC-2020: use the bundled") as raised:
        select_relations(name)
    assert "Closest" not in str(raised.value)


def test_other_relations_follow_the_nine():
    assert in_relation_order(["b", "oWant", "a", "xNeed", "b"]) == ("xNeed", "oWant", "a", "b")


def test_none_has_several_spellings():
    assert all(map(is_none, ["none", "NONE", " None.", "n/a", "nan"]))
    assert not is_none("none the wiser")


def test_the_command_shows_both_hierarchies(cli):
    assert all(group in cli("relations").stdout for group in GROUPS)
    first = json.loads(cli("relations", "--json").stdout)["relations"][0]
    assert (first["name"], first["content"], first["causal"]) == (
        "xIntent",
        "mental-state",
        "causes",
    )


def test_a_relation_of_conceptnet_is_pointed_to_its_counterpart():
    with pytest.raises(UnknownRelationError, match=r"in ConceptNet: .* ask for ObjectUse\."):
        select_relations("usedfor", tuple(QUESTIONS))
    with pytest.raises(UnknownRelationError, match=r"import that data\. Available"):
        select_relations("NotCapableOf", tuple(QUESTIONS))
