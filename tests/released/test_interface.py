"""A program written against the first release keeps working."""

import pytest

from tests.released import tour
from tests.released.interface import breaks, keys

INFER = {"positional": ["text"], "named": ["text", "k"], "required": ["text"]}


@pytest.mark.parametrize("part", tour.INTERFACE)
def test_nothing_that_was_released_is_gone(recorded, part):
    assert breaks(recorded(part), tour.INTERFACE[part]()) == []


def test_additions_are_allowed():
    grown = INFER | {"positional": ["text", "about"], "named": ["text", "about", "k"]}
    assert breaks({"infer": INFER}, {"infer": grown, "embed": {}}) == []


@pytest.mark.parametrize(
    ("current", "found"),
    [
        ({}, "infer is gone"),
        ({"infer": INFER | {"named": ["text"]}}, "infer has lost k"),
        ({"infer": INFER | {"positional": ["k", "text"]}}, "infer no longer begins with text"),
        ({"infer": INFER | {"required": ["text", "k"]}}, "infer now requires k"),
    ],
)
def test_removals_are_not(current, found):
    assert breaks({"infer": INFER}, current) == [found]


def test_a_nested_key_is_missed_unless_its_list_is_empty():
    released = {"story": keys({"links": [{"to": 1}]})}
    assert breaks(released, {"story": keys({"links": []})}) == []
    renamed = {"story": keys({"links": [{"target": 1}]})}
    assert breaks(released, renamed) == ["story has lost .links[].to"]
